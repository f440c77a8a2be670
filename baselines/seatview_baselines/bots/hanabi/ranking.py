"""The expert with two seats. It keeps the conventions of `heuristic`, whose best moves a network ranks."""

from typing import Annotated

import numpy as np

from seatview.core import NONE, Array, Moves, Record, Small, array, bit, has, kernel, local, local_array
from seatview.core.base import MAX_ACTIONS
from seatview.games.hanabi.actions import COLOR_HINT, meaning
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.conventions import Notes
from seatview_baselines.bots.hanabi.expert_features import (
    FIGURES,
    HIDDEN,
    MOST_ROWS,
    POSITION_FIGURES,
    Sheet,
    put,
    put_move,
    put_position,
)
from seatview_baselines.bots.hanabi.heuristic import Outlook, survey, value_moves
from seatview_baselines.experts.perceptron import forward

TRUST = 0.15  # a point of `heuristic`'s counts for this much, so a network of zeros plays as it does

_MOST_OF_KIND = (2, 2, MOST_ROWS - 4)  # discards, plays and hints
_BEST_WITHIN, _OTHERS_WITHIN = 3.0, 0.7  # of the best move, and of the best of its own kind


class Candidates(Record):
    count: Small
    actions: Annotated[Array, array(np.int16, MOST_ROWS)]
    shortfalls: Annotated[Array, array(np.float64, MOST_ROWS)]  # by the values of `heuristic`
    scores: Annotated[Array, array(np.float64, MOST_ROWS)]  # in points, up to a constant
    sheet: Sheet  # `FIGURES` for each, if there are two or more


@kernel
def _nominate(view: View, notes: Notes, moves: Moves, candidates: Candidates) -> None:
    """The best few moves of each kind by the values of `heuristic`, the best first."""
    values, best_of_kind = local_array(np.float64, MAX_ACTIONS), local_array(np.float64, 3)
    taken = local_array(np.int64, 3)
    value_moves(view, notes, moves, values)
    candidates.count, taken[:], top, done = 0, 0, -np.inf, 0
    for _ in range(moves.count):
        best = NONE
        for index in range(moves.count):
            if not has(done, index) and (best == NONE or values[index] > values[best]):
                best = index
        value, kind = values[best], min(meaning(view.rules, moves.actions[best])[0], COLOR_HINT)
        done, top = done | bit(best), max(top, value)
        if value < top - _BEST_WITHIN:
            return
        if not taken[kind]:
            best_of_kind[kind] = value
        if taken[kind] < _MOST_OF_KIND[kind] and value >= best_of_kind[kind] - _OTHERS_WITHIN:
            candidates.actions[candidates.count] = moves.actions[best]
            candidates.shortfalls[candidates.count] = top - value
            candidates.count += 1
            taken[kind] += 1


@kernel
def rank_moves(view: View, notes: Notes, moves: Moves, ranker: Array, candidates: Candidates) -> int:
    """Fill in the candidates, and return the index of the best."""
    _nominate(view, notes, moves, candidates)
    sheet, outlook, best = candidates.sheet, local(Outlook), 0
    sheet.size, candidates.scores[0] = 0, 0.0
    if candidates.count == 1:
        return best
    survey(view, notes, outlook)
    put_position(sheet, view, notes, outlook)
    for index in range(candidates.count):
        for figure in range(POSITION_FIGURES if index else 0):
            put(sheet, sheet.figures[figure])
        put_move(sheet, view, notes, outlook, candidates.actions[index], candidates.shortfalls[index])
    outputs = forward(ranker, FIGURES, HIDDEN, 1, sheet.figures, candidates.count)
    for index in range(candidates.count):
        candidates.scores[index] = sheet.figures[outputs + index] - TRUST * candidates.shortfalls[index]
        if candidates.scores[index] > candidates.scores[best]:
            best = index
    return best
