"""Options of games and bots, declared once: their defaults, checks, docs and compiled form."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import DTypeLike

from seatview._compiler.record import Array, Record
from seatview._support.naming import is_whole, merge_options, plain, shown, unknown
from seatview.errors import InvalidInput


def whole_if_exact(value: Any) -> Any:
    """People write a million as 1e6. Any other value, or a float too large to be exact, stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def check_whole(name: str, value: Any, least: int, most: int) -> int:
    """The argument as an int, or an error that states its limits."""
    return Whole(least, least, most, "").check(name, value)


class Option:
    """One option. A member of a record that is annotated with an Option can be set by users."""

    dtype: ClassVar[DTypeLike] = np.int64
    default: Any
    doc: str

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        raise NotImplementedError

    def read(self, value: Any) -> Any:
        """The value in its standard form, or None if it is not allowed.

        Args:
            value: What the user gave.
        """
        raise NotImplementedError

    def typed(self, value: Any) -> Any:
        """What a user means by this value, before it is checked.

        Args:
            value: What the user gave, such as 1e6 for a million.
        """
        return value

    def stored(self, value: Any) -> Any:
        """What a kernel sees for this value.

        Args:
            value: What `read` returned.
        """
        return value

    def check(self, name: str, value: Any) -> Any:
        """The value in its standard form. It raises `InvalidInput` if the value is not allowed.

        Args:
            name: What the error calls the option.
            value: What the user gave.
        """
        standard = self.read(value)
        if standard is None:
            raise InvalidInput(f"{name} must be {self.allowed}, not {shown(value)}.")
        return standard


@dataclass(frozen=True)
class Whole(Option):
    """An option that is a whole number within limits.

    Args:
        default: Its value unless the user gives one.
        least: The lowest that is allowed.
        most: The highest.
        doc: What it means, for `seatview show`.
    """

    default: int
    least: int
    most: int
    doc: str

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.least:,} to {self.most:,}"

    def typed(self, value: Any) -> Any:
        return whole_if_exact(value)

    def read(self, value: Any) -> int | None:
        return int(value) if is_whole(value) and self.least <= value <= self.most else None


@dataclass(frozen=True)
class Real(Option):
    """An option that is a number within limits.

    Args:
        default: Its value unless the user gives one.
        least: The lowest that is allowed.
        most: The highest.
        doc: What it means, for `seatview show`.
    """

    dtype = np.float64
    default: float
    least: float
    most: float
    doc: str

    @property
    def allowed(self) -> str:
        return f"a number from {self.least:g} to {self.most:g}"

    def read(self, value: Any) -> float | None:
        number = is_whole(value) or isinstance(value, float | np.floating)
        return float(value) if number and self.least <= value <= self.most else None


@dataclass(frozen=True)
class Switch(Option):
    """An option that is True or False.

    Args:
        default: Its value unless the user gives one.
        doc: What it means, for `seatview show`.
    """

    dtype = np.bool_
    default: bool
    doc: str

    @property
    def allowed(self) -> str:
        return "True or False"

    def read(self, value: Any) -> bool | None:
        if isinstance(value, str):
            return {"true": True, "false": False}.get(plain(value))
        return bool(value) if isinstance(value, bool | np.bool_) else None


@dataclass(frozen=True)
class OneOf(Option):
    """An option that is one of a few numbers or words.

    Args:
        values: The first is the default. A kernel sees a number as it is, and a word as its place here.
        doc: What it means, for `seatview show`.
    """

    values: tuple[int, ...] | tuple[str, ...]
    doc: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "default", self.values[0])

    @property
    def allowed(self) -> str:
        *others, last = map(str, self.values)
        return f"{', '.join(others)} or {last}" if others else last

    def read(self, value: Any) -> Any:
        if value is None:  # how a bare `none` in a name arrives
            value = "none"
        value = plain(value) if isinstance(value, str) else int(value) if is_whole(value) else None
        return value if value in self.values else None

    def stored(self, value: Any) -> Any:
        return self.values.index(value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Wholes(Option):
    """An option that is a short list of positive whole numbers. A kernel sees it padded with zeros.

    Args:
        default: Its value unless the user gives one.
        least: The lowest that an item may be.
        most: The highest.
        longest: The most items that it may have.
        doc: What it means, for `seatview show`.
    """

    dtype: ClassVar[DTypeLike] = np.int16
    default: tuple[int, ...]
    least: int
    most: int
    longest: int
    doc: str

    @property
    def shape(self) -> tuple[int]:
        return (self.longest,)

    @property
    def allowed(self) -> str:
        return f"a list of 1 to {self.longest} whole numbers from {self.least} to {self.most}"

    def typed(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(whole_if_exact, value))
        return tuple(map(whole_if_exact, value)) if isinstance(value, tuple) else whole_if_exact(value)

    def read(self, value: Any) -> tuple[int, ...] | None:
        items = value.tolist() if isinstance(value, np.ndarray) else value
        items = items if isinstance(items, list | tuple) else [items]
        fit = all(is_whole(item) and self.least <= item <= self.most for item in items)
        return tuple(map(int, items)) if fit and 1 <= len(items) <= self.longest else None

    def stored(self, value: Sequence[int]) -> list[int]:
        return [*value, *[0] * (self.longest - len(value))]


def options_of(record: type[Record]) -> dict[str, Option]:
    """A record's options, its own before those that it inherits."""
    declared = {name: member for name, member in record.members.items() if isinstance(member, Option)}
    own = inspect.get_annotations(record)
    return {name: declared[name] for name in own if name in declared} | declared


class Settings(Mapping[str, Any]):
    """The checked value of every option, by key or by attribute: `rules["seats"]`, `rules.seats`."""

    def __init__(
        self, record: type[Record], owner: str, given: Mapping[str, Any], defaults: Mapping[str, Any] = {}
    ) -> None:
        declared = options_of(record)
        self._record = record
        self._defaults = {name: defaults.get(name, option.default) for name, option in declared.items()}
        self._values = dict(self._defaults)
        for name, value in merge_options(given.items()).items():
            if name not in declared:
                raise unknown(f"{owner} option", name, declared)
            self._values[name] = declared[name].check(
                f"The {owner} option {name}", declared[name].typed(value)
            )

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in self.items() if value != self._defaults[name]}

    def to_dict(self) -> dict[str, Any]:
        """Every option, ready for JSON."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in self.items()}

    def compiled(self) -> Array:
        """An array of one record, for kernels."""
        stored = self._record.zeros(1)
        for name, option in options_of(self._record).items():
            stored[name] = option.stored(self[name])
        return stored

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._values:
            raise AttributeError(name)
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)
