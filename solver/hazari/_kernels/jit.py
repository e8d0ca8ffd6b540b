"""The decorators that compile kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from hazari._errors import HazariError
from hazari._kernels.code_cache import keep_machine_code

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting in the loops, and no allocation either.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

if numba.config.DISABLE_JIT:
    raise HazariError("the solver needs numba's compiler: unset NUMBA_DISABLE_JIT")


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    keep_machine_code(dispatcher, function.__name__)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Compile a function into each kernel that calls it."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
