"""A layout: which column of a table has which role."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hazari._batch.cells.hints import ROLES
from hazari._batch.cells.words import Kind
from hazari._batch.source.table import Table
from hazari._errors import HazariError, quoted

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


def flag(role: str, table: Table, column: int | None = None) -> str:
    """How the user gives a column a role, or gives it to none."""
    value = f"{role}={'' if column is None else table.label(column)}"
    return f"--role {value if value.replace('=', '_').replace('.', '_').isidentifier() else quoted(value, 200)}"


def listed(table: Table, columns: Sequence[int]) -> str:
    labels = [quoted(table.label(column)) for column in columns]
    return ", ".join(labels) if len(labels) <= 4 else f"{labels[0]} to {labels[-1]}"


@dataclass(frozen=True)
class ShownLayout:
    """A layout in the file's own spelling. A column without a name goes by its number."""

    source: str
    roles: dict[str, list[str]]
    unused: list[str]

    def in_words(self, most_unused: int) -> Iterator[str]:
        for role, names in self.roles.items():
            if names:
                yield f"{role}: {', '.join(names if len(names) <= 8 else [names[0], '...', names[-1]])}"
        if self.unused:
            more = len(self.unused) - most_unused
            yield f"unused: {', '.join(self.unused[:most_unused])}" + f" and {more:,} more" * (
                more > 0
            )


def shown(layout: Layout, table: Table, source: str) -> ShownLayout:
    def labels(columns: Sequence[int]) -> list[str]:
        return [
            table.columns[column].name
            if table.columns[column].name.strip()
            else table.label(column)
            for column in columns
        ]

    roles = {role: layout.columns_of(role) for role in ROLES}
    roles["deal"] = [*dict.fromkeys([*roles["deal"], *columns_in(layout.number)])]
    used = {column for columns in roles.values() for column in columns}
    if layout.lead:
        used.update(columns_in(layout.player_ids))
    unused = [
        number
        for number, column in enumerate(table.columns)
        if number not in used and (column.name.strip() or column.filled)
    ]
    return ShownLayout(
        source, {role: labels(columns) for role, columns in roles.items()}, labels(unused)
    )
