"""A network of a shipped kind that runs in compiled code, without torch."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from seatview._compiler.thread_pool import ThreadPool
from seatview.core import Array
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview_baselines.networks.decisions import Decisions, list_masks, new_decisions
from seatview_baselines.networks.features import describe_all, width
from seatview_baselines.networks.forward import Network, write_logits
from seatview_baselines.networks.gru import write_recalled_logits
from seatview_baselines.networks.layout import Layout, aligned_zeros
from seatview_baselines.networks.presets import features_for
from seatview_baselines.networks.shapes import check_shape


class CompiledNetwork:
    """It has the shape that a checkpoint describes, and weights of 0 until it loads others."""

    def __init__(self, game: Game, shape: Mapping[str, Any]) -> None:
        self.game, self.shape = game, check_shape(game, shape)
        self.features = features_for(game, self.shape["features"]) if self.shape["kind"] == "moves" else None
        self.context_width = width(self.features.Context) if self.features else game.observation_size
        self.move_width = width(self.features.Move) if self.features else 0
        self.memory_size = self.shape["hidden"][-1] if self.shape["kind"] == "gru" else 0
        self._layout = Layout(self.shape, self.context_width, self.move_width, game.num_actions)
        self.shapes = {name: place.shape for name, place in self._layout.places.items()}
        """Of its parameters, by the names that torch gives them."""

    @cached_property
    def network(self) -> Network:
        """What kernels take. It is made on first use, so that a false shape in a file allocates nothing."""
        layout = self._layout
        return Network(layout.plan, layout.layers, aligned_zeros(layout.size), self.game.layout.pieces)

    def named(self, flat: Array | None = None) -> dict[str, Array]:
        """Views, with the `shapes`, of the weights or of another array in their layout."""
        flat = self.network.weights if flat is None else flat
        return {
            name: flat[start : start + math.prod(padded)].reshape(padded).T[tuple(map(slice, shape))]
            for name, (start, padded, shape) in self._layout.places.items()
        }

    def load(self, weights: Mapping[str, Any]) -> None:
        """Copy in arrays that have the `shapes`."""
        for name, view in self.named().items():
            view[...] = weights[name]

    def logits(self, observations: Array, masks: Array) -> Array:
        """float32 [n, num_actions], for checked arrays. With no choice, or no such move, it has 0."""
        logits = np.zeros(masks.shape, np.float32)
        write_logits(self.network, self._decisions(observations, masks), np.arange(len(masks)), logits)
        return logits

    def recall(self, observations: Array, masks: Array, memory: Array) -> tuple[Array, Array]:
        """The same of a `gru`, and its next memory."""
        logits, after = np.zeros(masks.shape, np.float32), np.array(memory, np.float32, order="C")
        if after.shape != (len(masks), self.memory_size):
            raise InvalidInput(f"Expected memory of shape {len(masks), self.memory_size}, not {after.shape}.")
        decisions, rows = self._decisions(observations, masks), np.arange(len(masks))
        write_recalled_logits(self.network, self._layout.gates, decisions, rows, after, logits)
        return logits, after

    def _decisions(self, observations: Array, masks: Array) -> Decisions:
        observations, room = self.game.check_floats(observations, batched=True), int(np.count_nonzero(masks))
        if masks.shape != (shape := (len(observations), self.game.num_actions)):
            raise InvalidInput(f"Expected action masks of shape {shape}, not {masks.shape}.")
        if self.features:
            return describe_all(self.game, self.features, observations, room)
        self.game.read_views(observations)  # to refuse what no game could have shown
        decisions = new_decisions(observations, 0, room)
        ThreadPool(max(len(masks), 1), 1).run(list_masks, masks, np.ones(len(masks), bool), decisions, 0)
        return decisions

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the weights by name, so it outlasts any change to their layout."""
        return CompiledNetwork, (self.game, self.shape), self.named()

    __setstate__ = load
