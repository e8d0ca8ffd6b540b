"""A layout: which column of a table has which role."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hazari._batch.cells.hints import ROLES
from hazari._batch.cells.words import Kind
from hazari._batch.source.table import Table
from hazari._errors import HazariError, printable, quoted

# One column, or four for the hands of a deal in their order. Columns are numbered from 0.
Source = tuple[int, ...]
# A value that different rows may have in different sources, as the events of a log do.
Field = tuple[Source, ...]


class MissingColumnError(HazariError):
    """The user named a column that a table lacks."""


class Holder(NamedTuple):
    """The columns that together hold a row's cards."""

    kind: Kind
    columns: tuple[int, ...]
    is_named: bool = True  # by its heading or by the user, and not found by its cells


@dataclass(frozen=True)
class Layout:
    holders: tuple[Holder, ...]  # The first that a row fills is read, and any others must agree.
    # By role. Only a deal's id, a match's id and a date can be made of several fields.
    roles: Mapping[str, tuple[Field, ...]] = field(default_factory=dict)
    headings: tuple[str, ...] = ()  # the players' names, where each heads a column of hands
    player_ids: Field = ()  # for a leader who is given by id
    first_place: int = 1  # that a leader's places count from, unless they show it
    number: Field = ()  # that counts the deals
    event: Field = ()  # that says what kind of event a row is
    kept: tuple[Field, ...] = ()  # for each name given to --keep
    given: frozenset[str] = frozenset()  # the roles that the user set
    is_own_result: bool = False

    def field(self, role: str) -> Field:
        return self.roles[role][0] if self.roles.get(role) else ()

    def with_role(self, role: str, *fields: Field) -> "Layout":
        return replace(self, roles={**self.roles, role: tuple(filter(None, fields))})

    @property
    def lead(self) -> Field:
        return self.field("leader") or self.field("dealer")

    @property
    def rows_give_chairs(self) -> bool:
        """Do a deal's four rows go round the table, if they have no seats?"""
        return bool(self.lead or ("deal" in self.given and self.field("deal")))

    @property
    def names_players(self) -> bool:
        return bool(self.field("player") or self.headings)

    def columns_of(self, role: str) -> list[int]:
        if role == "cards":
            return [column for holder in self.holders for column in holder.columns]
        if role == "player" and self.headings:
            return [*self.holders[0].columns, *columns_in(*self.roles.get(role, ()))]
        return columns_in(*self.roles.get(role, ()))

    @property
    def used(self) -> set[int]:
        """The columns that affect the result. A column that is only kept is not among them."""
        by_role = (column for role in ROLES for column in self.columns_of(role))
        return {
            *by_role,
            *columns_in(self.player_ids if self.lead else (), self.number, self.event),
        }


def columns_in(*fields: Field) -> list[int]:
    return [*dict.fromkeys(column for each in fields for source in each for column in source)]


def words_in(table: Table, *fields: Field) -> set[str]:
    return set[str]().union(*(table.columns[column].words for column in columns_in(*fields)))


def column_called(table: Table, name: str) -> int:
    found = table.find(name)
    if not found:
        raise MissingColumnError(f"there is no column {quoted(name)}")
    if len(found) > 1:
        others = " and ".join(quoted(table.label(column)) for column in found[:4])
        raise HazariError(f"{quoted(name)} could be {others}: give its exact name, or its number")
    return found[0]


def field_called(table: Table, name: str) -> Field:
    """In JSON, one key may stand at several paths, and in several cases."""
    if table.has_keys and len(found := table.find(name)) > 1:
        deepest_first = sorted(found, key=lambda column: not table.columns[column].is_own)
        if all(table.columns[column].keys[-1] == name for column in found):
            return tuple((column,) for column in deepest_first)
    return ((column_called(table, name),),)


def flag(role: str, column: str = "") -> str:
    """How the user gives a column a role, or gives it to none."""
    return f"--role {printable(shlex.quote(f'{role}={column[:200]}'))}"


def cell_of(table: Table, holder: Holder, place: int) -> str:
    """The column or key in which a hand is written."""
    if holder.kind == "seats" or len(holder.columns) == 1:
        return listed(table, [holder.columns[place % len(holder.columns)]])
    return " to ".join(listed(table, [holder.columns[end]]) for end in (0, -1))


def listed(table: Table, columns: Sequence[int]) -> str:
    labels = [quoted(table.label(column), 100) for column in columns]
    return ", ".join(labels) if len(labels) <= 4 else f"{labels[0]} to {labels[-1]}"


@dataclass(frozen=True)
class ShownLayout:
    """A layout in the file's own spelling. A column without a name goes by its number."""

    source: str
    roles: dict[str, list[str]]
    unused: list[str]

    def in_words(self, most: int) -> str:
        """With so many columns at most for each role."""
        parts = []
        for role, names in (self.roles | {"unused": self.unused}).items():
            more = f" and {len(names) - most:,} more" if len(names) > most else ""
            if names:
                parts.append(f"{role}: {', '.join(names[:most])}{more}")
        return "; ".join(parts)


def shown(layout: Layout, table: Table, source: str) -> ShownLayout:
    def labels(columns: Iterable[int]) -> list[str]:
        return [
            table.columns[at].name if table.columns[at].name.strip() else str(at + 1)
            for at in columns
        ]

    roles = {role: layout.columns_of(role) for role in ROLES}
    roles["deal"] += columns_in(layout.number)
    used = layout.used.difference(columns_in(layout.event))
    there = (at for at, column in enumerate(table.columns) if column.name.strip() or column.filled)
    unused = labels(at for at in there if at not in used)
    return ShownLayout(source, {role: labels(columns) for role, columns in roles.items()}, unused)
