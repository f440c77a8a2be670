"""Hokm's `expert`: a network for the win, and another for as long as a kot can matter."""

from pathlib import Path

import numpy as np

from seatview.core import Array, kernel
from seatview.core.base import POINTS
from seatview.core.cards import CARDS
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.games.hokm.actions import PLAY
from seatview.games.hokm.rules import HAND, PLAIN_WIN, SEATS, TEAMS, TRICKS_TO_WIN, State, play_card, step
from seatview.games.hokm.view import View
from seatview_baselines.bot import Expert
from seatview_baselines.bots.hokm import holders
from seatview_baselines.experts.lines import LineRules, reward
from seatview_baselines.experts.objectives import ByObjective, InLines
from seatview_baselines.experts.perceptron import stored_weights, weight_count
from seatview_baselines.search.improvement.beliefs import sample_worlds

_SHARP = 3  # with so few tricks to play, a line is worth its reward alone
_BLUR = 1 / 3  # of the lead in tricks, for each trick more


@kernel
def points_matter(view: View) -> bool:
    """Whether a team can still score a kot, and would gain more by it than by a plain win."""
    for side in range(TEAMS):
        needs_more = view.rules.match and view.scores[side] + PLAIN_WIN < view.rules.target
        if view.tricks[1 - side] == 0 and (needs_more or view.rules.reward == POINTS):
            return True
    return False


@kernel
def _play_on(state: State, action: int) -> None:
    """To the thirteenth trick. The points and the winners stay as the deal's real end left them."""
    if max(state.tricks[0], state.tricks[1]) < TRICKS_TO_WIN:
        step(state, action)
    else:
        play_card(state, action - PLAY)
    state.deal_over = state.cards_played == CARDS


def tricks_ahead(ends: Array) -> Array:
    return ends["tricks"][:, 0] - ends["tricks"][:, 1]


def _worth(starts: Array, ends: Array, by_points: bool) -> Array:
    """The win as a smooth step in the count of tricks, and any kot.

    An early card seldom turns the deal, but often a trick. Deals that it nearly turns tell as much.
    """
    blur = _BLUR * (HAND - _SHARP - starts["cards_played"] // SEATS)
    for_kots = reward(starts, ends, by_points) - reward(starts, ends, False)
    return np.tanh(tricks_ahead(ends) / np.maximum(blur, 1e-3)) + for_kots


LINES = LineRules(_play_on, most_moves=HAND, most_decisions=CARDS + 1, worth=_worth)


class HokmExpert(ByObjective):
    def __init__(self, game: Game, folder: Path) -> None:
        super().__init__(game, folder, points_matter, LINES)
        size = weight_count(holders.INPUTS, holders.HIDDEN, 1)
        self.holders = stored_weights(folder / holders.FILE, "holders", size)

    def simulator(self) -> type[InLines]:
        return _ByHolders


class _ByHolders(InLines):
    player: HokmExpert

    def worlds(self, view: Array, count: int, key: int) -> tuple[Array, Array, int]:
        if not self.options.infer:
            return super().worlds(view, count, key)
        worlds = sample_worlds(self.game, view, count, derive(key, "worlds"), False)
        holders.deal_by_odds(worlds, holders.odds_of(self.player.holders, view), derive(key, "swaps"))
        return worlds, np.zeros(count), 0


EXPERT = Expert("A network from self-play that counts the cards and reads the others' play.", HokmExpert)
