"""A policy that is made before its game is known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from seatview.engine.game import Game
from seatview.engine.policy import Policy
from seatview.engine.tables import Observation
from seatview.errors import OutOfOrder


@dataclass(frozen=True, repr=False)
class Unseated:
    """It goes wherever a policy is taken, in any game, and `load` gives it that game."""

    name: str
    seat: Callable[[Game], Policy]

    def act(self, obs: Observation, rng: np.random.Generator) -> NoReturn:
        raise OutOfOrder(f"The policy {self.name} has no game yet. Call baselines.load(policy, game) first.")

    def __repr__(self) -> str:
        return f"<Policy {self.name} for any game>"
