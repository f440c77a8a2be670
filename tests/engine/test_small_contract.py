"""What a game gets from the required parts alone, and what the optional ones make room for."""

from dataclasses import MISSING, fields

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.core import GameSpec
from tests.table import Table
from tests.toys import DICE, GAIN, HOARD, MOST, ROLL, STOP


def test_eight_parts_are_required():
    required = [part.name for part in fields(GameSpec) if part.default is part.default_factory is MISSING]
    assert required == ["name", "State", "View", "setup", "deal", "step", "view", "legal"]


def test_a_game_of_eight_parts_is_played_shown_saved_and_scored(tmp_path):
    table = Table(DICE, None).play("stop", "roll")
    assert table.view(0).moves == ["stop", "roll"]
    assert "secret: " in table.env.render(reveal=True)
    assert table.env.replay().to_dict()["moves"] == [[0, "stop"], [1, "roll"]]
    assert list(baselines.available(DICE)) == ["random"]
    assert baselines.evaluate(DICE, "random", "random", deals=10).deals == 10


@pytest.mark.parametrize(
    ("call", "missing"),
    [
        (lambda: baselines.load("pimc", DICE), "sample_world"),
        (lambda: baselines.load("ismcts", DICE), "sample_world"),
        (lambda: seatview.load(DICE).sample_world(Table(DICE, None).view(), None), "sample_world"),
        (lambda: seatview.env(DICE).reset(options={"first": 0}), "position and arrange"),
        (lambda: baselines.exploitability(HOARD, "random", sides=2), "perfect_recall=False"),
        (lambda: baselines.exploitability(HOARD, "random"), "cooperative"),
        (lambda: baselines.exploitability(HOARD, "random", steps=10), "cooperative"),
        (lambda: seatview.load(HOARD, reward="win"), "cooperative"),
    ],
)
def test_what_needs_a_missing_part_names_it(call, missing):
    with pytest.raises(seatview.InvalidInput, match=missing):
        call()


@pytest.mark.parametrize("quirk", ["nobody", "no_winners"])
def test_a_deal_that_nobody_wins_is_a_draw(quirk):
    table = Table(seatview.load(DICE, quirk=quirk), None).play("stop", "stop")
    assert (table.done, table.rewards, table.view(0).winners) == (True, (0, 0), [0, 1])
    result = baselines.evaluate(table.game, "random", "random", deals=50)
    assert np.isfinite([result.win_share, *result.win_share_ci]).all()


@pytest.mark.parametrize(
    ("sides", "paid"), [(1, [(1, 1), (0, 0), (1, 1), (1, 1)]), (2, [(1, -1), (0, 0), (1, -1), (-1, 1)])]
)
def test_each_step_pays_the_change_in_the_points(sides, paid):
    game = seatview.load(HOARD, sides=sides)
    table, batch, node = Table(game, None), seatview.batch(game, 1), game.root()
    batch.reset()
    for action, shares in zip([ROLL, STOP, ROLL, ROLL], GAIN * np.array(paid), strict=True):
        table.env.step(action)
        node = node.child(action)
        assert list(table.rewards) == batch.step([action]).rewards[0].tolist() == shares.tolist()
    assert node.returns.tolist() == (GAIN * np.sum(paid, axis=0)).tolist()
    assert table.points == ((3 * GAIN,) if sides == 1 else (2 * GAIN, GAIN))
    assert ("draw" in str(table.view(0))) == (sides == 2)


def test_a_forfeit_takes_back_what_a_team_was_paid():
    env = seatview.env(HOARD, on_illegal="forfeit")
    env.reset()
    env.step(ROLL), env.step(99)
    assert env.rewards == {"player_0": -GAIN, "player_1": -GAIN}


def test_every_amount_comes_back_from_its_float_and_no_other_float_is_taken():
    table = Table(HOARD, None)
    game, obs = table.game, table.obs()["observation"]
    place, amounts = game.layout.slices["hoard"].start, np.arange(-MOST, MOST + 1, 7)
    batch = np.tile(obs, (len(amounts), 1))
    batch[:, place] = (amounts + MOST) / (2 * MOST)
    assert np.array_equal(game.read_views(batch)["hoard"], amounts)
    assert np.array_equal(game.encode(game.decode(batch[5])), batch[5])
    for wrong in 0.5 + 0.25 / MOST, -0.1, 1.1, np.nan:
        obs[place] = wrong
        with pytest.raises(seatview.InvalidInput, match="field hoard"):
            game.decode(obs)


@pytest.mark.parametrize("floats", [[0, 0, 1, 0], [1, 1, 0, 0]], ids=["a gap", "two in one place"])
def test_a_series_has_one_item_in_each_place_and_no_gaps(floats):
    table = Table(DICE, None).play("stop")
    obs, where = table.obs()["observation"], table.game.layout.slices["moves"]
    assert obs[where].tolist() == [1, 0, 0, 0]
    obs[where] = floats
    with pytest.raises(seatview.InvalidInput, match="field moves"):
        table.game.decode(obs)


def test_without_plausible_a_bad_observation_is_an_error_in_production_code_too(python):
    """Four calls fill the second round, so the next move of this world is written beyond its array."""
    script = """
import numpy as np, seatview
game = seatview.load("leduc_poker")
obs = game.root().child(0).child(0).child(2).child(2).child(0).observe(0)["observation"]
obs[game.layout.slices["betting"]][12:] = [0, 1, 0] * 4
try:
    game.sample_world(game.decode(obs), np.random.default_rng(0)).step(2)
except seatview.InvalidInput as error:
    print(error)
"""
    script = f"import os; del os.environ['NUMBA_BOUNDSCHECK']\n{script}"
    assert "beyond the end of an array" in python("-c", script)
