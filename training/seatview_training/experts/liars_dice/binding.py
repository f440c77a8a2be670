"""From what the solver has learned to the pages of a book, which are small enough to ship."""

from typing import NamedTuple

import numpy as np

from seatview.core import Array, driver, kernel
from seatview_baselines.bots.liars_dice.book import Pages, rising_order, root
from seatview_training.experts.liars_dice.cups import Cups
from seatview_training.experts.liars_dice.nodes import Nodes, after, is_shared, moves_at

GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly over the fractions


class Rounding(NamedTuple):
    """A cup's probabilities come in more parts, the likelier it is to be held and to come to the node."""

    grain: float
    """About the probability that a part stands for."""
    most_parts: int
    most_if_shared: int


FINE, COARSE = Rounding(1e-6, 1000, 1000), Rounding(5e-5, 127, 16)


def bind(cups: Cups, nodes: Nodes, rounding: Rounding) -> Pages:
    """A cup that never comes to a node is left out of it."""
    count, first = nodes.used[0], root(len(cups.bids))
    roles, lasts = nodes.roles[:count].astype(np.uint8), nodes.lasts[:count].astype(np.int8)
    sizes, room = np.zeros(cups.rolls[roles].sum(), np.uint8), nodes.weights[: nodes.starts[count]].size
    moves, weights = np.zeros(room, np.uint8), np.zeros(room, np.uint16)
    pages = Pages(roles, lasts, nodes.children[: count - first], sizes, moves, weights)
    grains = np.zeros((count, *cups.priors.shape), np.float32)
    grains[first] = cups.priors / rounding.grain
    entries = _write(cups, nodes, rising_order(lasts), rounding, grains, pages)
    small = np.min_scalar_type(rounding.most_parts)
    return pages._replace(moves=moves[:entries].copy(), weights=weights[:entries].astype(small))


@kernel
def _write_cup(figures: Array, cup: int, parts: int, offset: float, pages: Pages, first: int) -> int:
    """Write its entries from `first` on, and return how many. Over all offsets, the rounding is unbiased."""
    total = running = 0.0
    given = size = 0
    for move in range(len(figures)):
        total += figures[move, cup]
    for move in range(len(figures)):
        running += figures[move, cup]
        due = int(running / total * parts + offset)
        if due > given:
            pages.moves[first + size], pages.weights[first + size] = move, due - given
            given, size = due, size + 1
    return size


@driver
def _write(cups: Cups, nodes: Nodes, order: Array, rounding: Rounding, grains: Array, pages: Pages) -> int:
    """`grains` is by node, role and cup, on the likeliest way there. Returns the number of entries."""
    place = entries = 0
    for index in range(len(order)):
        node = order[index]
        role = nodes.roles[node]
        most_parts = rounding.most_if_shared if is_shared(nodes, node) else rounding.most_parts
        figures = nodes.weights[nodes.starts[node] : nodes.starts[node + 1]]
        for cup in range(cups.rolls[role]):
            if grains[node, role, cup]:
                parts = min(int(grains[node, role, cup]) + 1, most_parts)
                pages.sizes[place] = size = _write_cup(
                    figures, cup, parts, place * GOLDEN % 1, pages, entries
                )
                for entry in range(entries, entries + size):
                    if pages.moves[entry]:
                        child = after(nodes, node, pages.moves[entry])
                        share = grains[node, role, cup] * pages.weights[entry] / parts
                        grains[child, role, cup] = max(grains[child, role, cup], share)
                if size == 1:
                    pages.weights[entries] = 1  # which compresses better
                entries += size
            place += 1
        for move in range(1, moves_at(nodes, node)):
            others, before = grains[after(nodes, node, move), 1 - role], grains[node, 1 - role]
            for cup in range(cups.rolls[1 - role]):
                others[cup] = before[cup] if before[cup] > others[cup] else others[cup]
    return entries
