"""One table, saved in many ways, reads as the clean one does; a broken one says why."""

import csv
import gzip
import io
import json
import random

import openpyxl
import pyarrow.parquet
import pytest

import hazari
from hazari._batch.run import tasks
from hazari._batch.source import text as text_source
from hazari._batch.source.workbook import MAX_HELD_BYTES
from hazari._game.cards import cards_of, text_of
from hazari._odds.dealing import numbered_deals
from saving import delimited, workbook, zipped
from support import ARRANGED, HAND, ROOT, WORKED_DEAL

HANDS = [text_of(cards_of(int(hand))) for hand in numbered_deals(0, range(2)).flat]


DEALS = [HANDS[:4], HANDS[4:]]


IDS = ["007", "José", "a,b", 'say "hi"', "1e5", "x;y", "-3", "8"]


BRIDGE = ["KT3.T95.K5.Q8642", "A642.AK8.QT98.T3", "J5.JQ762.2.AKJ95", "Q987.43.AJ7643.7"]


PBN = f'[Board "01"]\n[Deal "N:{" ".join(BRIDGE)}"]\n'


ONE_COLUMN = [["id", "hand"], *zip(IDS, HANDS, strict=True)]


CLEAN = delimited(ONE_COLUMN)


OBJECTS = [{"id": name, "hand": hand.split()} for name, hand in ONE_COLUMN[1:]]


SUIT_WORDS = {"S": "Spades", "H": "hearts", "D": "DIAMOND", "C": "♣"}


