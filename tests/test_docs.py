"""Every example in the docs runs as written, and the public names are the documented ones."""

import os
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import hazari
from support import COMMAND, HAND, ROOT, run, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def with_examples():
    for page in PAGES:
        if "hazari-solve web" in "".join(blocks(page, "sh")):  # It compiles the site.
            yield pytest.param(page, id=page.name, marks=pytest.mark.slow)
        elif blocks(page, "(?:python|sh)"):
            yield pytest.param(page, id=page.name)


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [*with_examples()])
def test_the_examples_run(page, tmp_path):
    for form in ("csv", "json"):
        (tmp_path / f"evening.{form}").write_text("".join(blocks(page, form)))
    for code in blocks(page, "python"):
        done = run_python(code, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        if "def arrange" in code:
            (tmp_path / "mybot.py").write_text(code)
    path = {"PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("hazari-solve"):
            done = run("-o", "pipefail", "-c", line, command=["bash"], cwd=tmp_path, env=path)
            assert done.returncode == 0, (line, done.stderr)


@pytest.mark.parametrize("form", ["csv", "json"])
def test_the_recommended_files_are_read_whole(form, tmp_path):
    (example,) = blocks(ROOT / "docs" / "batch.md", form)
    (path := tmp_path / f"evening.{form}").write_text(example)
    summary = run("batch", path, "-o", tmp_path / "graded.csv").stdout
    assert "points are the referee's" in summary
    assert ("unused: status" in summary) == (form == "json")


def test_the_readme_shows_what_the_command_prints():
    assert blocks(PAGES[0], "text") == [run(HAND).stdout]


def test_every_public_name_and_field_is_documented():
    public = {name for name in vars(hazari) if not name.startswith("_")}
    assert public == set(hazari.__all__) - {"__version__"}
    results = filter(is_dataclass, vars(hazari).values())
    public |= {field.name for result in results for field in fields(result)}
    assert public <= set(re.findall(r"`(\w+)", (ROOT / "docs" / "library.md").read_text("utf-8")))


def test_links_lead_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower()
