"""The rule of legality: the four-card group may not beat the third, unless the fourth is free."""

from typing import Any

from hazari._compiler.lanes import Lanes, highest
from hazari._compiler.marks import inline
from hazari._compiler.tracing import View
from hazari._kernels.data import Record


@inline
def is_illegal(lookup: Record, third: Any, fourth: Any) -> Any:
    """`third` and `fourth` are ranks, or arrays of them."""
    return fourth > third + lookup["fourth_allowance"]


@inline
def is_fourth_free(lookup: Record) -> bool:
    return not is_illegal(lookup, 0, 1)


def strongest_fourth(lookup: View, third: Lanes) -> Lanes:
    """In lanes, the highest rank that is legal after a third."""
    return third + lookup.fourth_allowance.read()


def weakest_third(lookup: View, fourth: Lanes) -> Lanes:
    """In lanes, the lowest rank that is legal before a fourth."""
    allowance = lookup.fourth_allowance.read()
    return highest(fourth, allowance) - allowance


def allows_any_fourth(lookup: View) -> Lanes:
    """`is_fourth_free`, as a condition for traced code."""
    return lookup.fourth_allowance.read() != 0
