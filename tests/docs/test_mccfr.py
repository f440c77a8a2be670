"""examples/mccfr.py."""

import seatview_baselines as baselines
from examples.mccfr import MCCFR


def after(iterations, game):
    solver = MCCFR(game)
    for _ in range(iterations):
        solver.iterate()
    return solver


def test_it_converges_in_kuhn_poker():
    """Uniform play has 0.458. OpenSpiel's outcome sampling gets to about 0.035 in as many iterations."""
    assert baselines.exploitability("kuhn_poker", after(5000, "kuhn_poker")).exploitability < 0.05


def test_it_learns_where_chance_comes_in_mid_deal():
    """Uniform play has 2.37, and OpenSpiel's about 1.64."""
    assert baselines.exploitability("leduc_poker", after(4000, "leduc_poker")).exploitability < 1.9


def test_it_learns_to_beat_random_at_liars_dice():
    solver = after(1500, "liars_dice(dice=1)")
    assert baselines.evaluate(solver.game, solver, "random", deals=1000).win_share_ci[0] > 0.5
