import numpy as np
import pytest

from hazari._game.cards import mask_of
from hazari._game.options import checked_options
from hazari._game.rules import Rules
from hazari._kernels.lookup import lookup_for
from hazari._kernels.search.measure import measure
from hazari._odds.candidates import Candidates, NumberedCandidates
from hazari._odds.store import table_for
from support import legal_partitions, lopsided_hands, random_hands


@pytest.mark.parametrize("free_fourth", [False, True])
def test_choosing_equals_sorting_every_legal_partition(free_fourth):
    rules, measures = Rules(free_fourth=free_fourth), table_for(checked_options()).plain_measures()
    weights = measures.points
    for hand in map(mask_of, [*random_hands(1, 8).tolist(), *lopsided_hands(5, 8).tolist()]):
        legal = legal_partitions(lookup_for(rules), hand)
        scores = measure(measures, legal).weights[:, 1].sum(axis=1, dtype=int)
        _, places = np.unique(-np.c_[scores, legal.ranks], return_index=True, axis=0)
        in_order = [*map(tuple, legal.ranks[places].tolist())]
        plans = []
        for ranks in in_order:
            if all(min(steps := np.subtract(ranks, plan)) < 0 < max(steps) for plan in plans):
                plans.append(ranks)

        candidates = Candidates(hand, rules, weights)
        for ranked, expected in ((True, in_order), (False, plans)):
            found = candidates.preferred(candidates.best(100, ranked), and_greedy=True).ranks
            assert [*map(tuple, found.tolist())] == [*expected[:100], max(in_order)]
        numbered = NumberedCandidates(hand, rules, weights)
        assert [*map(tuple, numbered.splits.ranks.tolist())] == in_order
        assert [in_order[each] for each in numbered.real_choices(numbered.all)] == plans
