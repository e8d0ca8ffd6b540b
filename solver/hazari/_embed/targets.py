"""What the core can be built for."""

import platform
import re
import sys
from typing import NamedTuple

from hazari._compiler.processors import Processor, this_processor
from hazari._errors import HazariError, quoted
from hazari._game.options import one_of


class Instructions(NamedTuple):
    needs: str  # in words
    processor: str  # as LLVM names it
    features: str  # all that the code may use, beyond those of every processor of its kind


_V2 = "sse3 ssse3 sse4.1 sse4.2 popcnt cx16 sahf"
_V3 = f"{_V2} avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
_V4 = f"{_V3} avx512f avx512bw avx512cd avx512dq avx512vl"
# By kind of processor, with the plainest first.
INSTRUCTIONS = {
    "x86_64": {
        "sse4": Instructions("SSE4.2 and POPCNT (x86-64-v2)", "x86-64-v2", _V2),
        "avx2": Instructions("AVX2, BMI2 and FMA (x86-64-v3)", "x86-64-v3", _V3),
        "avx512": Instructions(
            "AVX-512 with VBMI2 and BITALG (Ice Lake, Zen 4 or later)",
            "x86-64-v4",
            f"{_V4} avx512vbmi avx512vbmi2 avx512bitalg avx512vpopcntdq",
        ),
    },
    "aarch64": {"neon": Instructions("NEON, which every ARM64 processor has", "generic", "neon")},
    "armv7a": {
        "neon": Instructions("NEON, as Android's armeabi-v7a does", "generic", "neon thumb-mode")
    },
    "wasm32": {
        "simd128": Instructions(
            "WebAssembly's 128-bit SIMD",
            "mvp",
            "simd128 bulk-memory nontrapping-fptoint sign-ext mutable-globals",
        )
    },
}
# The two parts of a triple: as toolchains spell them, and as LLVM is given them.
_KINDS = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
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
_ANDROID_32 = "armv7a-unknown-linux-androideabi"
# Units are optimised once for a kind of processor, as if for one system, and linked for each.
_OPTIMISED_AS = {"armv7a": _ANDROID_32, "wasm32": "wasm32-unknown-unknown"}


class Target(NamedTuple):
    triple: str
    instructions: str

    @property
    def kind(self) -> str:
        return self.triple.partition("-")[0]

    @property
    def needs(self) -> str:
        return INSTRUCTIONS[self.kind][self.instructions].needs

    @property
    def processor(self) -> Processor:
        _, name, features = INSTRUCTIONS[self.kind][self.instructions]
        triple = _OPTIMISED_AS.get(self.kind, f"{self.kind}-unknown-linux-gnu")
        return Processor(triple, name, ",".join(f"+{feature}" for feature in features.split()))


WASM = Target("wasm32-unknown-unknown", "simd128")


def target_for(triple: str | None, instructions: str | None) -> Target:
    """Unless they are named, the instructions are the plainest, so that it runs anywhere."""
    triple = _as_llvm_spells(_this_machine() if triple is None else triple)
    kind = triple.partition("-")[0]
    choices = (*INSTRUCTIONS[kind], "native")
    chosen = one_of(f"instructions for {kind}", instructions or choices[0], choices)
    return Target(triple, _best_here(kind) if chosen == "native" else chosen)


def _as_llvm_spells(triple: str) -> str:
    name, _, rest = triple.lower().partition("-")
    if re.fullmatch(f"(armv7a?|thumbv7neon)-{_VENDOR}linux-androideabi[0-9]*", triple.lower()):
        return _ANDROID_32
    for spelling, system in _SYSTEMS.items():
        if name in _KINDS and re.fullmatch(f"{_VENDOR}(?:{spelling})", rest):
            if (_KINDS[name], system) == ("x86_64", "apple-ios14.0"):
                system += "-simulator"  # No iPhone has that processor.
            return f"{_KINDS[name]}-{system}"
    raise HazariError(
        f"cannot build for {quoted(triple)}: a target is x86_64 or aarch64, and then -linux-gnu,"
        " -linux-android, -apple-darwin, -apple-ios, -apple-ios-simulator, -pc-windows-msvc"
        " or -pc-windows-gnu; or armv7a-linux-androideabi"
    )


def _this_machine() -> str:
    return f"{platform.machine()}-{'windows' if sys.platform == 'win32' else sys.platform}"


def _best_here(kind: str) -> str:
    if _KINDS.get(platform.machine().lower()) != kind:
        raise HazariError(f"instructions cannot be native for {kind}: this machine is not one")
    if kind == "aarch64":
        return "neon"
    for name, instructions in reversed(INSTRUCTIONS[kind].items()):
        if all(map(this_processor().has, instructions.features.split())):
            return name
    raise HazariError(f"instructions cannot be native: this machine lacks {instructions.needs}")
