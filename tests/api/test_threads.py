"""Public objects that several threads use at once."""

import copy
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import gymnasium
import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview._support import locks
from seatview.engine.world import World
from tests.table import legal_ids, same

ID = "seatview/dominoes-v0"
AGENTS = "player_0", "player_1"
LOST_THE_RACE = seatview.IllegalAction, seatview.OutOfOrder
needs_fork = pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def race(*tasks, times):
    """Repeat each task on a thread of its own, until each has run that many times or one has failed."""
    counts, failed = [0] * len(tasks), threading.Event()

    def repeat(index):
        try:
            while min(counts) < times and not failed.is_set():
                tasks[index]()
                counts[index] += 1
        except BaseException:
            failed.set()
            raise

    for task in tasks:  # once alone, so that no thread spins while another compiles
        task()
    with ThreadPoolExecutor(len(tasks)) as threads:
        others = threads.map(repeat, range(1, len(tasks)))
        repeat(0)  # here, since a child that is forked from a pool's thread cannot exit cleanly
        list(others)


def moments(seed=0):
    """An AEC environment at each moment of the episode in which every seat plays its lowest action."""
    env = seatview.env("dominoes", render_mode="ansi")
    env.reset(seed=seed)
    yield env
    while not env.terminations["player_0"]:
        env.step(legal_ids(env.last()[0])[0])
        yield env


def readings(env, agent):
    return {
        env.observe(agent)["observation"].tobytes(),
        env.view(agent),
        env.render(agent),
        tuple(env.history(agent)),
        env.state().tobytes(),
        env.replay().actions,
    }


def test_each_thread_reads_its_own_seats_view():
    env = next(moments())

    def read(agent, view, obs):
        assert env.view(agent) == view
        assert same(env.observe(agent), obs)

    race(*(partial(read, agent, env.view(agent), env.observe(agent)) for agent in AGENTS * 2), times=1000)


@pytest.mark.parametrize("make", [seatview.env, seatview.parallel_env])
def test_a_read_during_a_step_or_a_reset_shows_a_moment_of_the_game(make):
    truths = {agent: set().union(*(readings(env, agent) for env in moments())) for agent in AGENTS}
    actions, env = [*moments()][-1].replay().actions, make("dominoes", render_mode="ansi")

    def play():
        env.reset(seed=0)
        for action in actions:
            env.step(action if make is seatview.env else dict.fromkeys(AGENTS, action))

    def read(agent):
        assert readings(env, agent) <= truths[agent]

    race(play, *(partial(read, agent) for agent in AGENTS), times=40)


@pytest.mark.parametrize("read", ["observe", "view", "history", "render", "state", "replay"])
def test_a_read_waits_for_the_step_in_progress(read, monkeypatch):
    env, overtook = next(moments()), []
    reader = threading.Thread(
        target=getattr(env, read), args=() if read in ("state", "replay") else AGENTS[:1]
    )
    readings(env, "player_0")  # so that nothing is left to compile
    submit = World.submit

    def submit_slowly(world, action, referee):
        if not reader.ident:
            reader.start()
            reader.join(0.1)
            overtook.append(not reader.is_alive())
        return submit(world, action, referee)

    monkeypatch.setattr(World, "submit", submit_slowly)
    env.step(legal_ids(env.last()[0])[0])
    reader.join(60)
    assert (overtook, reader.is_alive()) == ([False], False)


def test_threads_that_step_one_environment_leave_a_legal_game():
    env = next(moments())

    def step():
        with suppress(*LOST_THE_RACE):
            obs, _, over, _, _ = env.last()
            env.reset() if over else env.step(legal_ids(obs)[0])

    def check():
        twin = copy.deepcopy(env)
        *_, last = twin.replay().worlds()
        assert [last.view(seat) for seat in range(2)] == [twin.view(agent) for agent in AGENTS]

    race(step, step, check, times=30)


def test_threads_that_step_one_world_leave_a_legal_game():
    env = next(moments())
    start = env.game.sample_world(env.view(env.agent_selection), np.random.default_rng(0))
    together = threading.Barrier(3, timeout=60)

    def finish(world):
        together.wait()
        while not world.done:
            with suppress(seatview.IllegalAction):
                world.step(world.legal_actions()[0])

    with ThreadPoolExecutor(3) as threads:
        for _ in range(100):
            shared, alone = start.copy(), start.copy()
            list(threads.map(finish, [shared] * 3))
            for action in shared.actions:
                alone.step(action)
            assert alone.view(0) == shared.view(0)


