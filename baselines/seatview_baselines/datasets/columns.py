"""The format of a dataset: its columns, and what the file says about itself."""

import importlib.util
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import seatview
from seatview.core import Array
from seatview.engine.game import Game
from seatview.errors import MissingExtra

FORMAT = 1
MAGIC = b"PAR1"  # the first and the last bytes of a Parquet file
KEY = "seatview"
PANDAS_KEY = "PANDAS_ATTRS"  # pandas reads it into `frame.attrs`, and writes it again when a frame is saved

COLUMNS: Mapping[str, type] = {
    "episode": np.int64,
    "seat": np.int32,
    "step": np.int32,
    "policy": object,
    "observation": np.float32,
    "action_mask": np.int8,
    "action": np.int32,
    "action_name": object,
    "probability": np.float32,
    "reward": np.float32,
    "return": np.float32,
    "forfeited": np.bool_,
    "text": object,
}
MASK, MAY_BE_NULL = "action_mask", "probability"
PAGE_BYTES = 2**22  # of the rows that are encoded together

Rows = dict[str, Array]
"""By column. Text is an array of objects, and a probability that is not known is NaN."""


def description(game: Game, policies: Sequence[str]) -> dict[str, Any]:
    """It leaves out the seed, from which every hidden card would follow."""
    return {
        "format": FORMAT,
        "seatview": seatview.__version__,
        "game": game.id,
        "rules": game.rules.to_dict(),
        "policies": list(policies),
    }


def metadata(game: Game, policies: Sequence[str]) -> dict[str, str]:
    about = description(game, policies)
    return {KEY: json.dumps(about), PANDAS_KEY: json.dumps({KEY: about})}


def size_of(rows: Rows) -> int:
    """About how many bytes they hold."""
    return sum(column.nbytes for column in rows.values()) + sum(map(len, rows.get("text", ())))


def joined(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def require_pyarrow() -> None:
    if importlib.util.find_spec("pyarrow") is None:
        raise MissingExtra(
            'Datasets need pyarrow. Run pip install ".[datasets]" in the seatview folder, '
            "or anywhere pip install pyarrow"
        )
