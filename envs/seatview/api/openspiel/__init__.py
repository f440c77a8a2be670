"""Our games for OpenSpiel's algorithms, and OpenSpiel's policies for our arena. See docs/openspiel.md."""

from seatview.errors import MissingExtra

try:
    import pyspiel  # noqa: F401
except ImportError as error:
    raise MissingExtra(
        f"seatview.api.openspiel needs OpenSpiel ({error}). "
        'Install seatview with its openspiel extra: run pip install ".[openspiel]" in its folder.'
    ) from error

from seatview.api.openspiel.bots import as_bot
from seatview.api.openspiel.game import SpielGame, SpielState, load_game
from seatview.api.openspiel.policies import as_policy

__all__ = ["SpielGame", "SpielState", "as_bot", "as_policy", "load_game"]
