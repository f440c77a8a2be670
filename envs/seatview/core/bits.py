"""Sets of up to 63 things, held as integers. Each function works in Python and in kernels alike.

Union, intersection and difference are `a | b`, `a & b` and `a & ~b`; the empty set is 0.
"""

from collections.abc import Iterable, Iterator

from seatview._compiler import bit_instructions as machine
from seatview._support.moved import keep_old_names


@machine.BIT.replaces
def bit(item: int) -> int:
    """The set of one item. A set of up to 63 things is held as the bits of an integer.

    Args:
        item: From 0 to 62.
    """
    return 1 << int(item)


@machine.FIRST_FEW.replaces
def first_few(count: int) -> int:
    """The set of the items 0 to `count - 1`.

    Args:
        count: From 0 to 63.
    """
    return bit(count) - 1


@machine.HAS.replaces
def has(bits: int, item: int) -> bool:
    """Whether the item is in the set.

    Args:
        bits: The set.
        item: From 0 to 62.
    """
    return bool(int(bits) & bit(item))


@machine.WITHOUT.replaces
def without(bits: int, item: int) -> int:
    """The set less this item.

    Args:
        bits: The set.
        item: It need not be in the set.
    """
    return int(bits) & ~bit(item)


@machine.COUNT.replaces
def count(bits: int) -> int:
    """How many items the set holds.

    Args:
        bits: The set.
    """
    return int(bits).bit_count()


@machine.LOWEST.replaces
def lowest(bits: int) -> int:
    """The lowest item of a set.

    Args:
        bits: The set, which must not be empty.
    """
    return highest(bits & -bits)


@machine.HIGHEST.replaces
def highest(bits: int) -> int:
    """The highest item of a set, or -1 if it is empty.

    Args:
        bits: The set.
    """
    return int(bits).bit_length() - 1


@machine.MEMBERS.replaces
def members(bits: int) -> Iterator[int]:
    """The items of the set, lowest first: `for tile in members(hand)`.

    Args:
        bits: The set.
    """
    return (item for item in range(highest(bits) + 1) if has(bits, item))


def set_of(items: Iterable[int]) -> int:
    """The set of these items. For Python only.

    Args:
        items: Each from 0 to 62. They may repeat.
    """
    return sum({bit(item) for item in items})


keep_old_names(__name__)
