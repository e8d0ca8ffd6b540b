"""One seeded evening, in every layout and format and then varied, always gives the same scores."""

import copy
import io
import json
import random
from functools import cache
from typing import NamedTuple

import openpyxl
import pyarrow as pa
import pytest

import hazari
import naive
from hazari._game.cards import text_of
from saving import delimited, parquet, workbook
from support import ids

NAMES = ["Rina", "Omar", "মিতা", "Babu"]  # round the table


class Deal(NamedTuple):
    number: int
    leader: int  # a place at the table
    groups: list[list[str]]  # by place

    def seat_of(self, place):
        return (place - self.leader) % 4 + 1


@cache
def the_evening():
    rng, deals = random.Random(20), []
    for number in range(1, 6):
        pack = rng.sample(range(52), 52)
        hands = (text_of(pack[start : start + 13]) for start in range(0, 52, 13))
        groups = [[*map(" ".join, hazari.arrange(hand, player="greedy"))] for hand in hands]
        deals.append(Deal(number, (number + 1) % 4, groups))
    return deals


def right_scores():
    scores = {}
    for deal in the_evening():
        places = sorted(range(4), key=deal.seat_of)
        _, points = naive.referee([[*map(ids, deal.groups[place])] for place in places])
        for place, won in zip(places, points, strict=True):
            first = frozenset(deal.groups[place][0].split())
            scores[str(deal.number), NAMES[place]] = deal.seat_of(place), won, first
    return scores


class Scorer:
    """Someone with random habits, who keeps to them for a whole file."""

    def __init__(self, rng, is_nested):
        self.rng = rng
        self.first = rng.randint(0, 1)
        self.gap = rng.choice([" | ", ", ", "\n", "; ", " - ", *[list] * 2 * is_nested])
        self.cards = rng.choice(["groups", "both", "columns", "hand"])
        self.lead = rng.choice(["name", "place", "dealer"])
        self.marks = rng.choice([("x", ""), (True, False), ("TRUE", "FALSE"), (1, 0), ("☑", "☐")])
        self.order = rng.choice(["seat", "mark", "lead", "chair"])
        self.ace = rng.choice("AAA1")
        self.extra_ids = rng.sample(["id", "Player ID"], rng.randint(0, 2))
        self.repeats_the_id = rng.random() < 0.5

    def arranged(self, groups):
        groups = [group.replace("A", self.ace) for group in groups]
        return [group.split() for group in groups] if self.gap is list else self.gap.join(groups)

    def holding(self, groups):
        hand = " ".join(sorted(" ".join(groups).split())).replace("A", self.ace)
        apart = {f"Group {n}": group.replace("A", self.ace) for n, group in enumerate(groups, 1)}
        return {
            "groups": {"Arrangement": self.arranged(groups)},
            "both": {"Hand": hand, "Arrangement": self.arranged(groups)},
            "columns": {"Hand": hand} | apart,
            "hand": {"Cards": self.arranged(groups)},
        }[self.cards]

    def who_leads(self, deal):
        return {
            "name": {"Leader": NAMES[deal.leader]},
            "place": {"Leader": deal.leader + self.first},
            "dealer": {"Dealer": (deal.leader - 1) % 4 + self.first},
        }[self.lead]

    def player(self, deal, place):
        order = {
            "seat": {"Seat": deal.seat_of(place) - 1 + self.first},
            "mark": {"Leader": self.marks[place != deal.leader]},
            "lead": {},
            "chair": {"Seat": place + self.first},
        }[self.order]
        return {"Player": NAMES[place], **order, **self.holding(deal.groups[place])}

    def places(self):
        has_seats = self.order in ("seat", "chair")
        return self.rng.sample(range(4), 4) if has_seats else range(4)

    def of_the_deal(self, deal):
        return self.who_leads(deal) if self.order in ("lead", "chair") else {}


