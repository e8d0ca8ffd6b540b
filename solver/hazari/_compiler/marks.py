"""The decorators that say how a function is compiled.

They only mark it, so that importing a kernel needs no numba. `numba_code` acts on the marks.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from hazari._compiler.calls import Kernel

Function = TypeVar("Function", bound=Callable[..., Any])


class Mark(NamedTuple):
    decorator: object
    function: Any
    detail: Any = None


NEW_MARKS: list[Mark] = []


def _marked(decorator: object, function: Function, detail: Any = None) -> Function:
    NEW_MARKS.append(Mark(decorator, function, detail))
    return function


def kernel(function: Function) -> Function:
    """Let Python call a function. Another kernel that calls it gets a copy."""
    return cast(Function, _marked(kernel, Kernel(function)))


def shared(function: Function) -> Function:
    """A kernel that is long: it is compiled once, beside its callers, who all use that one."""
    return cast(Function, _marked(shared, Kernel(function)))


def inline(function: Function) -> Function:
    """Compile a function into each kernel that calls it."""
    return _marked(inline, function)


def called(function: Function) -> Function:
    """Compile a function that kernels call, but that is too long and too rare to copy in."""
    return _marked(called, function)


def pasted(function: Function) -> Function:
    """Paste a function's source into its caller. Only so can it return a record, and no copy."""
    return _marked(pasted, function)


def traced(function: Callable[..., Any]) -> Callable[..., Any]:
    """Let kernels call a function of `Lanes`. It may return a single number.

    It gets a number as `Lanes`, an array or a record as a `View`, and a tuple as a tuple of those.
    """
    return _marked(traced, function)


def by_class(method: Function) -> Function:
    """Let kernels call a NamedTuple's method, as a function whose first argument is the tuple.

    `method` stands for the methods of its name. A kernel is compiled anew for each class it meets.
    """
    return _marked(by_class, method)


def only_for(test: Callable[[Any], bool], function: Function) -> Function:
    """Like `inline`, where the first argument's class of NamedTuple passes a test.

    For any other class the function is not compiled, and a call to it gives False.
    """
    return _marked(only_for, function, test)


def on_the_stack(bits: int) -> Callable[[int], Any]:
    """A function that gives a kernel room for a constant number of integers of this size."""
    return _marked(on_the_stack, lambda count: None, bits)


def rows_at(row: np.dtype[Any]) -> Callable[[int, int], Any]:
    """A function that gives a kernel an array of such rows, from its address and its length."""
    return _marked(rows_at, lambda address, count: None, row)
