"""The search that every game has, on liar's dice with one die each, where the right move is plain."""

import pytest

from tests.table import deal

GAME = "liars_dice(dice=1, ones=plain)"
SEARCHES = ["pimc", "pimc(combine=vote)", "ismcts", "ismcts(playout=random)", "ismcts(objective=points)"]


@pytest.mark.parametrize("policy", SEARCHES)
def test_it_calls_a_bid_that_cannot_be_true(policy):
    assert deal(GAME, [2], [5]).play("bid 2x2").choices(policy, times=5) == {"liar"}


@pytest.mark.parametrize("policy", ["pimc", "ismcts", "ismcts(playout=random)"])
def test_it_never_calls_a_bid_that_its_own_die_makes_true(policy):
    assert "liar" not in deal(GAME, [2], [5]).play("bid 1x5").choices(policy, times=5)


def test_a_single_simulation_follows_the_heuristic():
    table = deal(GAME, [2], [5]).play("bid 2x2")
    assert table.choices("ismcts(simulations=1)") == table.choices("heuristic") == {"liar"}
