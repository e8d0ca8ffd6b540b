"""Run the solver or its tests from a clone, with nothing but Python 3.11 or later.

    python3 run.py "AS KS QS AH AD 9C 9D 7H 6H 5C 4D 3S 2C"    any hazari-solve arguments
    python3 run.py test                                        any pytest arguments may follow

The first run makes .venv and installs into it. Later runs install again only if they must.
"""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
WITH_TESTS = ".[test]"


def stamp_for(requirement: str) -> Path:
    wanted = f"{ROOT} {requirement}".encode() + (ROOT / "pyproject.toml").read_bytes()
    return VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"


def set_up(requirement: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The solver needs Python 3.11 or later.")
    if PYTHON.exists() and (stamp_for(requirement).exists() or stamp_for(WITH_TESTS).exists()):
        return
    print("Setting up .venv. This takes a minute, once.", file=sys.stderr)
    install = ["install", "--quiet", "--disable-pip-version-check", "--editable", requirement]
    steps = (
        [sys.executable, "-m", "venv", str(VENV)],
        [str(PYTHON), "-m", "pip", *install],
        [str(PYTHON), "-m", "compileall", "-q", "solver"],  # An editable install leaves this out.
    )
    for step in steps:
        if subprocess.call(step, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            sys.exit("Setting up failed; the cause is above.")
    stamp_for(requirement).touch()


def wait_for(command: "list[str]", folder: "Path | None" = None) -> int:
    """Ctrl-C reaches the child too, which needs a moment to tidy up and has the last word."""
    child = subprocess.Popen(command, cwd=folder)
    while True:
        with suppress(KeyboardInterrupt):
            return child.wait()


def main(arguments: "list[str]") -> int:
    try:
        return run(arguments)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130


def run(arguments: "list[str]") -> int:
    if arguments[:1] == ["test"]:
        set_up(WITH_TESTS)
        on_every_core = ["--numprocesses=logical", "--maxprocesses=8", "--dist=worksteal"]
        quick = ["-m", "not slow"]  # A later -m takes its place.
        return wait_for([str(PYTHON), "-m", "pytest", *on_every_core, *quick, *arguments[1:]], ROOT)
    set_up(".")
    command = [str(PYTHON), "-m", "hazari", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # so that signals reach the solver itself
    return wait_for(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
