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
    for name in "heuristic", "classic_pimc(samples=301)", "learned":
        env = seatview.env("dominoes")
        env.reset(seed=1)
        yield env, baselines.load(name, env.game)

def score():
    return baselines.evaluate("dominoes", "learned", "random", 256).win_share

if __name__ == "__main__":
    here = [finish(*task) for task in tasks()]  # so that a fork comes after the compiler and torch have run
    share = score()  # in batches, which torch spreads over its threads
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        print(pool.starmap_async(finish, tasks()).get(120) == here, pool.apply_async(score).get(120) == share)
"""


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_child_plays_as_its_parent_does(method, python, tmp_path):
    (tmp_path / "main.py").write_text(SCRIPT)
    assert python("main.py", method, OMP_NUM_THREADS="2") == "True True"
