"""The Stable-Baselines3 `VecEnv`. Learning with it is tested in tests/frameworks."""

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import VecFrameStack, VecMonitor, VecNormalize

import seatview
from seatview.api.sb3 import SeatVecEnv
from tests.table import legal_ids


def first_legal(envs):
    return get_action_masks(envs).argmax(axis=1)


def test_it_plays_the_games_of_the_gymnasium_vector_under_sb3s_conventions():
    settings = {"opponent": "heaviest", "reward": "points", "match": True}
    envs = SeatVecEnv("dominoes", 8, **settings)
    twin = gymnasium.make_vec("seatview/dominoes-v0", 8, autoreset_mode="SameStep", **settings)
    envs.seed(5)
    assert np.array_equal(envs.reset(), twin.reset(seed=5)[0])
    history, episodes = [[] for _ in range(8)], 0
    for _ in range(200):
        actions = first_legal(envs)
        observations, rewards, dones, infos = envs.step(actions)
        *expected, _, info = twin.step(actions)
        assert all(map(np.array_equal, (observations, rewards, dones), expected))
        for row, own in enumerate(infos):
            history[row].append(rewards[row])
            now = envs.reset_infos[row] if dones[row] else own
            assert np.array_equal(now["action_mask"], info["action_mask"][row])
            assert now["seat"] == info["seat"][row]
            assert ("terminal_observation" in own) == ("episode" in own) == dones[row]
            if dones[row]:
                assert envs.game.decode(own["terminal_observation"]).done
                assert (legal_ids(own), own["seat"]) == ([0], info["final_info"]["seat"][row])
                assert (own["episode"]["r"], own["episode"]["l"]) == (sum(history[row]), len(history[row]))
                history[row], episodes = [], episodes + 1
    assert episodes > 8


def test_an_opponent_is_asked_once_for_all_games():
    class Counting:
        rows = ()
        act = print

        def act_batch(self, obs, rng):
            self.rows += (len(obs["action_mask"]),)
            return obs["action_mask"].argmax(axis=1)

    envs = SeatVecEnv("dominoes", 50, opponent=(opponent := Counting()), seat=1)
    envs.set_options({"first": 0})
    envs.reset()
    assert opponent.rows == (50,)


def test_a_seed_holds_for_one_reset_and_nearby_seeds_share_no_deal():
    envs = SeatVecEnv("dominoes", 8, seat=0)

    def hands(seed=None):
        if seed is not None:
            envs.seed(seed)
        envs.set_options({"first": 0})
        return {observation.tobytes() for observation in envs.reset()}

    first = hands(0)
    assert first.isdisjoint(hands() | hands(1))
    assert hands(0) == first


def test_only_the_game_with_the_illegal_action_forfeits():
    envs = SeatVecEnv("dominoes", 2)
    envs.seed(0)
    envs.reset()
    with pytest.warns(UserWarning, match="forfeits"):
        _, rewards, dones, infos = envs.step(first_legal(envs) * [0, 1])
    assert (rewards.tolist(), dones.tolist()) == ([-1, 0], [True, False])
    assert [info.get("forfeit") for info in infos] == [True, None]


def test_attributes_and_methods_come_by_game():
    envs = SeatVecEnv("dominoes", 3, render_mode="ansi")
    envs.reset()
    assert envs.get_attr("game", [0, 2]) == [seatview.load("dominoes")] * 2
    assert envs.env_method("render", indices=1) == [envs.get_images()[1]]
    assert np.array_equal(envs.env_method("state", indices=[2, 0]), envs.state()[[2, 0]])
    assert (envs.has_attr("action_masks"), envs.has_attr("masks")) == (True, False)
    with pytest.raises(AttributeError, match="action_masks, render, state"):
        envs.env_method("step", 1)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda envs: envs.step(np.ones(2, int)), "reset"),
        (lambda envs: envs.step_wait(), "step_async"),
        (lambda envs: envs.set_attr("opponent", "pimc"), "fixed"),
        (lambda envs: envs.set_options([{}, {}]), "one dict"),
        (lambda envs: envs.seed(-1), "seed"),
        (lambda envs: SeatVecEnv("dominoes", 0), "num_envs"),
        (lambda envs: SeatVecEnv("dominoes", autoreset_mode="NextStep"), "same step"),
    ],
)
def test_misuse_is_named(call, complaint):
    with pytest.raises(seatview.SeatviewError, match=complaint):
        call(SeatVecEnv("dominoes", 2))


@pytest.mark.filterwarnings("ignore:Evaluation environment is not wrapped")
@pytest.mark.parametrize("wrap", [lambda envs: envs, lambda e: VecNormalize(VecFrameStack(VecMonitor(e), 2))])
def test_maskable_ppo_learns_and_scores_on_it_without_an_illegal_action(wrap):
    envs = wrap(SeatVecEnv("dominoes", 4, on_illegal="raise"))
    model = MaskablePPO("MlpPolicy", envs, n_steps=32, n_epochs=1, seed=0).learn(128)
    assert len(model.ep_info_buffer) >= 4
    assert len(evaluate_policy(model, envs, 8, return_episode_rewards=True)[0]) == 8


def test_no_other_module_loads_torch_and_this_one_says_what_to_install(python):
    script = """
import importlib.util, pkgutil, sys, seatview, seatview_baselines
passed_over = ["seatview.api.sb3", "seatview.__main__"]
if not importlib.util.find_spec("pyspiel"):  # as in the frameworks' environment
    passed_over.append("seatview.api.openspiel")
for package in (seatview, seatview_baselines):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if module.name not in passed_over:
            importlib.import_module(module.name)
assert "seatview.api.seat" in sys.modules and "torch" not in sys.modules
sys.modules["stable_baselines3"] = None
try:
    import seatview.api.sb3
except seatview.MissingExtra as error:
    print(error)
"""
    assert 'pip install ".[sb3]"' in python("-c", script)


def test_a_time_limit_is_told_apart_from_the_end_of_a_game():
    envs = SeatVecEnv("dominoes", 2, max_episode_steps=1)
    envs.reset()
    with pytest.warns(UserWarning, match="forfeits"):
        _, _, dones, infos = envs.step(first_legal(envs) * [1, 0])
    assert dones.all()
    assert [info["TimeLimit.truncated"] for info in infos] == [True, False]
    assert [envs.game.decode(info["terminal_observation"]).done for info in infos] == [False, True]


def test_a_video_recorder_finds_the_frame_rate_of_the_single_seat():
    envs, single = SeatVecEnv("dominoes", 2, render_mode="rgb_array"), gymnasium.make("seatview/dominoes-v0")
    assert envs.metadata == {
        "render_modes": ["human", "rgb_array"],
        "render_fps": single.metadata["render_fps"],
    }
    assert envs.state_space == single.unwrapped.state_space
