"""A policy from a network of any framework."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import softmax

from seatview._support.naming import shown
from seatview.core import Array
from seatview.core.options import Switch
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput
from seatview_baselines.policies import MixedPolicy

Logits = Callable[[Observation], Any]


def from_logits(game: GameLike, logits: Logits, *, greedy: bool = True, name: str = "network") -> MixedPolicy:
    """A policy that plays the legal action with the highest logit, or draws from their softmax.

    Args:
        game: A name, with options if you like, or a loaded game.
        logits: A function from the observation dict, with a leading axis, to an array or a torch tensor of
            shape [n, num_actions]. Q-values serve too. The entries of illegal actions are ignored.
        greedy: Play the highest. If false, draw from the softmax.
        name: Its name in reports.
    """
    if not callable(logits):
        raise InvalidInput(f"logits must be a function of the observation dict, not {shown(logits)}.")
    return LogitsPolicy(load_game(game), name, logits, Switch(True, "").check("greedy", greedy))


class LogitsPolicy(MixedPolicy):
    thread_safe = False  # the function is the user's

    def __init__(self, game: Game, name: str, logits: Logits, greedy: bool) -> None:
        super().__init__(game, name)
        self._logits = logits
        self._greedy = greedy

    def _chances(self, observations: Array, masks: Array) -> Array:
        legal = masks != 0
        given = self._logits({"observation": observations, "action_mask": masks})
        try:
            scores = np.asarray(given.detach().cpu().double() if hasattr(given, "detach") else given, float)
        except (TypeError, ValueError, RuntimeError) as error:
            kind = type(given).__name__
            raise InvalidInput(
                f"The logits of {self.name} must be an array or a tensor, not a {kind}."
            ) from error
        if scores.shape != legal.shape:
            raise InvalidInput(f"The logits of {self.name} have shape {scores.shape}, not {legal.shape}.")
        scores = np.where(legal, scores, -np.inf)
        if not np.isfinite(scores.max(axis=1)).all():
            raise InvalidInput(f"The logits of {self.name} are NaN or infinite for the legal actions.")
        if self._greedy:
            return (np.arange(legal.shape[1]) == scores.argmax(axis=1, keepdims=True)).astype(float)
        return softmax(scores, axis=1)
