"""An expert of two networks: one has learned to win a deal, and the other to score in it."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from seatview.core import Array, GameSpec, Moves, driver, local
from seatview.core.move_lists import write_mask
from seatview.engine.game import Game
from seatview.engine.kernels import guarded, kernels
from seatview.engine.tables import states_at
from seatview.errors import InvalidInput
from seatview_baselines.bot import WRONG_MASK, mask_fits
from seatview_baselines.experts.lines import LineRules, play_lines
from seatview_baselines.networks.checkpoint import load_network
from seatview_baselines.networks.decisions import Decisions, new_decisions
from seatview_baselines.networks.features import Features, decision_writer, width
from seatview_baselines.networks.forward import write_logits
from seatview_baselines.networks.policy import masked_softmax
from seatview_baselines.policies import MixedPolicy
from seatview_baselines.search.improvement.simulator import Simulator
from seatview_baselines.search.pimc import shortlister

OBJECTIVES = "win", "points"


class ByObjective(MixedPolicy):
    """It asks the network that suits the rules and the score.

    Args:
        game: The game that it plays.
        folder: It holds the checkpoints `win` and `points`, which read the same features.
        points_matter: A kernel, (view): whether to play for points, and not only to win the deal.
        rules: For the playouts of `search`.
        greedy: Play the likeliest move, and never sample.
    """

    def __init__(
        self,
        game: Game,
        folder: Path,
        points_matter: Callable[[Any], bool],
        rules: LineRules,
        greedy: bool = True,
    ) -> None:
        super().__init__(game, "expert")
        self.folder, self._points_matter, self.rules, self._greedy = folder, points_matter, rules, greedy
        self.networks = for_win, for_points = tuple(
            load_network(folder / objective, game) for objective in OBJECTIVES
        )
        if not for_win.features or for_win.features is not for_points.features:
            raise InvalidInput(f"The networks in {folder} must be of the kind moves, with the same features.")
        self._features = for_win.features

    def softened(self) -> MixedPolicy:
        return ByObjective(self.game, self.folder, self._points_matter, self.rules, greedy=False)

    def simulator(self) -> type[Simulator]:
        return InLines

    def _chances(self, observations: Array, masks: Array) -> Array:
        views, features = self.game.read_views(observations), self._features
        contexts = np.empty((len(views), width(features.Context)), np.float32)
        decisions = new_decisions(contexts, width(features.Move), int(np.count_nonzero(masks)))
        describe = _describer(self.game.spec, features, self._points_matter)
        listed, objectives = np.empty_like(masks), np.zeros(len(views), np.int64)
        if not describe(views, masks, listed, decisions, objectives):
            raise InvalidInput(WRONG_MASK)
        logits, chances = np.zeros(masks.shape, np.float32), np.zeros(masks.shape)
        for objective, network in enumerate(self.networks):
            if len(rows := np.flatnonzero(objectives == objective)):
                write_logits(network.network, decisions, rows, logits)
        if not masked_softmax(logits, listed, self._greedy, chances):
            raise InvalidInput(f"The networks in {self.folder} give numbers that are not finite.")
        return chances


class InLines(Simulator):
    """It plays the worlds out with the one network that suits the objective."""

    player: ByObjective

    def outcomes(self, worlds: Array, moves: Array, key: int) -> tuple[Array, int]:
        network, rules = self.player.networks[self.by_points], self.player.rules
        starts = states_at(worlds, np.arange(len(worlds)).repeat(len(moves)))
        ends, asked = play_lines(network, rules, starts, np.tile(moves, len(worlds)))
        return rules.worth(starts, ends, self.by_points).reshape(len(worlds), -1).astype(np.float64), asked


@cache
def _describer(
    game: GameSpec, features: Features, points_matter: Callable[[Any], bool]
) -> Callable[..., bool]:
    list_moves, shorten, write_decision = (
        kernels(game).list_moves,
        shortlister(game),
        decision_writer(features),
    )

    @driver
    def describe(views: Array, masks: Array, listed: Array, decisions: Decisions, objectives: Array) -> bool:
        """False if a mask does not fit its view."""
        moves, first = local(Moves), 0
        for row in range(len(views)):
            list_moves(views[row], moves)
            if not mask_fits(moves, masks[row]):
                return False
            shorten(views[row], moves)
            write_mask(moves, listed[row])
            if moves.count > 1:
                decisions.first[row], decisions.counts[row] = first, moves.count
                write_decision(views[row], moves, decisions, row)
                first, objectives[row] = first + moves.count, points_matter(views[row])
        return True

    return guarded(game, describe)
