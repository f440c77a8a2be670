"""Environments and policies in child processes, as RL frameworks start them."""

import multiprocessing

import pytest

SCRIPT = """
import multiprocessing, sys
import numpy as np
import seatview, seatview_baselines as baselines

def finish(env, policy):
    rng, moves = np.random.default_rng(0), []
    while not any(env.terminations.values()):
        moves.append(policy.act(env.observe(env.agent_selection), rng))
        env.step(moves[-1])
    return moves

def tasks():
    for name in "heuristic", "pimc(samples=40)", "learned":
        env = seatview.env("dominoes")
        env.reset(seed=1)
        yield env, baselines.load(name, env.game)

if __name__ == "__main__":
    here = [finish(*task) for task in tasks()]  # so that a fork comes after the compiler and torch have run
    baselines.evaluate("dominoes", "learned", "random", 600, workers=2)
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(pool.starmap_async(finish, tasks()).get(300) == here)
"""


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_child_plays_as_its_parent_does(method, python, tmp_path):
    (tmp_path / "main.py").write_text(SCRIPT)
    assert python("main.py", method) == "True"
