"""What the core can be built for."""

import platform
import re
import sys
from typing import NamedTuple

from hazari._errors import HazariError, quoted
from hazari._game.options import one_of


class Instructions(NamedTuple):
    needs: str  # in words
    processor: str  # as LLVM names it
    features: str  # beyond those of that processor
    lanes: str  # the features by which `lanes` and `tracing` choose their code


INSTRUCTIONS = {
    "sse4": Instructions("SSE4.2 and POPCNT (x86-64-v2)", "x86-64-v2", "", "+ssse3"),
    "avx2": Instructions("AVX2 and BMI2 (x86-64-v3)", "x86-64-v3", "", "+avx2"),
    "avx512": Instructions(
        "AVX-512 with VBMI2 and BITALG (Ice Lake, Zen 4 or later)",
        "x86-64-v4",
        "+avx512vbmi,+avx512vbmi2,+avx512bitalg,+avx512vpopcntdq",
        "+avx512bw,+avx512vbmi2",
    ),
    "neon": Instructions("NEON, which every ARM64 processor has", "generic", "+neon", "+neon"),
    "simd128": Instructions(
        "WebAssembly's 128-bit SIMD",
        "mvp",
        "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals",
        "",
    ),
}
_FOR_PROCESSOR = {"x86_64": ("sse4", "avx2", "avx512"), "aarch64": ("neon",)}  # the plainest first
_PROCESSORS = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
# The rest of a triple as toolchains spell it, and as LLVM is given it. The first match counts.
_SYSTEMS = {
    r"linux-android[0-9]*": "unknown-linux-android",
    r"linux(-gnu|-musl)?": "unknown-linux-gnu",
    r"(darwin|macosx?)[0-9.]*": "apple-macosx11.0",
    r"ios[0-9.]*-(sim|simulator)": "apple-ios14.0-simulator",
    r"ios[0-9.]*": "apple-ios14.0",
    r"windows(-msvc[0-9.]*)?": "pc-windows-msvc",
    r"windows-gnu(llvm)?|mingw32": "pc-windows-gnu",
}
_VENDOR = "(?:(?:unknown|pc|apple|w64|none|redhat|suse|alpine)-)?"


class Target(NamedTuple):
    triple: str
    instructions: str  # a key of INSTRUCTIONS


WASM = Target("wasm32-unknown-unknown", "simd128")


def target_for(triple: str | None, instructions: str | None) -> Target:
    """This machine gets the best instructions that it has, and a named target the plainest."""
    processor, system = _parts_of(_this_machine() if triple is None else triple)
    choices = _FOR_PROCESSOR[processor]
    if instructions is None:
        instructions = _best_here(choices) if triple is None else choices[0]
    instructions = one_of(f"instructions for {processor}", instructions, choices)
    return Target(f"{processor}-{system}", instructions)


def _parts_of(triple: str) -> tuple[str, str]:
    name, _, rest = triple.lower().partition("-")
    for spelling, system in _SYSTEMS.items():
        if name in _PROCESSORS and re.fullmatch(f"{_VENDOR}(?:{spelling})", rest):
            if (_PROCESSORS[name], system) == ("x86_64", "apple-ios14.0"):
                system += "-simulator"  # No iPhone has that processor.
            return _PROCESSORS[name], system
    raise HazariError(
        f"cannot build for {quoted(triple)}: a target is x86_64 or aarch64, and then -linux-gnu,"
        " -linux-android, -apple-darwin, -apple-ios, -apple-ios-simulator, -pc-windows-msvc"
        " or -pc-windows-gnu"
    )


def _this_machine() -> str:
    return f"{platform.machine()}-{'windows' if sys.platform == 'win32' else sys.platform}"


def _best_here(choices: tuple[str, ...]) -> str:
    from hazari._kernels.lanes import processor_has

    def is_here(name: str) -> bool:
        wanted = f"{INSTRUCTIONS[name].features},{INSTRUCTIONS[name].lanes}"
        return all(map(processor_has, re.findall(r"\w+", wanted)))

    return next(filter(is_here, reversed(choices)), choices[0])
