"""The recipe of a game that is small enough to solve whole."""

import math
from pathlib import Path

import numpy as np

import seatview
from seatview.core import Array
from seatview_baselines import solve
from seatview_baselines.experts.lookup import SolvedPolicy, save_compressed
from seatview_baselines.solvers.plans import exploitability_of, plan_of
from seatview_baselines.solvers.table_policy import in_proportion
from seatview_baselines.solvers.tree import Tree, build_tree

ITERATIONS = 20_000
NEGLIGIBLE = 1e-5  # a smaller probability is a trace of the first iterations
TREMBLE = 1e-3


def make_solutions(name: str, folder: Path, effort: float) -> None:
    arrays: dict[str, Array] = {}
    for reward in "points", "win":
        game = seatview.load(name, reward=reward)
        tree, policy = build_tree(game), solve(game, "dcfr", iterations=math.ceil(ITERATIONS * effort)).policy
        probabilities = policy.probabilities(tree.obs)
        probabilities = in_proportion(probabilities * (probabilities > NEGLIGIBLE), tree.obs["action_mask"])
        table = tree.obs | {"probabilities": _refined(tree, probabilities)}
        arrays |= {f"{reward} {part}": array for part, array in table.items()}
    save_compressed(folder / SolvedPolicy.FILE, arrays)


def _refined(tree: Tree, probabilities: Array) -> Array:
    """An equilibrium may blunder in states that it never reaches. This plays the best reply there.

    That is in the states that its own play rules out, or in all if no exploitability comes of it.
    """
    replies, own = _best_replies(tree, probabilities), _plan(tree, probabilities)
    if exploitability_of(tree, _plan(tree, replies)) < NEGLIGIBLE:
        return replies
    return np.where(own[tree.parents, np.newaxis] > 0, probabilities, replies)


def _best_replies(tree: Tree, probabilities: Array) -> Array:
    """In every state, to an opponent who plays by these probabilities, and now and then at random."""
    masks = tree.obs["action_mask"]
    other, replies = _plan(tree, in_proportion(probabilities + TREMBLE * masks, masks)), np.zeros(masks.shape)
    values = np.zeros(len(other))
    for seat, payoffs in enumerate((tree.payoffs, -tree.payoffs)):
        np.add.at(values, tree.endings[seat], payoffs * other[tree.endings[1 - seat]])
    for layer in reversed(tree.layers):
        options = np.where(masks[layer], values[1:].reshape(masks.shape)[layer], -np.inf)
        replies[layer, options.argmax(axis=1)] = 1
        np.add.at(values, tree.parents[layer], options.max(axis=1))
    return replies


def _plan(tree: Tree, probabilities: Array) -> Array:
    return plan_of(tree, lambda states, _: probabilities[states])
