"""The settings and features that suit each game's training."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from seatview._support.naming import shown
from seatview.core.contract import GameSpec
from seatview.engine.game import Game
from seatview.errors import InvalidInput
from seatview.registry import supplied
from seatview_baselines.networks.features import Features

# Where good play is mixed, plain self-play circles the equilibrium. A magnet that trails it damps that.
MIXED: dict[str, Any] = {"magnet": 0.3, "magnet_rate": 0.01, "entropy_end": 0.02}


@dataclass(frozen=True)
class Preset:
    """How to train in one game: the settings that suit it, and the features that its networks read."""

    settings: Mapping[str, Any] | Callable[[Any], Mapping[str, Any]]
    """Changes to the defaults, or a function from the rules to them."""
    features: Features | None = None
    """For the network `moves`."""
    other_features: Sequence[Features] = ()
    """Further versions, which the setting `features` and a checkpoint can name."""


@cache
def preset_for(spec: GameSpec) -> Preset:
    """The game's own, or one that changes nothing."""
    return supplied(spec, spec.preset, "seatview_baselines.bots.{}.features:PRESET", Preset) or Preset({})


def features_for(game: Game, version: Any = None) -> Features:
    """Those of the network `moves`: of this version, or by default the preset's own."""
    preset = preset_for(game.spec)
    if not preset.features:
        raise InvalidInput(f"{game.name} has no features for the network moves. Use mlp, or your own.")
    known = preset.features, *preset.other_features
    for features in known:
        if version in (None, features.version):
            return features
    versions = " and ".join(str(features.version) for features in known)
    raise InvalidInput(
        f"Features of version {shown(version)} need a newer seatview: this one has {versions}."
    )
