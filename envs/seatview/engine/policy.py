"""The policy interface, and how one policy is asked for its moves in many games at once."""

import copy
import os
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any, Protocol, runtime_checkable

import numpy as np

from seatview._support.naming import describe_failure, shown
from seatview._support.upward import from_baselines
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.core.rng import derive
from seatview.engine.actions import as_action, as_actions
from seatview.engine.drivers import first_unmasked
from seatview.engine.game import Game
from seatview.engine.policy_copies import PolicyCopies
from seatview.engine.policy_memory import MAX_MEMORY_SIZE, SeatMemory, as_memory
from seatview.engine.policy_mixture import Draws, Mixture
from seatview.engine.tables import Observation, Tables
from seatview.errors import InvalidInput, PolicyError

POLICY_FAILURES = Exception, SystemExit
"""What to catch around a policy's code. Its `sys.exit()` must not end the program, and Ctrl-C must."""

_ONE_AT_A_TIME = threading.RLock()
if hasattr(os, "register_at_fork"):  # the thread that holds it may be left behind
    os.register_at_fork(after_in_child=_ONE_AT_A_TIME._at_fork_reinit)  # type: ignore[attr-defined]

TURN_IS_LENT = ContextVar("turn_is_lent", default=False)
"""Set on a thread that calls a policy for another thread, which holds `turn_of` it meanwhile."""


@runtime_checkable
class Policy(Protocol):
    """It may also have `act_batch`, `probabilities`, `reset`, `name` and `thread_safe`.

    A recurrent one has `memory_size` and `act_with_memory(obs, memory, rng) -> (actions, memory)`, which is
    used in place of the rest. `obs` is a batch, and `memory` is float32 [n, memory_size]: zeros at a seat's
    first move of an episode, and after that what the policy last returned for that seat and game.
    """

    def act(self, obs: Observation, rng: np.random.Generator) -> int: ...


def find_policy(policy: Any, game: Game) -> Policy:
    """A policy from a name, a checkpoint folder, `module:attribute` or an object."""
    return from_baselines("load")(policy, game)


def policy_name(policy: Policy) -> str:
    name = getattr(policy, "name", None)
    return name if isinstance(name, str) else type(policy).__name__


def is_recurrent(policy: object) -> bool:
    """Whether its caller keeps its memory for it."""
    return callable(getattr(policy, "act_with_memory", None))


def has_memory(policy: object) -> bool:
    """Whether its moves may depend on earlier turns as well as on the observation."""
    return is_recurrent(policy) or callable(getattr(policy, "reset", None))


def turn_of(policy: object) -> AbstractContextManager[Any]:
    """What to hold while calling a policy. Those that are not `thread_safe` take turns."""
    return nullcontext() if getattr(policy, "thread_safe", False) or TURN_IS_LENT.get() else _ONE_AT_A_TIME


def policy_stream(seed: int, *owner: str | int) -> np.random.Generator:
    """A random stream for one seat's policy. It says nothing about the seed, and so about the deal."""
    return np.random.default_rng(derive(seed, "policy", *owner))


