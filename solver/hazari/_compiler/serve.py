"""A compiler's process. It answers each job with its code, or with why it has none."""

import gc
import os
import pickle
import sys
import threading
import traceback
from queue import SimpleQueue

from hazari._compiler.machine_code import Link, linked, optimised, prepare_llvm
from hazari._compiler.processors import processor_of_kernels
from hazari._compiler.units import Code, Unit


def _take_jobs(jobs: "SimpleQueue[bytes]") -> None:
    """The input ends when whoever started us does, however that comes about."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _code_of(job: Unit | Link) -> Code:
    processor = processor_of_kernels()
    if isinstance(job, Link):
        return Code(linked(job, processor))
    from hazari._compiler import numba_code

    numba_code.leave_machine_code_to_us(processor.checks_bounds)
    module, needs = numba_code.llvm_code_of(job)
    return Code(optimised(module, job.symbol, processor), needs)


def _serve() -> None:
    prepare_llvm(processor_of_kernels())
    gc.disable()  # Compiling makes many objects and little garbage.
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_take_jobs, args=[jobs], daemon=True).start()
    while True:
        answer: Code | str
        try:
            answer = _code_of(pickle.loads(jobs.get()))
        except Exception as error:
            answer = f"{traceback.format_exc()}{error!r}"  # Its last line is the one for users.
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
