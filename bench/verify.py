"""Check the pruned search against the exhaustive one, down to the cards, on fresh hands.

python bench/verify.py [SEED]

It takes ten to thirty minutes on two cores.
"""

import secrets
import sys
from itertools import product

import hazari
from inputs import RULE_SETS, random_cards


def differences(count: int, seed: int, **options: object) -> str:
    hands = random_cards(count, seed=seed)
    fast, slow = (hazari.solve_many(hands, exhaustive=each, **options) for each in (False, True))
    differing = hands[(fast.cards != slow.cards).any(axis=1)]
    return " ".join([f"{len(differing)} of {len(hands):,} differ", *map(str, differing[:3])])


def main() -> int:
    seed = int(sys.argv[1]) if sys.argv[1:] else secrets.randbits(32)
    print(f"Seed {seed}")
    wrong = False
    for case in product(("cards", "table"), RULE_SETS, ("tricks", "points")):
        (odds, rules, objective), seed = case, seed + 1
        count = 10_000_000 if case == ("cards", "standard", "tricks") else 1_000_000
        found = differences(count, seed, odds=odds, objective=objective, **RULE_SETS[rules])
        print(f"{', '.join(case)}: {found}", flush=True)
        wrong |= not found.startswith("0 ")
    return int(wrong)


if __name__ == "__main__":
    sys.exit(main())
