"""Beside Stable-Baselines3 in dominoes: the time to learn, and the speed of its vector of environments.

Both learners play against `heaviest`, on one thread. The clock is processor time. It leaves out imports,
compiling and scoring.
"""

import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
from statistics import median
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv

import seatview_baselines as baselines
from benchmarks.plan import SEED
from benchmarks.timing import Figure, Table, Work, median_rate, race, ratios
from seatview.api.sb3 import SeatVecEnv
from seatview.api.seat import SeatEnv
from seatview.engine.tables import Observation
from seatview_training import preset, train

GAME, OPPONENT, GOAL, DEALS = "dominoes", "heaviest", 0.57, 10_000
SEEDS = 0, 1, 2
PEER_LIMIT = 300.0  # seconds
PEER_ENVS = 128
PEER_SETTINGS: dict[str, Any] = {
    "n_steps": 32,
    "batch_size": 512,
    "n_epochs": 3,
    "learning_rate": 1e-3,
    "gamma": 1.0,
    "gae_lambda": 0.9,
    "ent_coef": 0.02,
    "policy_kwargs": {"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
}

Progress = Iterator[tuple[float, Any]]
"""Better and better agents, each with the seconds that it took."""


def peer(seed: int) -> Progress:
    """On the natively batched seat, which is its fastest way in. It is scored after each tenth more steps."""

    def logits(obs: Observation) -> torch.Tensor:
        choice: Any = model.policy.get_distribution(torch.as_tensor(obs["observation"]))
        return choice.distribution.logits

    seats = SeatVecEnv(GAME, PEER_ENVS, opponent=OPPONENT)
    seats.reset()
    seats.step(seats.action_masks().argmax(axis=1))  # compiles
    model, seconds = MaskablePPO("MlpPolicy", seats, seed=seed, **PEER_SETTINGS), 0.0
    while seconds < PEER_LIMIT:
        began = time.process_time()
        model.learn(max(model.num_timesteps // 10, 1), reset_num_timesteps=False)
        seconds += time.process_time() - began
        yield seconds, baselines.from_logits(GAME, logits)


def ours(seed: int, **changes: Any) -> Progress:
    """The schedules depend on the budget, so each agent is a new run, of half as many steps again."""
    for updates in (round(1.5**power) for power in range(1, 16)):
        settings = preset(GAME, steps=updates * 2**14, seed=seed, opponents=OPPONENT, scores=0, **changes)
        with tempfile.TemporaryDirectory() as out:
            began = time.process_time()
            agent = train(GAME, out, settings, progress=False)
            yield time.process_time() - began, agent


def time_to_goal(progress: Progress) -> float:
    for seconds, agent in progress:
        if baselines.evaluate(GAME, agent, OPPONENT, DEALS, SEED).win_share >= GOAL:
            return seconds
    return float("inf")


LEARNERS: dict[str, Callable[[int], Progress]] = {
    "MaskablePPO": peer,
    "seatview, preset": ours,
    "seatview, `network=mlp`": partial(ours, network="mlp", hidden=(128, 64)),
}


def learning_table(games: Collection[str]) -> Table:
    rows: list[list[str | Figure]] = []
    if GAME in games:
        torch.set_num_threads(1)
        next(ours(0))  # imports and compiles
        times = {name: [time_to_goal(learner(seed)) for seed in SEEDS] for name, learner in LEARNERS.items()}
        for name, own in times.items():
            rows.append([name, Figure(own, "{:.1f} s"), f"{median(times['MaskablePPO']) / median(own):.1f}x"])
    return Table(("Learner", "Time", "Sooner"), rows)


def _steps(envs: VecEnv) -> Work:
    """With the masks fetched as MaskablePPO fetches them."""
    envs.seed(0)
    envs.reset()
    return lambda: len(envs.step(get_action_masks(envs).argmax(axis=1))[1])


def vector_table(games: Collection[str]) -> Table:
    rows: list[list[str | Figure]] = []
    for size in (16, 128, 1024) * (GAME in games):
        own, other = race(
            _steps(SeatVecEnv(GAME, size)), _steps(DummyVecEnv([partial(SeatEnv, GAME)] * size))
        )
        rows.append(
            [f"{size:,}", median_rate(own), median_rate(other), Figure(ratios(own, other), "{:.1f}x")]
        )
    return Table(("Games", "`SeatVecEnv`, steps/s", "`DummyVecEnv`, steps/s", "Ratio"), rows)
