"""From numba's kernels to a WebAssembly module, with no C compiler and no linker.

numba reads its settings once, so this runs as a process of its own, under `cache.SETTINGS`.
"""

import gc
import sys
from contextlib import suppress
from typing import Any

import llvmlite.binding as llvm
import numba

from hazari._game.grading import grade_number
from hazari._kernels.data import Record
from hazari._kernels.jit import inline
from hazari._embed import playing, solving
from hazari._embed.records import CALLS, DESK, GAME

_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"
_NATIVE_STEPS = ("_optimize_functions", "_optimize_final_module", "_finalize_specific")
# An exception starts by taking the GIL. If that traps instead, no call into Python is left.
_NO_PYTHON = """
declare void @llvm.trap()
define void @numba_gil_ensure(ptr %state) {
  call void @llvm.trap()
  unreachable
}
"""
# This takes the place of the portable shuffle in `tracing`.
_SHUFFLE = """
declare <16 x i8> @llvm.wasm.swizzle(<16 x i8>, <16 x i8>)
define <16 x i8> @hazari_shuffle_bytes(<16 x i8> %bytes, <16 x i8> %order) {
  %shuffled = call <16 x i8> @llvm.wasm.swizzle(<16 x i8> %bytes, <16 x i8> %order)
  ret <16 x i8> %shuffled
}
"""


def _skip_native_steps() -> None:
    """Stop numba from compiling for this processor too. With other internals, it is just slower."""
    with suppress(ImportError):
        from numba.core.codegen import JITCodeLibrary

        for step in _NATIVE_STEPS:
            setattr(JITCodeLibrary, step, lambda *_: None)


def _entries_as_one_module() -> tuple[Any, dict[str, str]]:
    """The module, and by each entry's name in it, the name to export that entry under."""
    signature = numba.void(numba.from_dtype(GAME), numba.from_dtype(DESK))
    module, exports = llvm.parse_assembly(_NO_PYTHON + _SHUFFLE), {}
    for name in CALLS:
        entry = getattr(solving, name, None) or getattr(playing, name)
        compiled = numba.cfunc(signature, _nrt=False, error_model="numpy")(_calling(entry))
        module.link_in(llvm.parse_assembly(compiled.inspect_llvm()))
        exports[compiled.native_name] = name
    return module, exports


def _calling(entry: Any) -> Any:
    def call(game: Record, desk: Record) -> None:
        entry(game, desk)

    return call


def _exporting_only(module: Any, exports: dict[str, str]) -> Any:
    """All else becomes internal, so that what nothing uses can be dropped."""
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in exports:
            symbol.linkage = "internal"
    lines = str(module).splitlines()
    for number, line in enumerate(lines):
        for native, name in exports.items():
            if line.startswith("define") and f"@{native}(" in line:
                lines[number] = line.removesuffix("{") + f'"wasm-export-name"="{name}" {{'
    return llvm.parse_assembly("\n".join(lines))


def compile_module() -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(_TRIPLE).create_target_machine(
        cpu="mvp", features=_FEATURES, opt=3, reloc="static", codemodel="small"
    )
    gc.disable()  # Compiling makes many objects and little garbage.
    _skip_native_steps()
    inline(grade_number)  # `_game` is plain Python, and knows nothing of numba.
    module = _exporting_only(*_entries_as_one_module())
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_module())
