"""A policy that looks its moves up by observation, and its table as text."""

import hashlib
import warnings
from typing import Any

import numpy as np

from seatview.core import Array
from seatview.core.base import BaseView
from seatview.core.schema import fields_of
from seatview.core.text import field_lines
from seatview.engine.drivers import encode_many
from seatview.engine.game import Game
from seatview.engine.tables import Observation
from seatview_baselines.policies import MixedPolicy

_MISSING = -1
_LEAST_SHOWN = 0.0005  # a smaller probability would read 0.000


class TablePolicy(MixedPolicy):
    """It has a row for each observation at which a seat has a choice.

    In a match it plays each deal as it would the first. Where it has no row, it warns, and takes every legal
    action alike.
    """

    def __init__(self, game: Game, name: str, obs: Observation, chances: Array) -> None:
        super().__init__(game, name)
        self.obs = obs
        self.chances = chances
        self._order = np.argsort(_keys(obs["observation"]))

    def table(self) -> str:
        """A line for each row: the fields of the view that vary, and the probability of each move."""
        views = self.game.read_views(self.obs["observation"])
        worded = [
            dict(line.split(": ", 1) for line in field_lines(self.game.spec.View.read(view)))
            for view in views
        ]
        columns = [[name, *(row[name] for row in worded)] for name in (worded[0] if worded else ())]
        columns = [column for column in columns if len(set(column[1:])) > 1]
        widths = [max(map(len, column)) for column in columns]
        lines = zip(*columns, ["Moves", *map(self._worded, self.chances)], strict=True)
        return "\n".join("  ".join([*map(str.ljust, cells, widths), moves]) for *cells, moves in lines)

    def _worded(self, chances: Array) -> str:
        actions = np.flatnonzero(chances >= _LEAST_SHOWN)
        return ", ".join(f"{self.game.action_names[action]} {chances[action]:.3f}" for action in actions)

    def rows(self) -> list[dict[str, Any]]:
        """Ready for JSON: each row's whole `view`, and its `probabilities` by the legal actions' names."""
        rows, names = [], self.game.action_names
        for observation, mask, chances in zip(
            self.obs["observation"], self.obs["action_mask"], self.chances.tolist(), strict=True
        ):
            legal = {names[action]: chances[action] for action in np.flatnonzero(mask)}
            rows.append({"view": self.game.decode(observation).to_dict(), "probabilities": legal})
        return rows

    def digest(self) -> bytes:
        """It changes when the table does."""
        return hashlib.sha256(self.obs["observation"].tobytes() + self.chances.tobytes()).digest()

    def _chances(self, observations: Array, masks: Array) -> Array:
        rows, has_choice = self._find(observations), masks.sum(axis=1) > 1
        if len(missed := np.flatnonzero(rows == _MISSING)):
            rows[missed] = self._find(self._in_the_first_deal(observations[missed]))
        if (has_choice & (rows == _MISSING)).any():
            warnings.warn(
                f"The policy {self.name} met an observation that is not in its table. "
                "At such observations it takes every legal action alike.",
                stacklevel=1,
            )
        weights = np.zeros(masks.shape)
        weights[rows != _MISSING] = self.chances[rows[rows != _MISSING]]
        weights *= masks
        return in_proportion(weights, masks)

    def _find(self, observations: Array) -> Array:
        if not len(self._order):
            return np.full(len(observations), _MISSING)
        known, keys = _keys(self.obs["observation"]), _keys(observations)
        rows = self._order[np.searchsorted(known, keys, sorter=self._order) % len(known)]
        return np.where(known[rows] == keys, rows, _MISSING)

    def _in_the_first_deal(self, observations: Array) -> Array:
        """With no score. Decoding also refuses what no game could have shown."""
        views, plain = self.game.read_views(observations), np.empty_like(observations)
        for name in fields_of(BaseView):
            views[name] = 0
        encode_many(views, self.game.layout.pieces, plain)
        return plain


def in_proportion(weights: Array, masks: Array) -> Array:
    """[row, action] probabilities. A row with no weight takes every legal action alike."""
    weights = np.where(weights.any(axis=1, keepdims=True), weights, masks)
    return weights / weights.sum(axis=1, keepdims=True)


def reading_order(observations: Array, depths: Array) -> Array:
    """First choices first, and among those by the view's fields in turn, each in the order of its labels."""
    by_fields = np.argsort(_keys(observations.astype(">f4")))[::-1]
    return by_fields[np.argsort(depths[by_fields], kind="stable")]


def _keys(observations: Array) -> Array:
    """The same memory, with each row as one item that sorts by its bytes."""
    return observations.view(f"V{observations.itemsize * observations.shape[1]}").ravel()
