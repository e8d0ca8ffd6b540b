"""From numba's kernels to an object file for any target, with no C compiler and no linker.

numba reads its settings once, so this runs as a process of its own, which `builds` starts.
"""

import gc
import sys
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen

from hazari._embed import c_calls, playing, solving
from hazari._embed.builds import BLANK, kept, stored
from hazari._embed.pointers import TABLES_SYMBOL
from hazari._embed.records import C_GAME_SIZE, CALLS, DESK, GAME
from hazari._embed.targets import INSTRUCTIONS, WASM, Target
from hazari._game.grading import grade_number
from hazari._kernels.data import CACHE_LINE, Record
from hazari._kernels.jit import inline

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
_WASM_SHUFFLE = """
declare <16 x i8> @llvm.wasm.swizzle(<16 x i8>, <16 x i8>)
define <16 x i8> @hazari_shuffle_bytes(<16 x i8> %bytes, <16 x i8> %order) {
  %shuffled = call <16 x i8> @llvm.wasm.swizzle(<16 x i8> %bytes, <16 x i8> %order)
  ret <16 x i8> %shuffled
}
"""
# Room for a game's tables, which are written into the finished object. So LLVM must not read them.
_BLANK_TABLES = f"""
@{TABLES_SYMBOL} = externally_initialized constant [{C_GAME_SIZE} x i8]
  c"{BLANK.decode() * C_GAME_SIZE}", align {CACHE_LINE}
"""


def _skip_native_steps() -> None:
    """Stop numba from compiling for this processor too, which may lack some instructions."""
    for step in _NATIVE_STEPS:
        setattr(JITCodeLibrary, step, lambda *_: None)
    JITCodeLibrary.get_pointer_to_function = _linked_but_not_loaded
    JITCPUCodegen.set_env = lambda *_: None


def _linked_but_not_loaded(library: Any, _name: str) -> int:
    """Nothing is called in this process, so no function needs an address."""
    library._ensure_finalized()
    return 0


def _exports(target: Target) -> Iterator[tuple[str, Any, Any]]:
    """Each function that the object gives out, with its name and signature."""
    if target == WASM:
        signature = numba.void(numba.from_dtype(GAME), numba.from_dtype(DESK))
        for name in CALLS:
            yield name, _calling(getattr(solving, name, None) or getattr(playing, name)), signature
    else:
        for function, signature in c_calls.SIGNATURES.items():
            yield function.__name__, function, signature


def _calling(entry: Any) -> Any:
    def call(game: Record, desk: Record) -> None:
        entry(game, desk)

    return call


def _portable_code(target: Target) -> bytes:
    """numba's unoptimised code, which is the same for all targets with the same lanes."""
    gc.disable()  # Compiling makes many objects and little garbage.
    _skip_native_steps()
    inline(grade_number)  # `_game` is plain Python, and knows nothing of numba.
    module = llvm.parse_assembly(_NO_PYTHON + (_WASM_SHUFFLE if target == WASM else _BLANK_TABLES))
    exported = []
    for name, function, signature in _exports(target):
        compiled = numba.cfunc(signature, _nrt=False, error_model="numpy")(function)
        module.link_in(llvm.parse_assembly(compiled.inspect_llvm()))
        module.get_function(compiled.native_name).name = name
        exported.append(name)
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in exported:
            symbol.linkage = "private"  # Then it needs no name, and is dropped if unused.
    return bytes((_with_wasm_names(module) if target == WASM else module).as_bitcode())


def _with_wasm_names(module: Any) -> Any:
    lines = str(module).splitlines()
    for number, line in enumerate(lines):
        for name in CALLS:
            if line.startswith("define") and f"@{name}(" in line:
                lines[number] = line.removesuffix("{") + f'"wasm-export-name"="{name}" {{'
    return llvm.parse_assembly("\n".join(lines))


def compile_object(target: Target) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    instructions, name = INSTRUCTIONS[target.instructions], f"code-{target.instructions}"
    # For MSVC, LLVM would export each vector constant. This triple has the same calls and runtime.
    triple = target.triple.replace("-msvc", "-itanium")
    machine = llvm.Target.from_triple(triple).create_target_machine(
        cpu=instructions.processor,
        features=instructions.features,
        opt=3,
        reloc="static" if target == WASM else "pic",
        codemodel="small",
    )
    module = llvm.parse_bitcode(stored(name) or kept(name, _portable_code(target)))
    module.triple, module.data_layout = triple, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_object(Target(*sys.argv[1:])))
