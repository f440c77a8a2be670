"""Who may see each member of a State. The audit holds `view` to these declarations.

A declaration follows the member's storage: `hands: Annotated[Array, array(np.int64, 2), Private()]`. A member
may have several, and is kept from a seat wherever any of them says so. Their functions are plain Python, and
get the state as a copy that holds ints and lists.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True)
class Public:
    """Declares a member of a State that all may see. Only what chance sets needs it, such as an upcard."""


@dataclass(frozen=True)
class Secret:
    """The base of `Hidden`, `Private` and `HiddenFromOwner`, which all take these arguments."""

    until: Callable[[Any], Any] | None = None
    """(state) Whether the member is face up, or a list that says so for each item. By default it never is."""
    _: KW_ONLY
    except_first: Callable[[Any], int] | None = None
    """(state) How many items at the start of the array are face up; in a table, of each row."""
    except_for: Callable[[Any], Any] | None = None
    """(state) Of a set of cards, those that all seats know about. Of an array of sets, a list of such."""
    except_size: bool = False
    """All seats know how many cards it holds: each set, if it is int64, or else each row of counts."""


@dataclass(frozen=True)
class Hidden(Secret):
    """Declares a member of a State that no seat may see. `Secret` has the arguments."""


@dataclass(frozen=True, kw_only=True)
class Owned(Secret):
    """The base of `Private` and `HiddenFromOwner`, whose items each belong to a seat."""

    owner: Callable[[Any], Any] | None = None
    """(state) The seat that it belongs to, or a list with one for each item. By default item 0 is seat 0's,
    and so on."""


@dataclass(frozen=True)
class Private(Owned):
    """Declares a member of a State whose items only their owners may see. `Owned` has the arguments."""


@dataclass(frozen=True)
class HiddenFromOwner(Owned):
    """Declares a member of a State whose items all but their owners may see, as the hands of Hanabi."""
