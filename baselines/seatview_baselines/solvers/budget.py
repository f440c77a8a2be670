"""When a run stops, and when it measures itself."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from seatview.core.options import Real, check_whole, whole_if_exact

ITERATIONS = 1000
MAX_ITERATIONS = 10**12
_MINUTES, _TARGET = Real(0, 1e-6, 1e6, ""), Real(0, 1e-12, 1e12, "")


@dataclass(frozen=True)
class Budget:
    """A run stops at the first of these that it meets. They count the whole run, resumed or not."""

    iterations: int | None = None
    minutes: float | None = None
    target: float | None = None

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> Self:
        iterations, minutes, target = map(given.get, ("iterations", "minutes", "target"))
        if iterations is not None:
            iterations = check_whole("iterations", whole_if_exact(iterations), 1, MAX_ITERATIONS)
        return cls(
            iterations,
            None if minutes is None else _MINUTES.check("minutes", minutes),
            None if target is None else _TARGET.check("target", target),
        )

    def __bool__(self) -> bool:
        return any((self.iterations, self.minutes, self.target))

    def share_spent(self, iterations: int, seconds: float) -> float:
        by_count = iterations / self.iterations if self.iterations else 0.0
        return max(by_count, seconds / (60 * self.minutes) if self.minutes else 0.0)

    def share_gained(self, first: float, gap: float) -> float:
        """How far the exploitability has come from its first figure to the target, on a log scale."""
        if not self.target or gap <= self.target:
            return float(bool(self.target))
        return math.log(first / gap) / math.log(first / self.target) if gap < first else 0.0


def _check_points() -> Iterator[int]:
    yield (iteration := 1)
    while iteration <= MAX_ITERATIONS:
        yield (iteration := iteration + max(iteration // 20, 1))


CHECK_POINTS = tuple(_check_points())
"""The iterations after which a run measures itself, a twentieth apart. No stop or resume moves them."""
