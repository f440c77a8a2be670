"""The settings that suit each game."""

from collections.abc import Mapping
from typing import Any

from seatview.engine.game import Game, GameLike, load_game
from seatview.registry import find_spec, game_names
from seatview_baselines.networks.presets import Preset, preset_for
from seatview_training.config.settings import Settings, layered

# Who wins a match says little about any one move. Each deal's points say more, and add up to the match.
_IN_MATCHES = {"reward": "points"}


def preset_of(name: str) -> Preset:
    """That of a registered game.

    Nothing here calls it: it stays for programs written for version 0.1.0.
    """
    return preset_for(find_spec(name)) if name in game_names() else Preset({})


def suited_to(game: Game) -> Mapping[str, Any]:
    """The game's changes to the default settings."""
    settings = preset_for(game.spec).settings
    own = settings(game.rules) if callable(settings) else settings
    return {**_IN_MATCHES, **own} if game.rules.match and game.spec.match_winners else own


def preset(game: GameLike, /, **changes: Any) -> Settings:
    """The settings that suit a game, with these changes.

    Args:
        game: A name, with options if you like, or a loaded game.
        **changes: Any of the fields of `Settings`.
    """
    return layered(suited_to(load_game(game)), changes)
