"""Running a test's own code on lanes. No compiler could import it, so numba runs here."""

import numba

from hazari._compiler.lanes import WIDTH
from hazari._compiler.marks import traced
from hazari._compiler.numba_code import act_on_marks


def run_in_lanes(function, count, *arguments):
    """Call a function of `first` and the arguments, for each WIDTH of `count`."""
    step = traced(lambda first, arguments: function(first, *arguments))
    act_on_marks()

    def run(arguments):
        for first in range(0, count, WIDTH):
            step(first, arguments)

    numba.njit(run)(tuple(each[()] if each.dtype.names else each for each in arguments))
