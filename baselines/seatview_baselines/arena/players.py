"""How the arena asks a policy: it stops between moves, finds the deal of a fault, and keeps time."""

import time
from contextlib import suppress
from typing import Any

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy, PolicyFault
from seatview.engine.tables import Observation, Tables
from seatview_baselines.policies import BatchPolicy


class SeatFault(PolicyFault):
    seat: int


class ArenaPlayer(Player):
    def __init__(self, policy: Policy, game: Game, warm_up: bool = False) -> None:
        super().__init__(policy, game)
        self.seconds, self.moves = 0.0, 0
        # A shipped policy compiles at its first move. It has no memory, so an untimed extra move is harmless.
        self._cold = warm_up and isinstance(policy, BatchPolicy) and self.batched

    def choose(self, tables: Tables, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        try:
            return super().choose(tables, rows, seat, rng)
        except PolicyFault as fault:
            row = self._failing_row(tables, rows, seat) if fault.row is None else fault.row
            located, cause = SeatFault(str(fault), row), fault.__cause__
        located.seat = seat
        raise located from cause

    def _failing_row(self, tables: Tables, rows: Array, seat: int) -> int | None:
        """After `act_batch` has raised: the first game in which it fails when asked about that one alone."""
        for row in rows:
            try:
                super().choose(tables, np.array([row]), seat, np.random.default_rng(0))
            except PolicyFault:
                return int(row)
        return None

    def _ask(self, obs: Observation, rows: Array, seat: int, rng: np.random.Generator) -> Array:
        stop_if_asked()
        if self._cold:
            self._cold, first = False, {key: batch[:1].copy() for key, batch in obs.items()}
            with suppress(PolicyFault):
                super()._ask(first, rows[:1], seat, np.random.default_rng(0))
        began = time.perf_counter()
        actions = super()._ask(obs, rows, seat, rng)
        self.seconds += time.perf_counter() - began
        self.moves += len(rows)
        return actions

    def _act(self, obs: Observation, row: int, seat: int, rng: np.random.Generator) -> Any:
        stop_if_asked()
        return super()._act(obs, row, seat, rng)
