"""What machine code is made for."""

import json
import os
from functools import cache
from typing import NamedTuple

# A compiler's process has this set. Any other process runs kernels on the machine that it is on.
COMPILING_FOR = "HAZARI_COMPILING_FOR"


class Processor(NamedTuple):
    """Its first three fields are spelt as LLVM spells them."""

    triple: str
    name: str
    features: str
    is_here: bool = False  # Python calls the code. Otherwise it is linked into an object file.
    checks_bounds: bool = False

    @property
    def has_near_constants(self) -> bool:
        """Is a unit loaded in one piece, so that its code can take the short way to its data?"""
        return self.is_here and self.triple.startswith("x86_64") and "linux" in self.triple

    def has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")


@cache
def this_processor() -> Processor:
    """numba's own settings can name a plainer one, or turn bounds checks on."""
    import llvmlite.binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name == "generic" else _own_features())
    checks_bounds = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
    return Processor(llvm.get_process_triple(), name, features, True, checks_bounds)


def _own_features() -> str:
    import llvmlite.binding as llvm

    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell them on every system.
        return ""


def processor_of_kernels() -> Processor:
    chosen = os.environ.get(COMPILING_FOR)
    return Processor(*json.loads(chosen)) if chosen else this_processor()
