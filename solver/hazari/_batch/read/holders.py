"""Finding the columns that hold the cards: by their names, or else by what all their cells hold."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby

import numpy as np

from hazari._batch.cells import words
from hazari._batch.cells.cards import CardReader
from hazari._batch.cells.hints import Hints
from hazari._batch.cells.texts import Texts, matching
from hazari._batch.read.layout import Holder, column_called, listed
from hazari._batch.source.plain import PlainText
from hazari._batch.source.table import Note, Table
from hazari._errors import HazariError
from hazari._game.cards import HAND_SIZE

HasGroups = Callable[[int], bool]  # Does a column have a hand that came arranged?


def holders_of(table: Table, hints: Hints, any_cards: bool, note: Note) -> list[Holder]:
    """The arranged ones come first. `any_cards` is whether some table of the input has a hand."""
    if isinstance(table, PlainText):
        return [Holder("hand", (0,))]
    if not table.count:
        return []
    has_groups = cache(partial(_has_groups, table, hints))
    if "cards" in hints.roles:
        holders = _given(table, hints.roles["cards"], has_groups)
    elif table.with_cards:
        holders = _found(table, has_groups, note)
    else:
        holders = [holder for holder in _by_names(table) if _could_be_meant(table, holder)][-1:]
    if table.with_cards:
        return holders
    for column in table.columns:  # Its rows are all bad, but still have ids and players.
        column.filled, column.filled_elsewhere = column.filled_elsewhere, 0
    return [
        each for each in holders if table.columns[each.columns[0]].could_hold_cards or not any_cards
    ]


def _has_groups(table: Table, hints: Hints, column: int) -> bool:
    def all_texts() -> Iterator[Texts]:
        return (batch.cells(column) for batch in table.batches())

    reader = CardReader(hints.numbering, all_texts, lambda _: None)
    return any(
        matching(texts, r"\|").any() or reader.read(texts, np.zeros(len(texts))).groups[:, 1].any()
        for texts in all_texts()
    )


def _given(table: Table, names: Sequence[str], has_groups: HasGroups) -> list[Holder]:
    # A name with commas in it may be several names.
    names = [part for name in names for part in ([name] if table.find(name) else name.split(","))]
    columns = tuple(column_called(table, name.strip()) for name in names)
    whole = [column for column in columns if table.columns[column].hands]
    parts = tuple(column for column in columns if column not in whole)
    if len(columns) in (HAND_SIZE, 4 * HAND_SIZE):
        grouped = all(words.CARD_OF_A_GROUP.fullmatch(table.columns[at].word) for at in columns)
        return [Holder("groups" if grouped else "cards", columns)]
    if len(columns) == 4 and len(whole) > 1:
        return [Holder("seats", columns)]
    if len(columns) == 8:
        fours = Holder("seats", columns[:4]), Holder("seats", columns[4:])
        return sorted(fours, key=lambda four: not any(map(has_groups, four.columns)))
    if len(columns) <= 3:
        in_order = sorted(columns, key=lambda column: len(columns) > 1 and not has_groups(column))
        return [Holder("hand", (column,)) for column in in_order]
    if len(parts) in (4, 5) or len(columns) == 4:
        groups = Holder("groups", columns if len(columns) == 4 else parts)
        return [groups, *(Holder("hand", (at,)) for at in whole if at not in groups.columns)]
    raise HazariError(f"the cards must be in 1, 4 or 13 columns, not {len(columns)}")


def _found(table: Table, has_groups: HasGroups, note: Note) -> list[Holder]:
    named = [holder for holder in _by_names(table) if _rows_filled(table, holder)]
    taken = {column for holder in named for column in holder.columns}
    holders = [*named, *_by_cells(table, taken, has_groups)]
    if table.bundled == table.count:
        holders = [each for each in holders if table.columns[each.columns[0]].is_own] or holders
    arranged = [each for each in holders if len(holders) > 1 and _is_arranged(each, has_groups)]
    dealt = [holder for holder in holders if holder not in arranged]
    if any(not each.is_named for each in arranged) and any(
        _has_own_groups(each, has_groups) for each in dealt
    ):
        arranged, dealt = [], [*dealt, *arranged]
    chosen = [*_without_rivals(table, arranged, note), *_without_rivals(table, dealt, note)]
    for holder in chosen:
        if holder.kind == "seats" and len(holder.columns) != 4:
            raise HazariError(f"a deal has 4 hands, but {listed(table, holder.columns)} are more")
    return chosen


def _by_names(table: Table) -> Iterator[Holder]:
    """A name that is used twice gives a second holder."""
    by_object: dict[Sequence[str], list[int]] = {}
    for number, column in enumerate(table.columns):
        by_object.setdefault(tuple(column.keys[:-1]), []).append(number)
    for numbers in by_object.values():
        first = {table.columns[at].word: at for at in reversed(numbers)}
        last = {table.columns[at].word: at for at in numbers}
        found = (
            _with_spare(table, Holder(kind, tuple(columns[name] for name in names)), first)
            for kind, names in words.card_columns_among([*first])
            for columns in (first, last)
        )
        yield from dict.fromkeys(found)


def _with_spare(table: Table, holder: Holder, columns: dict[str, int]) -> Holder:
    """Four groups of three cards may have the thirteenth in a column of its own."""
    spares = [columns[name] for name in words.SPARES if name in columns]
    if holder.kind != "groups" or len(holder.columns) != 4 or not spares:
        return holder
    has_fours = any(
        table.columns[column].fours * 2 > table.columns[column].groups for column in holder.columns
    )
    return holder if has_fours else holder._replace(columns=(*holder.columns, spares[0]))


def _could_be_meant(table: Table, holder: Holder) -> bool:
    """In a table without a hand. A column called deal or hand may only count them."""
    columns = [table.columns[column] for column in holder.columns]
    if len(columns) == HAND_SIZE or any(column.could_hold_cards for column in columns):
        return True
    return not any(column.filled_elsewhere for column in columns) or len(table.columns) == 1


def _rows_filled(table: Table, holder: Holder) -> int:
    columns = [table.columns[column] for column in holder.columns]
    if len(columns) >= HAND_SIZE:
        return max(column.singles for column in columns)
    if holder.kind == "groups" and len(columns) > 1:
        return max(column.groups for column in columns)
    return max(column.hands for column in columns)


def _by_cells(table: Table, taken: set[int], has_groups: HasGroups) -> Iterator[Holder]:
    free = {
        at: column for at, column in enumerate(table.columns) if at not in taken and column.filled
    }
    whole = [at for at, column in free.items() if column.whole or 2 * column.hands > column.filled]
    yield from _as_hands_or_seats(table, whole, has_groups)
    groups = tuple(at for at, column in free.items() if 2 * column.groups > column.filled)
    if len(groups) == 4:
        yield Holder("groups", groups, is_named=False)
    if len(groups) == 16 and not (taken or whole):
        raise HazariError(
            f"{listed(table, groups)} hold the sixteen groups of a deal: give each player a row, "
            "or one cell with | between the groups"
        )
    # With --numbering an id may look like a card, but it is not called 0, 1, 2 as the cards are.
    is_a_card = {at: 2 * column.singles > column.filled for at, column in free.items()}
    for are_cards, neighbours in groupby(free, is_a_card.__getitem__):
        columns = tuple(neighbours)
        numbered = tuple(at for at in columns if free[at].word.isdecimal())
        usual = tuple(at for at in columns if 2 * free[at].filled > free[columns[0]].filled)
        if are_cards and len(numbered) in (HAND_SIZE, 4 * HAND_SIZE):
            yield Holder("cards", numbered, is_named=False)
        elif are_cards and len(usual) in (HAND_SIZE, 4 * HAND_SIZE):
            yield Holder("cards", columns, is_named=False)


def _as_hands_or_seats(table: Table, whole: list[int], has_groups: HasGroups) -> Iterator[Holder]:
    """Four columns of one hand each are a deal. A remark beside them seldom names a hand."""
    if len(whole) > 1 and all(words.LIKE_A_DEAL.fullmatch(table.columns[at].word) for at in whole):
        raise HazariError(
            f"{listed(table, whole)} seem to be a deal each: give each deal a row, or four rows"
        )
    counts = {at: table.columns[at].hands - table.columns[at].deals for at in whole}
    singles = [at for at in whole if counts[at]]
    is_shared_out = sum(counts.values()) == 4 * table.with_cards and not table.has_keys
    if len(singles) > 4 and is_shared_out:
        raise HazariError(
            f"{listed(table, singles)} hold four hands a row between them, which does not show who "
            "sat where: give each player a row with a seat, or each table its own header"
        )
    if len(singles) not in (4, 8):
        singles = [at for at in singles if 2 * counts[at] > max(counts.values())]
    fours = [singles]
    if len(singles) == 8:
        fours = [[at for at in singles if has_groups(at) == wanted] for wanted in (True, False)]
    if len(singles) == 8 and not all(fours) and sum(counts.values()) > 4 * table.with_cards:
        raise HazariError(
            f"{listed(table, singles)} hold eight hands in a row: give each table its own sheet, "
            "or choose four with --column"
        )
    for four in fours:
        if len(four) == 4 and sum(counts[at] for at in four) > table.with_cards:
            order = words.stated_order([table.columns[at].keys[-1] for at in four]) or range(4)
            yield Holder("seats", tuple(four[place] for place in order), is_named=False)
            whole = [at for at in whole if at not in four]
    yield from (Holder("hand", (column,), is_named=False) for column in whole)


def _is_arranged(holder: Holder, has_groups: HasGroups) -> bool:
    if holder.kind in ("groups", "cards") or holder.is_named:
        return holder.kind == "groups"
    return any(map(has_groups, holder.columns))


def _has_own_groups(holder: Holder, has_groups: HasGroups) -> bool:
    return holder.is_named and holder.kind != "cards" and any(map(has_groups, holder.columns))


def _without_rivals(table: Table, holders: list[Holder], note: Note) -> list[Holder]:
    """Holders are rivals if some row must fill both. Otherwise each serves its own rows."""
    chosen: list[Holder] = []
    for holder in holders:
        if sum(_rows_filled(table, each) for each in (*chosen, holder)) <= table.with_cards:
            chosen.append(holder)
        elif not holder.is_named and (
            chosen[0].is_named or len(holder.columns) < len(chosen[0].columns)
        ):
            note(f"ignored the cards in {listed(table, holder.columns)}; --column can choose them")
        else:
            rivals = " or in ".join(listed(table, each.columns) for each in (chosen[0], holder))
            raise HazariError(f"the cards could be in {rivals}: choose with --column")
    return chosen
