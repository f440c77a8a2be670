"""Compiled bots: a kernel from one seat's view to an action, wrapped as a policy."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seatview._support.console import Progress
from seatview._support.interrupts import interruptibly, stop_if_asked
from seatview._support.naming import format_call, is_whole
from seatview.core import Array, Record, Small, allocating_driver, kernel, local
from seatview.core.base import WAIT, BaseView, Moves
from seatview.core.contract import GameSpec
from seatview.core.options import Settings
from seatview.core.rng import Rng, below
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.kernels import guarded, kernels
from seatview.engine.policy import find_policy
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput
from seatview.registry import supplied
from seatview_baselines.policies import BatchPolicy, MixedPolicy

NO_MOVE = -1  # what a bot returns when no world fits its view
WRONG_MASK = "The action mask does not belong to this observation."
_MASK_MISFITS = -2
_ROWS_PER_CALL = 32  # compiled code cannot be interrupted, so a slow bot hands back often
_QUICK_SECONDS, _QUICK_ROWS = 2e-4, 1024  # a bot that takes less for a call gets this many rows in the next
_FAR_MORE = 10  # times the default


class NoParams(Record):
    unused: Small


@dataclass(frozen=True, eq=False)
class BotSpec:
    """A compiled bot, as a game lists it in `Baselines.bots`. `load` makes a policy of it."""

    doc: str
    """A line about it, which `available` gives."""
    choose: Callable[[Any, Moves, Any, Rng], int]
    """A kernel, (view, moves, params, rng). It is asked only when there are two moves or more."""
    Params: type[Record] = NoParams
    """A record of its options. The kernel gets their values as `params`."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """In place of those that `Params` declares."""
    cannot_play: Callable[[Game], str | None] = lambda game: None
    """Why it cannot play under these rules, if it cannot."""
    policy: "Callable[..., Bot] | None" = None
    """Called in place of `Bot`, for a bot that can do more than move."""


@dataclass(frozen=True)
class Solver:
    """An exact search of a world in which every seat sees everything."""

    applies: Callable[[Any], bool]
    """A kernel, (world): whether it is small enough."""
    value: Callable[[Any, bool], float]
    """A kernel, (world, by_points): the `search.playout.outcome` of best play."""


@dataclass(frozen=True, eq=False)
class Expert:
    """A game's strongest fast policy."""

    doc: str
    """A line about it, which `available` gives."""
    make: Callable[[Game, Path], MixedPolicy]
    """(game, folder) The folder holds what the game's recipe has made, if it needs anything."""
    cannot_play: Callable[[Game], str | None] = lambda game: None
    """Why it cannot play under these rules, if it cannot."""


Ask = Callable[[Observation], Array]
"""(a batch of observations) A policy's probabilities by row and action, checked. Each row adds up to 1."""


class Measured(NamedTuple):
    """What a game's own method of exact exploitability returns."""

    exploitability: float
    information_states: int


@dataclass(frozen=True, eq=False)
class Baselines:
    """A game's own bots, and what it offers the search that every game has."""

    bots: Mapping[str, BotSpec] = field(default_factory=dict)
    """A bot here replaces a general one of the same name."""
    solver: Solver | None = None
    """Values the small worlds of `pimc` exactly, in place of a playout."""
    playout_bot: BotSpec | None = None
    """Plays out the worlds of a search, in place of `heuristic`."""
    shortlist: Callable[[Any, Moves, Rng], None] | None = None
    """A kernel, (view, moves, rng): cut the list to the moves worth a search, the likeliest best first."""
    infer: Callable[[Any, Rng, Any], None] | None = None
    """A kernel, (view, rng, world): move a guessed world's hidden cards to suit the way that others played.

    The world must still fit the view."""
    evaluation: Callable[[Any], float] | None = None
    """A kernel, (world): how good a position between turns is for seat 0, and as bad for seat 1.

    With the game's `rewind`, it gives the game the bots that predict in layers."""
    search_defaults: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By search bot: the options that suit this game."""
    exploitability: Callable[[Game, Ask, Progress], Measured] | None = None
    """(game, ask, report) An exact method of the game's own, in place of the walk over its whole tree."""
    expert: Expert | None = None
    """The baseline `expert`, which `search` improves by default."""
    retrace: Callable[[Any, Rng, Any, Moves], None] | None = None
    """A kernel, (world, rng, past, moves), with which `search` reads the moves made so far.

    `past` arrives as a copy of the sampled world, and `moves` empty. Make `past` an earlier position of this
    deal, its start if the world tells that much, and `offer` in order the actions that lead from there to
    the world. What the world leaves open, such as which card was drawn, is drawn from `rng`."""


