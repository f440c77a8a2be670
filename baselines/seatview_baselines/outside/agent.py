"""What the arena asks of an agent. It plays one game at a time, and may be slow, wrong or gone."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation
from seatview.errors import PolicyError
from seatview_baselines.policies import BasePolicy

POLL = 0.1  # seconds between looks at whether a wait is still wanted

FoulKind = Literal["illegal_moves", "timeouts", "errors"]


class Foul(PolicyError):
    """A move that was illegal, late or never made. Its text follows the policy's name."""

    def __init__(self, kind: FoulKind, text: str) -> None:
        super().__init__(text)
        self.kind = kind

    @classmethod
    def late(cls, timeout: float) -> "Foul":
        return cls("timeouts", f"made no move within the timeout of {timeout:g} s.")


@dataclass(frozen=True)
class Exchange:
    """One request to a language model."""

    prompt: str
    reply: str | None
    """None if the model raised, or was too late."""
    refusal: str | None
    """Why it gave no move."""


@dataclass(frozen=True)
class Turn:
    """All that an agent is given for one move. It comes from its own seat's views."""

    view: SeatView
    history: Callable[[], Sequence[str]]
    timeout: float | None


class Seat(Protocol):
    """An agent in one seat of one game."""

    @property
    def exchanges(self) -> Sequence[Exchange]: ...

    def move(self, turn: Turn) -> int:
        """A legal action, or it raises a `Foul`."""

    def leave(self) -> None:
        """The game is over."""


class Host(Protocol):
    """Holds what an agent needs for one contest. Many threads use it at once."""

    def seat(self, deal: int) -> Seat: ...

    def close(self) -> None:
        """Free it all, also what is in use."""


class Agent(BasePolicy):
    """The arena seats it through `host`. Anywhere else it is a policy like any other, through `act`."""

    def host(self, requests: threading.Semaphore) -> Host:
        """For one contest. A language model holds one of `requests` while it is asked."""
        raise NotImplementedError

    def identity(self) -> Sequence[str | Path]:
        """What tells it from another agent of the same name. A path stands for the content of its file."""
        raise NotImplementedError

    def _lone_seat(self) -> Seat:
        raise NotImplementedError

    def act(self, obs: Observation, rng: np.random.Generator) -> int:
        """A legal action. One observation has no history, so the agent gets none."""
        view, seat = self.game.decode(self._unpack(obs, batched=False)[0][0]), self._lone_seat()
        try:
            return seat.move(Turn(view, lambda: ["Only what you see now is known."], None))
        except Foul as foul:
            raise PolicyError(f"{self.name} {foul}") from foul.__cause__
        finally:
            seat.leave()
