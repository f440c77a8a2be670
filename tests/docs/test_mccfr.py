"""examples/mccfr.py."""

import pytest

import seatview_baselines as baselines
from examples.mccfr import MCCFR


def after(iterations, solver):
    for _ in range(iterations):
        solver.iterate()
    return baselines.exploitability(solver.game, solver).exploitability


def test_it_converges_in_kuhn_poker():
    assert after(5000, MCCFR("kuhn_poker")) < 0.03


@pytest.mark.parametrize("game", ["leduc_poker", "liars_dice(dice=1)"])
def test_it_improves_on_uniform_play_in_larger_games(game):
    assert after(1000, MCCFR(game)) < baselines.exploitability(game, "random").exploitability - 0.05