def baselines_of(game: GameSpec) -> Baselines:
    """What the game supplies, which may be nothing."""
    return supplied(game, game.baselines, "seatview_baselines.bots.{}:BASELINES", Baselines) or Baselines()


class Bot(BatchPolicy):
    """It decodes the observation, so the view is all that its kernel can reach."""

    def __init__(self, game: Game, name: str, spec: BotSpec, options: Mapping[str, Any]) -> None:
        if reason := spec.cannot_play(game):
            raise InvalidInput(f"{name} cannot play {game}: {reason}")
        self.options = Settings(spec.Params, name, options, spec.defaults)
        super().__init__(game, format_call(name, self.options.changed()))
        self._params = self._compiled_params()
        self._decide = _decider(game.spec, spec.choose)
        usual = Settings(spec.Params, name, {}, spec.defaults)
        counts = {
            key: value for key, value in self.options.items() if is_whole(value) and is_whole(usual[key])
        }
        raised = {key: n / max(usual[key], 1) for key, n in counts.items() if n > usual[key]}
        self._rows_per_call = 1 if raised else _ROWS_PER_CALL
        self._may_be_quick = not counts  # a search is quick for some moves and slow for the next
        # With far more samples, or any more depth, even one move can take minutes.
        self._is_slow = "depth" in raised or max(raised.values(), default=1) > _FAR_MORE

    def _compiled_params(self) -> Array:
        return self.options.compiled()

    def takes_keys(self) -> bool:
        """Whether `act_with_keys` may stand in for `act_batch`. Not if that has been changed."""
        return getattr(self.act_batch, "__func__", None) is Bot.act_batch and self.thread_safe

    def act_with_keys(self, obs: Observation, keys: Array) -> Array:
        """`act_batch` of a dict that the engine has made, given the random key of each row."""
        return self._choose(self.game.check_floats(obs["observation"], True), obs["action_mask"], keys)

    def _choose(self, observations: Array, masks: Array, keys: Array) -> Array:
        views, actions = self.game.read_views(observations), np.empty(len(keys), np.int64)

        def decide() -> None:
            first, rows = 0, self._rows_per_call
            while first < len(keys):
                stop_if_asked()
                began, stop = time.perf_counter(), min(first + rows, len(keys))
                self._decide(views, masks, self._params, keys, actions, first, stop)
                if self._may_be_quick and time.perf_counter() - began < _QUICK_SECONDS:
                    rows = _QUICK_ROWS
                first = stop

        if self._is_slow:
            interruptibly(decide)
        else:
            decide()
        if len(actions) and (worst := actions.min()) < 0:
            raise InvalidInput(WRONG_MASK if worst == _MASK_MISFITS else NO_WORLD)
        return actions

    def __reduce__(self) -> tuple[Any, ...]:
        return find_policy, (self.name, self.game)


@kernel
def mask_fits(moves: Moves, mask: Array) -> bool:
    marked = 0
    for action in range(len(mask)):
        marked += mask[action]
    for index in range(moves.count):
        if not mask[moves.actions[index]]:
            return False
    return marked == max(moves.count, 1) and mask[WAIT] == (moves.count == 0)


@cache
def _decider(game: GameSpec, choose: Callable[[Any, Moves, Any, Rng], int]) -> Callable[..., None]:
    list_moves = kernels(game).list_moves

    @allocating_driver
    def decide(
        views: Array, masks: Array, params: Array, keys: Array, actions: Array, first: int, stop: int
    ) -> None:
        moves, rng = local(Moves), local(Rng)
        for row in range(first, stop):
            list_moves(views[row], moves)
            rng.position = keys[row]
            if not mask_fits(moves, masks[row]):
                actions[row] = _MASK_MISFITS
            elif moves.count < 2:
                actions[row] = moves.actions[0] if moves.count else WAIT
            else:
                actions[row] = choose(views[row], moves, params[0], rng)

    return guarded(game, decide)


@kernel
def best_index(values: Array, length: int, rng: Rng) -> int:
    """The place of the highest of the first `length` values. Ties break at random."""
    best = ties = 0
    for index in range(length):
        if values[index] > values[best]:
            best, ties = index, 1
        elif values[index] == values[best]:
            ties += 1
            if ties > 1 and below(rng, ties) == 0:
                best = index
    return best


@kernel
def drawn_index(probs: Array, length: int, draw: float) -> int:
    """The index that a draw from 0 to 1 lands on. Rounding never leads to one with a probability of 0."""
    chosen = 0
    for index in range(length):
        chosen = index if draw >= 0 and probs[index] > 0 else chosen
        draw -= probs[index]
    return chosen


@kernel
def choose_at_random(view: BaseView, moves: Moves, params: NoParams, rng: Rng) -> int:
    return moves.actions[below(rng, moves.count)]
