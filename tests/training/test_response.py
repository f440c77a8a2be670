import json
import tempfile

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.errors import InvalidInput
from seatview_baselines import exploitability
from seatview_baselines.exploit.scoring import score_response

SMALL = "goofspiel(cards=3)"
QUICK = {"network": "mlp", "hidden": (64,), "num_envs": 256, "minibatch": 256, "learning_rate": 5e-3}


@pytest.mark.parametrize("game", ["liars_dice(dice=1)", "goofspiel(cards=4, reward=points)"])
def test_the_bound_comes_near_the_exact_figure_from_below(game):
    exact = exploitability(game, "random").exploitability
    bound = exploitability(game, "random", steps=300_000, settings=QUICK, deals=5000)
    assert bound.exploitability_ci[0] < exact
    assert bound.exploitability > 0.9 * exact


class Matcher:
    """It bids the prize's card, an equilibrium of three cards. It fails if it is shared between games."""

    def __init__(self, game):
        self.game = game

    def reset(self):
        self.turns = 0

    def act(self, obs, rng):
        view = self.game.decode(obs).to_dict()
        self.turns += 1
        assert self.turns == len(view["prizes"])
        return self.game.action_id(f"bid {view['prize']}")


def test_nothing_is_won_from_an_equilibrium_and_a_policy_may_have_memory():
    bound = exploitability(SMALL, Matcher, steps=20_000, settings=QUICK, deals=200)
    assert bound.exploitability <= 0
    assert "found no weakness" in str(bound)


@pytest.mark.parametrize(
    "name",
    [
        "liars_dice(dice=1, seats=3)",
        "liars_dice(dice=2, seats=3, match=True)",
        "liars_dice(dice=2, match=True, reward=points)",
        "dominoes(seats=4, reward=points)",
    ],
)
def test_the_unit_is_the_reward_that_the_environment_pays(name):
    game = seatview.load(name)
    strong, weak = baselines.load("heuristic", game), baselines.load("random", game)
    low, high = score_response(game, strong, weak, 3000, 0, 1, lambda *_: None)["exploitability_ci"]

    batch, rng = seatview.batch(game, num_envs=6000, seed=0), np.random.default_rng(0)
    step, paid, playing = batch.reset(), np.zeros(6000), np.ones(6000, bool)
    own = np.arange(6000) % game.num_sides
    while playing.any():
        obs = {"observation": step.observation, "action_mask": step.action_mask}
        is_own = step.seat % game.num_sides == own
        step = batch.step(np.where(is_own, strong.act_batch(obs, rng), weak.act_batch(obs, rng)))
        paid += playing * step.rewards[np.arange(6000), own]
        playing &= ~step.done
    reach = 2 * paid.std() / np.sqrt(6000)
    assert 0 < low < paid.mean() + reach
    assert paid.mean() - reach < high


@pytest.mark.parametrize("game", ["liars_dice(dice=1, seats=3)", "dominoes(seats=4)"])
def test_three_seats_and_teams_find_random_play_exploitable(game):
    bound = exploitability(game, "random", steps=150_000, settings=QUICK, deals=2000)
    assert bound.exploitability_ci[0] > 0
    assert bound.win_share_ci[0] > bound.par


def test_a_kept_run_is_the_response_that_was_scored(cli, tmp_path):
    (tmp_path / "quick.toml").write_text('network = "mlp"\nhidden = [16]\nnum_envs = 64\nscores = 1')
    flags = "--steps", 3000, "--deals", 300, "--seed", 4, "--config", tmp_path / "quick.toml", "--json"
    kept = json.loads(cli("exploit", SMALL, "heuristic", *flags, "--out", tmp_path / "run")[1])
    again = baselines.evaluate(SMALL, tmp_path / "run", "heuristic", 300, 4)
    assert (kept["method"], kept["steps"], kept["win_share"]) == ("lower_bound", 3072, again.win_share)
    assert kept["exploitability"] == pytest.approx(2 * again.win_share - 1)
    assert json.loads(cli("exploit", SMALL, "heuristic", *flags)[1]) == kept | {"out": None}
    assert "never overwritten" in cli("exploit", SMALL, "heuristic", *flags, "--out", tmp_path / "run")[2]


def test_without_a_folder_no_run_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    exploitability(SMALL, "random", steps=1, settings=QUICK, deals=2)
    assert not list(tmp_path.rglob("policy.json"))


@pytest.mark.parametrize("mistake", [{"deals": 0}, {"workers": 0}, {"minutes": 0}, {"settings": {"lr": 1}}])
def test_a_mistake_is_refused_before_any_training(mistake, tmp_path):
    with pytest.raises(InvalidInput):
        exploitability(SMALL, "random", steps=1, out=tmp_path / "run", **mistake)
    assert not (tmp_path / "run").exists()


def test_with_a_depth_too_the_higher_bound_is_reported():
    game, budget = "liars_dice(dice=1)", {"steps": 1, "settings": QUICK, "deals": 200}
    best = exploitability(game, "random", depth=1, **budget)
    assert best.bounds == (exploitability(game, "random", depth=1), exploitability(game, "random", **budget))
    assert (best.method, best.found_by) == ("best_bound", "search")
    assert best.exploitability == best.bounds[0].exploitability > best.bounds[1].exploitability
