"""Outlines in a unit square, with y downward. They stand in for the symbols that the font lacks."""

import math
from dataclasses import dataclass

Polygon = list[tuple[float, float]]
_STEPS = 24  # straight pieces to a curve


@dataclass(frozen=True, eq=False)
class Shape:
    polygons: list[Polygon]

    def flipped(self) -> "Shape":
        return Shape([[(x, 1 - y) for x, y in polygon] for polygon in self.polygons])


def curve(*numbers: float) -> Polygon:
    """Cubic Bezier curves end to end: a start, and then two control points and an end for each."""
    points = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    path = [
        (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
        for a, b, c, d in (points[start : start + 4] for start in range(0, len(points) - 1, 3))
        for t in (step / _STEPS for step in range(_STEPS + 1))
    ]
    return [(point.real, point.imag) for point in path]


def mirrored(half: Polygon) -> Polygon:
    """A symmetric outline from one of its sides."""
    return half + [(1 - x, y) for x, y in reversed(half)]


def _circle(x: float, y: float, radius: float) -> Polygon:
    angles = (math.pi * step / _STEPS for step in range(2 * _STEPS))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


_STEM = mirrored(curve(0.47, 0.45, 0.48, 0.75, 0.45, 0.9, 0.32, 1))
_SPADE = curve(0.5, 0, 0.36, 0.22, 0.05, 0.36, 0.05, 0.6, 0.05, 0.84, 0.4, 0.88, 0.5, 0.62)
_HEART = curve(0.5, 0.26, 0.42, -0.06, 0.03, -0.02, 0.03, 0.3, 0.03, 0.56, 0.36, 0.72, 0.5, 1)
_DIAMOND = curve(0.5, 0, 0.4, 0.18, 0.26, 0.36, 0.1, 0.5, 0.26, 0.64, 0.4, 0.82, 0.5, 1)
_CLUB = [
    _circle(0.5, 0.24, 0.23),
    _circle(0.24, 0.59, 0.23),
    _circle(0.76, 0.59, 0.23),
    _circle(0.5, 0.52, 0.1),
]

# In the order of `core.cards`.
SUITS = (
    Shape([mirrored(_SPADE), _STEM]),
    Shape([mirrored(_HEART)]),
    Shape([mirrored(_DIAMOND)]),
    Shape([*_CLUB, _STEM]),
)
DISC = Shape([_circle(0.5, 0.5, 0.5)])
UP = Shape([[(0.5, 0.12), (1, 0.88), (0, 0.88)]])
DOWN = UP.flipped()
CROSS = Shape([[(0, 0.16), (0.16, 0), (1, 0.84), (0.84, 1)], [(0.84, 0), (1, 0.16), (0.16, 1), (0, 0.84)]])
CROWN = Shape([mirrored([(0.5, 0.15), (0.3, 0.55), (0, 0.28), (0.13, 0.85)])])
