"""The batched `VecEnv` beside SB3's own, and what each example learns with its defaults.

`python -m benchmarks.frameworks [SEED...]`, in the environment of `make test-frameworks`. The clock is
processor time, on one thread.
"""

import importlib
import sys
import time
from collections.abc import Iterator
from functools import partial
from statistics import median

import torch
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv

from benchmarks.plan import machine, print_table
from seatview.api.sb3 import SeatVecEnv
from seatview.api.seat import SeatEnv

GAME, STEPS, REPEATS = "dominoes", 2**14, 3
EXAMPLES = ("sb3_ppo", "single_file_ppo", "torchrl_ppo", "tianshou_dqn", "rllib_ppo")


def steps_a_second(envs: VecEnv) -> float:
    """With the masks fetched as MaskablePPO fetches them. The first round compiles, and is left out."""
    envs.seed(0)
    envs.reset()
    rates = []
    for _ in range(1 + REPEATS):
        began = time.process_time()
        for _ in range(STEPS // envs.num_envs):
            envs.step(get_action_masks(envs).argmax(axis=1))
        rates.append(STEPS / (time.process_time() - began))
    return median(rates[1:])


def speed_rows() -> Iterator[list[str]]:
    for games in (16, 128, 1024):
        ours = steps_a_second(SeatVecEnv(GAME, games))
        theirs = steps_a_second(DummyVecEnv([partial(SeatEnv, GAME)] * games))
        yield [f"{games:,}", f"{round(ours, -2):,.0f}", f"{round(theirs, -2):,.0f}", f"{ours / theirs:.0f}"]


def learning_rows(seeds: list[int]) -> Iterator[list[str]]:
    for name in EXAMPLES:
        main = importlib.import_module(f"examples.{name}").main
        results, times = [], []
        for seed in seeds:
            began = time.process_time()
            results.append(main(seed=seed))
            times.append(time.process_time() - began)
        shares = ["{:.1%} ({:.1%} to {:.1%})".format(r.win_share, *r.win_share_ci) for r in results]
        yield [f"`{name}`", results[0].game, *shares, f"{median(times):.0f}"]


if __name__ == "__main__":
    torch.set_num_threads(1)
    chosen = list(map(int, sys.argv[1:] or "012"))
    print(machine())
    print_table(("Games", "`SeatVecEnv`", "`DummyVecEnv`", "Ratio"), speed_rows())
    print_table(("Example", "Game", *(f"Seed {seed}" for seed in chosen), "Seconds"), learning_rows(chosen))
