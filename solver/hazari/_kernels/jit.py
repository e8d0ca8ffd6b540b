"""The decorators that compile kernels."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numba
from numba.extending import overload, overload_method, register_jitable

from hazari._errors import HazariError
from hazari._kernels.code_cache import keep_machine_code

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

# Without numba's runtime there is no reference counting in the loops, and no allocation either.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE = {"forceinline": True, **_OPTIONS}
_methods: set[str] = set()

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


def inline_by_type(function: Function, choose: Callable[..., Function]) -> Function:
    """Compile whichever function `choose` picks, from the types of the arguments, and no other."""
    overload(function, strict=False, jit_options=_INLINE)(wraps(function)(choose))
    return function


def inline_methods(named_tuple: Class) -> Class:
    """Let kernels call a NamedTuple's methods. A kernel is compiled anew for each such class."""
    for name, member in vars(named_tuple).items():
        if inspect.isfunction(member) and not name.startswith("_") and name not in _methods:
            _methods.add(name)
            _allow_method(member)
    return named_tuple


def _allow_method(method: Callable[..., Any]) -> None:
    """numba takes one definition for a name, so this one serves every class."""

    @wraps(method)
    def of_its_class(self: Any, *_: Any) -> Any:
        return getattr(self.instance_class, method.__name__, None)

    options = {"strict": False, "jit_options": _INLINE}
    overload_method(numba.types.BaseNamedTuple, method.__name__, **options)(of_its_class)
