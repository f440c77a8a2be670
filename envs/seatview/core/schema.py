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

NONE = -1
"""No seat, side or label: the value of a `Choice` that has not been made."""


def under(rules: Any, value: ByRules[T]) -> T:
    """The value under these rules."""
    return value(rules) if callable(value) else value


@dataclass(frozen=True)
class Axis:
    """Things that are numbered from 0, such as cards or seats.

    Args:
        name: The word for one of them.
        capacity: How many the game's largest variant has.
        labels: One for each, or a function from the rules to them. A `range` means plain places.
    """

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
    """The base of the kinds of field that a view is declared with. Every kind takes these keywords.

    Args:
        doc: What the field means, for `seatview show`.
        per: An axis, or several, along which the field is repeated.
        when: Whether it is in the observation, or a function of the rules that says so.
    """

    coding: ClassVar[Coding] = Coding.SCALED
    dtype: ClassVar[DTypeLike] = np.int16

    doc: str
    per: Axis | tuple[Axis, ...] = ()
    when: ByRules[bool] = True

    @property
    def repeats(self) -> tuple[Axis, ...]:
        """The axes of `per`."""
        return self.per if isinstance(self.per, tuple) else (self.per,)

    @property
    def axes(self) -> tuple[Axis, ...]:
        """The axes of the stored array."""
        return self.repeats

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the stored array."""
        return tuple(axis.capacity for axis in self.axes)

    def limits(self, rules: Any) -> tuple[int, int]:
        """For a scaled field its least and greatest value, else those of the labels' numbers.

        Args:
            rules: The game's rules.
        """
        raise NotImplementedError

    def meaning(self, rules: Any) -> str:
        """What one value is, in words.

        Args:
            rules: The game's rules.
        """
        raise NotImplementedError

    def _export_one(self, value: Any, rules: Any) -> Any:
        return value

    def export(self, value: Any, rules: Any, depth: int = 0) -> Any:
        """The value for JSON: a list along places, a dict of what is not empty along labels.

        Args:
            value: The field as it is stored.
            rules: The game's rules.
            depth: How many of the axes of `per` have been indexed already.
        """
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
    """A `Field` that is yes or no."""

    def limits(self, rules: Any) -> tuple[int, int]:
        return 0, 1

    def meaning(self, rules: Any) -> str:
        return "flag"

    def _export_one(self, value: Any, rules: Any) -> bool:
        return bool(value)


@dataclass(frozen=True)
class Count(Field):
    """A `Field` that is a whole number.

    Args:
        most: Its greatest value, or a function of the rules that gives it.
        least: The same for its least.
    """

    most: ByRules[int]
    _: KW_ONLY
    least: ByRules[int] = 0

    def limits(self, rules: Any) -> tuple[int, int]:
        return under(rules, self.least), under(rules, self.most)

    def meaning(self, rules: Any) -> str:
        return "count, {} to {}".format(*self.limits(rules))


@dataclass(frozen=True)
class Amount(Count):
    """A `Count` that needs more than 16 bits, such as a stack of chips."""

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
    """A `Field` that is one of some labels, stored as its number.

    Args:
        of: The axis that has the labels.
        optional: Whether it may also be `NONE`.
    """

    coding = Coding.ONE_HOT
    _: KW_ONLY
    optional: bool = False

    def meaning(self, rules: Any) -> str:
        return f"one {self.of.name}{' or none' * self.optional}"

    def _export_one(self, value: Any, rules: Any) -> Label | None:
        return None if value == NONE else self.labels(rules)[value]


@dataclass(frozen=True)
class Set(_Labelled):
    """A `Field` that is a set of labels, stored as bits.

    Args:
        of: The axis that has the labels, 64 at most.
    """

    coding = Coding.BITS
    dtype = np.int64

    def meaning(self, rules: Any) -> str:
        return f"set of {self.of.name}s"

    def _export_one(self, value: Any, rules: Any) -> list[Label]:
        labels = self.labels(rules)
        return [labels[item] for item in members(value % 2**64)]  # the last label is the sign bit


@dataclass(frozen=True)
class Order(_Labelled):
    """A `Field` of some labels in order, stored as each label's rank: 1 for the first, 0 if it is absent.

    Args:
        of: The axis that has the labels.
    """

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
    """A `Field` of labels that may repeat, stored as a count for each.

    Args:
        of: The axis that has the labels.
        most: How often one can be in it, or a function of the rules that says so.
    """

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
    """A `Field` of labels in the order that they came, such as the moves so far.

    They are stored by their numbers counted from 1, as actions are, and zeros fill the rest. See `append`.

    Args:
        of: The axis that has the labels.
        places: An axis with a place for each item that it can hold.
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
    """An axis of so many plain places.

    Args:
        name: The word for one of them, such as "turn".
        count: How many there are.
    """
    return Axis(name, count, range(count))


def in_order(ranks: Any) -> list[int]:
    """The items of an `Order` field, first to last. For Python: a kernel uses `ranked`.

    Args:
        ranks: The field as it is stored.
    """
    return sorted((item for item, rank in enumerate(ranks) if rank), key=ranks.__getitem__)


def fields_of(view: type[Record]) -> dict[str, Field]:
    """A view's fields, in the order that they are encoded."""
    return {name: member for name, member in view.members.items() if isinstance(member, Field)}
