"""Who may see each member of a State. The audit holds `view` to these declarations.

A declaration follows the member's storage: `hands: Annotated[Array, array(np.int64, 2), Private()]`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Secret:
    until: Callable[[Any], Any] | None = None
    """(state) Whether the member has been turned face up. By default it never is."""


@dataclass(frozen=True)
class Hidden(Secret):
    """No seat may see it."""


@dataclass(frozen=True)
class Private(Secret):
    """It has an item for each seat, which that seat alone may see."""
