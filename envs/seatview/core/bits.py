"""Sets of up to 63 things, held as integers. Each function works in Python and in kernels alike.

Union, intersection and difference are `a | b`, `a & b` and `a & ~b`; the empty set is 0.
"""

from collections.abc import Iterable, Iterator

from seatview._compiler import bit_instructions as machine
from seatview._support.moved import keep_old_names


@machine.BIT.replaces
def bit(item: int) -> int:
    """The set of this one item."""
    return 1 << int(item)


@machine.FIRST_FEW.replaces
def first_few(count: int) -> int:
    """The set of the items 0 to `count - 1`."""
    return bit(count) - 1


@machine.HAS.replaces
def has(bits: int, item: int) -> bool:
    """Whether the item is in the set."""
    return bool(int(bits) & bit(item))


@machine.WITHOUT.replaces
def without(bits: int, item: int) -> int:
    """The set less this item."""
    return int(bits) & ~bit(item)


@machine.COUNT.replaces
def count(bits: int) -> int:
    """How many items the set holds."""
    return int(bits).bit_count()


@machine.LOWEST.replaces
def lowest(bits: int) -> int:
    """The lowest item of a set that is not empty."""
    return highest(bits & -bits)


@machine.HIGHEST.replaces
def highest(bits: int) -> int:
    """The highest item of a set, or -1 if it is empty."""
    return int(bits).bit_length() - 1


@machine.MEMBERS.replaces
def members(bits: int) -> Iterator[int]:
    """The items of the set, lowest first: `for tile in members(hand)`."""
    return (item for item in range(highest(bits) + 1) if has(bits, item))


def set_of(items: Iterable[int]) -> int:
    """The set of these items. For Python only."""
    return sum({bit(item) for item in items})


keep_old_names(__name__)
