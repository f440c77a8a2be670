"""The seats of a contest with forfeits, a timeout, a mixture or an agent."""

import copy
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview._support.naming import describe_failure
from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import POLICY_FAILURES, Player, Policy, PolicyFault, policy_name, turn_of
from seatview.engine.policy_mixture import Draws
from seatview.engine.tables import Observation, Tables
from seatview.engine.world import World
from seatview.errors import NotAnAction
from seatview.replays.log import Log
from seatview_baselines.arena.clock import Late, call_in_time
from seatview_baselines.arena.players import ArenaPlayer
from seatview_baselines.outside.agent import Foul, FoulKind, Seat, Turn
from seatview_baselines.policies import BasePolicy

_WARM_UP = 10.0  # seconds, apart from compiling

OnFoul = Callable[[FoulKind, str, int, BaseException | None], int]
"""(kind, what happened, row, cause) It raises, or gives the action by which the seat's side forfeits."""

_warm: "weakref.WeakSet[BasePolicy]" = weakref.WeakSet()
_warming = threading.Lock()


class Chooser(Protocol):
    """A policy in one seat of some games."""

    @property
    def seconds(self) -> float: ...

    @property
    def moves(self) -> int: ...

    def choose(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> Array: ...


class RefereedPlayer(ArenaPlayer):
    """A fault costs only the game in which it happens. Under a timeout, each game is asked about alone."""

    def __init__(
        self, policy: Policy, game: Game, warm_up: bool, timeout: float | None, on_foul: OnFoul
    ) -> None:
        super().__init__(policy, game, warm_up and timeout is None)
        self._timeout, self._on_foul = timeout, on_foul
        self._stream: np.random.Generator | None = None  # once a late call has kept the seat's own

    def choose(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        obs = tables.observe(rows, np.full(len(rows), seat))
        with turn_of(self.policy):
            actions, fouled = self._answers(obs, rows, seat, rng)
        masks = obs["action_mask"]
        in_range = (actions >= 0) & (actions < masks.shape[1])
        is_legal = in_range & (masks[np.arange(len(rows)), np.where(in_range, actions, 0)] != 0)
        for index in np.flatnonzero(~is_legal & ~fouled):
            refusal = self.game.refusal(int(actions[index]), np.flatnonzero(masks[index]).tolist())
            actions[index] = self._on_foul("illegal_moves", self._blamed(refusal), int(rows[index]), None)
        return actions

    def _answers(
        self, obs: Observation, rows: Array, seat: int, rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """The actions, which may be illegal, and which of them are forfeits."""
        actions, fouled, done = np.empty(len(rows), np.int64), np.zeros(len(rows), bool), 0
        if self._timeout is not None:
            self._warm_up(obs, rows, seat)
        elif self.batched or self.recurrent:
            try:
                return self._ask(copy.deepcopy(obs), rows, seat, rng), fouled
            except PolicyFault:
                pass  # asked about each game alone, it loses only those in which it fails
        while done < len(rows):
            stream = self._stream or rng
            before = stream.bit_generator.state
            answers, error = self._run(self._calls(obs, rows, seat, stream, done))
            actions[done : done + len(answers)] = np.ravel(answers)
            done += len(answers)
            if isinstance(error, Late):  # the call may go on drawing, at a time that differs from run to run
                self._stream = np.random.default_rng(_jumped(before))
            if error:
                actions[done], fouled[done] = self._call_foul(error, int(rows[done])), True
                done += 1
        return actions, fouled

    def _calls(
        self, obs: Observation, rows: Array, seat: int, rng: np.random.Generator, first: int
    ) -> Iterator[Callable[[], Array]]:
        for index in range(first, len(rows)):
            one = {key: batch[index : index + 1].copy() for key, batch in obs.items()}
            yield partial(self._ask, one, rows[index : index + 1], seat, rng)

    def _run(self, calls: Iterator[Callable[[], Array]]) -> tuple[list[Array], BaseException | None]:
        if self._timeout is not None:
            return call_in_time(calls, self._timeout)
        answers = []
        try:
            for call in calls:
                answers.append(call())
        except PolicyFault as fault:
            return answers, fault
        return answers, None

    def _call_foul(self, error: BaseException, row: int) -> int:
        if isinstance(error, Late):
            return self._on_foul("timeouts", self._blamed(str(Foul.late(self._timeout or 0))), row, None)
        if not isinstance(error, PolicyFault):
            raise error
        kind: FoulKind = "illegal_moves" if isinstance(error.__cause__, NotAnAction) else "errors"
        return self._on_foul(kind, str(error), row, error.__cause__)

    def _blamed(self, text: str) -> str:
        return f"The policy {policy_name(self.policy)} {text}"

    def _warm_up(self, obs: Observation, rows: Array, seat: int) -> None:
        """A shipped policy loads and compiles at its first move, so it gets one that is off the clock."""
        policy = self.policy
        if isinstance(policy, BasePolicy) and type(policy).__module__.startswith("seatview_"):
            with _warming:
                if policy not in _warm:
                    first, rng = (
                        {key: batch[:1].copy() for key, batch in obs.items()},
                        np.random.default_rng(0),
                    )
                    call = partial(Player(policy, self.game).choose_for, first, rows[:1], seat, rng)
                    call_in_time([call], _WARM_UP)
                    _warm.add(policy)


def _jumped(state: object) -> np.random.BitGenerator:
    """Far ahead of this state of a stream."""
    bits = np.random.PCG64()
    bits.state = state  # type: ignore[assignment]
    return bits.jumped()


class AgentPlayer:
    """An agent in one seat of one game, whose `log` gives that seat's history."""

    def __init__(self, name: str, seat: Seat, log: Log, timeout: float | None, on_foul: OnFoul) -> None:
        self.name, self.seat = name, seat
        self.seconds, self.moves = 0.0, 0
        self._log, self._timeout, self._on_foul = log, timeout, on_foul

    def choose(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        stop_if_asked()
        turn = Turn(World(tables).view(seat), partial(self._log.history, seat), self._timeout)
        began = time.perf_counter()
        try:
            action = self.seat.move(turn)
        except Foul as foul:
            action = self._on_foul(foul.kind, f"The policy {self.name} {foul}", 0, foul.__cause__)
        except POLICY_FAILURES as error:  # in the user's function for the prompt
            fault = f"The policy {self.name} failed with {describe_failure(error)}"
            action = self._on_foul("errors", fault, 0, error)
        self.seconds, self.moves = self.seconds + time.perf_counter() - began, self.moves + 1
        return np.array([action], np.int64)


class MixedPlayer:
    """A mixture in one seat. Its other seats in these games have the same `draws`."""

    def __init__(self, members: Sequence[Chooser], draws: Draws) -> None:
        self._members, self._draws = members, draws

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self._members)

    @property
    def moves(self) -> int:
        return sum(each.moves for each in self._members)

    def choose(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        actions = np.empty(len(rows), np.int64)
        for member, places in self._draws.split(rows):
            actions[places] = self._members[member].choose(tables, rows[places], seat, rng)
        return actions
