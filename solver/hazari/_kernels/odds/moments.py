"""The sums over self-play deals from which the card odds are fitted. All are exact integers."""

from typing import Any, NamedTuple

import numpy as np

from hazari._game.rules import RANKS
from hazari._kernels.bits import local_int16s, local_int32s, local_int64s, unsigned
from hazari._kernels.data import Array, Splits
from hazari._kernels.evaluate import points_in
from hazari._kernels.jit import inline, kernel
from hazari._kernels.odds.features import AMOUNTS, FEATURES, fill_features
from hazari._kernels.odds.predict import BUCKETS

MOST_DEALS = 32_768  # at a time, or a sum of products could outgrow 32 bits
_WIDTH = 128  # FEATURES, rounded up to whole vectors


class Moments(NamedTuple):
    """A sample is one seat of one deal. Its *top* in a trick is the best of the others."""

    products: Array  # [trick, bucket of the top, feature, feature]
    loot_products: Array  # [trick, feature]
    loot: Array  # [trick, bucket of the top]
    tops: Array  # [trick, rank]

    @classmethod
    def zeros(cls, products: type[np.integer[Any]] = np.int64) -> "Moments":
        shapes = (4, _WIDTH), (4, BUCKETS), (4, RANKS)
        sums = (np.zeros(shape, np.int64) for shape in shapes)
        return cls(np.zeros((4, BUCKETS, FEATURES, _WIDTH), products), *sums)


@inline
def _add_products(products: Array, features: Any, ones: Any) -> None:
    """Add the features' outer product. An amount's row stops at the amounts, as it is symmetric."""
    for value in range(13):
        row = products[unsigned(ones[value])]
        for other in range(_WIDTH):
            row[other] += features[other]
    for feature in range(AMOUNTS):
        for other in range(_WIDTH // 2):
            products[feature, other] += features[feature] * features[other]


@inline
def _add_seat(buckets: Array, seat: int, deal: Splits, sums: Moments) -> None:
    amounts, ones, features = local_int16s(AMOUNTS), local_int64s(13), local_int32s(_WIDTH)
    own, masks, ranks = deal.masks[seat], deal.masks, deal.ranks
    fill_features(own[0] | own[1] | own[2] | own[3], amounts, ones)
    for feature in range(_WIDTH):
        features[feature] = amounts[feature] if feature < AMOUNTS else 0
    for value in range(13):
        features[ones[value]] = 1
    left, across, right = (seat + 1) & 3, (seat + 2) & 3, (seat + 3) & 3
    for trick in range(4):
        top = max(ranks[left, trick], ranks[across, trick], ranks[right, trick])
        loot = points_in(masks[left, trick] | masks[across, trick] | masks[right, trick])
        _add_products(sums.products[trick, buckets[trick, top]], features, ones)
        for feature in range(_WIDTH):
            sums.loot_products[trick, feature] += loot * features[feature]
        sums.loot[trick, buckets[trick, top]] += loot
        sums.tops[trick, top] += 1


@kernel
def _add_deals(buckets: Array, masks: Array, ranks: Array, sums: Moments) -> None:
    for deal in range(len(masks)):
        for seat in range(4):
            _add_seat(buckets, seat, Splits(masks[deal], ranks[deal]), sums)


def moments_of(buckets: Array, deals: Splits) -> Moments:
    """`buckets` is by [trick, rank]."""
    sums = Moments.zeros(np.int32)
    _add_deals(buckets, *deals, sums)
    return sums


def symmetric_products(sums: Moments) -> Array:
    """`products`, square and with the half that was left out filled in."""
    lower = np.tril(sums.products[..., :FEATURES])
    return np.asarray(lower + np.tril(lower, -1).swapaxes(-1, -2))
