"""Building, writing and serving the site."""

import gzip
import http.client
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path
from unittest import mock

import pytest

from hazari import HazariError
from hazari._cli.commands.web import WEB
from hazari._runtime import folders
from hazari._web import site as site_module
from hazari._web.object_file import as_module
from in_process import command
from support import COMMAND, ROOT, assert_refused, run

RECEIPT = ".hazari-site.json"
write_site = partial(folders.write_folder, writer=WEB)
OLD = {"index.html": b"old", "v-1/a/main.js": b"1", "v-1/b.js": b"2", "engine/index.js": b"3"}
NEW = {"index.html": b"new", "v-2/a/main.js": b"4", "engine/index.js": b"5"}


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECEIPT)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_second_build_needs_no_compiler_and_makes_the_same_site(files, tmp_path):
    with mock.patch("hazari._compiler.builds.compiler_for", side_effect=AssertionError):
        done = command("web", "-o", tmp_path / "new" / "folder")
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(tmp_path / "new" / "folder") == files


def test_the_site_is_small_and_names_no_host(files):
    assert sum(len(gzip.compress(content)) for content in files.values()) < 1_000_000
    text = b"".join(files[name] for name in files if not name.endswith((".png", ".wasm")))
    assert set(re.findall(rb"https?://[^/]+", text)) == {b"http://www.w3.org"}  # SVG's name


def test_a_module_that_wants_more_than_the_page_gives_is_refused(files):
    (module,) = (files[name] for name in files if name.endswith(".wasm"))
    assert as_module(module + b"\0\2\1x") == module
    with pytest.raises(HazariError, match="needs more"):
        as_module(module.replace(b"__stack_pointer", b"__numba_pointer"))


def test_a_new_site_replaces_only_our_own_files(tmp_path):
    write_site(tmp_path, OLD)
    theirs = {"notes.txt": b"mine", "engine/mine.js": b"mine", "v-1/b.js": b"edited"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    write_site(tmp_path, NEW)
    assert contents(tmp_path) == NEW | theirs
    assert not (tmp_path / "v-1" / "a").exists()


@pytest.mark.parametrize("name", ["index.html", "engine/index.js", "v-2/a/main.js"])
def test_a_users_file_in_the_way_stops_everything(name, tmp_path):
    write_site(tmp_path, OLD)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(HazariError, match="did not write what is there"):
        write_site(tmp_path, NEW)
    assert contents(tmp_path) == OLD | {name: b"mine"}


@pytest.mark.parametrize("make", [Path.touch, lambda path: path.symlink_to(path.parents[1])])
def test_a_file_or_a_link_in_place_of_a_folder_stops_everything(make, tmp_path):
    (tmp_path / "site").mkdir()
    make(tmp_path / "site" / "engine")
    with pytest.raises(HazariError, match="engine': 'web' did not write"):
        write_site(tmp_path / "site", NEW)
    assert [each.name for each in (*tmp_path.iterdir(), *(tmp_path / "site").iterdir())] == [
        "site",
        "engine",
    ]


def test_a_receipt_cannot_reach_outside_its_folder(tmp_path):
    write_site(tmp_path / "site", OLD)
    (tmp_path / "outside").write_bytes(b"old")
    receipt = json.loads((tmp_path / "site" / RECEIPT).read_text())
    for name in ("../outside", str(tmp_path / "outside")):
        receipt["files"][name] = receipt["files"]["index.html"]
    (tmp_path / "site" / RECEIPT).write_text(json.dumps(receipt))
    write_site(tmp_path / "site", NEW)
    assert (tmp_path / "outside").read_bytes() == b"old"


def test_a_write_that_was_cut_short_can_be_repeated(tmp_path):
    write_site(tmp_path, OLD)
    with pytest.raises(KeyboardInterrupt), mock.patch.object(folders, "_remove") as remove:
        remove.side_effect = KeyboardInterrupt
        write_site(tmp_path, NEW)
    write_site(tmp_path, OLD)
    assert contents(tmp_path) == OLD


def test_a_folder_of_version_1_is_updated(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "site-v1", tmp_path / "site")
    write_site(folder, NEW)
    assert contents(folder) == NEW


def test_what_cannot_work_is_refused_before_any_build(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert_refused(run("web", "--port", port), f"port {port} is in use")
    for arguments, cause in [
        (["-o", tmp_path], "did not write what is there"),
        (["-o", tmp_path / "index.html" / "site"], "is not a folder"),
        (["-o", ROOT / "solver" / "hazari" / "site"], "inside the installed package"),
        (["-o", ""], "needs the name of a folder"),
        (["-o", tmp_path, "--port", 80], "cannot go with -o"),
        (["--port", 65_536], "port must be a whole number"),
        (["--host", "x" * 70], "cannot serve on"),
        (["--a23", "middle"], "a23 must be one of"),
    ]:
        with mock.patch.object(site_module, "build_site", side_effect=AssertionError):
            assert_refused(command("web", *arguments), cause)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
def test_it_serves_the_site_and_nothing_else(files):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": ROOT}
    with subprocess.Popen([COMMAND, "web", "--port", "0"], **pipes) as server:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])

            def ask(path, method="GET"):
                connection = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
                connection.request(method, path)
                with connection.getresponse() as response:
                    return response.status, response.getheader("Content-Type"), response.read()

            assert ask("/?from=home") == (200, "text/html; charset=utf-8", files["index.html"])
            assert {name: ask(f"/{name}")[2] for name in files} == files
            assert ask("/sw.js", "HEAD") == (200, "text/javascript; charset=utf-8", b"")
            others = ["/run.py", "/../run.py", "/%2e%2e/run.py", "/engine/", f"/{ROOT}/run.py"]
            assert {ask(path)[0] for path in others} == {404}
            assert ask("/", "POST")[0] == 501
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(20), server.stderr.read()) == (
            -signal.SIGINT,
            "hazari-solve: interrupted\n",
        )
