"""The experts that are tables: those of Kuhn and Leduc poker and of the phantom games."""

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.experts.lookup import in_parts, load_compressed, save_compressed
from tests.table import deal, stacked, turns

POKERS = "kuhn_poker", "leduc_poker"
PHANTOMS = "phantom_ttt", "dark_hex", "phantom_ttt(abrupt=True)", "dark_hex(abrupt=True)"


def chances_after(env, *moves):
    for move in moves:
        env.step(env.game.action_id(move))
    stated = baselines.load("expert", env.game).probabilities(env.observe(env.agent_selection))
    return dict(zip(env.game.action_names, stated, strict=True))


@pytest.mark.parametrize("name", POKERS)
@pytest.mark.parametrize("options", [{}, {"reward": "win"}, {"match": True}], ids=str)
def test_the_poker_experts_are_equilibria(name, options):
    assert baselines.exploitability(seatview.load(name, **options), "expert").exploitability < 1e-4


def test_it_folds_a_queen_to_save_chips_but_never_when_only_wins_count():
    for reward, folds in ("points", 2 / 3), ("win", 0):
        table = deal(seatview.load("kuhn_poker", reward=reward), "K", "Q")
        assert chances_after(table.env, "bet")["pass"] == pytest.approx(folds, abs=0.01)


def test_it_plays_well_after_a_move_that_it_would_not_have_made():
    table = deal("kuhn_poker", "K", "Q")
    assert chances_after(table.env, "pass", "bet")["bet"] == 1
    expert = baselines.load("expert", "leduc_poker").inner
    views = expert.game.read_views(expert.obs["observation"])
    both = views["hand"] | views["board"]
    has_pair = np.isin(both, [0b11, 0b1100, 0b110000])
    assert has_pair.sum() > 100
    assert expert.chances[has_pair, expert.game.action_id("fold")].max() < 0.01


def test_the_phantom_expert_is_close_to_an_equilibrium():
    assert baselines.exploitability("phantom_ttt", "expert").exploitability < 0.01


@pytest.mark.parametrize("name", PHANTOMS)
def test_the_phantom_experts_beat_the_heuristic(name):
    assert baselines.evaluate(name, "expert", "heuristic", 2000, seed=0).win_share_ci[0] > 0.51


@pytest.mark.parametrize("name", [*POKERS, "phantom_ttt"])
def test_a_wrong_mask_and_a_made_up_observation_are_refused(name):
    game = seatview.load(name)
    expert, obs = baselines.load("expert", game), turns(game, 1)[0]
    for mask in np.ones_like(obs["action_mask"]), np.eye(game.num_actions, dtype=np.int8)[0]:
        with pytest.raises(seatview.InvalidInput, match="mask does not belong"):
            expert.probabilities(obs | {"action_mask": mask})
    with pytest.raises(seatview.InvalidInput, match="not an observation of"):
        expert.probabilities(obs | {"observation": obs["observation"] + np.float32(0.37)})


@pytest.mark.parametrize("name", [*POKERS, *PHANTOMS])
def test_probabilities_cover_the_legal_moves_of_both_seats(name):
    game, env = seatview.load(name), seatview.env(name)
    env.reset(seed=0)
    obs = stacked([*turns(game, 200), env.observe("player_1")])
    stated = baselines.load("expert", game).probabilities(obs)
    assert stated.sum(axis=1) == pytest.approx(1)
    assert not stated[obs["action_mask"] == 0].any()


@pytest.mark.parametrize(("name", "at_most"), [("leduc_poker", 0.05), ("dark_hex", 0.05)])
def test_the_recipe_makes_an_expert(tmp_path, name, at_most):
    recipe = pytest.importorskip(f"seatview_training.experts.{name}")
    recipe.make(tmp_path, 0.05)
    made = baselines.load("expert", name, folder=tmp_path)
    assert baselines.exploitability(name, made).exploitability < at_most


def test_parts_add_up_and_go_to_the_largest_remainders():
    assert in_parts(np.array([[0.26, 0.37, 0.37, 0], [0, 0, 1, 0]]), 10).tolist() == [
        [2, 4, 4, 0],
        [0, 0, 10, 0],
    ]


def test_a_file_without_the_table_is_refused(tmp_path):
    save_compressed(tmp_path / "tables.safetensors", {"abrupt": np.arange(3)})
    assert load_compressed(tmp_path / "tables.safetensors", "abrupt").tolist() == [0, 1, 2]
    with pytest.raises(seatview.InvalidInput, match="has no classical"):
        baselines.load("expert", "dark_hex", folder=tmp_path)
