"""The expert of hold'em: a table of probabilities by situation and bucket, which Monte Carlo CFR has made."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from seatview.core import NONE, Array, Moves, kernel, local
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview.games.holdem.betting import Betting, last_action, replay
from seatview.games.holdem.options import BIG_BLIND, CALL, FOLD, LIMIT, RAISE
from seatview.games.holdem.rules import board_cards
from seatview.games.holdem.view import View, cost, pot
from seatview_baselines.bot import Expert
from seatview_baselines.bots.holdem.abstraction import BUCKETS, bucket, situation
from seatview_baselines.bots.holdem.players import MARGIN, WARINESS, Params, heuristic, nearest_raise
from seatview_baselines.experts.arrays import load_arrays
from seatview_baselines.experts.weighing import WeighingPolicy
from seatview_baselines.policies import MixedPolicy

HEADS_UP_LIMIT, ANY_LIMIT, ANY_NO_LIMIT = "heads_up_limit", "limit", "no_limit"  # the blueprints
SIZES = (50, 100)  # the raises that the last of them knows, besides all in
COLUMNS = {HEADS_UP_LIMIT: 3, ANY_LIMIT: 3, ANY_NO_LIMIT: 3 + len(SIZES)}  # `fold`, `call` and the raises
_DEEP = 12  # big blinds; with fewer, a heads-up limit game often ends all in
_FARTHEST = 2.5  # the factor by which a raise may differ from the one that it stands for


class Blueprint(NamedTuple):
    keys: Array
    """In order: a situation times `BUCKETS`, plus a bucket."""
    weights: Array
    """By key, and by action from `fold` on."""
    is_fine: bool


def blueprint_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"


@kernel
def _translated(view: View, action: int) -> int:
    """The legal action that stands for one of the blueprint's, or NONE."""
    if action >= RAISE and view.rules.betting != LIMIT:
        if action - RAISE == len(SIZES):
            action = last_action(view.rules)
        else:
            by = (pot(view) + view.to_call) * SIZES[action - RAISE] // 100
            action = nearest_raise(view, float(view.to_call + by), view.to_call + _FARTHEST * by)
            if action == CALL:
                return NONE
    return NONE if cost(view, action) == NONE else action


@kernel
def _weigh(view: View, moves: Moves, blueprint: Blueprint, weights: Array) -> None:
    betting, keys, total = local(Betting), blueprint.keys, 0.0
    replay(betting, view.rules, view.first, view.betting)
    key = BUCKETS * situation(betting, view.rules, blueprint.is_fine)
    key += bucket(view.hand, board_cards(view.board), blueprint.is_fine)
    row = np.searchsorted(keys, key)
    if row < len(keys) and keys[row] == key:
        for column in range(blueprint.weights.shape[1]):
            action = _translated(view, FOLD + column)
            if action != NONE:
                weights[action] += blueprint.weights[row, column]
                total += blueprint.weights[row, column]
    if not total:  # the solver has hardly met this
        params = local(Params)
        params.margin, params.wariness = MARGIN, WARINESS
        weights[heuristic(view, params)] = 1


@kernel
def _never_fold(view: View, moves: Moves, unused: int, weights: Array) -> None:
    """Where only the win counts, chips are free: a fold can only lose, and a raise can only win a fold."""
    weights[nearest_raise(view, float(view.stacks[0]), np.inf)] = 1


def _make(game: Game, folder: Path) -> MixedPolicy:
    rules = game.rules
    if rules.reward == "win":
        return WeighingPolicy(game, _never_fold, 0)
    name = ANY_LIMIT if rules.betting == "limit" else ANY_NO_LIMIT
    if name == ANY_LIMIT and rules.seats == 2 and min(rules.stack) >= _DEEP * rules.blinds[BIG_BLIND]:
        name = HEADS_UP_LIMIT
    return WeighingPolicy(game, _weigh, _load(folder, name))


def _load(folder: Path, name: str) -> Blueprint:
    """Kernels check no bounds, so the shapes must be right."""
    path = blueprint_file(folder, name)
    keys, weights = (load_arrays(path).get(part, np.empty(())) for part in ("keys", "weights"))
    if keys.ndim != 1 or weights.shape != (len(keys), COLUMNS[name]):
        raise InvalidInput(
            f"{path} does not hold this game's expert: it needs keys, and {COLUMNS[name]} weights for each."
        )
    return Blueprint(keys.astype(np.int32), weights.astype(np.uint8), name == HEADS_UP_LIMIT)


EXPERT = Expert("Plays a table that Monte Carlo CFR has made over buckets of cards.", _make)
