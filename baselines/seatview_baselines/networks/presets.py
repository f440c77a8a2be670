"""The settings and features that suit each game's training."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from seatview.core.contract import GameSpec
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview.registry import supplied
from seatview_baselines.networks.features import Features

# Where good play is mixed, plain self-play circles the equilibrium. A magnet that trails it damps that.
MIXED: dict[str, Any] = {"magnet": 0.3, "magnet_rate": 0.01, "entropy_end": 0.02}


@dataclass(frozen=True)
class Preset:
    settings: Mapping[str, Any] | Callable[[Any], Mapping[str, Any]]
    """Changes to the defaults, or a function from the rules to them."""
    features: Features | None = None
    """For the network `moves`."""


@cache
def preset_for(spec: GameSpec) -> Preset:
    """The game's own, or one that changes nothing."""
    return supplied(spec, spec.preset, "seatview_baselines.bots.{}.features:PRESET", Preset) or Preset({})


def features_for(game: Game) -> Features:
    """Those of the network `moves`."""
    if features := preset_for(game.spec).features:
        return features
    raise InvalidInput(f"{game.name} has no features for the network moves. Use mlp, or your own.")
