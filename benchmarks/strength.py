"""The baselines against each other, and their time per move: `python -m benchmarks.strength [GAME...]`."""

import os
import sys
import time

import numpy as np

import seatview_baselines as baselines
from benchmarks.plan import Matchup, machine, plans, print_table
from seatview.core import Array
from seatview.engine.policy import Policy
from seatview.engine.tables import Observation

SEED = 1000  # no bot was tuned on these deals
HEADER = ("Game", "Policy", "Opponent", "Deals", "Win share (95%)", "Points (95%)", "ms a move")


class Timed:
    """Counts the processor time of a policy's moves, the forced ones included."""

    thread_safe = True

    def __init__(self, policy: Policy) -> None:
        self.act = policy.act
        self._act_batch = policy.act_batch  # type: ignore[attr-defined]
        self.calls: list[tuple[float, int]] = []

    def act_batch(self, obs: Observation, rng: np.random.Generator) -> Array:
        began = time.thread_time()
        actions = self._act_batch(obs, rng)
        self.calls.append((time.thread_time() - began, len(actions)))
        return actions


def measure(matchup: Matchup, workers: int) -> tuple[baselines.Result, list[tuple[float, int]]]:
    """The result, and the seconds and moves of each call of the policy."""
    game, policy, opponent = matchup.game, matchup.policy, matchup.opponent
    baselines.evaluate(game, policy, opponent, deals=1)  # compiles
    timed = Timed(baselines.load(policy, game))
    return baselines.evaluate(game, timed, opponent, matchup.deals, SEED, workers=workers), timed.calls


def figures(result: baselines.Result) -> list[str]:
    """A cooperative game has no win share."""
    is_won = not isinstance(result, baselines.CooperativeResult)
    return [
        "{:.1%} ({:.1%} to {:.1%})".format(result.win_share, *result.win_share_ci) if is_won else "",
        "{:+.2f} ({:+.2f} to {:+.2f})".format(result.points, *result.points_ci),
    ]


def ms_a_move(calls: list[tuple[float, int]]) -> str:
    seconds, moves = np.sum(calls, axis=0)
    return f"{1000 * seconds / moves:.2g}"


def row(matchup: Matchup) -> list[str]:
    result, calls = measure(matchup, os.cpu_count() or 1)
    names = (f"`{name}`" for name in (matchup.game, matchup.policy, matchup.opponent))
    return [*names, f"{matchup.deals:,}", *figures(result), ms_a_move(calls)]


if __name__ == "__main__":
    print(f"{machine()}. Seed {SEED}.")
    for plan in plans(sys.argv[1:]).values():
        if plan.matchups:
            print_table(HEADER, map(row, plan.matchups))
