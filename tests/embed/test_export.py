"""The exported object, called by a real C program, equals the library."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import hazari
from hazari._compiler.processors import Processor, this_processor
from hazari._embed import targets
from hazari._embed.targets import Target, target_for
from in_process import command
from support import ROOT, arranged_deals, assert_refused, every_kind_of_hand, run

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Werror"]
CALLER = Path(__file__).with_name("caller.c")
ON_X86_LINUX = (platform.machine(), platform.system()) == ("x86_64", "Linux")
# Programs compile these numbers in, so they can never change.
PLAYERS = ["master", "expert", "points", "greedy", "casual", "novice", "random", "card"]
BUILDS = {
    "this machine": [],
    "native": ["--instructions", "native"],
    "avx2": ["--target", "x86_64-linux-gnu", "--instructions", "avx2"],
    "arm64": ["--target", "aarch64-linux-gnu"],
    "32-bit Android": ["--target", "armv7a-linux-androideabi"],
    "Windows": ["--target", "x86_64-pc-windows-msvc"],
}
# The compiler of the C program, and what runs it.
ELSEWHERE = {
    "arm64": ("aarch64-linux-gnu-gcc", "qemu-aarch64"),
    "32-bit Android": ("arm-linux-gnueabi-gcc", "qemu-arm"),
    "Windows": ("x86_64-w64-mingw32-gcc", "wine"),
}
CALLS = {f"hazari_{call}" for call in ("work_size", "rank", "solve", "arrange", "play")}


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"no {' or '.join(missing)}: see .ci/run")


def export(folder, *flags):
    done = run("export", "-o", folder, *flags)
    assert done.returncode == 0, done.stderr
    return folder


def linked_by_lld(folder, flavour, *arguments):
    needs("lld")
    subprocess.check_call(["lld", "-flavor", flavour, "hazari.o", *arguments], cwd=folder)


def as_a_dll(folder, machine):
    """It takes the C library's functions from ntdll.dll, which has them on every Windows."""
    needs("llvm-dlltool")
    (folder / "ntdll.def").write_text("LIBRARY ntdll.dll\nEXPORTS\nmemcpy\nmemset\n__chkstk\n")
    listing = ["llvm-dlltool", "-m", machine, "-d", "ntdll.def", "-l", "ntdll.lib"]
    subprocess.check_call(listing, cwd=folder)
    linked_by_lld(folder, "link", "/dll", "/noentry", "/def:hazari.def", "ntdll.lib")
    return folder / "hazari.dll"


class Caller:
    def __init__(self, folder, build, *flags):
        compiler, *emulator = ELSEWHERE.get(build, ["cc"])
        if build == "avx2" and not (ON_X86_LINUX and this_processor().has("avx2")):
            pytest.skip("not an x86-64 Linux with AVX2")
        needs(compiler, *emulator)
        self.object = export(folder, *BUILDS[build], *flags) / "hazari.o"
        core = as_a_dll(folder, "i386:x86-64") if build == "Windows" else self.object
        sources = [f"-I{folder}", CALLER, core, "-pthread", *(["-static"] if emulator else [])]
        subprocess.check_call(
            [compiler, "-std=c99", *STRICT, *sources, "-o", folder / "caller.exe"]
        )
        self.program = [*emulator, folder / "caller.exe"]

    def output(self, *arguments, given=b""):
        wine = {
            "WINEPREFIX": str(Path(os.environ["HAZARI_CACHE_DIR"], "wine")),
            "WINEDEBUG": "-all",
        }
        command = [*self.program, *map(str, arguments)]
        return subprocess.check_output(command, input=given, env=os.environ | wine)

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


def link_for_linux(folder, _processor, _system):
    linked_by_lld(folder, "gnu", "-shared", "-z", "max-page-size=16384", "-o", "libhazari.so")
    headers = subprocess.check_output(["llvm-readelf", "-lW", folder / "libhazari.so"], text=True)
    assert {line.split()[-1] for line in headers.splitlines() if "LOAD" in line} == {"0x4000"}
    return ["llvm-nm", "--dynamic", "--defined-only", folder / "libhazari.so"]


def link_for_apple(folder, processor, system):
    platform_name = "macos" if "darwin" in system else "ios"
    if "simulator" in system or (processor, platform_name) == ("x86_64", "ios"):
        platform_name = "ios-simulator"
    version = "11.0" if platform_name == "macos" else "14.0"
    flags = ["-arch", processor.replace("aarch64", "arm64"), "-undefined", "dynamic_lookup"]
    flags += ["-platform_version", platform_name, version, version]
    linked_by_lld(folder, "darwin", "-dylib", *flags, "-o", "libhazari.dylib")
    return ["llvm-nm", "--extern-only", "--defined-only", folder / "libhazari.dylib"]


def link_for_windows(folder, processor, _system):
    dll = as_a_dll(folder, "arm64" if processor == "aarch64" else "i386:x86-64")
    return ["llvm-readobj", "--coff-exports", dll]


