"""The sums over self-play deals from which the card odds are fitted. All are exact integers."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hazari._compiler.lanes import WIDTH
from hazari._compiler.marks import inline, kernel
from hazari._game.rules import RANKS
from hazari._kernels.bits import local_int32s, local_int64s, unsigned
from hazari._kernels.data import Array, Record, Splits, new_record
from hazari._kernels.evaluate import points_in
from hazari._kernels.odds.features import (
    AMOUNTS,
    FEATURES,
    SUMS,
    TERMS,
    find_terms,
    linear_for,
    store_sums,
)
from hazari._kernels.odds.predict import BUCKETS

MOST_DEALS = 32_768  # at a time, or a sum of products could outgrow 32 bits
_WORK = np.dtype([("terms", TERMS), ("features", np.int16, (SUMS,))])


class Moments(NamedTuple):
    """A sample is one seat of one deal. Its *top* in a trick is the best of the others."""

    products: Array  # [trick, bucket of the top, feature, feature]
    loot_products: Array  # [trick, feature]
    loot: Array  # [trick, bucket of the top]
    tops: Array  # [trick, rank]

    @classmethod
    def zeros(cls, products: type[np.integer[Any]] = np.int64) -> "Moments":
        shapes = (4, SUMS), (4, BUCKETS), (4, RANKS)
        sums = (np.zeros(shape, np.int64) for shape in shapes)
        return cls(np.zeros((4, BUCKETS, FEATURES, SUMS), products), *sums)


@inline
def _add_products(products: Array, features: Any, ones: Any) -> None:
    """Add the features' outer product. An amount's row stops at the amounts, as it is symmetric."""
    for value in range(13):
        row = products[unsigned(ones[value])]
        for other in range(SUMS):
            row[other] += features[other]
    for feature in range(AMOUNTS):
        for other in range(SUMS // 2):
            products[feature, other] += features[feature] * features[other]


@inline
def _add_seat(buckets: Array, seat: int, deal: Splits, found: Array, sums: Moments) -> None:
    """`found` are the features of the seat's hand."""
    features, ones, count = local_int32s(SUMS), local_int64s(13 + 1), 0
    for feature in range(SUMS):
        features[feature] = found[feature]
    for feature in range(AMOUNTS, FEATURES):
        ones[count] = feature
        count += features[feature]
    masks, ranks = deal
    left, across, right = (seat + 1) & 3, (seat + 2) & 3, (seat + 3) & 3
    for trick in range(4):
        top = max(ranks[left, trick], ranks[across, trick], ranks[right, trick])
        loot = points_in(masks[left, trick] | masks[across, trick] | masks[right, trick])
        _add_products(sums.products[trick, buckets[trick, top]], features, ones)
        for feature in range(SUMS):
            sums.loot_products[trick, feature] += loot * features[feature]
        sums.loot[trick, buckets[trick, top]] += loot
        sums.tops[trick, top] += 1


@kernel
def _add_deals(
    buckets: Array, identity: Record, work: Record, hands: Array, deals: Splits, sums: Moments
) -> None:
    for row in range(len(hands)):
        if row % WIDTH == 0:
            find_terms(hands, row, work.terms)
        store_sums(identity, work.terms, row % WIDTH, work.features)
        deal = Splits(deals.masks[row // 4], deals.ranks[row // 4])
        _add_seat(buckets, row % 4, deal, work.features, sums)


@cache
def _identity() -> Record:
    """Coefficients under which each linear sum is one feature."""
    return linear_for(np.eye(FEATURES, SUMS))


def moments_of(buckets: Array, deals: Splits) -> Moments:
    """`buckets` is by [trick, rank]."""
    sums, hands = Moments.zeros(np.int32), deals.hands.reshape(-1)
    _add_deals(buckets, _identity(), new_record(_WORK), hands, deals, sums)
    return sums


def symmetric_products(sums: Moments) -> Array:
    """`products`, square and with the half that was left out filled in."""
    lower = np.tril(sums.products[..., :FEATURES])
    return np.asarray(lower + np.tril(lower, -1).swapaxes(-1, -2))
