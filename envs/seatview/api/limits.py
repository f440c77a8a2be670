"""The limits on an episode's length that Gymnasium and PettingZoo each have a keyword for."""

from collections.abc import Mapping
from typing import Any

from seatview.core.options import check_whole
from seatview.engine.game import Game, GameLike, load_game

MAX_STEPS = 10**12


def load_limited(
    game: GameLike, options: Mapping[str, Any], keyword: str, limit: int | None
) -> tuple[Game, int | None]:
    """The game, and the checked limit. A game that has an option of the same name takes the value itself."""
    loaded = load_game(game, **options)
    if limit is None:
        return loaded, None
    if keyword in loaded.rules:
        return load_game(loaded, **{keyword: limit}), None
    return loaded, check_whole(keyword, limit, 1, MAX_STEPS)
