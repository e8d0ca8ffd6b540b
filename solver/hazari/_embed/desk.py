"""Steps that several entries take between the desk's rows of ids and the kernels' masks."""

from hazari._compiler.marks import inline, pasted, shared
from hazari._embed.records import OBJECTIVE_NAMES
from hazari._game.cards import HAND_SIZE
from hazari._game.objectives import POINTS, TRICKS
from hazari._kernels.bits import count_bits
from hazari._kernels.convert import MASK_OF_ID, gather_masks, lay_out_rows
from hazari._kernels.data import Array, Record, Splits
from hazari._kernels.legality import is_illegal
from hazari._kernels.odds.features import fill_ready, fill_ready_for
from hazari._kernels.play.declare import rank_and_order
from hazari._kernels.search.measure import Measured, Measures
from hazari._kernels.search.weights import CardPoints, CardTricks

FOR_TRICKS, FOR_POINTS = (OBJECTIVE_NAMES.index(objective.name) for objective in (TRICKS, POINTS))
_WORTH_ALL_SUMS = 500  # hands; for fewer, it is quicker to work out only their own


@shared
def take_hands(desk: Record, count: int) -> int:
    """Find the masks of the desk's first rows. Returns how many come before any bad one."""
    if not gather_masks(desk.cards, desk.hands[:count]):
        for row in range(count):
            if count_bits(desk.hands[row]) != HAND_SIZE:
                return row
    return count


@inline
def _copy(source: Array, target: Array) -> None:
    for place in range(source.size):
        target.flat[place] = source.flat[place]


@shared
def _prepare_odds(game: Record, desk: Record, count: int) -> None:
    """A game's record is kept small and constant, so the odds are put together on the desk."""
    if not desk.has_ready_sums or desk.seat != desk.seat_of_model:
        _copy(game.places_by_seat[desk.seat], desk.model.places)
        _copy(game.pots, desk.model.pots)
        _copy(game.extra_loot_range, desk.model.extra_loot_range)
        desk.seat_of_model = desk.seat
    if not desk.has_ready_sums:
        _copy(game.coefficients, desk.linear.coefficients)
        if count < _WORTH_ALL_SUMS:
            fill_ready_for(desk.linear, desk.hands[:count], desk.work.surveys.terms)
        else:
            fill_ready(desk.linear)
            desk.has_ready_sums = True


@pasted
def card_odds(game: Record, desk: Record, count: int) -> Measures:
    """For the desk's seat, and for the first hands that it has taken."""
    _prepare_odds(game, desk, count)
    return Measures(CardTricks(desk.linear, desk.model), CardPoints(desk.linear, desk.model))


@inline
def splits_on(desk: Record, count: int) -> Splits:
    return Splits(desk.masks[:count], desk.ranks[:count])


@inline
def figures_on(desk: Record, count: int) -> Measured:
    return Measured(desk.weights[:count], desk.expected[FOR_TRICKS], desk.expected[FOR_POINTS])


@shared
def take_arrangements(game: Record, desk: Record, first: int) -> None:
    """Put the arrangements on the desk in the order of play, as the rows from `first` on."""
    masks, ranks = desk.masks[first : first + desk.count], desk.ranks[first : first + desk.count]
    for row in range(desk.count):
        for trick in range(4):
            masks[row, trick] = 0
        for place in range(13):
            masks[row, min(place // 3, 3)] |= MASK_OF_ID[desk.cards[row, place]]
    rank_and_order(game.lookup, masks, ranks)
    for row in range(desk.count):
        desk.illegal[first + row] = is_illegal(game.lookup, ranks[row, 2], ranks[row, 3])


@inline
def lay_out(game: Record, desk: Record, count: int) -> None:
    lay_out_rows(game.lookup, desk.masks[:count], desk.ranks, desk.laid_out)
