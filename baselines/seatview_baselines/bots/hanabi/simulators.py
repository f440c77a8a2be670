"""How `search` guesses and values worlds on top of the expert."""

from typing import Any

import numpy as np

from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, copy, driver, local
from seatview.core.rng import derive
from seatview_baselines.bots.hanabi.beliefs import Guess, Model, suit_to_hats, suit_to_ranker
from seatview_baselines.bots.hanabi.lines import Networks, Table, line_length, line_value, read_table
from seatview_baselines.search.improvement.beliefs import sample_worlds
from seatview_baselines.search.improvement.simulator import Simulator

_FEWEST_GUESSES = 48  # a particle filter with fewer loses the likely hands
_SLACK, _UNCONVENTIONAL = 0.015, 0.05  # as in `Model`
_HORIZON = 8  # turns of a line
_CHEAPER = 4  # so many decisions here take as long as one that is asked through an observation
_WORLDS_PER_CALL = 1024  # compiled code cannot be interrupted


class _Suiting(Simulator):
    """It gives plainly sampled worlds other hands, so that all weigh the same."""

    def worlds(self, view: Array, count: int, key: int) -> tuple[Array, Array, int]:
        if not self.options.infer:
            return super().worlds(view, count, key)
        worlds = sample_worlds(self.game, view, count, derive(key, "worlds"), infer=False)
        room = (Guess.zeros(max(count, _FEWEST_GUESSES)) for _ in range(2))
        return worlds, np.zeros(count), self._suit(view, derive(key, "hands"), *room, worlds)

    def _suit(self, view: Array, key: int, *arrays: Array) -> int:
        raise NotImplementedError


class HatSimulator(_Suiting):
    def _suit(self, view: Array, key: int, *arrays: Array) -> int:
        suit_to_hats(view, key, *arrays)
        return 0


class RankerSimulator(_Suiting):
    player: Any

    def _suit(self, view: Array, key: int, *arrays: Array) -> int:
        model = Model.zeros(1)
        model[0] = self.options.recall, self.options.doubt, _SLACK, _UNCONVENTIONAL
        return suit_to_ranker(view, self.player.networks.ranker, model, key, *arrays) // _CHEAPER

    def outcomes(self, worlds: Array, moves: Array, key: int) -> tuple[Array, int]:
        outcomes, asked = np.empty((len(worlds), len(moves))), 0
        for first in range(0, len(worlds), _WORLDS_PER_CALL):
            stop_if_asked()
            rows = slice(first, first + _WORLDS_PER_CALL)
            asked += _value_all(worlds[rows], moves, _HORIZON, self.player.networks, outcomes[rows])
        return outcomes, asked // _CHEAPER


@driver
def _value_all(worlds: Array, moves: Array, horizon: int, networks: Networks, outcomes: Array) -> int:
    table, asked = local(Table), 0
    copy(table.state, worlds[0])
    read_table(table)
    turns = line_length(table, horizon)
    for world in range(len(worlds)):
        copy(table.state, worlds[world])
        for index in range(len(moves)):
            outcomes[world, index], taken = line_value(table, moves[index], turns, networks)
            asked += taken
    return asked
