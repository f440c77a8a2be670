"""The shape of a network, as a checkpoint describes it."""

from collections.abc import Mapping
from typing import Any

from seatview._support.naming import unknown
from seatview.core.options import Wholes
from seatview.engine.game import Game
from seatview_baselines.networks.presets import features_for

FEED_FORWARD = "mlp", "moves"
KINDS = *FEED_FORWARD, "gru"
HIDDEN = Wholes((), 1, 16_384, 16, "")


def check_shape(game: Game, shape: Mapping[str, Any]) -> dict[str, Any]:
    """That of a shipped kind, in its standard form."""
    if (kind := shape["kind"]) not in KINDS:
        raise unknown("kind of network", kind, [*KINDS, "custom"])
    hidden = HIDDEN.check("hidden", shape["hidden"])
    if kind != "moves":
        return {"kind": kind, "hidden": hidden}
    version = features_for(game, shape["features"] or 0).version
    move_hidden = HIDDEN.check("move_hidden", shape["move_hidden"])
    return {"kind": kind, "features": version, "hidden": hidden, "move_hidden": move_hidden}
