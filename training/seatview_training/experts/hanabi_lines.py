"""Games of Hanabi's expert with itself, and the side lines that its ranker learns from."""

from typing import Any, NamedTuple

import numpy as np

from seatview.core import (
    Array,
    Record,
    Rng,
    below,
    copy,
    copy_items,
    driver,
    kernel,
    local,
    local_array,
    uniform,
)
from seatview.core.rng import derive, random_key
from seatview.engine.kernels import kernels
from seatview.games.hanabi import SPEC
from seatview.games.hanabi.options import TURNS
from seatview_baselines.bots.hanabi.expert_features import FIGURES, Sheet
from seatview_baselines.bots.hanabi.lines import (
    CRITIC_FIGURES,
    Networks,
    Table,
    ceiling,
    choose,
    line_length,
    line_value,
    play,
    read_table,
    value,
)
from seatview_baselines.bots.hanabi.ranking import TRUST, Candidates

_HORIZON = 6  # turns of a side line
_LAMBDA = 0.85  # of the critic's TD(lambda)
_CLOSE, _ANY_MOVE = 0.05, 0.015  # a move is tried by how many such points it trails, or else this often
_TIED = 0.6  # how often, if it trails by nothing
_STRAYING = 0.3  # so many games count only from a random move on, to show the networks more positions
_USUAL_TURNS = 60
_MOST_PAIRS = 2 * TURNS  # on average for a game
_LINE = TURNS + 1

_begin = kernels(SPEC).begin


class Examples(NamedTuple):
    positions: Any
    returns: Any
    """Less the `ceiling`."""
    pairs: Any
    """The figures of the move that was made, and of another."""
    gains: Any
    """Of that other, less what the values of `heuristic` account for."""


class Turn(Record):
    table: Table
    candidates: Candidates


@kernel
def _main_line(line: Array, first: int, ranker: Array, rng: Rng) -> int:
    """Play the game in `line[0]`, with a random candidate just before turn `first`. Return its length."""
    turn = 0
    while not line[turn].table.state.deal_over:
        now: Turn = line[turn]
        index = choose(now.table, ranker, now.candidates)
        if turn == first - 1:
            index = below(rng, now.candidates.count)
        copy(line[turn + 1].table, now.table)
        play(line[turn + 1].table, now.candidates.actions[index])
        turn += 1
    return turn


@driver
def _collect(
    states: Array, line: Array, networks: Networks, games: int, key: int, examples: Examples
) -> tuple[int, int, float]:
    rng, sheet, values = local(Rng), local(Sheet), local_array(np.float64, _LINE)
    rng.position, positions, pairs, total = key, 0, 0, 0.0
    for _ in range(games):
        copy(line[0].table.state, states[0])
        line[0].table.state.seed = random_key(rng)
        _begin(line[0].table.state)
        read_table(line[0].table)
        first = below(rng, _USUAL_TURNS) if uniform(rng) < _STRAYING else 0
        last = _main_line(line, first, networks.ranker, rng)
        values[last] = ahead = value(line[last].table, networks.critic, sheet)
        total += ahead
        for turn in range(last - 1, first - 1, -1):
            table, candidates = line[turn].table, line[turn].candidates
            values[turn] = value(table, networks.critic, sheet)
            copy_items(examples.positions[positions], sheet.figures)
            examples.returns[positions] = ahead - ceiling(table)
            ahead += (1 - _LAMBDA) * (values[turn] - ahead)
            positions += 1

            made, turns = candidates.scores[: candidates.count].argmax(), line_length(table, _HORIZON)
            for other in range(candidates.count):
                trails = candidates.scores[made] - candidates.scores[other]
                is_tried = other != made and uniform(rng) < _TIED * np.exp(-trails / _CLOSE) + _ANY_MOVE
                if not is_tried or pairs == len(examples.gains):
                    continue
                gain = line_value(table, candidates.actions[other], turns, networks)[0]
                gain += TRUST * (candidates.shortfalls[other] - candidates.shortfalls[made])
                examples.gains[pairs] = gain - values[min(turn + turns, last)]
                copy_items(examples.pairs[pairs, 0], candidates.sheet.figures[made * FIGURES :])
                copy_items(examples.pairs[pairs, 1], candidates.sheet.figures[other * FIGURES :])
                pairs += 1
    return positions, pairs, total / games


def collect(
    states: Array, networks: Networks, games: int, compare: bool, seed: int
) -> tuple[Examples, float]:
    """The examples of some games under the rules of `states[0]`, and their mean score.

    There are pairs only with `compare`.
    """
    shapes = (TURNS, CRITIC_FIGURES), (TURNS,), (compare * _MOST_PAIRS, 2, FIGURES), (compare * _MOST_PAIRS,)
    room = Examples(*(np.empty((games * rows, *rest), np.float32) for rows, *rest in shapes))
    positions, pairs, mean = _collect(
        states, Turn.zeros(_LINE), networks, games, derive(seed, "hanabi"), room
    )
    return Examples(
        room.positions[:positions], room.returns[:positions], room.pairs[:pairs], room.gains[:pairs]
    ), mean