def sb3():
    from seatview.api.sb3 import SeatVecEnv

    return SeatVecEnv("dominoes", 64)


@pytest.mark.filterwarnings("ignore:.*It forfeits")
@pytest.mark.parametrize(
    "make",
    [
        lambda: seatview.batch("dominoes", 300, threads=2, on_illegal="forfeit"),
        lambda: gymnasium.make_vec(ID, 64),
        sb3,
    ],
)
def test_threads_that_step_and_copy_many_games_never_see_a_broken_one(make):
    envs = make()
    envs.reset()

    def step(envs):
        chosen = (
            envs.random_actions() if hasattr(envs, "random_actions") else envs.action_masks().argmax(axis=1)
        )
        envs.step(chosen)

    def check(envs):
        game = envs.game
        views = game.read_views(envs.state().reshape(-1, game.observation_size))
        assert not (views["hand"][0::2] & views["hand"][1::2]).any()

    def check_a_copy():
        step(twin := pickle.loads(pickle.dumps(envs)))
        check(twin)

    race(partial(step, envs), partial(step, envs), partial(check, envs), check_a_copy, times=30)


def test_a_seat_never_shows_the_hand_of_the_seat_that_it_had_before():
    env = gymnasium.make(ID, render_mode="ansi").unwrapped
    seeds = {env.reset(seed=seed)[1]["seat"]: seed for seed in range(9)}.values()
    truths = set()
    for seed in seeds:
        env.reset(seed=seed, options={"first": 0})
        truths |= {line for line in env.render().splitlines() if "hand" in line.lower()}
    assert len(truths) >= len(seeds) == 2

    def reset():
        for seed in seeds:
            env.reset(seed=seed, options={"first": 0})

    def read():
        assert {line for line in env.render().splitlines() if "hand" in line.lower()} <= truths

    race(reset, read, times=150)


def test_another_thread_can_read_a_seat_while_its_opponent_thinks():
    seen = []

    def opponent(obs, rng):
        (reader := threading.Thread(target=lambda: seen.append(env.history()), daemon=True)).start()
        reader.join(30)
        return legal_ids(obs)[0]

    env = gymnasium.make(ID, opponent=opponent, seat=1).unwrapped
    env.reset(seed=0, options={"first": 0})
    assert seen == [env.history()[:-1]]


def test_games_replays_and_bots_give_each_thread_what_they_give_one():
    env = [*moments()][-1]
    game, replay, bot = env.game, env.replay(), baselines.load("heuristic", env.game)
    worlds = list(replay.worlds())

    def results(world):
        obs, rng = world.observe(world.to_move), np.random.default_rng(0)
        view = game.decode(obs)
        guess = game.sample_world(view, rng).view(1)
        return bot.act(obs, rng), guess, game.picture(view).tobytes(), replay.history(world.to_move)

    def check(world, alone):
        assert results(world) == alone

    race(*(partial(check, world, results(world)) for world in worlds[2:5]), times=8)


def in_a_child(task):
    context = multiprocessing.get_context("fork")
    (child := context.Process(target=task, daemon=True)).start()
    child.join(60)
    assert child.exitcode == 0


@needs_fork
def test_a_fork_waits_for_the_step_in_progress():
    batch = seatview.batch("dominoes", 2000, seed=0, on_illegal="forfeit")
    batch.reset()

    def step():
        batch.game.read_views(batch.step(batch.random_actions()).observation)

    race(partial(in_a_child, step), step, times=5)


@needs_fork
def test_a_child_refuses_an_object_whose_call_outlasted_the_fork(monkeypatch):
    monkeypatch.setattr(locks, "_PATIENCE", 0.01)
    thinking, forked = threading.Event(), threading.Event()

    def opponent(obs, rng):
        thinking.set()
        forked.wait(60)
        return legal_ids(obs)[0]

    def child():
        with pytest.raises(seatview.OutOfOrder, match="when the process forked"):
            env.reset()

    env = gymnasium.make(ID, opponent=opponent, seat=1).unwrapped
    with ThreadPoolExecutor(1) as thread:
        reset = thread.submit(env.reset, seed=0, options={"first": 0})
        assert thinking.wait(60)
        in_a_child(child)
        forked.set()
    assert reset.result()[1]["seat"] == 1
