import numpy as np

from hazari._kernels.play.dealt import add_to_accounts, costliest_of_each


def test_each_players_costliest_are_those_that_sorting_finds():
    rng = np.random.default_rng(0)
    players, losses = rng.integers(0, 9, 300), rng.integers(1, 20, 300) / 8
    by_loss = sorted(range(300), key=lambda row: -losses[row])
    for top in (1, 3, 100):
        own = ([row for row in by_loss if players[row] == player][:top] for player in range(9))
        expected = sorted(row for rows in own for row in rows)
        assert costliest_of_each(players, losses, top).tolist() == expected


def test_accounts_hold_the_sums_of_their_rows():
    rng, sums = np.random.default_rng(0), np.zeros((5, 3), np.int64)
    figures, accounts = rng.integers(-99, 99, (200, 3), np.int32), rng.integers(-1, 5, 200)
    add_to_accounts(figures, accounts, sums)
    assert sums.tolist() == [figures[accounts == each].sum(axis=0).tolist() for each in range(5)]