# By system: its format, the section of its unwind tables, and how to link for it.
SYSTEMS = {
    **dict.fromkeys(("linux-gnu", "linux-android"), ("elf64", ".eh_frame", link_for_linux)),
    **dict.fromkeys(
        ("apple-darwin", "apple-ios", "apple-ios-simulator"),
        ("mach-o", "__compact_unwind", link_for_apple),
    ),
    **dict.fromkeys(("pc-windows-msvc", "pc-windows-gnu"), ("coff", ".pdata", link_for_windows)),
    "linux-androideabi": ("elf32", ".ARM.exidx", link_for_linux),
}
TARGETS = [
    (processor, system)
    for system in SYSTEMS
    for processor in (["armv7a"] if system.endswith("eabi") else ["x86_64", "aarch64"])
]


@pytest.mark.slow
@pytest.mark.parametrize(("processor", "system"), TARGETS)
def test_an_object_is_small_and_constant_needs_only_c_and_links(processor, system, tmp_path):
    needs("llvm-nm", "llvm-objdump", "llvm-readelf", "llvm-readobj")
    form, unwind_tables, link = SYSTEMS[system]
    compiled = export(tmp_path, "--target", f"{processor}-{system}") / "hazari.o"
    assert compiled.stat().st_size < 1_000_000
    sections = subprocess.check_output(["llvm-objdump", "-h", compiled], text=True)
    kind = re.search("file format (.*)", sections)[1].lower()
    assert form in kind
    assert ("x86-64" in kind) == (processor == "x86_64")
    assert not re.search(r"(\.|__)(data|bss|common|tbss|tdata)\S* +0*[1-9a-f]", sections)
    assert re.search(rf" {re.escape(unwind_tables)} +0*[1-9a-f]", sections)
    listed = subprocess.check_output(["llvm-nm", "--extern-only", compiled], text=True)
    symbols = {name: kind for *_, kind, name in map(str.split, listed.splitlines())}
    assert {name.lstrip("_") for name in symbols if symbols[name] != "U"} == CALLS
    of_c = {"memset", "memcpy", "memmove", "bzero", "chkstk"}
    assert {name.lstrip("_") for name in symbols if "__aeabi_" not in name} - CALLS <= of_c
    given_out = subprocess.check_output(link(tmp_path, processor, system), text=True)
    assert set(re.findall(r"hazari_[a-z_]+$", given_out, re.MULTILINE)) == CALLS


@pytest.mark.slow
@pytest.mark.skipif(not ON_X86_LINUX, reason="not an x86-64 Linux")
@pytest.mark.parametrize(("build", "processor"), [("this machine", "Nehalem"), ("avx2", "Haswell")])
def test_an_object_runs_on_the_oldest_processor_that_it_names(build, processor, tmp_path):
    needs("qemu-x86_64")
    caller = Caller(tmp_path, build)
    caller.program[:0] = "qemu-x86_64", "-cpu", processor
    assert_solves_alike(caller, every_kind_of_hand(1000), "points", 0)


@pytest.mark.slow
def test_the_largest_object_is_under_a_megabyte_and_a_second_needs_no_numba(tmp_path):
    flags = ["--target", "x86_64-linux-gnu", "--instructions", "avx512"]
    assert (export(tmp_path, *flags) / "hazari.o").stat().st_size < 1_000_000
    again = run("export", "-o", tmp_path, *flags, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "numpy" in again.notices
    assert not re.search(r"\| +numba$|Compiling", again.notices, re.MULTILINE)


@pytest.mark.parametrize(
    ("lacking", "chosen"),
    [
        ("", "avx512"),
        *((feature, "avx2") for feature in ("avx512vl", "avx512dq", "avx512bitalg")),
        *((feature, "sse4") for feature in ("bmi", "bmi2", "fma", "lzcnt", "movbe", "avx2")),
    ],
)
def test_native_checks_every_feature_that_it_uses(lacking, chosen, monkeypatch):
    every = targets.INSTRUCTIONS["x86_64"]["avx512"].features.split()
    features = ",".join(f"{'-' if name == lacking else '+'}{name}" for name in every)
    monkeypatch.setattr(targets, "this_processor", lambda: Processor("", "", features))
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    assert target_for(None, "native").instructions == chosen
    assert target_for(None, None).instructions == "sse4"
    with pytest.raises(hazari.HazariError, match="cannot be native for aarch64"):
        target_for("aarch64-linux-gnu", "native")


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
        (["--target", "i686-linux-android"], "a target is x86_64 or aarch64"),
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
        ("armv7-linux-androideabi21", "armv7a-unknown-linux-androideabi"),
        ("AMD64-windows", "x86_64-pc-windows-msvc"),
    ],
)
def test_a_triple_is_read_as_toolchains_spell_it(typed, triple):
    assert target_for(typed, None) == Target(triple, "sse4" if "x86" in triple else "neon")
