"""The entries that need no odds: ranking, dealing, refereeing and comparing."""

from hazari._compiler.marks import inline, kernel, shared
from hazari._embed.desk import lay_out, take_arrangements
from hazari._embed.rows import play_ids
from hazari._embed.streams import stream_of
from hazari._game.cards import PACK
from hazari._game.objectives import POINTS
from hazari._kernels.convert import gather_masks, list_ids
from hazari._kernels.data import Array, Record
from hazari._kernels.evaluate import best_rank
from hazari._kernels.moves import moving_ids, suit_like
from hazari._kernels.play.matches import find_winners, luck_of, seat_after
from hazari._kernels.play.referee import add_spares, add_up, lost_on_a_tie, referee
from hazari._kernels.play.shuffle import deal_into

_PAR = POINTS.par


@kernel
def rank(game: Record, desk: Record) -> None:
    """Rank the first row's cards. An id that is no card fills a row out."""
    gather_masks(desk.cards, desk.hands[:1])
    desk.ranks[0, 0] = best_rank(game.lookup, desk.hands[0])


@kernel
def declare(game: Record, desk: Record) -> None:
    take_arrangements(game, desk, 0)
    lay_out(game, desk, desk.count)


@kernel
def deal(_game: Record, desk: Record) -> None:
    """The first seat holds the first row's cards, if it has any."""
    gather_masks(desk.cards, desk.hands[:1])
    deal_into(PACK, desk.hands[0], stream_of(desk.label), desk.number, desk.pile, desk.masks[:1])
    list_ids(desk.masks[0], desk.laid_out)


@inline
def _referee(game: Record, desk: Record, first: int) -> None:
    """Play the four arrangements that the desk has taken, from this row on."""
    masks, ranks = desk.masks[first : first + 4], desk.ranks[first : first + 4]
    for seat in range(4):
        desk.tricks[0, seat] = desk.points[0, seat] = 0
        for trick in range(4):
            desk.table_masks[0, seat, trick] = masks[seat, trick]
            desk.standings[0, seat, trick] = ranks[seat, trick]
    if game.spare_breaks_ties:
        add_spares(game.lookup, masks, ranks, desk.standings[0])
    outcome = desk.winners, desk.pots
    referee(game.fixed_order, desk.table_masks, desk.standings, desk.leaders, *outcome)
    add_up(desk.winners, desk.pots, desk.tricks, desk.points)


@inline
def _is_a_deal(desk: Record, first: int) -> bool:
    """Are four rows legal, and do they hold the whole pack?"""
    cards = 0
    for row in range(first, first + 4):
        if desk.illegal[row]:
            return False
        for trick in range(4):
            cards |= desk.masks[row, trick]
    return cards == PACK


@shared
def play_many(game: Record, desk: Record) -> None:
    """Every four rows are a deal."""
    take_arrangements(game, desk, 0)
    for deal in range(desk.count // 4):
        if not _is_a_deal(desk, 4 * deal):
            desk.count = 4 * deal
            return
        _referee(game, desk, 4 * deal)
        for seat in range(4):
            desk.tricks_by_deal[deal, seat] = desk.tricks[0, seat]
            desk.points_by_deal[deal, seat] = desk.points[0, seat]


@kernel
def play_rows(game: Record, desk: Record, deals: Array, tricks: Array, points: Array) -> int:
    return play_ids(play_many, game, desk, deals, tricks, points)


@kernel
def play(game: Record, desk: Record) -> None:
    declare(game, desk)
    _referee(game, desk, 0)
    for trick in range(4):
        standings, winner = desk.standings[0, :, trick], desk.winners[0, trick]
        for seat in range(4):
            desk.tied[trick, seat] = lost_on_a_tie(standings, seat, winner)


@kernel
def match(game: Record, desk: Record) -> None:
    """Judge a match after `number` deals. The first player began in `seat`; the luck is theirs."""
    find_winners(game.target, desk.totals, desk.champion)
    for player in range(4):
        desk.seats[player] = 1 + seat_after(desk.number, desk.seat - 1 + player)
    desk.par = _PAR * desk.number
    desk.luck[0], desk.luck[1] = luck_of(desk.totals[0, 0], desk.sums[0], desk.sums[1], desk.par)


@kernel
def compare(_game: Record, desk: Record) -> None:
    """Give the second arrangement the suits nearest to the first, and mark the cards that move."""
    suit_like(desk.cards[1], desk.cards[0])
    moving = moving_ids(desk.cards[0], desk.cards[1])
    for card in range(52):
        desk.moving[card] = (moving >> card) & 1
