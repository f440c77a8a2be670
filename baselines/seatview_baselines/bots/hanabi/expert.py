"""The expert of Hanabi: a network over conventions with two seats, and a hat-guessing code with more."""

from pathlib import Path
from typing import Any

import seatview
from seatview.core import Array, Moves, kernel, local
from seatview.engine.game import Game
from seatview.games.hanabi.options import places_in_hand
from seatview.games.hanabi.view import View
from seatview_baselines.bot import Expert
from seatview_baselines.bots.hanabi import hat_moves
from seatview_baselines.bots.hanabi.conventions import Notes, take_notes
from seatview_baselines.bots.hanabi.expert_features import FIGURES, HIDDEN
from seatview_baselines.bots.hanabi.lines import CRITIC_FIGURES, Networks
from seatview_baselines.bots.hanabi.ranking import Candidates, rank_moves
from seatview_baselines.bots.hanabi.simulators import HatSimulator, RankerSimulator
from seatview_baselines.experts.perceptron import stored_weights, weight_count
from seatview_baselines.experts.weighing import WeighingPolicy
from seatview_baselines.policies import MixedPolicy

WEIGHTS = "networks.safetensors"


@kernel
def _by_ranker(view: View, moves: Moves, ranker: Array, weights: Array) -> None:
    notes, candidates = local(Notes), local(Candidates)
    take_notes(view, notes)
    weights[candidates.actions[rank_moves(view, notes, moves, ranker, candidates)]] = 1


@kernel
def _by_hats(view: View, moves: Moves, unused: int, weights: Array) -> None:
    weights[hat_moves.choose(view, moves)] = 1


class _TwoSeats(WeighingPolicy):
    def __init__(self, game: Game, folder: Path) -> None:
        self.networks = Networks(
            stored_weights(folder / WEIGHTS, "ranker", weight_count(FIGURES, HIDDEN, 1)),
            stored_weights(folder / WEIGHTS, "critic", weight_count(CRITIC_FIGURES, HIDDEN, 1)),
        )
        super().__init__(game, _by_ranker, self.networks.ranker)

    def simulator(self) -> type[RankerSimulator]:
        return RankerSimulator


class _MoreSeats(WeighingPolicy):
    def simulator(self) -> type[HatSimulator]:
        return HatSimulator


def _make(game: Game, folder: Path) -> MixedPolicy:
    return _TwoSeats(game, folder) if game.num_seats == 2 else _MoreSeats(game, _by_hats, 0)


def _variant(rules: Any) -> tuple[int, ...]:
    return rules.colors, rules.ranks, places_in_hand(rules), rules.hints, rules.lives


def _cannot_play(game: Game) -> str | None:
    standard = seatview.load(game.name, seats=game.num_seats).rules
    if _variant(game.rules) == _variant(standard):
        return None
    return "it plays two to five seats, with the defaults of colors, ranks, hand_size, hints and lives."


EXPERT = Expert(
    "With two seats a network picks among the best moves of heuristic. With more, hints are a code.",
    _make,
    _cannot_play,
)
