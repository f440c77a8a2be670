"""A recurrent policy's memory must never pass between seats or games."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from seatview.api.streams import RowStreams
from seatview.audit.report import Outcome, Unchecked
from seatview.core import Array
from seatview.core.contract import Finding
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy, is_recurrent, policy_stream
from seatview.engine.tables import Observation, Tables
from seatview.errors import InvalidInput

KEPT, ROWS, ALONE = CHECKS = "memory kept", "memory rows", "memory alone"

_GAMES = 16
_MAX_CALLS = 300
_TRIALS = 32
# A network rounds differently in a batch of another size, which now and then tips a choice.
_TOLERANCE = 1e-4
_TIPPED_SHARE = 0.005


@dataclass(frozen=True)
class _Question:
    """The arguments of one call of `act_with_memory`."""

    obs: Observation
    memory: Array
    seeds: Array
    """Of each row's random stream."""

    def part(self, rows: Any) -> "_Question":
        return _Question({key: self.obs[key][rows] for key in self.obs}, self.memory[rows], self.seeds[rows])


@dataclass(frozen=True)
class _Answer:
    actions: Array
    memory: Array
    streams_left: Array
    """The state of each row's stream afterwards, which shows how much was drawn from it."""

    def part(self, rows: Any) -> "_Answer":
        return _Answer(self.actions[rows], self.memory[rows], self.streams_left[rows])

    def remembers_like(self, other: "_Answer") -> bool:
        return np.allclose(self.memory, other.memory, rtol=_TOLERANCE, atol=_TOLERANCE)

    def difference(self, other: "_Answer") -> str | None:
        if not self.remembers_like(other):
            return "memory"
        return None if np.array_equal(self.actions, other.actions) else "move"


_Calls = list[tuple[_Question, _Answer]]


def check_memory(game: Game, policy: Policy, seed: int) -> Iterator[Outcome]:
    """The three `CHECKS`, for a recurrent policy. Any other policy has no such memory, and gets none."""
    if not is_recurrent(policy):
        return
    rng = np.random.default_rng(derive(seed, "memory"))
    try:
        calls = _play(game, policy, seed, rng)
    except InvalidInput as error:
        yield from (Finding(check, False, f"No games could be played out: {error}") for check in CHECKS)
        return
    yield _check_kept(game, policy, calls, rng)
    yield _check_rows(game, policy, calls, rng)
    yield _check_alone(game, policy, calls)


def _ask(player: Player, obs: Observation, rows: Array, seat: int, seeds: Array) -> _Answer:
    streams = [policy_stream(seed) for seed in seeds.tolist()]
    actions = player.choose_for({key: obs[key].copy() for key in obs}, rows, seat, RowStreams(streams))
    left = np.array([repr(stream.bit_generator.state) for stream in streams])
    return _Answer(actions, player.memory[rows, seat], left)


def _ask_afresh(game: Game, policy: Policy, question: _Question) -> _Answer:
    player = Player(policy, game)
    player.memory = np.repeat(question.memory[:, np.newaxis], game.num_seats, axis=1)
    return _ask(player, question.obs, np.arange(len(question.seeds)), 0, question.seeds)


def _play(game: Game, policy: Policy, seed: int, rng: np.random.Generator) -> _Calls:
    """Two episodes at each table, with one player in every seat, as an environment seats an opponent.

    A question holds the memory that the seat is due, by a record that is kept apart from the player's.
    """
    tables, player, calls = Tables(game, _GAMES), Player(policy, game), _Calls()
    tables.reset(derive(seed, "memory", "deals"), None)
    due = np.zeros((_GAMES, *player.memory.shape[1:]), np.float32)
    while len(calls) < _MAX_CALLS and len(live := np.flatnonzero(~tables.states["done"])):
        seat = int(rng.choice(movers := tables.to_move(live)))
        rows = live[movers == seat]
        obs, seeds = tables.observe(rows, np.full(len(rows), seat)), rng.integers(2**63, size=len(rows))
        answer = _ask(player, obs, rows, seat, seeds)
        calls.append((_Question(obs, due[rows, seat], seeds), answer))
        due[rows, seat] = answer.memory
        tables.play(rows, answer.actions)
        again = np.flatnonzero(tables.states["done"] & (tables.states["episode"] == 1))
        tables.begin(again)
        player.forget(again)
        due[again] = 0.0
    return calls


def _check_kept(game: Game, policy: Policy, calls: _Calls, rng: np.random.Generator) -> Finding:
    for index in rng.permutation(len(calls)):
        question, answer = calls[index]
        if what := _ask_afresh(game, policy, question).difference(answer):
            return Finding(
                KEPT,
                False,
                f"The same observations, memory and rng gave another {what} later. The policy must keep "
                "nothing outside memory, and draw only from the rng that it is given.",
            )
    return Finding(KEPT, True, f"{len(calls)} calls gave the same moves and memory again, in another order.")


def _check_rows(game: Game, policy: Policy, calls: _Calls, rng: np.random.Generator) -> Finding:
    asked = [question for question, _ in calls]
    pool = _Question(
        {key: np.concatenate([each.obs[key] for each in asked]) for key in asked[0].obs},
        np.concatenate([each.memory for each in asked]),
        np.concatenate([each.seeds for each in asked]),
    )
    trials, draws_evenly = [], True
    for trial in range(_TRIALS):
        picks, others = rng.integers(len(pool.seeds), size=(2, _GAMES))
        only_later = trial % 2 == 0
        kept = np.arange(_GAMES) < rng.integers(1, _GAMES) if only_later else rng.random(_GAMES) < 0.5
        question = pool.part(picks)
        changed = replace(pool.part(np.where(kept, picks, others)), seeds=question.seeds)
        one, other = _ask_afresh(game, policy, question), _ask_afresh(game, policy, changed)
        trials.append((only_later, one.part(kept).difference(other.part(kept))))
        draws_evenly &= np.array_equal(one.streams_left, other.streams_left)
    # A policy that draws row by row, more for some than for others, shifts the later rows' luck innocently.
    for only_later, what in trials:
        if what and (only_later or draws_evenly):
            return Finding(ROWS, False, f"A row's {what} changed when only other rows did.")
    replaced = "other rows" if draws_evenly else "the later rows (its use of randomness varies by row)"
    return Finding(ROWS, True, f"No move or memory changed when {replaced} were replaced.")


def _check_alone(game: Game, policy: Policy, calls: _Calls) -> Outcome:
    moves = tipped = 0
    for question, answer in calls:
        rows = [[row] for row in range(len(question.seeds))]
        pairs = [(answer.part(row), _ask_afresh(game, policy, question.part(row))) for row in rows]
        if any(among.streams_left != alone.streams_left for among, alone in pairs):
            return Unchecked(
                ALONE,
                "A seat cannot be given the same luck alone: the policy draws other than by rng.random or "
                "rng.integers, with a row for each game.",
            )
        if not all(among.remembers_like(alone) for among, alone in pairs):
            return Finding(ALONE, False, "A seat's memory among other games is not what it is alone.")
        moves += len(pairs)
        tipped += sum(among.actions.item() != alone.actions.item() for among, alone in pairs)
    detail = f"{moves - tipped:,} of {moves:,} moves, and all memory, were those of the seat asked alone."
    return Finding(ALONE, tipped <= _TIPPED_SHARE * moves, detail)
