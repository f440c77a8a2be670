"""What counts as an action, and what happens to one that is not legal."""

import warnings
from typing import Any

import numpy as np

from seatview._support.naming import is_whole, shown
from seatview.core import Array
from seatview.core.options import OneOf
from seatview.errors import InvalidInput, NotAnAction

_ON_ILLEGAL = OneOf(("raise", "forfeit"), "")
_OUT_OF_RANGE = 2**62  # stands in for an integer too large to store


def as_action(value: Any) -> int:
    """Python and NumPy integers and 0-d arrays are actions; floats and bools are not."""
    if type(value) is np.int64:
        value = int(value)
    elif type(value) is not int:
        item = value[()] if isinstance(value, np.ndarray) and value.ndim == 0 else value
        if not is_whole(item):
            hint = " Use game.action_id to look up a name." if isinstance(value, str) else ""
            if type(value).__name__ == "Tensor":
                hint = " Use .item() to get the number in a tensor."
            raise NotAnAction(f"An action is an integer, not {shown(value)}.{hint}")
        value = int(item)
    return value if abs(value) < _OUT_OF_RANGE else _OUT_OF_RANGE


def as_actions(values: Any, rows: int) -> Array:
    """One action for each row, as a new int64 array."""
    if isinstance(values, list | tuple):  # item by item, or NumPy would take True for 1
        actions = np.array([as_action(value) for value in values], np.int64)
    else:
        actions = np.asarray(values)
    if actions.shape != (rows,):
        raise InvalidInput(f"Expected one action per game, shape ({rows},), not shape {actions.shape}.")
    if actions.dtype.kind not in "iu":
        raise NotAnAction(f"Actions are integers, not {actions.dtype}.")
    return actions.astype(np.int64)


class Referee:
    """Holds an environment's `on_illegal` setting, and warns of its first forfeit if asked to."""

    def __init__(self, on_illegal: str, warn: bool = False) -> None:
        self.raises = _ON_ILLEGAL.check("on_illegal", on_illegal) == "raise"
        self._warn = warn

    def object_to(self, error: Exception) -> None:
        """Raise the error, or return if the offender is to forfeit."""
        if self.raises:
            raise error
        if self._warn:
            advice = 'It forfeits. Choose from the action mask, or pass on_illegal="raise".'
            warnings.warn(f"{error} {advice}", stacklevel=4)
            self._warn = False
