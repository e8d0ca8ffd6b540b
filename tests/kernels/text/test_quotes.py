import random
from itertools import accumulate, pairwise

import numpy as np

from hazari._kernels.text.quotes import after_quotes


def test_it_picks_what_splitting_at_the_quotes_does():
    rng = random.Random(0)
    rows = [[rng.choice([b"", b"a", b", ", "♠".encode()]) for _ in range(8)] for _ in range(200)]
    lines = [b'"'.join(row) + b"\n" for row in rows]
    starts = np.array([0, *accumulate(map(len, lines))])[:-1]
    for first, count in ((1, 1), (2, 1), (7, 1), (1, 3), (3, 3)):
        picked, bounds = after_quotes(b"".join(lines), starts, first, count)
        found = [picked[start:end].tobytes() for start, end in pairwise(bounds)]
        assert found == [b" ".join(row[first::2][:count]) for row in rows]
