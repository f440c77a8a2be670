"""Paths among the entrants."""

import numpy as np

from seatview.core import Array


def distances(edges: Array) -> Array:
    """From a square matrix of directed edges: the fewest steps between any two, or infinity."""
    steps = np.where(edges, 1.0, np.inf)
    np.fill_diagonal(steps, 0)
    for middle in range(len(steps)):
        steps = np.minimum(steps, steps[:, [middle]] + steps[[middle]])
    return steps


def shortest_cycles(edges: Array) -> list[list[int]]:
    """A shortest cycle through each node that lies on one, each listed once, from its lowest node."""
    steps, cycles = distances(edges), set()
    for start in range(len(edges)):
        onward = np.where(edges, steps[:, start], np.inf)  # [node, next]: the way back from the next
        if np.isfinite(onward[start].min()):
            path = [start]
            while (node := int(onward[path[-1]].argmin())) != start:
                path.append(node)
            lowest = path.index(min(path))
            cycles.add((*path[lowest:], *path[:lowest]))
    return [list(cycle) for cycle in sorted(cycles)]
