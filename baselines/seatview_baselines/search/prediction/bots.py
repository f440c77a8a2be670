"""`maximin`, `yomi` and `nash` as policies, for any game that has a `rewind` and an `evaluation`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from seatview._support.naming import is_whole, plain
from seatview.core import Array, Record
from seatview.core.contract import GameSpec
from seatview.core.options import Option, Real, Whole, options_of
from seatview.core.rng import draw_keys
from seatview.engine.game import NO_WORLD, Game
from seatview.engine.seat_view import SeatView
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput
from seatview_baselines.bot import WRONG_MASK, Baselines, Bot, BotSpec
from seatview_baselines.search.prediction.decision import ADAPTIVE, NASH, Decider, Reasons, decider
from seatview_baselines.search.prediction.explanation import Explanation, read_reasons
from seatview_baselines.search.prediction.layers import MAX_LAYER, MAX_SAMPLES, Plan
from seatview_baselines.search.prediction.lookahead import MAX_DEPTH
from seatview_baselines.search.prediction.matrix import MAX_WIDTH


@dataclass(frozen=True)
class Layer(Option):
    """A fixed layer, or `adaptive`, which `None` means as well."""

    doc: str
    default = "adaptive"

    @property
    def allowed(self) -> str:
        return f"adaptive or a whole number from 0 to {MAX_LAYER}"

    def read(self, value: Any) -> int | str | None:
        if value is None or (isinstance(value, str) and plain(value) == self.default):
            return self.default
        return int(value) if is_whole(value) and 0 <= value <= MAX_LAYER else None

    def stored(self, value: Any) -> int:
        return ADAPTIVE if value == self.default else value


class Params(Record):
    depth: Annotated[int, Whole(1, 1, MAX_DEPTH, "Turns of look-ahead, the present one included.")]
    samples: Annotated[int, Whole(9, 1, MAX_SAMPLES, "The most worlds that are guessed from one view.")]


class YomiParams(Params):
    layer: Annotated[int, Layer("The layer to play, or adaptive to go by an estimate of the foe's.")]
    layers: Annotated[int, Whole(4, 1, MAX_LAYER, "How many layers, from 0 up, the estimate covers.")]
    safety: Annotated[float, Real(0.1, 0.0, 1.0, "When adaptive, the least chance of the safest move.")]


class Predictor(Bot):
    """A bot that can say why it moves as it does."""

    def __init__(
        self, layer: int, kernels: Decider, game: Game, name: str, spec: BotSpec, options: Mapping[str, Any]
    ) -> None:
        self._layer, self._explain = layer, kernels.explain
        super().__init__(game, name, spec, options)

    def _compiled_params(self) -> Array:
        # All three bots run one kernel on one kind of record, so a game compiles once for them.
        plan = Plan.zeros(1)
        for name, option in options_of(YomiParams).items():
            plan[name] = option.stored(self.options.get(name, option.default))
        plan["width"] = self.game.num_actions
        if "layer" not in self.options:
            plan["layer"] = self._layer
        return plan

    def explain(self, obs: Observation, rng: np.random.Generator) -> Explanation:
        """The reasons for the move that `act` makes with an equal `rng`, which it advances as `act` does."""
        observations, masks = self._unpack(obs, batched=False)
        key, views, reasons = draw_keys(rng, 1)[0], self.game.read_views(observations), Reasons.zeros(1)
        if np.flatnonzero(masks[0]).tolist() != SeatView(self.game, views).legal_actions():
            raise InvalidInput(WRONG_MASK)
        if not self._explain(views, self._params, key, reasons):
            raise InvalidInput(NO_WORLD)
        return read_reasons(self.name, self.game.action_names, Plan.read(self._params[0]), reasons[0])


def _cannot_play(game: Game) -> str | None:
    if lack := game.traits.lacking("zero_sum"):
        return f"it predicts a foe, and the game {lack}."
    fits = game.num_seats == 2 and game.num_actions <= MAX_WIDTH
    return None if fits else f"it is for two seats and at most {MAX_WIDTH} actions."


def predictors(game: GameSpec, own: Baselines) -> dict[str, BotSpec]:
    """The three bots by name, or none if the game lacks what they need."""
    if game.rewind is None or own.evaluation is None:
        return {}
    kernels = decider(game, own.evaluation)
    bots = {
        "maximin": ("Plays the move whose worst case is best.", Params, 0),
        "yomi": ("Counters the foe at a fixed layer of prediction, or estimates it.", YomiParams, ADAPTIVE),
        "nash": ("Plays the mixed equilibrium of the turn's payoff matrix.", Params, NASH),
    }
    return {
        name: BotSpec(
            doc,
            kernels.choose,
            params,
            own.search_defaults.get(name, {}),
            _cannot_play,
            partial(Predictor, layer, kernels),
        )
        for name, (doc, params, layer) in bots.items()
    }