class PolicyFault(PolicyError):
    """A PolicyError that knows which game it came from, if any one did."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


class Player:
    """Asks a policy for legal moves, and keeps what it remembers apart for each game and seat.

    That is a row of `memory` for a recurrent policy, and a copy of any other that has `reset`. A mixture
    draws a member for each game, which has all the seats that this player is asked about.
    """

    _memory: SeatMemory | None = None
    _draws: Draws | None = None
    _members: Sequence["Player"] = ()
    by_keys = False
    """Whether it is a compiled bot, whose move in a row depends on that row and one random key alone."""

    def __init__(self, policy: Policy, game: Game, batched: bool = True) -> None:
        self.policy = policy
        self.game = game
        if is_recurrent(policy):
            what, size = f"memory_size of {policy_name(policy)}", getattr(policy, "memory_size", None)
            shape = 0, game.num_seats, check_whole(what, size, 0, MAX_MEMORY_SIZE)
            self._memory = SeatMemory(np.zeros(shape, np.float32))
        if isinstance(policy, Mixture):
            self._draws = Draws(policy.weights)
            self._members = [Player(member, game, batched) for member in policy.members]
        is_copied = has_memory(policy) and not self._memory and not self._draws
        self._copies = PolicyCopies(policy) if is_copied else None
        self.batched = batched and hasattr(policy, "act_batch") and not has_memory(policy)
        """Whether it is asked through `act_batch`. It then remembers nothing, so any `seat` will do."""
        # It asks the class, since a wrapper that forwards attributes to a bot must not be passed over.
        self.by_keys = self.batched and hasattr(type(policy), "takes_keys") and policy.takes_keys()  # type: ignore[attr-defined]

    @property
    def recurrent(self) -> bool:
        """Whether it is asked through `act_with_memory`: in batches too, but of one seat at a time."""
        return self._memory is not None

    @property
    def memory(self) -> Array:
        """A copy, as float32 [game, seat, memory_size], which can be stored and assigned again.

        Games beyond its end have zeros. For a policy that is not recurrent it is empty.
        """
        return (
            self._memory.stored.copy() if self._memory else np.zeros((0, self.game.num_seats, 0), np.float32)
        )

    @memory.setter
    def memory(self, memory: Array) -> None:
        if self._memory:
            self._memory.stored = as_memory(memory, np.shape(memory)[:1] + self._memory.stored.shape[1:])
        elif np.size(memory):
            raise InvalidInput(
                f"The policy {policy_name(self.policy)} is not recurrent, so it takes no memory."
            )

    def __getstate__(self) -> dict[str, Any]:
        # Even a shallow copy goes on with other games, so it needs a memory of its own.
        if self._draws:
            return vars(self) | {
                "_draws": copy.copy(self._draws),
                "_members": [*map(copy.copy, self._members)],
            }
        return vars(self) | ({"_memory": SeatMemory(self.memory)} if self._memory else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_remembers" in state:  # a pickle of version 0.1.0, which holds the copies in a dict
            state["_copies"] = (
                PolicyCopies(state["policy"], state["_copies"]) if state.pop("_remembers") else None
            )
        vars(self).update(state)

    def forget(self, rows: Array) -> None:
        """Drop what is remembered of games that have ended."""
        if self._memory:
            self._memory.forget(rows)
        if self._copies:
            self._copies.forget(rows)
        if self._draws:
            self._draws.forget(rows)
        for member in self._members:
            member.forget(rows)

    def choose(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        """One legal action for this seat in each of these games, from its observations alone."""
        return self.choose_for(tables.observe(rows, np.full(len(rows), seat)), rows, seat, rng)

    def choose_by_keys(self, tables: Tables, rows: Array, seats: Array, keys: Array) -> Array:
        """The same for a player that is `by_keys`, given a seat and a key from its stream for each game."""
        seen = tables.observe(rows, seats)
        try:
            actions = self.policy.act_with_keys(seen, keys)  # type: ignore[attr-defined]
        except POLICY_FAILURES as error:
            raise self._failure(error) from error
        return self._legal(actions, seen["action_mask"], rows)

    def choose_for(self, obs: Observation, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        """The same, given the observations."""
        if len(obs["action_mask"]) != len(rows):
            raise InvalidInput(f"There are {len(rows)} games, but {len(obs['action_mask'])} action masks.")
        if self._draws:
            return self._choose_by_member(self._draws, obs, rows, seat, rng)
        masks = np.array(obs["action_mask"], np.int8, order="C")  # the policy may write into what it is given
        with turn_of(self.policy):
            actions = self._ask(obs, rows, seat, rng)
        return self._legal(actions, masks, rows)

    def _choose_by_member(
        self, draws: Draws, obs: Observation, rows: Array, seat: int, rng: np.random.Generator
    ) -> Array:
        draws.draw(rows, rng)
        actions = np.empty(len(rows), np.int64)
        for member, places in draws.split(rows):
            own = {key: batch[places] for key, batch in obs.items()}
            actions[places] = self._members[member].choose_for(own, rows[places], seat, rng)
        return actions

    def _failure(self, error: BaseException, row: int | None = None) -> PolicyFault:
        return PolicyFault(
            f"The policy {policy_name(self.policy)} failed with {describe_failure(error)}", row
        )

    def _legal(self, actions: Array, masks: Array, rows: Array) -> Array:
        if (first := first_unmasked(masks, actions)) < len(masks):
            refusal = self.game.refusal(int(actions[first]), np.flatnonzero(masks[first]).tolist())
            raise PolicyFault(f"The policy {policy_name(self.policy)} {refusal}", int(rows[first]))
        return actions

    def _ask(self, obs: Observation, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        row = None
        try:
            if self._memory:
                return self._ask_with_memory(self._memory, obs, rows, seat, rng)
            if self.batched:
                return as_actions(self.policy.act_batch(obs, rng), len(rows))  # type: ignore[attr-defined]
            actions = np.empty(len(rows), np.int64)
            for index, row in enumerate(rows.tolist()):
                # Copies, since a slice would lead back to the other games through its `base`.
                one = {key: batch[index].copy() for key, batch in obs.items()}
                actions[index] = as_action(self._act(one, row, seat, rng))
        except POLICY_FAILURES as error:
            raise self._failure(error, row) from error
        return actions

    def _ask_with_memory(
        self, memory: SeatMemory, obs: Observation, rows: Array, seat: int, rng: np.random.Generator
    ) -> Array:
        answer = self.policy.act_with_memory(obs, memory.read(rows, seat), rng)  # type: ignore[attr-defined]
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise InvalidInput(f"act_with_memory returns (actions, memory), not {shown(answer)}.")
        actions = as_actions(answer[0], len(rows))
        memory.write(rows, seat, answer[1])
        return actions

    def _act(self, obs: Observation, row: int, seat: int, rng: np.random.Generator) -> Any:
        return self._copies.act(row, seat, obs, rng) if self._copies else self.policy.act(obs, rng)


def play_to_the_end(
    tables: Tables, players: Sequence[Player], streams: Sequence[np.random.Generator]
) -> None:
    """Finish every game, given a player and a random stream for each seat. No call holds two seats."""
    done, to_move = tables.states["done"], tables.states["to_move"]
    while not done.all():
        for seat, (player, rng) in enumerate(zip(players, streams, strict=True)):
            rows = np.flatnonzero((to_move == seat) & ~done)
            if len(rows):
                tables.take_turns(rows, player.choose(tables, rows, seat, rng))


def win_shares(tables: Tables) -> Array:
    """[game, side] of finished games: 1 for a win, split evenly in a tie."""
    won = tables.states["winners"][:, np.newaxis] >> np.arange(tables.game.num_sides) & 1
    return won / won.sum(axis=1, keepdims=True)


def baseline_names(game: Game) -> dict[str, str]:
    """The policies that this game has by name, each with a line about it."""
    return from_baselines("available")(game)
