"""Realization plans and best responses.

A plan gives each sequence the chance that a seat makes all of its choices, if the deal and the other seat
allow. A seat's mean reward is linear in its own plan and in the other's.
"""

from collections.abc import Callable, Sequence

import numpy as np

from seatview.core import Array
from seatview_baselines.solvers.tree import EMPTY, SEATS, Tree

Behaviour = Callable[[Array, Array], Array]
"""(information states, the chance that the seat's own play leads to each) -> [state, action] chances"""


def plan_of(tree: Tree, behaviour: Behaviour) -> Array:
    """The behaviour is asked layer by layer, and not about states that its earlier choices rule out."""
    plan = np.zeros(1 + tree.obs["action_mask"].size)
    plan[EMPTY] = 1.0
    for layer in tree.layers:
        states = layer[plan[tree.parents[layer]] > 0]
        if len(states):
            reach = plan[tree.parents[states]]
            _by_state(tree, plan)[states] = reach[:, np.newaxis] * behaviour(states, reach)
    return plan


def best_response(tree: Tree, seat: int, other: Array) -> Array:
    """The plan that earns this seat the most against the other seat's, by backward induction."""
    values, masks = _earnings(tree, seat, other), tree.obs["action_mask"]
    best = np.empty(len(masks), np.int64)
    for layer in reversed(tree.layers):
        options = np.where(masks[layer], _by_state(tree, values)[layer], -np.inf)
        best[layer] = options.argmax(axis=1)
        np.add.at(values, tree.parents[layer], options.max(axis=1))
    return plan_of(tree, lambda states, _: np.eye(masks.shape[1])[best[states]])


def mean_reward(tree: Tree, seat: int, own: Array, other: Array) -> float:
    return float(own @ _earnings(tree, seat, other))


def best_responses(tree: Tree, plan: Array) -> list[Array]:
    """One for each seat."""
    return [best_response(tree, seat, plan) for seat in range(SEATS)]


def earned(tree: Tree, responses: Sequence[Array], plan: Array) -> float:
    """The mean reward of a response in each seat in turn. For the best ones, the plan's exploitability."""
    return sum(mean_reward(tree, seat, response, plan) for seat, response in enumerate(responses)) / SEATS


def exploitability_of(tree: Tree, plan: Array) -> float:
    return max(earned(tree, best_responses(tree, plan), plan), 0.0)  # only rounding takes it below zero


def _earnings(tree: Tree, seat: int, other: Array) -> Array:
    """For each of the seat's sequences, the weighted rewards of the games that end with it."""
    weighted = (-tree.payoffs if seat else tree.payoffs) * other[tree.endings[1 - seat]]
    return np.bincount(tree.endings[seat], weighted, minlength=len(other))


def _by_state(tree: Tree, by_sequence: Array) -> Array:
    """The same memory, as [state, action]."""
    return by_sequence[1:].reshape(tree.obs["action_mask"].shape)