def a_row_a_player(scorer, deal):
    for row, place in enumerate(scorer.places()):
        own = {"id": 4 * deal.number + row, "Player ID": f"M{place}"}
        number = deal.number if row == 0 or scorer.repeats_the_id else None
        extra = {name: own[name] for name in scorer.extra_ids}
        yield extra | {"Deal": number} | scorer.of_the_deal(deal) | scorer.player(deal, place)


def a_column_a_player(scorer, deal):
    hands = dict(zip(NAMES, map(scorer.arranged, deal.groups), strict=True))
    yield {"Deal": deal.number} | scorer.who_leads(deal) | hands


def names_beside_hands(scorer, deal):
    names = {f"Player {place + 1}": name for place, name in enumerate(NAMES)}
    hands = {f"Hand {place + 1}": scorer.arranged(own) for place, own in enumerate(deal.groups)}
    yield {"Deal": deal.number} | scorer.who_leads(deal) | names | hands


def four_objects(scorer, deal):
    players = [scorer.player(deal, place) for place in scorer.places()]
    yield {"Deal": deal.number, "Players": players} | scorer.of_the_deal(deal)


def keyed_by_name(scorer, deal):
    places = scorer.rng.sample(range(4), 4)
    hands = {NAMES[place]: scorer.holding(deal.groups[place]) for place in places}
    yield {"Deal": deal.number, "Players": NAMES, "Hands": hands} | scorer.who_leads(deal)


def keyed_by_seat(scorer, deal):
    sides = ["North", "East", "South", "West"]
    own = ({"Name": NAMES[place]} | scorer.holding(deal.groups[place]) for place in range(4))
    yield {"Deal": deal.number} | scorer.who_leads(deal) | dict(zip(sides, own, strict=True))


def dealt_and_then_arranged(scorer, deal):
    hands = [
        " ".join(sorted(" ".join(groups).split())).replace("A", scorer.ace)
        for groups in deal.groups
    ]
    yield {
        "Event": "deal",
        "Deal": deal.number,
        "Players": NAMES,
        "Hands": hands,
    } | scorer.who_leads(deal)
    for place in scorer.rng.sample(range(4), 4):
        yield {"Event": "chat", "Deal": deal.number, "Player": NAMES[place]}
        groups = scorer.arranged(deal.groups[place])
        yield {"Event": "up", "Deal": deal.number, "Player": NAMES[place], "Groups": groups}


def with_other_keys(value, case, rng):
    """In another case and order. The names of people keep theirs, which is that of the table."""
    if isinstance(value, list):
        return [with_other_keys(item, case, rng) for item in value]
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if key not in NAMES]
    keys = rng.sample(keys, len(keys)) + [key for key in value if key in NAMES]
    return {
        key if key in NAMES else case(key): with_other_keys(value[key], case, rng) for key in keys
    }


def as_cells(rows):
    return [[*rows[0]], *([row[key] for key in rows[0]] for row in rows)]


def as_xlsx(rows):
    """A blank deal is merged with the one above."""
    book, cells = openpyxl.Workbook(), as_cells(rows)
    for row in cells:
        book.active.append(row)
    column = [name.lower() for name in cells[0]].index("deal") + 1
    for top in range(2, len(cells), 4) if cells[2][column - 1] is None else ():
        book.active.merge_cells(
            start_row=top, end_row=top + 3, start_column=column, end_column=column
        )
    book.save(stream := io.BytesIO())
    return stream.getvalue()


FLAT = {"csv": lambda rows: delimited(as_cells(rows)), "xlsx": as_xlsx}
NESTED = {
    "jsonl": lambda rows: "\n".join(map(json.dumps, rows)),
    "json": lambda rows: json.dumps({"club": "Friday", "results": rows}, indent=1),
    "parquet": lambda rows: parquet(pa.Table.from_pylist(rows)),
}
FLAT_LAYOUTS = [a_row_a_player, a_column_a_player, names_beside_hands]
CASES = [(layout, form) for layout in FLAT_LAYOUTS for form in FLAT | NESTED]
CASES += [
    (layout, form) for layout in (four_objects, keyed_by_name, keyed_by_seat) for form in NESTED
]
CASES += [(dealt_and_then_arranged, form) for form in ("jsonl", "json")]