SAVED = {
    "clean": CLEAN,
    **{f"separator {each!r}": delimited(ONE_COLUMN, delimiter=each) for each in ";\t|"},
    "sep line": "sep=~\n" + delimited(ONE_COLUMN, delimiter="~"),
    "all quoted": delimited(ONE_COLUMN, quoting=csv.QUOTE_ALL),
    **{f"ending {each!r}": CLEAN.replace("\n", each) for each in ("\r\n", "\r", "\n\n,,\n")},
    "no last newline": CLEAN[:-1],
    **{each: CLEAN.encode(each) for each in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "title": "Friday club, December\n\n" + CLEAN,
    "a title that is a known name": "Hands\n\nNumber,Dealt\n" + delimited(ONE_COLUMN[1:]),
    "a title as wide as the header": "Deal,5\nid,my cards\n" + delimited(ONE_COLUMN[1:]),
    "an id by another name": delimited(
        [["club", "round_id", "hand"], *(["x", *row] for row in ONE_COLUMN[1:])]
    ),
    "a lone column": delimited([["#", "Hand"], *ONE_COLUMN[1:]]),
    "no header": delimited(ONE_COLUMN[1:]),
    "case and padding": delimited(
        [[" Hand ID", " CARDS "], *([f"{a} ", f" {b.lower()} "] for a, b in ONE_COLUMN[1:])]
    ),
    "extra columns": delimited(
        [["note", "hand", "", "id"], *(["two\nlines, AS", b, "", a] for a, b in ONE_COLUMN[1:])]
    ),
    "hand is a number": delimited([["hand", "cards"], *ONE_COLUMN[1:]]),
    "unquoted commas": delimited([ONE_COLUMN[0], *([a, *b.split()] for a, b in ONE_COLUMN[1:])]),
    "card columns": delimited(
        [["id", *(f"C{n}" for n in range(1, 14))], *([a, *b.split()] for a, b in ONE_COLUMN[1:])]
    ),
    "unnamed card columns": delimited(
        [["id", *range(1, 14)], *([a, *b.split()] for a, b in ONE_COLUMN[1:])]
    ),
    "suit signs": delimited(
        [ONE_COLUMN[0], *([a, b.replace("S", "♠").replace("T", "১০")] for a, b in ONE_COLUMN[1:])]
    ),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "xlsx": workbook([["Club night"], [], *ONE_COLUMN], [["notes only"]]),
    "JSON Lines": "".join(json.dumps(each) + "\n" for each in OBJECTS),
    "JSON array": json.dumps(OBJECTS),
    "indented JSON": json.dumps(OBJECTS, indent=2),
    "JSON in an object": json.dumps({"n": 8, "tags": ["a"], "hands": OBJECTS, "next": None}),
    "JSON in two objects": json.dumps({"data": {"rows": OBJECTS}}, indent=1),
    "JSON in pages": "\n".join(json.dumps({"rows": OBJECTS[at : at + 4]}) for at in (0, 4)),
    "fenced JSON Lines": "```jsonl\n" + "\n".join(map(json.dumps, OBJECTS)) + "\n```",
    "JSON under a comment": "// exported\n" + json.dumps(OBJECTS, indent=1),
    "fenced, in capitals": "```JSON\n" + "\n".join(map(json.dumps, OBJECTS)) + "\n```",
    "fenced CSV": f"```csv\n{CLEAN}```\n",
    "cards as objects": json.dumps(
        [
            each | {"hand": [{"value": a, "Suit": SUIT_WORDS[b]} for a, b in each["hand"]]}
            for each in OBJECTS
        ]
    ),
    "JSON objects": "".join(json.dumps(each, indent=2) for each in OBJECTS),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them_read_as_the_clean_one(read, content):
    found = read(content)
    assert (found["id"], found["hand"], found["error"]) == (IDS, HANDS, [None] * 8)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("form", ["JSON Lines", "JSON array", "indented JSON"])
def test_json_is_known_by_its_content(read, name, form):
    assert read(SAVED[form], name)["hand"] == HANDS


@pytest.mark.parametrize(
    "content",
    [
        *(
            "\n".join(gap.join(deal) for deal in DEALS)
            for gap in (" / ", "\t", ",", ";", " | ", " ")
        ),
        delimited([["North", "East", "South", "West"], *DEALS]),
        delimited([["seat4", "seat3", "seat2", "seat1"], *(deal[::-1] for deal in DEALS)]),
        delimited([["Rahim", "Karim", "Mita", "Rina"], *DEALS]),
        delimited([["deal"], *([" / ".join(deal)] for deal in DEALS)]),
        json.dumps(DEALS),
        "\n".join(str([hand.split() for hand in deal]) for deal in DEALS),
        delimited(
            [[f"card{n}" for n in range(1, 53)], *(" ".join(deal).split() for deal in DEALS)]
        ),
        delimited(
            [
                ["west_hand", "south_hand", "east_hand", "north_hand"],
                *(deal[::-1] for deal in DEALS),
            ]
        ),
        delimited(
            [["deal", "seat", "hand"], *([n // 4, n % 4 + 1, hand] for n, hand in enumerate(HANDS))]
        ),
        json.dumps([{"hands": dict(zip("WSEN", deal[::-1], strict=True))} for deal in DEALS]),
        json.dumps(
            [{"seats": [{"seat": n + 1, "hand": deal[n]} for n in (3, 1, 0, 2)]} for deal in DEALS]
        ),
        "\n".join(
            json.dumps({"id": 1, "players": [{"id": "x", "hand": hand} for hand in deal]})
            for deal in DEALS
        ),
        "\n".join(
            json.dumps({"hands": [{"id": "x", "hand": hand} for hand in deal], "game": 1})
            for deal in DEALS
        ),
        "\n".join(
            json.dumps({"table": [{"name": "x", "hand": hand} for hand in deal]}) for deal in DEALS
        ),
        json.dumps({"deals": DEALS}),
        json.dumps({"deals": [{"hands": deal} for deal in DEALS]}),
        "\n".join(json.dumps({"hands": [hand.split() for hand in deal]}) for deal in DEALS),
    ],
)
def test_every_way_to_write_a_deal(read, content):
    found = read(content)
    assert (found["hand"], found["seat"], sum(found["points"])) == (HANDS, [1, 2, 3, 4] * 2, 720)


GROUPS = [group.strip() for group in ARRANGED.split("|")]


@pytest.mark.parametrize(
    "content",
    [
        ARRANGED,
        " | ".join(GROUPS[::-1]),
        delimited([GROUPS]),
        delimited([["Group 1", "Group 2", "Group 3", "Group 4"], GROUPS]),
        delimited([["hand", "arrangement"], [HAND, ARRANGED]]),
        delimited([["hand", "played"], [HAND, ARRANGED]]),
        delimited([["hand", "first", "second", "third", "last"], [HAND, *GROUPS]]),
        delimited([["hand", "arrangement"], *[[HAND, ""]] * 150, [HAND, ARRANGED]]),
        delimited([["groups"], [[group.split() for group in GROUPS]]]),
        delimited([["groups"], [GROUPS]]),
        json.dumps({"hand": HAND, "played": GROUPS}),
        json.dumps({"hand": HAND, "groups": [group.split() for group in GROUPS]}),
    ],
)
def test_every_way_to_write_an_arrangement(read, content):
    assert read(content)["loss"][-1] == hazari.review(ARRANGED, samples=0).loss


def test_pasted_lists_are_hands(read):
    assert read(json.dumps(HANDS[0].split()))["hand"] == HANDS[:1]
    assert read(json.dumps(HANDS[0].split(), indent=1), "hand.json")["hand"] == HANDS[:1]
    assert read("\n".join(str(hand.split()) for hand in HANDS))["hand"] == HANDS


@pytest.mark.parametrize(
    ("content", "lines", "bad", "cause"),
    [
        (f"oops\n\n# a comment\n{HAND}\n", [1, 4], 0, "unknown card 'oops'"),
        (f"{HAND}\n#2 {HAND}\n", [1, 2], 1, "unknown card '#2'"),
        (f"{HAND}\r\n{HAND} / x\r\n", [1, 2], 1, "unknown card '/'"),
        (f"{HAND}\n{HANDS[0]} {HANDS[1]}\n", [1, 2], 1, "not 26"),
        (f"{HAND}\n" + "AS " * 4000, [1, 2], 1, "too long"),
        (f"7,oops\n8,{HAND}\n", [1, 2], 0, "unknown card 'oops'"),
        (f'id,hand\n"a\nb",{HAND}\nc,\n', [2, 4], 1, "not 0"),
        (f'hand,note\n{HAND},"oops\n{HAND},fine\n', [2, 3], 0, "quote is not closed"),
        (f'hand,note\n{HAND},"oops\n{HAND},"fine"\n', [2, 3], 0, "quote is not closed"),
        (
            f'id,note,hand\n1,"oops,AS\n2,x,{HAND}\n3,"y",{HAND}\n',
            [2, 3, 4],
            0,
            "quote is not closed",
        ),
        (f'id,note,hand\n1,"oops,AS\n3,"y",{HAND}\n', [2, 3], 0, "quote is not closed"),
        (f"id,hand\n#1,{HAND}\n#2,\n", [2, 3], 1, "not 0"),
        (f"id,hand,status\n2,AS KS,deal\n3,{HAND},ok\n", [2, 3], 0, "not 2"),
        (f"groups\n{ARRANGED}\n{HAND}\n", [2, 3], 1, "four groups"),
        (
            delimited([[f"card{n}" for n in range(1, 15)], [*HAND.split(), "8C"], HAND.split()]),
            [2, 3],
            0,
            "not 14",
        ),
        (f"hand,note\n{HAND},x\n{HAND},x,{HAND}\n", [2, 3], 1, "beyond the last column"),
        (f"hand,groups\n{HANDS[0]},{ARRANGED}\n{HAND},\n", [2, 3], 0, "not hold the same cards"),
        (f'{{"hand": "{HAND}"}}\n{{"hand": \n{{"hand": "{HAND}"}}', [1, 2, 3], 1, "not JSON"),
        (f'[\n"{HAND}",\n\nnull\n]', [2, 4], 1, "not 0"),
        (f'{{"hand": "{HAND}", "hand": "{HAND}"}}\n"{HAND}"', [1, 2], 0, "could be"),
        (" / ".join([HANDS[0][:-3], *HANDS[1:4]]), [1] * 4, 0, "not 12"),
        (PBN + "\n{ never closed\n" + PBN, [2] * 4 + [4], 4, "not closed"),
        ("{ never closed\n" + PBN + "{ a comment }\n\n" + PBN, [1] + [7] * 4, 0, "not closed"),
        (PBN.replace('7"]', "7]") + "\n" + PBN, [2] + [5] * 4, 0, "Deal tag must read"),
        (PBN.replace("N:", "") + PBN, [2] + [4] * 4, 0, "must start with"),
    ],
)
def test_a_bad_row_keeps_its_place_line_and_cause(read, content, lines, bad, cause):
    found = read(content)
    assert found["line"] == lines
    assert cause in found["error"].pop(bad)
    assert found["group1"].pop(bad) is None
    assert not any(found["error"])
    assert all(found["group1"])


@pytest.mark.parametrize(("count", "ending"), [(1, "hides 1 Deal tag"), (2, "hides 2 Deal tags")])
def test_an_open_comment_says_how_many_deals_it_hides(read, count, ending):
    assert read(PBN + "\n{ never closed\n" + PBN * count)["error"][-1].endswith(ending)


def test_a_deal_split_unevenly_is_not_dealt_afresh(read):
    uneven = [HANDS[0][:-3], HANDS[0][-2:] + " " + HANDS[1], *HANDS[2:4]]
    assert [bool(error) for error in read(",".join(uneven))["error"]] == [True, True, False, False]


def test_doubt_is_named_and_column_settles_it(read):
    content = delimited([["mine", "yours"], HANDS[:2]])
    with pytest.raises(hazari.HazariError, match="'mine' or in 'yours': choose with --column"):
        read(content)
    assert read(content, column="Yours")["hand"] == read(content, column="2")["hand"] == HANDS[1:2]
    with pytest.raises(hazari.HazariError, match="no column 'theirs'"):
        read(content, column="theirs")


def test_arranged_seats_beside_plain_ones_are_not_overlooked(read):
    names = [f"{stem}{seat}" for stem in ("hand", "played") for seat in "1234"]
    content = delimited([names, [*(hand.replace("|", "") for hand in WORKED_DEAL), *WORKED_DEAL]])
    assert read(content)["points"] == read(content, column=names[4:])["points"] == [100, 180, 80, 0]
    assert None not in read(content)["loss"]


def test_column_passes_over_a_sheet_without_it(read):
    assert read(workbook([["notes"], ["none"]], ONE_COLUMN), column="hand")["hand"] == HANDS


def test_parquet_lists_are_read_as_json_lists_are(read):
    pyarrow.parquet.write_table(pyarrow.table({"groups": [GROUPS]}), stream := io.BytesIO())
    assert read(stream.getvalue())["loss"] == read(ARRANGED)["loss"]


def test_pbn_seats_are_north_east_south_west_and_comments_hide_tags(read):
    rotated = f'[Deal "W:{" ".join([BRIDGE[3], *BRIDGE[:3]])}"] ; [Deal "N:x"]\n[Board "01"]\n'
    found = read('% [Deal "N:x"]\n{ [Deal "N:x"]\n\n}\n' + rotated)
    assert found["hand"] == read("\n".join(WORKED_DEAL))["hand"]
    assert (found["id"], found["line"]) == (["01"] * 4, [5] * 4)


@pytest.mark.parametrize(
    ("name", "hands", "in_whole_deals"),
    [
        ("big-deal", 8, 8),
        ("Hazlemere_Trophy", 120, 120),
        ("three_test_records_crlf", 12, 12),
        ("correct_10", 32, 28),
    ],
)
def test_real_pbn_files(name, hands, in_whole_deals):
    path = ROOT.parent / "shared" / "pbn" / f"{name}.pbn"
    if not path.exists():
        pytest.skip("the PBN files are not here")
    found = hazari.batch(path)
    assert (len(found), found["error"].null_count) == (hands, hands)
    assert hands - found["tricks"].null_count == in_whole_deals


def test_a_workbook_shows_ids_as_excel_does_and_reads_every_sheet(read):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook([["id", "hand"], [7, HAND], [8.0, HAND]], [["hand"], ["AS"]]))
    )
    book.worksheets[1]["A2"].number_format = "000"
    book.save(stream := io.BytesIO())
    found = read(stream.getvalue())
    assert found["id"] == ["007", "8", None]
    assert found["error"][2].startswith("sheet 'Sheet2': ")


UNUSABLE = {
    "it is empty": b"",
    "no hands": "id,hand\n",
    "no cards": "name\nRina\n",
    "no column holds hands": "name,score\nRina,12\n",
    "without a byte-order mark": CLEAN.replace("é", "e").encode("utf-16-le"),
    "binary": random.Random(0).randbytes(5000),
    "longer than 1,000,000": gzip.compress(b"A" * 20_000_000),
    "nested more than 32": "[" * 100_000,
    "line 1 is nested": "[" * 40 + "]" * 40,
    "not valid JSON at line 3": f'[\n"{HAND}",\n{{"hand": }}]',
    "OpenDocument file: save it as": zipped("content.xml", "<office/>"),
    "lost on saving": "?A ?K ?Q ?A ?A ?9 ?9 ?7 ?6 ?5 ?4 ?3 ?2",
    "end-of-stream": gzip.compress(CLEAN.encode())[:-20],
    "not a readable xlsx": zipped("readme.txt", "hello"),
    "not a readable Parquet": b"PAR1 and no more",
    "old or encrypted Excel": b"\xd0\xcf\x11\xe0" + bytes(500),
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_unusable_file_names_itself_and_the_cause(read, cause):
    with pytest.raises(hazari.HazariError, match=rf"^cannot read '.*input.txt': .*{cause}"):
        read(UNUSABLE[cause])


def test_a_table_of_absurd_width_is_still_read(read):
    header = ",".join(f"card{number}" for number in range(1, 80_000))
    assert read(f"{header}\n{HAND}\n")["hand"] == read(HAND)["hand"]


def test_a_workbook_that_unpacks_too_far_is_refused_unopened(read):
    with pytest.raises(hazari.HazariError, match="unpacks to over 200 MiB"):
        read(zipped("xl/sharedStrings.xml", bytes(MAX_HELD_BYTES + 1)))


@pytest.mark.parametrize("form", ["clean", "ending '\\r\\n'", "utf-16", "JSON array", "JSON Lines"])
def test_nothing_is_lost_between_blocks(read, form):
    """Small reads put a boundary inside line endings, wide characters and JSON items."""
    rows = [[f"é{number}", HANDS[number % 8]] for number in range(3000)]
    objects = [{"id": name, "hand": hand} for name, hand in rows]
    content = {
        "clean": delimited([["id", "hand"], *rows]),
        "ending '\\r\\n'": delimited([["id", "hand"], *rows], lineterminator="\r\n"),
        "utf-16": delimited([["id", "hand"], *rows]).encode("utf-16"),
        "JSON array": "[\n"
        + ",\n".join(json.dumps(each, ensure_ascii=False) for each in objects)
        + "]",
        "JSON Lines": "\n" + "\n".join(map(json.dumps, objects)),
    }[form]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tasks, "_HANDS_PER_CHUNK", 100)
        patch.setattr(text_source, "PIECE_BYTES", 1001)
        found = read(content)
    assert [*map(list, zip(found["id"], found["hand"], strict=True))] == rows
    assert found["line"] == list(range(2, 3002))


CHECKSUMMED = ("gzip", "xlsx")  # These are read as they were saved, or not at all.


@pytest.mark.parametrize(
    "form",
    [
        "clean",
        "card columns",
        "utf-16",
        "gzip",
        "xlsx",
        "JSON Lines",
        "indented JSON",
        "JSON in two objects",
        "pbn",
        "text",
    ],
)
def test_mangled_input_gives_rows_or_a_clear_error(read, form):
    rng = random.Random(form)
    original = (
        SAVED
        | {"pbn": f"{{ note }}\n{PBN}\n{PBN}", "text": " / ".join(WORKED_DEAL) + f"\n{HAND}\n"}
    )[form]
    original = original if isinstance(original, bytes) else original.encode()
    hands, with_good_rows = read(original)["hand"], 0
    assert hands
    for _ in range(120):
        content = bytearray(original)
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 1, 30])] = rng.choice(
                [b"", rng.randbytes(1), *(each.encode() for each in '"\n\r,;|/[]{}:\\#')]
            )
        try:
            found = read(bytes(content))
        except hazari.HazariError as error:
            assert str(error).isprintable()
        else:
            assert [error is None for error in found["error"]] == [*map(bool, found["group4"])]
            with_good_rows += any(hand in hands for hand in found["hand"])
            assert form not in CHECKSUMMED or found["hand"] == hands
    assert with_good_rows >= (0 if form in CHECKSUMMED else 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_text_of_little_but_suit_signs_is_read_in_any_encoding(read, encoding):
    """Libraries that judge an encoding by how the text looks take this for noise."""
    signs = str.maketrans("SHDC", "♠♥♦♣")
    text = "".join(hand[::-1].translate(signs).replace(" ", "") + "\r\n" for hand in HANDS)
    assert read(text.encode(encoding))["hand"] == HANDS


def test_windows_1252_is_read_however_late_it_shows(read):
    rows = [["id", "hand"], *[["a", HAND]] * 40_000, ["José €", HAND]]
    assert read(delimited(rows).encode("cp1252"))["id"][-1] == "José €"


def test_pbn_hands_are_read_as_typed_ones(read):
    def bridge(hand):
        cards = text_of(sorted(hand, reverse=True)).split()
        return ".".join("".join(value for value, own in cards if own == suit) for suit in "SHDC")

    deals = [[*map(bridge, deal)] for deal in hazari.deal(100).tolist()]
    tags = "".join(f'[Deal "N:{" ".join(deal)}"]\n\n' for deal in deals)
    assert read(tags)["hand"] == read("\n".join(map(" / ".join, deals)))["hand"]
