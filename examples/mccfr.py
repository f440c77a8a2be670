"""Outcome-sampling Monte Carlo CFR (Lanctot et al., 2009) in plain Python, on the tree of any two-seat game.

Run: python examples/mccfr.py [GAME] [ITERATIONS]
"""

import random
import sys
from collections import defaultdict
from typing import Any

import numpy as np

import seatview
import seatview_baselines as baselines
from seatview.engine.node import Node

EXPLORATION = 0.6  # how often the seat that learns tries a move at random


class MCCFR:
    def __init__(self, game: str, seed: int = 0) -> None:
        self.game, self.rng = seatview.load(game), random.Random(seed)
        self.regrets: dict[bytes, Any] = defaultdict(lambda: np.zeros(self.game.num_actions))
        self.totals: dict[bytes, Any] = defaultdict(lambda: np.zeros(self.game.num_actions))

    def iterate(self) -> None:
        for learner in range(2):
            self.episode(self.game.root(), learner, others_reach=1.0, sampled_reach=1.0)

    def episode(self, node: Node, learner: int, others_reach: float, sampled_reach: float) -> float:
        """Play one path from here, learn from it, and return an unbiased estimate of the learner's value."""
        if node.done:
            return node.returns[learner]
        if node.is_chance:  # sampled as it falls, so its probability cancels out
            outcomes, probabilities = zip(*node.chance_outcomes(), strict=True)
            child = node.child(self.rng.choices(outcomes, probabilities)[0])
            return self.episode(child, learner, others_reach, sampled_reach)

        key, legal, learns = node.key(), node.legal_actions(), node.to_move == learner
        policy = normalised(np.maximum(self.regrets[key][legal], 0))
        sampling = (1 - EXPLORATION) * policy + EXPLORATION / len(legal) if learns else policy
        [index] = self.rng.choices(range(len(legal)), sampling.tolist())
        reaches = others_reach * (1 if learns else policy[index]), sampled_reach * sampling[index]
        values = np.zeros(len(legal))
        values[index] = self.episode(node.child(legal[index]), learner, *reaches) / sampling[index]
        if learns:
            self.regrets[key][legal] += (values - policy @ values) * others_reach / sampled_reach
        else:
            self.totals[key][legal] += policy * others_reach / sampled_reach
        return policy @ values

    def probabilities(self, obs: Any) -> Any:
        """The average policy, which is the one that converges. It reads the observation and nothing else."""
        total = self.totals.get(self.game.key(obs))
        return normalised(obs["action_mask"] if total is None or not total.any() else total)

    def act(self, obs: Any, rng: np.random.Generator) -> int:
        return int(rng.choice(self.game.num_actions, p=self.probabilities(obs)))


def normalised(weights: Any) -> Any:
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


if __name__ == "__main__":
    solver = MCCFR(sys.argv[1] if len(sys.argv) > 1 else "kuhn_poker")
    for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 20_000):
        solver.iterate()
    print(baselines.exploitability(solver.game, solver))
