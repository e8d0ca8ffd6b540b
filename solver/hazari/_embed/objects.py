"""A target's object file: from the cache, or else from compilers that run beside other work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from hazari._compiler.builds import Build
from hazari._compiler.cache import path_of, stored
from hazari._compiler.machine_code import Link
from hazari._compiler.units import FAILED, Unit
from hazari._embed.targets import Target


class Export(NamedTuple):
    """A function that an object gives out, in LLVM's words. It hands its work to a unit."""

    name: str
    unit: Unit
    result: str
    arguments: Sequence[str]  # each an integer type, and "signext" after it if it has a sign
    constants: Sequence[str] = ()  # the first words of the unit's parcel
    attributes: str = ""


@contextmanager
def object_on_its_way(
    target: Target, exports: list[Export], data: str = ""
) -> Iterator[Callable[[], bytes]]:
    """Call what this yields to wait for the object. `data` is LLVM's text of its own constants."""
    name = f"{target.triple}.o"
    if code := stored(path_of(target.processor, name)):
        yield lambda: code.content
        return

    def finished() -> bytes:
        units = [code.content for _, code in sorted(build.codes().items())]
        outside = "\n".join([data, "declare void @llvm.trap()", *map(_definition, exports)])
        build.add(name, Link(target.triple, outside, units))
        return build.codes()[name].content

    with Build(target.processor) as build:
        build.add_units(export.unit for export in exports)
        yield finished


def _definition(export: Export) -> str:
    """It puts its arguments into a parcel. Should the unit fail, that is a trap."""
    names = [f"%argument{place}" for place in range(len(export.arguments))]
    words, lines = [*export.constants], []
    for name, argument in zip(names, export.arguments, strict=True):
        kind, _, is_signed = argument.partition(" ")
        cast = "bitcast" if kind == "i64" else "sext" if is_signed else "zext"
        lines.append(f"{name}.word = {cast} {kind} {name} to i64")
        words.append(f"{name}.word")
    for place, word in enumerate(words):
        lines.append(f"%place{place} = getelementptr i64, ptr %parcel, i32 {place}")
        lines.append(f"store i64 {word}, ptr %place{place}")
    arguments = ", ".join(map(" ".join, zip(export.arguments, names, strict=True)))
    cast = "bitcast" if export.result == "i64" else "trunc"
    return f"""
        declare i64 @{export.unit.symbol}(ptr)
        define {export.result} @{export.name}({arguments}) nounwind uwtable {export.attributes} {{
            %parcel = alloca [{len(words)} x i64], align 8
            {" ".join(lines)}
            %word = call i64 @{export.unit.symbol}(ptr %parcel)
            %has_failed = icmp eq i64 %word, {FAILED}
            br i1 %has_failed, label %failed, label %done
        failed:
            call void @llvm.trap()
            unreachable
        done:
            %result = {cast} i64 %word to {export.result}
            ret {export.result} %result
        }}"""
