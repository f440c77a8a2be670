import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import stacked, turns


def chances(own, foes, *played, game="duel"):
    env = seatview.parallel_env(game)
    obs = env.reset(seed=0, options={"hands": [own, foes]})[0]
    for moves in played:
        obs = env.step(dict(zip(env.agents, map(env.game.action_id, moves), strict=True)))[0]
    stated = baselines.load("expert", game).probabilities(obs["player_0"])
    return dict(zip(env.game.action_names, stated, strict=True))


def test_it_never_ambushes_a_foe_that_has_nothing_to_switch_to():
    even = chances("fire fire fire", "fire fire fire", *[("strike", "strike")] * 6)
    assert even["strike"] > 0.99


def test_it_switches_only_to_the_creature_that_beats_the_foe():
    outmatched = chances("fire fire grass", "water fire fire")
    assert outmatched["switch 2"] < 0.001 < 0.02 < outmatched["switch 3"]


def test_it_minds_the_turn_limit():
    """A fallen fire would let the grass in for free, but on the last turn a switch saves health."""
    teams = "fire grass fire", "water fire fire"
    assert chances(*teams)["strike"] > 0.5
    assert chances(*teams, game="duel(turns=1)")["switch 2"] > 0.5


def test_the_elements_matter_only_by_their_cycle():
    played = ("switch 2", "strike"), ("strike", "switch 3")
    assert chances("fire water grass", "water fire fire", *played) == chances(
        "water grass fire", "grass water water", *played
    )


def test_it_mixes_in_many_positions():
    game = seatview.load("duel")
    stated = baselines.load("expert", game).probabilities(stacked(turns(game, 300, "expert")))
    assert np.mean(stated.max(axis=1) < 0.8) > 0.1


@pytest.mark.parametrize("game", ["duel", "duel(reward=points)", "duel(turns=6, match=True)"])
def test_it_beats_the_heuristic_in_wins_and_in_points(game):
    result = baselines.evaluate(game, "expert", "heuristic", 1000, seed=0)
    assert result.win_share_ci[0] > 0.5
    assert result.points_ci[0] > 0


def test_other_numbers_are_refused_with_those_that_it_plays():
    assert "expert" not in baselines.available("duel(health=9)")
    with pytest.raises(seatview.InvalidInput, match=r"duel\(health=6, ambush=4\)"):
        baselines.load("expert", "duel(health=9, ambush=5)")


def test_the_recipe_learns(tmp_path):
    pytest.importorskip("seatview_training.experts.duel").make(tmp_path, 0.01)
    made = baselines.load("expert", "duel", folder=tmp_path)
    assert baselines.evaluate("duel", made, "random", 300, seed=0).win_share_ci[0] > 0.65
