"""From LLVM code to machine code, with no C compiler and no linker."""

import re
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from hazari._compiler.processors import Processor


class Link(NamedTuple):
    """The job of joining units into one object file."""

    triple: str
    outside: str  # LLVM's text of all that the object gives out, which calls the units
    units: list[bytes]


def prepare_llvm(processor: Processor) -> None:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    if not processor.has("avx512bw"):
        # Loops on lanes are short, and have no register to spare for a constant that is moved out.
        llvm.set_option("hazari", "-disable-machine-licm")


def optimised(module: Any, symbol: str, processor: Processor) -> bytes:
    """An object file for this processor, or code to link for another."""
    machine = _machine(processor, processor.triple)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    _hide_all_but(module, {symbol}, "private")
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    builder = llvm.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_strip_symbols_pass()  # numba's names are longer than LLVM's text allows.
    passes.run(module, builder)
    if processor.has_near_constants:
        module = _calling_by_address(module)
    if processor.is_here:
        return bytes(machine.emit_object(module))
    return bytes(_with_unwind_tables(module).as_bitcode())


def _calling_by_address(module: Any) -> Any:
    """Like a C compiler's -fno-plt. The loader would keep no room for a stub's address."""
    flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 7, !"RtLibUseGOT", i32 1}'
    module.link_in(llvm.parse_assembly(flags))
    if all(each.name.startswith("llvm.") for each in module.functions if each.is_declaration):
        return module
    # llvmlite 0.45's `add_function_attribute` would mark the result, and not the function.
    declaration = re.compile(r"^declare .*\)( \w*unnamed_addr)?", re.MULTILINE)
    return llvm.parse_assembly(declaration.sub(r"\g<0> nonlazybind", str(module)))


def _with_unwind_tables(module: Any) -> Any:
    """Windows and crash reporters need them. llvmlite can ask for them only in the text."""
    text = re.sub(r"^attributes #\d+ = \{", r"\g<0> uwtable", str(module), flags=re.MULTILINE)
    return llvm.parse_assembly(text)


def linked(job: Link, processor: Processor) -> bytes:
    # For MSVC, LLVM would export each vector constant. This triple has the same calls and runtime.
    machine = _machine(processor, job.triple.replace("-msvc", "-itanium"))
    module = llvm.parse_assembly(job.outside)
    given_out = {each.name for each in module.functions if not each.is_declaration}
    for unit in job.units:
        module.link_in(llvm.parse_bitcode(unit))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    _hide_all_but(module, given_out, "internal")  # so that a crash report can name a unit
    passes = llvm.create_new_module_pass_manager()
    passes.add_constant_merge_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    return bytes(machine.emit_object(module))


def _hide_all_but(module: Any, names: set[str], linkage: str) -> None:
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name and symbol.name not in names:
            symbol.linkage = linkage


def _machine(processor: Processor, triple: str) -> Any:
    target = llvm.Target.from_triple(triple)
    placing: dict[str, Any] = {"reloc": "pic", "codemodel": "small", "jit": processor.is_here}
    if target.name == "wasm32":
        placing["reloc"] = "static"
    elif processor.is_here and not processor.has_near_constants:  # as numba has it
        reloc = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
        placing |= {"reloc": reloc, "codemodel": "jitdefault"}
    return target.create_target_machine(processor.name, processor.features, opt=3, **placing)