def scores_in(found):
    assert not any(found["error"])
    columns = (found[name] for name in ("id", "player", "seat", "points", "group1", "loss"))
    return {
        (deal, player): (seat, points, frozenset(first.split()))
        for deal, player, seat, points, first, loss in zip(*columns, strict=True)
        if loss is not None
    }


def evenings(layout, form, count):
    for seed in range(count):
        rng = random.Random(f"{layout.__name__} {form} {seed}")
        scorer = Scorer(rng, form in NESTED)
        yield scorer, [row for deal in the_evening() for row in layout(scorer, deal)]


@pytest.mark.parametrize(("layout", "form"), CASES)
def test_it_gives_the_same_scores(read, layout, form):
    for scorer, rows in evenings(layout, form, 12):
        case = scorer.rng.choice([str, str.lower, str.upper, lambda key: key.replace(" ", "_")])
        found = read((FLAT | NESTED)[form](with_other_keys(rows, case, scorer.rng)))
        assert (scores_in(found), len(found["line"])) == (right_scores(), 20), vars(scorer)


ODD_NAMES = [
    ["omar27", "rina91", "mita83", "babu45"],
    ["KD Roy", "Sk Rahim", "As", "JD"],
    ["রিনা", "ওমর ২", "মিতা", "বাবু"],
    ["4071", "3002", "19", "2"],
    ["Wes North", "Nina", "East", "Total Dhaka"],
    ["user_4", "user_2", "bot 1", "bot 3"],
]


def renamed(value, names):
    if isinstance(value, dict):
        return {renamed(key, names): renamed(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


def shuffled(scorer, rows, layout):
    """Rows without a seat show who sits where by their order, and a merged id by its place."""
    if layout is a_row_a_player and not scorer.repeats_the_id:
        return rows
    return scorer.rng.sample(rows, len(rows))


def after_plain_rows(scorer, rows, layout):
    """They come from a scorer who keeps to | and to one leader."""
    plain = copy.copy(scorer)
    plain.gap = " | " if scorer.gap is not list else list
    model = [*layout(plain, the_evening()[0]._replace(leader=1))]
    copies = [dict(row) for _ in range(1000 // len(model)) for row in model]
    for number, row in enumerate(copies):
        row["Deal"] = row["Deal"] and 100 + number // len(model)
    return copies + rows


def with_other_columns(scorer, rows, layout):
    rng = scorer.rng
    return [
        row
        | {
            "Stake": rng.choice([5, 10, 50]),
            "Token": rng.randbytes(8).hex(),
            "Table": 3,
            "Note": "AS led",
        }
        for row in rows
    ]


@pytest.mark.parametrize("change", [shuffled, after_plain_rows, with_other_columns])
@pytest.mark.parametrize(("layout", "form"), [case for case in CASES if case[1] != "json"])
def test_scores_do_not_depend_on_order_names_or_other_columns(read, layout, form, change):
    read_whole = 0
    for place, (scorer, rows) in enumerate(
        evenings(layout, form, 1 if change is after_plain_rows else 6)
    ):
        names = dict(zip(NAMES, ODD_NAMES[place], strict=True))
        save = (lambda rows: workbook(as_cells(rows))) if form == "xlsx" else (FLAT | NESTED)[form]
        try:
            found = scores_in(read(save(renamed(change(scorer, rows, layout), names))))
        except hazari.HazariError as error:
            assert (change, scorer.order in ("mark", "lead")) == (shuffled, True), (
                error,
                vars(scorer),
            )
            assert "who sat where: give --role seat=COLUMN" in str(error)
            continue
        wanted = {(deal, names[name]): score for (deal, name), score in right_scores().items()}
        assert {key: found.get(key) for key in wanted} == wanted, (names, vars(scorer))
        read_whole += 1
    assert read_whole
