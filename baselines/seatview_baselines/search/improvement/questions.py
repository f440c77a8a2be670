"""How compiled code asks a policy: it fills a batch of observations, and Python fetches the answers."""

from typing import NamedTuple, TypeGuard

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview_baselines.policies import MixedPolicy
from seatview_baselines.probabilities import stated_probabilities


class Questions(NamedTuple):
    """Room for a batch, with the layout that encodes a view into it."""

    pieces: Array
    observations: Array
    masks: Array


def new_questions(game: Game, rows: int) -> Questions:
    observations = np.empty((rows, game.observation_size), np.float32)
    return Questions(game.layout.pieces, observations, np.empty((rows, game.num_actions), np.int8))


def answers(game: Game, policy: Policy, questions: Questions, rows: int) -> Array:
    """The policy's probabilities for the first rows, as float64."""
    obs = {"observation": questions.observations[:rows], "action_mask": questions.masks[:rows]}
    stated = policy.probabilities(obs) if is_shipped(policy) else stated_probabilities(game, policy, obs)
    return np.ascontiguousarray(stated, np.float64)


def is_shipped(policy: Policy) -> TypeGuard[MixedPolicy]:
    """Its answers need no check, which takes as long as a small network does, and its refusals stand."""
    return isinstance(policy, MixedPolicy) and type(policy).__module__.startswith("seatview_baselines.")
