"""The kinds of field that a view is declared with.

A view's record, its place in the observation, `to_dict` and the docs table all come from this one
declaration. A record always has room for the largest variant of its game; the rules in force decide how
much of it is encoded. So a label list or a limit may be a function of the rules.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Any, ClassVar, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from seatview._compiler.record import Record
from seatview.core.bits import members

T = TypeVar("T")
ByRules: TypeAlias = T | Callable[[Any], T]
Label: TypeAlias = str | int

NONE = -1  # the value of a Choice that has not been made


def under(rules: Any, value: ByRules[T]) -> T:
    """The value under these rules."""
    return value(rules) if callable(value) else value


@dataclass(frozen=True)
class Axis:
    """Things that are numbered from 0, such as cards or seats. A `range` of labels means plain places."""

    name: str
    capacity: int
    labels: ByRules[Sequence[Label]]


class Coding(IntEnum):
    """How a stored value becomes floats."""

    BITS = 0  # one 0 or 1 for each possible member of a set
    ONE_HOT = 1
    SCALED = 2  # (value - least) / (most - least)
    WIDE = 3  # the same, for a value of 32 bits


@dataclass(frozen=True, kw_only=True)
class Field:
    """`per` repeats the field along one axis or several. `when` leaves it out of some variants."""

    coding: ClassVar[Coding] = Coding.SCALED
    dtype: ClassVar[DTypeLike] = np.int16

    doc: str
    per: Axis | tuple[Axis, ...] = ()
    when: ByRules[bool] = True

    @property
    def repeats(self) -> tuple[Axis, ...]:
        return self.per if isinstance(self.per, tuple) else (self.per,)

    @property
    def axes(self) -> tuple[Axis, ...]:
        """The axes of the stored array."""
        return self.repeats

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.capacity for axis in self.axes)

    def limits(self, rules: Any) -> tuple[int, int]:
        """For a scaled field its least and greatest value, else those of the labels' numbers."""
        raise NotImplementedError

    def meaning(self, rules: Any) -> str:
        """What one value is, in words."""
        raise NotImplementedError

    def _export_one(self, value: Any, rules: Any) -> Any:
        return value

    def export(self, value: Any, rules: Any, depth: int = 0) -> Any:
        """The value for JSON: a list along places, a dict of what is not empty along labels."""
        if depth == len(self.repeats):
            return self._export_one(value, rules)
        labels = under(rules, self.repeats[depth].labels)
        items = [self.export(item, rules, depth + 1) for item in value[: len(labels)]]
        if isinstance(labels, range):
            return items
        chosen = isinstance(self, Choice)  # where 0 may be a label, and None stands for empty
        pairs = zip(labels, items, strict=True)
        return {str(label): item for label, item in pairs if (item is not None if chosen else item)}


@dataclass(frozen=True)
class Flag(Field):
    """Yes or no."""

    def limits(self, rules: Any) -> tuple[int, int]:
        return 0, 1

    def meaning(self, rules: Any) -> str:
        return "flag"

    def _export_one(self, value: Any, rules: Any) -> bool:
        return bool(value)


@dataclass(frozen=True)
class Count(Field):
    """A whole number from `least` to `most`."""

    most: ByRules[int]
    _: KW_ONLY
    least: ByRules[int] = 0

    def limits(self, rules: Any) -> tuple[int, int]:
        return under(rules, self.least), under(rules, self.most)

    def meaning(self, rules: Any) -> str:
        return "count, {} to {}".format(*self.limits(rules))


@dataclass(frozen=True)
class Amount(Count):
    """A count that needs more than 16 bits, such as a stack of chips."""

    coding = Coding.WIDE
    dtype = np.int32


@dataclass(frozen=True)
class _Labelled(Field):
    of: Axis

    def labels(self, rules: Any) -> Sequence[Label]:
        return under(rules, self.of.labels)

    def limits(self, rules: Any) -> tuple[int, int]:
        return 0, len(self.labels(rules)) - 1


@dataclass(frozen=True)
class Choice(_Labelled):
    """One of the labels, by its number; or NONE, if it is `optional`."""

    coding = Coding.ONE_HOT
    _: KW_ONLY
    optional: bool = False

    def meaning(self, rules: Any) -> str:
        return f"one {self.of.name}{' or none' * self.optional}"

    def _export_one(self, value: Any, rules: Any) -> Label | None:
        return None if value == NONE else self.labels(rules)[value]


@dataclass(frozen=True)
class Set(_Labelled):
    """A bit set of up to 64 labels."""

    coding = Coding.BITS
    dtype = np.int64

    def meaning(self, rules: Any) -> str:
        return f"set of {self.of.name}s"

    def _export_one(self, value: Any, rules: Any) -> list[Label]:
        labels = self.labels(rules)
        return [labels[item] for item in members(value % 2**64)]  # the last label is the sign bit


@dataclass(frozen=True)
class Order(_Labelled):
    """Some of the labels in order, stored as each label's rank: 1 for the first, 0 if it is absent."""

    @property
    def axes(self) -> tuple[Axis, ...]:
        return (*self.repeats, self.of)

    def limits(self, rules: Any) -> tuple[int, int]:
        return 0, len(self.labels(rules))

    def meaning(self, rules: Any) -> str:
        return f"order of {self.of.name}s"

    def _export_one(self, value: Any, rules: Any) -> list[Label]:
        labels = self.labels(rules)
        return [labels[item] for item in in_order(value)]


@dataclass(frozen=True)
class Bag(_Labelled):
    """Labels that may repeat up to `most` times, stored as a count for each."""

    most: ByRules[int]

    @property
    def axes(self) -> tuple[Axis, ...]:
        return (*self.repeats, self.of)

    def limits(self, rules: Any) -> tuple[int, int]:
        return 0, under(rules, self.most)

    def meaning(self, rules: Any) -> str:
        return f"{self.of.name}s, up to {under(rules, self.most)} of each"

    def _export_one(self, value: Any, rules: Any) -> list[Label]:
        return [label for item, label in enumerate(self.labels(rules)) for _ in range(value[item])]


@dataclass(frozen=True)
class Series(_Labelled):
    """Labels in the order that they came, such as the moves so far, with room for one in each of `places`.

    They are stored by their numbers counted from 1, as actions are, and zeros fill the rest. See `append`.
    """

    coding = Coding.ONE_HOT
    places: Axis

    @property
    def axes(self) -> tuple[Axis, ...]:
        return (*self.repeats, self.places)

    def meaning(self, rules: Any) -> str:
        return f"up to {len(under(rules, self.places.labels))} {self.of.name}s, in order"

    def _export_one(self, value: Any, rules: Any) -> list[Label]:
        labels = self.labels(rules)
        return [labels[item - 1] for item in value if item]


def places(name: str, count: int) -> Axis:
    """An axis of so many plain places."""
    return Axis(name, count, range(count))


def in_order(ranks: Any) -> list[int]:
    """The items of an Order field, first to last."""
    return sorted((item for item, rank in enumerate(ranks) if rank), key=ranks.__getitem__)


def fields_of(view: type[Record]) -> dict[str, Field]:
    """A view's fields, in the order that they are encoded."""
    return {name: member for name, member in view.members.items() if isinstance(member, Field)}
