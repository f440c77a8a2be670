"""The copies of a policy with memory: one for each game and seat, with one set of weights among them.

The games of a batch draw in turn from one random stream, so they cannot be played a few at a time with the
same result. All their copies must exist at once. What can be saved is the arrays that are alike in all.
"""

import copy
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from seatview.core import Array

UNSHARED_BYTES = 2**24  # sharing costs a comparison at each move, so it begins only above this many
_PAGE = 4096  # bytes; a smaller array is not shared, and changes are kept in pieces of this size


@dataclass
class _Copy:
    policy: Any
    changes: tuple[Array, Array] | None = None
    """The numbers and contents of the shared pages that it has written. None if it shares nothing."""


class PolicyCopies:
    """Each copy behaves as `copy.deepcopy` of the policy, taken and reset at its first move."""

    def __init__(self, policy: Any, playing: Mapping[int, Mapping[int, Any]] = {}) -> None:
        """`playing` has the copies that are in a game already, by row and seat."""
        self._policy = policy
        self._games = {row: {seat: _Copy(one) for seat, one in at.items()} for row, at in playing.items()}
        self._weights: list[Any] = []
        self._shared: _SharedWeights | None = None

    def act(self, row: int, seat: int, obs: Any, rng: np.random.Generator) -> Any:
        """The move of the copy that has this seat in this game."""
        if seat not in (seats := self._games.setdefault(row, {})):
            seats[seat] = self._fresh()
        with self._awake(seats[seat]) as policy:
            return policy.act(obs, rng)

    def forget(self, rows: Array) -> None:
        """Drop the copies of these games."""
        for row in rows.tolist():
            self._games.pop(row, None)

    def _fresh(self) -> _Copy:
        others = len(self._games) - 1
        if not self._shared and others * sum(each.nbytes for each in self._weights) > UNSHARED_BYTES:
            self._shared = _SharedWeights(self._weights)
        if self._shared:
            fresh = self._shared.copy_of(self._policy)
        else:
            memo: dict[int, Any] = {}
            fresh = _Copy(copy.deepcopy(self._policy, memo))
            self._weights = _shareable(memo.get(id(memo), ()))  # where deepcopy lists all that it copied
        with self._awake(fresh) as policy:
            policy.reset()
        return fresh

    @contextmanager
    def _awake(self, one: _Copy) -> Iterator[Any]:
        """Inside, the shared arrays hold what this copy last left in them."""
        if self._shared is None or one.changes is None:
            yield one.policy
            return
        try:
            self._shared.apply(one.changes)
            yield one.policy
        finally:
            one.changes = self._shared.take_changes()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a deep copy would part the arrays from their buffer, so it gets whole copies."""

        def whole(one: _Copy) -> _Copy:
            with self._awake(one) as policy:
                return one if one.changes is None else _Copy(copy.deepcopy(policy))

        games = {row: {seat: whole(one) for seat, one in at.items()} for row, at in self._games.items()}
        return vars(self) | {"_games": games, "_weights": [], "_shared": None}


class _SharedWeights:
    """One buffer behind the arrays of many copies. What a copy writes is taken out after its move."""

    def __init__(self, weights: Sequence[Any]) -> None:
        sizes = [-(-each.nbytes // _PAGE) * _PAGE for each in weights]
        memory = np.zeros(sum(sizes) + _PAGE, np.uint8)
        # Aligned, since the rounding of vector arithmetic can depend on an array's address.
        buffer = memory[-memory.ctypes.data % _PAGE :][: sum(sizes)]
        places = np.split(buffer, np.cumsum(sizes)[:-1])
        self._slots = [(each, _layout(each), place) for each, place in zip(weights, places, strict=True)]
        self._pages = buffer.view(np.uint64).reshape(-1, _PAGE // 8)
        self._load()
        self._original = self._pages.copy()

    def copy_of(self, policy: Any) -> _Copy:
        """A deep copy whose large arrays lie in the buffer."""
        memo = self._load()  # anew, since the policy may have been trained further
        try:
            copied = copy.deepcopy(policy, memo)
        finally:
            changes = self.take_changes()
        return _Copy(copied, changes)

    def apply(self, changes: tuple[Array, Array]) -> None:
        numbers, contents = changes
        self._pages[numbers] = contents

    def take_changes(self) -> tuple[Array, Array]:
        """The pages that differ from the original, which is then restored."""
        numbers = np.flatnonzero((self._pages != self._original).any(axis=1))
        contents = self._pages[numbers]
        self._pages[numbers] = self._original[numbers]
        return numbers, contents

    def _load(self) -> dict[int, Any]:
        """Write the policy's arrays into the buffer, and return their stand-ins as a memo for deepcopy."""
        return {
            id(weights): _stand_in(weights, place)
            for weights, layout, place in self._slots
            if _layout(weights) == layout
        }


def _shareable(parts: Sequence[Any]) -> list[Any]:
    """The large NumPy arrays and torch tensors that are plain numbers in main memory."""
    found = [each for each in parts if type(each) is np.ndarray and not each.dtype.hasobject]
    if torch := sys.modules.get("torch"):
        tensors = [
            each
            for each in parts
            if type(each) in (torch.Tensor, torch.nn.Parameter) and each.is_cpu
            if each.layout == torch.strided and not each.is_quantized and not each.is_nested
        ]
        # Tensors on one storage stay joined in a deep copy, as they would not in the buffer.
        users = Counter(each.untyped_storage().data_ptr() for each in tensors)
        found += [
            each
            for each in tensors
            if users[each.untyped_storage().data_ptr()] == 1 and each.is_contiguous()
            if type(each) is torch.nn.Parameter or not (each.requires_grad or vars(each))
        ]
    return [each for each in found if each.nbytes >= _PAGE]


def _layout(weights: Any) -> tuple[Any, ...]:
    return weights.shape, weights.dtype, getattr(weights, "device", None)


def _stand_in(weights: Any, place: Array) -> Any:
    """A new array or tensor that equals this one, with its numbers in `place`."""
    if isinstance(weights, np.ndarray):
        array = np.ndarray(weights.shape, weights.dtype, place.data, strides=np.empty_like(weights).strides)
        array[...] = weights
        return array
    torch = sys.modules["torch"]
    tensor = torch.frombuffer(place, dtype=weights.dtype, count=weights.numel()).view(weights.shape)
    tensor.copy_(weights.detach())
    return (
        torch.nn.Parameter(tensor, weights.requires_grad) if type(weights) is torch.nn.Parameter else tensor
    )
