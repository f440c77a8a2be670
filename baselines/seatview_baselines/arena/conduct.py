"""How a policy kept to the rules of a contest."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from seatview._support.naming import is_whole, printable

_LONGEST_FAULT = 700  # characters


@dataclass(frozen=True)
class Conduct:
    """Counts over all of a policy's games."""

    forfeits: int = 0
    """The games that it lost by one of the next three."""
    illegal_moves: int = 0
    """A language model makes one when it runs out of retries."""
    timeouts: int = 0
    errors: int = 0
    """It raised, or as a program it crashed or broke the protocol."""
    replies: int = 0
    """Those of a language model."""
    invalid_replies: int = 0
    """The replies that named no legal move, also where a retry then did."""
    first_forfeit: str | None = None
    """Its cause, seed and deal."""

    @classmethod
    def of_forfeit(cls, kind: str, fault: str) -> Self:
        return cls(forfeits=1, first_forfeit=abridged(fault, _LONGEST_FAULT), **{kind: 1})

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """It raises TypeError or ValueError for one that is damaged."""
        conduct = cls(**stored)
        if not all(is_whole(count) and count >= 0 for count in conduct._counts()):
            raise ValueError("Its counts are impossible.")
        if not isinstance(conduct.first_forfeit, str | None):
            raise ValueError("Its first forfeit is no text.")
        return conduct

    def _counts(self) -> list[Any]:
        return [getattr(self, each.name) for each in fields(self)[:-1]]

    def __add__(self, later: "Conduct") -> "Conduct":
        sums: list[Any] = [one + other for one, other in zip(self._counts(), later._counts(), strict=True)]
        return Conduct(*sums, first_forfeit=self.first_forfeit or later.first_forfeit)  # type: ignore[misc]

    def summary(self, name: str) -> list[str]:
        """A line for its replies and one for its forfeits, if it has any."""
        lines = []
        if self.replies:
            lines.append(
                f"{name} gave {self.replies:,} replies, of which {self.invalid_replies:,} were invalid."
            )
        if self.forfeits:
            causes = {"illegal move": self.illegal_moves, "timeout": self.timeouts, "error": self.errors}
            listed = ", ".join(_counted(count, cause) for cause, count in causes.items() if count)
            games = _counted(self.forfeits, "game")
            lines.append(f"{name} forfeited {games}: {listed}. The first: {self.first_forfeit}")
        return [printable(line) for line in lines]


def add_conduct(total: dict[str, Conduct], later: Mapping[str, Conduct]) -> None:
    """Add each count to that of the same key in `total`."""
    for key, conduct in later.items():
        total[key] = total.get(key, Conduct()) + conduct


def abridged(fault: str, longest: int) -> str:
    """Without its middle if it is too long, since its end has the seed and the deal."""
    return fault if len(fault) <= longest else f"{fault[: longest // 2]} ... {fault[-longest // 2 :]}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
