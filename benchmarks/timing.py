"""Rates, races against a peer, and figures beside their targets."""

import math
import re
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

ROUNDS = 7
SECONDS = 0.3

Work = Callable[[], int]
"""Takes some steps, and says how many."""


@dataclass(frozen=True)
class Figure:
    """One measure in several rounds. Its median is what meets the target or misses it."""

    rounds: Sequence[float]
    form: str
    """How one number is written, such as `{:.1f} s`."""
    least: float = -math.inf
    most: float = math.inf

    @property
    def centre(self) -> float:
        return statistics.median(self.rounds)

    @property
    def met(self) -> bool:
        return self.least <= self.centre <= self.most

    @property
    def target(self) -> str:
        text = self.form.format(self.most if self.least == -math.inf else self.least)
        return re.sub(r"(\.0+|(?<=\.[1-9])0+)(?!\d)", "", text)

    @property
    def span(self) -> tuple[float, float]:
        return min(self.rounds), max(self.rounds)

    def __str__(self) -> str:
        centre, low, high = map(self.form.format, (self.centre, *self.span))
        text = centre if len(self.rounds) == 1 else f"{centre} ({low} to {high})"
        return text if self.met else f"**{text}, missed**"


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Figure]]


def rate(work: Work, seconds: float = SECONDS, clock: Callable[[], float] = time.process_time) -> float:
    """Steps a second; by default of processor time, which other programs disturb least."""
    steps, began, stop = 0, clock(), time.perf_counter() + seconds
    while not steps or time.perf_counter() < stop:  # this clock is cheap to read; processor time is not
        steps += work()
    return steps / (clock() - began)


def race(*works: Work, rounds: int = ROUNDS) -> list[list[float]]:
    """Each work's rate in each round. They take turns, so that a noisy machine slows all alike."""
    for work in works:
        work()
    by_round = [[rate(work) for work in works] for _ in range(rounds)]
    return [list(rates) for rates in zip(*by_round, strict=True)]


def ratios(own: Iterable[float], other: Iterable[float]) -> list[float]:
    return [a / b for a, b in zip(own, other, strict=True)]


def median_rate(rates: Iterable[float]) -> str:
    """To three digits, which is more than a second run would repeat."""
    return f"{float(f'{statistics.median(rates):.3g}'):,.0f}"
