"""The native `make_vec` beside Gymnasium's sync one, case by case."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

import seatview

ID = "seatview/dominoes-v0"
SEEDS = [5, 6, 7]
MODES = ["NextStep", "SameStep"]
FIRST = np.array([True, False, False])

pytestmark = pytest.mark.filterwarnings("ignore:.*It forfeits")


def both(mode="NextStep", **settings):
    sync = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": AutoresetMode(mode)}}
    return (
        gymnasium.make_vec(ID, 3, autoreset_mode=mode, **settings),
        gymnasium.make_vec(ID, 3, **sync, **settings),
    )


def play(envs, info, steps=30):
    results = []
    for _ in range(steps):
        results.append(envs.step(info["action_mask"].argmax(axis=1)))
        info = results[-1][-1]
    return results


def run(envs, seed=SEEDS, steps=30):
    start = envs.reset(seed=seed)
    return [start, *play(envs, start[1], steps)]


def alike(first, second):
    return data_equivalence(tuple(first), tuple(second), exact=True)


def reset_some(envs, info, mask, seed=None):
    """It returns the reset's results, and an info that still has the other games' masks."""
    observations, news = envs.reset(seed=seed, options={"reset_mask": mask.copy()})
    masks = np.where(mask[:, np.newaxis], news["action_mask"], info["action_mask"])
    return (observations, news["_seat"], news["_action_mask"], news["seat"][mask]), {"action_mask": masks}


class Batched:
    act = print

    def __init__(self):
        self.rows = []

    def act_batch(self, obs, rng):
        self.rows.append(len(obs["action_mask"]))
        return (obs["action_mask"] * (1 + rng.random(obs["action_mask"].shape))).argmax(axis=1)


def one_at_a_time(obs, rng):
    return rng.choice(np.flatnonzero(obs["action_mask"]))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"opponent": {"random": 1, one_at_a_time: 1, Batched(): 1}},
        {"seats": 4, "partner": one_at_a_time, "seat": 1},
        {"match": True, "reward": "points"},
        {"max_episode_steps": 1},
        {"max_episode_steps": 7},
        {"max_episode_steps": -1},
    ],
)
def test_a_list_of_seeds_gives_every_result_and_info_of_the_sync_vector(mode, settings):
    native, sync = both(mode, **settings)
    results = run(native)
    assert alike(results, run(sync))
    assert any(truncated.any() for *_, truncated, _ in results[1:]) == (
        settings.get("max_episode_steps", 0) > 0
    )
    assert np.array_equal(native.state(), sync.call("state"))
    assert native.np_random_seed == sync.np_random_seed == tuple(SEEDS)


@pytest.mark.parametrize("mode", MODES)
def test_a_forfeit_is_told_alike(mode):
    def with_a_forfeit(envs):
        _, info = envs.reset(seed=SEEDS)
        forfeit = envs.step(info["action_mask"].argmax(axis=1) * ~FIRST)
        assert np.array_equal(forfeit[2], FIRST)
        return [forfeit, *play(envs, forfeit[-1], 3)]

    assert alike(*map(with_a_forfeit, both(mode)))


def test_games_with_seeds_of_their_own_still_share_an_opponents_call():
    gymnasium.make_vec(ID, 3, opponent=(opponent := Batched()), seat=1).reset(
        seed=SEEDS, options={"first": 0}
    )
    assert opponent.rows == [3]


@pytest.mark.parametrize("seeds", [None, [None, None, None], [None, 9, None]])
def test_a_game_without_a_new_seed_goes_on_with_its_stream(seeds):
    assert alike(*(run(envs, steps=3) + run(envs, seeds) for envs in both()))


def test_a_list_of_nones_goes_on_from_one_seed_too():
    first, second = (gymnasium.make_vec(ID, 3) for _ in range(2))
    assert alike(run(first, 0, 3) + run(first, [None] * 3), run(second, 0, 3) + run(second, None))


@pytest.mark.parametrize("seeds", [None, [1, 2, 3], [None, 2, 3]])
def test_a_masked_reset_leaves_the_other_games_as_they_would_have_gone(seeds):
    def interrupted(envs):
        reset, info = reset_some(envs, run(envs, steps=2)[-1][-1], FIRST, seeds)
        return [reset, *play(envs, info)]

    native, sync = both()
    results = interrupted(native)
    assert alike(results, interrupted(sync))
    undisturbed = run(native, steps=32)[3:]
    assert alike([step[0][1:] for step in results[1:]], [step[0][1:] for step in undisturbed])


def test_the_seed_of_a_masked_reset_reaches_only_its_own_games():
    def observations(seed, later_seed):
        envs = gymnasium.make_vec(ID, 3)
        _, info = reset_some(envs, envs.reset(seed=seed)[1], FIRST, later_seed)
        return np.array([step[0] for step in play(envs, info)])

    first, other_later_seed, other_seed = observations(0, 1), observations(0, 2), observations(9, 1)
    assert (first == other_later_seed).all(axis=(0, 2)).tolist() == [False, True, True]
    assert (first == other_seed).all(axis=(0, 2)).tolist() == [True, False, False]


def test_with_autoreset_disabled_only_reset_restarts_a_game():
    def by_hand(envs):
        results, (_, info) = [], envs.reset(seed=SEEDS)
        for _ in range(30):
            results += play(envs, info, 1)
            *_, terminated, truncated, info = results[-1]
            if (ended := terminated | truncated).any():
                reset, info = reset_some(envs, info, ended)
                results.append(reset)
        return results

    native, sync = both("Disabled", max_episode_steps=8)
    assert alike(by_hand(native), by_hand(sync))
    native.reset(seed=0)
    native.step([0, 0, 0])
    with pytest.raises(seatview.OutOfOrder, match="Game 0 is over"):
        native.step([0, 0, 0])


@pytest.mark.parametrize("mode", MODES)
def test_human_mode_prints_the_same_frames(mode, capsys):
    def frames(envs):
        reset_some(envs, run(envs, steps=12)[-1][-1], FIRST)
        return sorted(capsys.readouterr().out.split("\n\n"))

    native, sync = map(frames, both(mode, render_mode="human"))
    assert native == sync
    assert len(native) > 40


def test_the_spaces_the_metadata_and_the_frames_are_the_same():
    native, sync = both(render_mode="ansi")
    run(native, steps=2), run(sync, steps=2)
    for name in "observation_space", "action_space", "single_action_space", "metadata", "autoreset_mode":
        assert getattr(native, name) == getattr(sync, name)
    assert native.render() == sync.render()
    assert native.single_state_space == sync.get_attr("state_space")[0]
    assert native.state() in native.state_space


@pytest.mark.parametrize("seed", [None, [None, 1, None]])
def test_np_random_seed_replays_unseeded_episodes(seed):
    for envs in both():
        first = run(envs, seed)
        assert alike(run(gymnasium.make_vec(ID, 3), envs.np_random_seed), first)


@pytest.mark.parametrize(
    "settings", [{"max_episode_steps": 0}, {"max_episode_steps": 2.5}, {"autoreset_mode": "never"}]
)
def test_a_wrong_setting_is_refused(settings):
    with pytest.raises(seatview.InvalidInput, match=next(iter(settings))):
        gymnasium.make_vec(ID, 2, **settings)
