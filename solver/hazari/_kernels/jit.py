"""The decorators that compile kernels."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload, register_jitable

from hazari._errors import HazariError
from hazari._kernels.code_cache import QuickPipeline, keep_machine_code

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting in the loops, and no allocation either.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "pipeline_class": QuickPipeline,
}
_INLINE = {"forceinline": True, **_OPTIONS}

if numba.config.DISABLE_JIT:
    raise HazariError("the solver needs numba's compiler: unset NUMBA_DISABLE_JIT")


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    keep_machine_code(dispatcher, function.__name__)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """Compile a function into each kernel that calls it."""
    return cast(Function, register_jitable(**_INLINE)(function))


def called(function: Function) -> Function:
    """Compile a function that kernels call, but that is too long and too rare to copy in."""
    return cast(Function, register_jitable(forceinline=False, **_OPTIONS)(function))


def pasted(function: Function) -> Function:
    """Paste a function's source into its caller.

    The other kinds are each compiled alone, and again in every caller up to the kernel. That is too
    slow for one that holds much traced code. They also cannot return a record without copying it.
    """
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def by_class(method: Function) -> Function:
    """Let kernels call a NamedTuple's method, as a function whose first argument is the tuple.

    `method` stands for the methods of its name. A kernel is compiled anew for each class it meets.
    """

    @wraps(method)
    def of_its_class(named_tuple: Any, *_: Any) -> Any:
        return getattr(named_tuple.instance_class, method.__name__)

    overload(method, strict=False, inline="always", jit_options=_INLINE)(of_its_class)
    return method


def only_for(test: Callable[[Any], bool], function: Function) -> Function:
    """Like `inline`, where the first argument's class of NamedTuple passes a test.

    For any other class the function is not compiled, and a call to it gives False.
    """

    @wraps(function)
    def if_it_passes(named_tuple: Any, *_: Any) -> Any:
        return function if test(named_tuple.instance_class(*named_tuple)) else lambda *_: False

    overload(function, strict=False, jit_options=_INLINE)(if_it_passes)
    return function
