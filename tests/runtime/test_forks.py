"""A child forked in the middle of another thread's first call."""

import os

import pytest

import hazari
from support import HAND, run_python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="no fork here")

# The thread dawdles in importing each of some files, and is forked there. Each child then makes the
# same calls.
PROGRAM = """
import os, queue, signal, sys, threading, time
import hazari

files, reached = ["numpy/linalg/__init__.py", "pyarrow/compute.py"], queue.Queue()

def call():
    hazari.solve(open("in.txt").read(), samples=0)
    hazari.batch("in.txt")

def dawdle(event, arguments):
    if event == "exec" and threading.current_thread() is thread:
        for file in files:
            if getattr(arguments[0], "co_filename", "").endswith(file):
                files.remove(file)
                reached.put(file)
                time.sleep(0.1)

def work():
    try:
        call()
    finally:
        reached.put(None)

thread, children = threading.Thread(target=work), []
sys.addaudithook(dawdle)
thread.start()
while reached.get():
    if not (child := os.fork()):
        signal.alarm(100)
        call()
        os._exit(0)
    children.append(child)
print(files, [os.waitpid(child, 0)[1] for child in children])
"""


def test_a_child_does_not_inherit_a_half_done_import(tmp_path):
    (tmp_path / "in.txt").write_text(HAND)
    hazari.solve(HAND, samples=0)  # Compiled once here, and not in each child.
    hazari.batch(tmp_path / "in.txt")
    done = run_python(PROGRAM, cwd=tmp_path)
    assert done.stdout == "[] [0, 0]\n", done.stderr
    assert "Exception ignored" not in done.stderr
