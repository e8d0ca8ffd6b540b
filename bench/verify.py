"""Check the pruned searches against the exhaustive one, down to the cards, on fresh hands.

python bench/verify.py [SEED]
"""

import secrets
import sys

import hazari
from inputs import RULE_SETS, random_cards


def main() -> int:
    seed = int(sys.argv[1]) if sys.argv[1:] else secrets.randbits(32)
    print(f"Seed {seed}")
    wrong = 0
    for name, rules in RULE_SETS.items():
        for objective in ("tricks", "points"):
            count = 1_000_000 if (name, objective) == ("standard", "tricks") else 100_000
            hands, seed = random_cards(count, seed=seed), seed + 1
            fast, slow = (
                hazari.solve_many(hands, objective=objective, exhaustive=exhaustive, **rules)
                for exhaustive in (False, True)
            )
            differing = hands[(fast.cards != slow.cards).any(axis=1)]
            print(
                f"{name}, {objective}: {len(differing)} of {len(hands):,} differ",
                *differing[:3],
                flush=True,
            )
            wrong += len(differing)
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
