"""The engine as an npm package, in a real project and installed as the docs say."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

import hazari
from support import ROOT
from visitor import serving

pytestmark = [
    pytest.mark.skipif(not shutil.which("npm"), reason="no npm"),
    pytest.mark.skipif(os.name != "posix", reason="the docs' line is for a POSIX shell"),
]

DOCS = ROOT / "docs" / "web.md"
MAIN = """import { load } from "hazari-engine";
Promise.all([load(), load({ freeFourth: true })]).then((engines) => {
  const best = engines.map((each) => each.solve(each.deal(7)[0]).arrangements[0].expected_tricks);
  console.log(JSON.stringify(best));
});
"""
INDEX = (
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="./main.js"></script>'
)


def block(page, language, start=""):
    pattern = rf"^```{language}\n({start}.*?)^```"
    (code,) = re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return code


def shell(line, project):
    own = {"cache": project.parent / "cache", "offline": "true", "audit": "false"}
    env = os.environ | {f"npm_config_{name}": str(value) for name, value in own.items()}
    return subprocess.check_output(line, shell=True, cwd=project, env=env, text=True)


def tool(name):
    return shutil.which(name, path=ROOT / "node_modules" / ".bin") or pytest.skip(f"no {name}")


def install(engine, project):
    """The site is gone afterwards, as it is for whoever clones the project."""
    shutil.copytree(engine, project / "site" / "engine")
    shell(block(DOCS, "sh", "npm"), project)
    shutil.rmtree(project / "site")


def new_project(site, folder):
    (project := folder / "app").mkdir()
    (project / "package.json").write_text('{"name": "app", "type": "module"}')
    (project / "main.js").write_text(MAIN)
    (project / "index.html").write_text(INDEX)
    install(site / "engine", project)
    return project


@pytest.fixture(scope="module")
def project(site, tmp_path_factory):
    """As a colleague gets it: by `npm ci`, with nothing in npm's cache."""
    project = new_project(site, tmp_path_factory.mktemp("npm"))
    for folder in (project / "node_modules", project.parent / "cache"):
        shutil.rmtree(folder)
    shell("npm ci", project)
    return project


@pytest.fixture(scope="module")
def expected():
    hand = hazari.deal(1, seed=7)[0, 0]
    solutions = (hazari.solve(hand, samples=0, free_fourth=free) for free in (False, True))
    return [solution.best.expected_tricks for solution in solutions]


def printed_at(browser, address):
    with browser.new_context() as context:
        page = context.new_page()
        with page.expect_console_message(lambda message: message.type == "log") as said:
            page.goto(address)
        return json.loads(said.value.text)


def printed_by(browser, folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    with serving(
        {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    ) as host:
        return printed_at(browser, host.home)


def test_it_runs_the_examples_and_has_their_types(site, project, expected):
    about = json.loads((project / "node_modules" / "hazari-engine" / "package.json").read_text())
    assert (about["version"], about.get("dependencies")) == (hazari.__version__, None)
    for page in (site / "engine" / "README.md", DOCS):
        (project / "example.js").write_text(block(page, "js"))
        assert str(expected[0]) in shell("node example.js", project)
        strictly = "--noEmit --strict --allowJs --checkJs --module nodenext"
        shell(f"{tool('tsc')} {strictly} example.js", project)


def test_the_same_line_takes_a_newer_engine_and_npm_ci_keeps_it(site, tmp_path):
    project, newer = new_project(site, tmp_path), shutil.copytree(site / "engine", tmp_path / "new")
    with (newer / "index.js").open("a") as script:
        script.write('console.log("newer");')
    install(newer, project)
    assert "newer" in shell("node main.js", project)
    assert "newer" in shell("npm ci --silent && node main.js", project)


@pytest.mark.parametrize("form", ["esm", "iife"])
def test_esbuild_bundles_it_for_a_browser(project, browser, expected, tmp_path, form):
    shell(f"{tool('esbuild')} main.js --bundle --format={form} --outdir={tmp_path}", project)
    (tmp_path / "index.html").write_text(INDEX)
    assert printed_by(browser, tmp_path) == expected


def test_esbuild_bundles_it_for_node(project, expected, tmp_path):
    bundle = tmp_path / "main.cjs"
    shell(f"{tool('esbuild')} main.js --bundle --platform=node --outfile={bundle}", project)
    assert json.loads(shell(f"node {bundle}", project)) == expected


def test_a_page_without_a_bundler_imports_it(site, browser, expected, tmp_path):
    shutil.copytree(site / "engine", tmp_path / "engine")
    (tmp_path / "index.html").write_text(INDEX)
    (tmp_path / "main.js").write_text(MAIN.replace("hazari-engine", "./engine/index.js"))
    assert printed_by(browser, tmp_path) == expected


def test_vite_builds_it(project, browser, expected, tmp_path):
    shell(f"{tool('vite')} build --base ./ --outDir {tmp_path}", project)
    assert printed_by(browser, tmp_path) == expected


@contextmanager
def vite_serving(project):
    command = [tool("vite"), "--host", "127.0.0.1", "--port", "0"]
    plain = {"env": os.environ | {"NO_COLOR": "1"}, "text": True}
    with subprocess.Popen(command, cwd=project, stdin=-1, stdout=-1, **plain) as server:
        try:
            yield next(word for line in server.stdout for word in line.split() if "://" in word)
        finally:
            server.terminate()


def test_vite_serves_it_in_development(project, browser, expected):
    with vite_serving(project) as address:
        assert printed_at(browser, address) == expected
