"""The deals that a seed stands for."""

from hazari._game.cards import PACK
from hazari._kernels.data import Array
from hazari._kernels.play.shuffle import deal_hands, stream_for


def numbered_deals(seed: int, numbers: range) -> Array:
    """Masks by (deal, seat). `deal`, `arena` and `bench` all see these for the same seed."""
    return deal_hands(PACK, stream_for("deal", seed), numbers)
