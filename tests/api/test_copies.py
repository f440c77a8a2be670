"""Copies of an environment: unseeded ones part at their next reset, and seeded ones stay alike."""

import copy
import multiprocessing
import pickle

import gymnasium
import numpy as np
import pytest

import seatview

ID = "seatview/dominoes-v0"
MAKERS = {
    "aec": lambda: seatview.env("dominoes"),
    "parallel": lambda: seatview.parallel_env("dominoes"),
    "batch": lambda: seatview.batch("dominoes", 2),
    "seat": lambda: gymnasium.make(ID).unwrapped,
    "vector": lambda: gymnasium.make_vec(ID, 2),
}


def next_deal(env):
    env.reset()
    return env.state().tobytes()


def in_a_fork(env):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    (child := context.Process(target=lambda: theirs.send(next_deal(env)))).start()
    assert ours.poll(60)
    child.join()
    return ours.recv()


@pytest.fixture(params=["deepcopy", "pickle", "fork"])
def next_deal_of_a_copy(request):
    if request.param == "fork" and "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs fork")
    return {
        "deepcopy": lambda env: next_deal(copy.deepcopy(env)),
        "pickle": lambda env: next_deal(pickle.loads(pickle.dumps(env))),
        "fork": in_a_fork,
    }[request.param]


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize(("resets", "deals"), [([], 3), ([None], 3), ([0], 1), ([None, 0, None], 1)])
def test_copies_deal_alike_only_after_a_seed(kind, resets, deals, next_deal_of_a_copy):
    MAKERS[kind]().reset()  # so that a child has nothing to compile
    env = MAKERS[kind]()
    for seed in resets:
        env.reset(seed=seed)
    assert len({next_deal_of_a_copy(env), next_deal_of_a_copy(env), next_deal(env)}) == deals


@pytest.mark.filterwarnings("ignore:.*It forfeits")
@pytest.mark.parametrize(
    "make",
    [
        lambda: seatview.batch("dominoes", 2, on_illegal="forfeit"),
        lambda: gymnasium.make_vec(ID, 2, autoreset_mode="SameStep"),
    ],
)
def test_unseeded_copies_share_the_episode_in_progress_but_not_a_restart(make):
    env = make()
    env.reset()
    twin = copy.deepcopy(env)
    assert np.array_equal(env.state(), twin.state())
    env.step([0, 0]), twin.step([0, 0])
    assert len({row.tobytes() for row in (*env.state(), *twin.state())}) == 4


@pytest.mark.filterwarnings("ignore:.*It forfeits")
@pytest.mark.parametrize("kind", ["parallel", "seat"])
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_a_log_of_its_own_moves(kind, duplicate):
    env = MAKERS[kind]()
    env.reset(seed=0)
    before, twin = env.replay(), duplicate(env)
    twin.step(0 if kind == "seat" else dict.fromkeys(twin.agents, 0))
    assert twin.replay().forfeit
    assert env.replay() == before


def test_in_a_copied_vector_only_the_unseeded_games_part():
    envs = gymnasium.make_vec(ID, 2)
    envs.reset(seed=[3, None])
    twin = copy.deepcopy(envs)
    envs.reset(), twin.reset()
    assert (envs.state() == twin.state()).all(axis=1).tolist() == [True, False]


@pytest.mark.parametrize("asked_first", [False, True])
def test_np_random_seed_replays_a_seats_unseeded_episodes(asked_first):
    def episodes(env, seed):
        env.reset(seed=seed)
        return env.state().tobytes(), env.seat, env.np_random.random(), next_deal(env)

    env = MAKERS["seat"]()
    before = env.np_random_seed if asked_first else None
    assert episodes(env, None) == episodes(MAKERS["seat"](), before or env.np_random_seed)
    twin = copy.deepcopy(env)
    assert episodes(twin, None) == episodes(env, twin.np_random_seed)


def test_an_unseeded_reset_keeps_a_generator_that_the_caller_set():
    env = MAKERS["seat"]()
    env.np_random = own = np.random.default_rng(0)
    env.reset()
    assert (env.np_random, env.np_random_seed) == (own, -1)
