"""Steps that several entries take between the desk's rows of ids and the kernels' masks."""

from hazari._game.objectives import POINTS, TRICKS
from hazari._kernels.convert import MASK_OF_ID, gather_masks, lay_out_rows
from hazari._kernels.data import Record, Splits
from hazari._kernels.jit import called
from hazari._kernels.odds.features import fill_ready
from hazari._kernels.play.declare import is_illegal, rank_and_order
from hazari._kernels.search.measure import Measured, Measures, measure_noted
from hazari._kernels.search.weights import CardPoints, CardTricks
from hazari._embed.records import OBJECTIVE_NAMES

FOR_TRICKS, FOR_POINTS = (OBJECTIVE_NAMES.index(objective.name) for objective in (TRICKS, POINTS))


@called
def take_hands(game: Record, desk: Record, count: int) -> None:
    """Find the masks of the first hands on the desk, and make the odds those of the desk's seat."""
    if game.seat != desk.seat:
        game.seat, places = desk.seat, game.places_by_seat[desk.seat]
        for trick in range(4):
            for rank in range(places.shape[1]):
                for column in range(4):
                    game.model.places[trick, rank, column] = places[trick, rank, column]
    if not game.has_ready_sums:
        fill_ready(game.linear)
        game.has_ready_sums = True
    gather_masks(desk.cards, desk.hands[:count])


@called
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
        desk.illegal[first + row] = is_illegal(game.lookup, ranks[row])


@called
def lay_out(game: Record, desk: Record, count: int) -> None:
    lay_out_rows(game.lookup, desk.masks[:count], desk.ranks, desk.laid_out)


@called
def measure(game: Record, desk: Record, noted: int, count: int) -> None:
    """What each row expects, once the hands have been noted: one for each row, or one for all."""
    splits = Splits(desk.masks[:count], desk.ranks[:count])
    out = Measured(desk.weights[:count], desk.expected[FOR_TRICKS], desk.expected[FOR_POINTS])
    measures = Measures(CardTricks(game.linear, game.model), CardPoints(game.linear, game.model))
    measure_noted(measures, desk.work.notes, noted, splits, out)
