"""The settings and features that suit each game."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from seatview.core.game import Game, GameLike, load_game
from seatview_training import games
from seatview_training.features import Features
from seatview_training.settings import Settings, layered

# Where good play is mixed, plain self-play circles the equilibrium. A magnet that trails it damps that.
MIXED: dict[str, Any] = {"magnet": 0.3, "magnet_rate": 0.01, "entropy_end": 0.02}


@dataclass(frozen=True)
class Preset:
    settings: Mapping[str, Any] | Callable[[Any], Mapping[str, Any]]
    """Changes to the defaults, or a function from the rules to them."""
    features: Features | None = None
    """For the network `moves`."""


@cache
def preset_of(name: str) -> Preset:
    if any(module.name == name for module in pkgutil.iter_modules(games.__path__)):
        return importlib.import_module(f"{games.__name__}.{name}").PRESET
    return Preset({})


def suited_to(game: Game) -> Mapping[str, Any]:
    """The game's changes to the default settings."""
    settings = preset_of(game.name).settings
    return settings(game.rules) if callable(settings) else settings


def preset(game: GameLike, /, **changes: Any) -> Settings:
    """The settings that suit a game, with these changes."""
    return layered(suited_to(load_game(game)), changes)
