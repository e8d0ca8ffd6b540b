"""The exported object, called by a real C program, equals the library."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock

import hazari
from hazari._embed.targets import Target, target_for
from hazari._kernels.lanes import processor_has
from in_process import command
from support import ROOT, arranged_deals, assert_refused, every_kind_of_hand, run

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Werror"]
CALLER = Path(__file__).with_name("caller.c")
ON_X86_LINUX = (platform.machine(), platform.system()) == ("x86_64", "Linux")
# Programs compile these numbers in, so they can never change.
PLAYERS = ["master", "expert", "points", "greedy", "casual", "novice", "random", "card"]
BUILDS = {
    "this machine": [],
    "sse4": ["--target", "x86_64-linux-gnu"],
    "avx2": ["--target", "x86_64-linux-gnu", "--instructions", "avx2"],
    "neon": ["--target", "aarch64-linux-gnu"],
}


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"no {' or '.join(missing)}: see .ci/run")


def export(folder, *flags):
    """Test processes take turns, so that no target is compiled twice."""
    with FileLock(Path(os.environ["HAZARI_CACHE_DIR"]) / "export.lock"):
        done = run("export", "-o", folder, *flags)
    assert done.returncode == 0, done.stderr
    return folder


class Caller:
    def __init__(self, folder, build, *flags):
        compiler, self.program = ["cc"], [folder / "caller"]
        if build == "neon":
            needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
            compiler, self.program = (
                ["aarch64-linux-gnu-gcc", "-static"],
                ["qemu-aarch64", *self.program],
            )
        elif build != "this machine" and not (ON_X86_LINUX and processor_has("avx2")):
            pytest.skip("not an x86-64 Linux with AVX2")
        needs(compiler[0])
        self.object = export(folder, *BUILDS[build], *flags) / "hazari.o"
        sources = [f"-I{folder}", CALLER, self.object, "-pthread"]
        subprocess.check_call([*compiler, "-std=c99", *STRICT, *sources, "-o", folder / "caller"])

    def output(self, *arguments, given=b""):
        return subprocess.check_output([*self.program, *map(str, arguments)], input=given)

    def hands(self, job, choice, number, hands, rows_a_call=10**6):
        output = self.output(job, choice, number, rows_a_call, given=hands.tobytes())
        layout = [("codes", "i4", 4), ("expected", "f8", len(hands)), ("cards", "i1", hands.shape)]
        return np.frombuffer(output, layout)[0]

    def play(self, deals):
        output = self.output("play", 0, 0, 10**6, given=deals.tobytes())
        by_seat = len(deals), 4
        layout = [("codes", "i4", 4), ("tricks", "i4", by_seat), ("points", "i4", by_seat)]
        return np.frombuffer(output, layout)[0]


@pytest.fixture(scope="module", params=BUILDS)
def caller(request, tmp_path_factory):
    return Caller(tmp_path_factory.mktemp("export"), request.param)


def assert_solves_alike(caller, hands, objective, seat, rows_a_call=10**6, **rules):
    theirs = caller.hands("solve", ["tricks", "points"].index(objective), seat, hands, rows_a_call)
    ours = hazari.solve_many(hands, objective=objective, seat=seat or None, **rules)
    assert not theirs["codes"].any()
    assert np.array_equal(theirs["cards"], ours.cards)
    assert np.array_equal(theirs["expected"], getattr(ours, f"expected_{objective}"))


def assert_plays_alike(caller, deals, **rules):
    theirs, ours = caller.play(deals), hazari.play_many(deals, **rules)
    assert not theirs["codes"].any()
    assert np.array_equal(theirs["tricks"], ours.tricks)
    assert np.array_equal(theirs["points"], ours.points)


@pytest.mark.slow
@pytest.mark.parametrize("objective", ["tricks", "points"])
def test_solve_equals_the_library(caller, objective):
    hands = every_kind_of_hand(100_000)
    assert_solves_alike(caller, hands, objective, 0)
    for seat, rows_a_call in zip((1, 2, 3, 4), (1, 33, 499, 500), strict=True):
        assert_solves_alike(caller, hands[:4000], objective, seat, rows_a_call)


@pytest.mark.slow
def test_arrange_equals_the_library(caller):
    hands = every_kind_of_hand(100_000)
    for place, player in enumerate(PLAYERS):
        for seed, some in ((2, hands), *((seed, hands[:200]) for seed in (0, 10, 2**64 - 1))):
            theirs = caller.hands("arrange", place, seed, some)
            assert not theirs["codes"].any()
            assert np.array_equal(theirs["cards"], hazari.arrange_many(some, player, seed=seed))


@pytest.mark.slow
def test_the_object_is_under_a_megabyte_with_any_instructions(caller):
    assert caller.object.stat().st_size < 1_000_000


@pytest.mark.slow
def test_play_and_rank_equal_the_library(caller):
    assert_plays_alike(caller, arranged_deals(25_000))
    ranks = np.frombuffer(caller.output("ranks"), np.int32)
    triples = np.indices((54, 54, 54)).reshape(3, -1).T - 1
    is_good = np.array([len({*cards} - {-1, 52}) == 3 for cards in triples.tolist()])
    assert np.array_equal(ranks[is_good], hazari.rank_many(triples[is_good]))
    assert (ranks[~is_good] == -1).all()


@pytest.mark.slow
def test_bad_input_gives_a_code_and_nothing_after_it_is_written(caller):
    assert caller.output("checks") == b"checked\n"
    hands = every_kind_of_hand(8000)[:8000]
    best = hazari.solve_many(hands).cards
    hands[0, 0], hands[2000 + 1024, 12], hands[4000 + 1999, 3] = -128, 52, hands[4000 + 1999, 4]
    best[:2000] = best[2000 + 1024 : 4000] = best[4000 + 1999] = 99
    for job in ("solve", "arrange"):
        theirs = caller.hands(job, 0, 0, hands)
        assert theirs["codes"].tolist() == [1, 1025, 2000, 0]
        assert np.array_equal(theirs["cards"], best)
    deals = arranged_deals(1200, "greedy")
    deals[0, 3, 12], deals[300 + 256, 0] = 127, deals[300 + 256, 1]
    deals[600 + 7, 2] = np.roll(deals[600 + 7, 2], -3)  # The strongest group is now last.
    assert caller.play(deals)["codes"].tolist() == [1, 257, 8, 0]


@pytest.mark.slow
def test_the_object_has_the_rules_that_it_was_given(tmp_path):
    rules = {"a23": "bottom", "free_fourth": True, "spare_breaks_ties": True, "fixed_order": True}
    flags = ["--a23", "bottom", "--free-fourth", "--spare-breaks-ties", "--fixed-order"]
    caller, hands = Caller(tmp_path, "this machine", *flags), every_kind_of_hand(20_000)
    assert "A-2-3 bottom, free fourth" in (tmp_path / "hazari.h").read_text()
    for objective in ("tricks", "points"):
        assert_solves_alike(caller, hands, objective, 3, **rules)
    for place, player in enumerate(PLAYERS):
        theirs = caller.hands("arrange", place, 0, hands)["cards"]
        assert np.array_equal(theirs, hazari.arrange_many(hands, player, **rules))
    assert_plays_alike(caller, arranged_deals(20_000, **rules), **rules)


@pytest.mark.slow
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
@pytest.mark.parametrize(
    ("system", "form"),
    [
        ("linux-gnu", "elf64"),
        ("linux-android", "elf64"),
        ("apple-darwin", "mach-o"),
        ("apple-ios", "mach-o"),
        ("pc-windows-msvc", "coff"),
    ],
)
def test_an_object_is_small_and_constant_and_needs_only_c(processor, system, form, tmp_path):
    needs("llvm-nm", "llvm-objdump")
    compiled = export(tmp_path, "--target", f"{processor}-{system}") / "hazari.o"
    assert compiled.stat().st_size < 1_000_000
    sections = subprocess.check_output(["llvm-objdump", "-h", compiled], text=True)
    kind = re.search("file format (.*)", sections)[1].lower()
    assert form in kind
    assert ("x86-64" in kind) == (processor == "x86_64")
    assert not re.search(r"(\.|__)(data|bss|common|tbss|tdata)\S* +0*[1-9a-f]", sections)
    listed = subprocess.check_output(["llvm-nm", "--extern-only", compiled], text=True)
    symbols = {name: kind for *_, kind, name in map(str.split, listed.splitlines())}
    defined = {name.lstrip("_") for name in symbols if symbols[name] != "U"}
    calls = {f"hazari_{call}" for call in ("work_size", "rank", "solve", "arrange", "play")}
    assert defined == calls
    of_c = {"memset", "memcpy", "memmove", "bzero", "chkstk"}
    assert {name.lstrip("_") for name in symbols} - calls <= of_c


@pytest.mark.slow
def test_cpp_can_call_it_from_a_shared_library(tmp_path):
    needs("c++")
    export(tmp_path)
    (tmp_path / "game.cpp").write_text(
        '#include "hazari.h"\n#include "hazari.h"\n'
        "int main() { return hazari_rank(51, 47, 43) == 727 ? HAZARI_OK : 1; }\n"
    )
    subprocess.check_call(["c++", "-shared", "hazari.o", "-o", "libhazari.so"], cwd=tmp_path)
    build = ["c++", "-std=c++11", *STRICT, "game.cpp", "./libhazari.so", "-o", "game"]
    subprocess.check_call(build, cwd=tmp_path)
    subprocess.check_call(["./game"], cwd=tmp_path)


@pytest.mark.slow
def test_the_example_in_the_docs_prints_what_they_say(tmp_path):
    needs("cc")
    page = (ROOT / "docs" / "embedding.md").read_text("utf-8")
    source, session = re.search(r"```c\n(.*?)```\n\n```console\n(.*?)```", page, re.DOTALL).groups()
    (tmp_path / "game.c").write_text(source)
    first, *commands = re.findall(r"^\$ (.*)", session, re.MULTILINE)
    assert first == "hazari-solve export -o core"
    export(tmp_path / "core")
    printed = subprocess.check_output(" && ".join(commands), shell=True, cwd=tmp_path, text=True)
    assert printed == session.splitlines(keepends=True)[-1]


@pytest.mark.slow
def test_only_its_own_files_are_replaced(tmp_path):
    header = export(tmp_path) / "hazari.h"
    assert "greedy\n" in (export(tmp_path, "--opponents", "greedy") / "hazari.h").read_text()
    header.write_text(edited := header.read_text() + "/* mine */")
    before = (tmp_path / "hazari.o").read_bytes()
    assert_refused(run("export", "-o", tmp_path), "'export' did not write what is there")
    assert (header.read_text(), (tmp_path / "hazari.o").read_bytes()) == (edited, before)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "'export' did not write what is there"),
        (["--target", "armv7-linux-androideabi"], "a target is x86_64 or aarch64"),
        (["--target", "x86_64-unknown-linux-gnux32"], "cannot build for"),
        (["--target", "1000"], "cannot build for"),
        (["--target", "arm64-apple-ios", "--instructions", "avx2"], "must be one of neon"),
        (["-o", "-"], "the name of a folder"),
    ],
)
def test_a_mistake_is_told_before_any_build(arguments, cause, tmp_path):
    (tmp_path / "hazari.o").write_text("mine")
    assert_refused(command("export", "-o", tmp_path, *arguments), cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("typed", "triple"),
    [
        ("aarch64-unknown-linux-musl", "aarch64-unknown-linux-gnu"),
        ("aarch64-none-linux-android24", "aarch64-unknown-linux-android"),
        ("arm64-apple-macosx14.2", "aarch64-apple-macosx11.0"),
        ("aarch64-apple-ios-sim", "aarch64-apple-ios14.0-simulator"),
        ("x86_64-apple-ios", "x86_64-apple-ios14.0-simulator"),
        ("x86_64-w64-mingw32", "x86_64-pc-windows-gnu"),
        ("AMD64-windows", "x86_64-pc-windows-msvc"),
    ],
)
def test_a_triple_is_read_as_toolchains_spell_it(typed, triple):
    assert target_for(typed, None) == Target(triple, "sse4" if "x86" in triple else "neon")
