"""What the user says about the input: --role, --column, --where, --keep and --numbering."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hazari._batch.cells.numbering import Numbering, numbering_in
from hazari._batch.cells.words import LONGEST_NAME, plain_name
from hazari._display.table import schema_for
from hazari._errors import HazariError, legible, quoted
from hazari._game.options import one_of

ROLES = ("cards", "deal", "seat", "player", "leader", "dealer", "order", "match", "points", "date")


class Condition(NamedTuple):
    column: str
    value: str
    must_equal: bool


@dataclass(frozen=True)
class Hints:
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)  # empty if no column has it
    where: Sequence[Condition] = ()
    keep: Sequence[str] = ()
    numbering: Numbering = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        """Every column that the user named."""
        with_roles = (name for names in self.roles.values() for name in names)
        return [*with_roles, *(condition.column for condition in self.where), *self.keep]

    @property
    def kept_as(self) -> list[str]:
        """What the kept columns are called in the result, which must stay readable as our own."""
        ours = set(map(plain_name, schema_for(True, True).names))
        return [f"input_{name}" if plain_name(name) in ours else name for name in self.keep]


def checked_hints(
    roles: Iterable[tuple[str, str]] = (),
    where: Iterable[str] = (),
    keep: Iterable[str] = (),
    numbering: str | None = None,
) -> Hints:
    """`roles` pairs a role with a column, or with an empty name if none has that role."""
    hints = Hints(
        _checked_roles(roles),
        [*map(_condition_in, where)],
        [name.strip() for name in keep],
        {} if numbering is None else numbering_in(numbering),
    )
    for name, kept_as in zip(hints.keep, hints.kept_as, strict=True):
        if not plain_name(name) or len(name) > LONGEST_NAME or legible(name) != name:
            raise HazariError(f"cannot keep {quoted(name)}: it is no name for a column")
        if hints.kept_as.count(kept_as) > 1:
            raise HazariError(f"cannot keep {quoted(name)} twice")
    return hints


def _checked_roles(given: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    roles: dict[str, list[str]] = {}
    for role, name in given:
        names = roles.setdefault(one_of("a role", role.strip().lower(), ROLES), [])
        if name.strip():
            names.append(name.strip())
    if roles.get("cards") == []:
        raise HazariError("some column must hold the cards")
    if roles.get("leader") and roles.get("dealer"):
        raise HazariError("give the leader or the dealer, as either settles the other")
    for role in roles.keys() - {"cards", "deal", "match", "date"}:
        if len(roles[role]) not in (0, 1, 4):
            raise HazariError(f"give {role} one column, or four for a deal in one row")
    return roles


def _condition_in(text: str) -> Condition:
    column, equals, value = text.partition("=")
    if not equals or not column.removesuffix("!").strip():
        raise HazariError(f"where must be COLUMN=VALUE or COLUMN!=VALUE, not {quoted(text)}")
    return Condition(column.removesuffix("!").strip(), value.strip(), not column.endswith("!"))
