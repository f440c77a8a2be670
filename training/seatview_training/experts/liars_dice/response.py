"""A best response to a book, with perfect recall, that looks as deep as the book's play is likely enough."""

import numpy as np

from seatview.core import bit, driver, kernel, lowest, without
from seatview_baselines.bots.liars_dice.book import CALL, ROLES, Book, root_in
from seatview_training.experts.liars_dice.cfr import Frame, Walk, new_walk
from seatview_training.experts.liars_dice.cups import Cups, add_scaled, dot
from seatview_training.experts.liars_dice.nodes import (
    Nodes,
    after,
    be_called,
    blank_nodes,
    call,
    follow,
    moves_at,
)


def response_value(cups: Cups, book: Book, cutoff: float) -> float:
    """The mean reward of the response, which takes each role in turn.

    It calls once the book's bids so far have a probability below `cutoff`. So the figure is a lower bound on
    the book's exploitability, and with a cutoff of 0 it is exact.
    """
    pages = book.pages
    nodes = blank_nodes(cups, pages.roles, pages.lasts, len(pages.children), 0)
    nodes.children[:] = pages.children
    _unpack(cups, book, nodes)
    return float(np.mean([_respond(cups, nodes, new_walk(cups), role, cutoff) for role in range(ROLES)]))


@driver
def _unpack(cups: Cups, book: Book, nodes: Nodes) -> None:
    for node in range(nodes.used[0]):
        entry = book.first_entries[node]
        for cup in range(cups.rolls[nodes.roles[node]]):
            total = 0
            for _ in range(book.pages.sizes[book.first_sizes[node] + cup]):
                move, weight = book.pages.moves[entry], book.pages.weights[entry]
                nodes.weights[nodes.starts[node] + move, cup] = weight
                nodes.alive[node] |= bit(move)
                total, entry = total + weight, entry + 1
            nodes.scales[node, cup] = 1 / max(total, 1)


@kernel
def _begin_own_turn(cups: Cups, nodes: Nodes, walk: Walk, level: int, cutoff: float) -> None:
    """The row of the call goes on to hold each cup's best value so far."""
    frame: Frame = walk.frames[level]
    frame.raises = without(bit(moves_at(nodes, frame.node)) - 1, CALL) if frame.other_mass >= cutoff else 0
    frame.move, frame.replies = CALL, 0
    call(cups, nodes, frame.node, walk.other[level], frame.other_mass, walk.values[level, CALL])


@driver
def _respond(cups: Cups, nodes: Nodes, walk: Walk, role: int, cutoff: float) -> float:
    frames, _, other, values, spare = walk
    width, others_width, level = cups.widths[role], cups.widths[1 - role], 1 - role
    add_scaled(other[level], cups.priors[1 - role], 1.0, others_width)
    top: Frame = frames[level]
    top.node = top.next_node = root_in(len(cups.bids))
    top.other_mass = 1.0
    if role == 0:
        _begin_own_turn(cups, nodes, walk, level, cutoff)
    else:
        top.replies = without(nodes.alive[top.node], CALL)

    while level or frames[0].replies:
        frame: Frame = frames[level]
        if frame.replies:
            reply = lowest(frame.replies)
            frame.replies = without(frame.replies, reply)
            mass = follow(nodes, frame.next_node, reply, other[level], other[level + 1], others_width)
            if mass:
                level += 1
                frames[level].node, frames[level].other_mass = after(nodes, frame.next_node, reply), mass
                _begin_own_turn(cups, nodes, walk, level, cutoff)
            continue
        best, latest = values[level, CALL], values[level, frame.move]
        for cup in range(width):
            best[cup] = latest[cup] if latest[cup] > best[cup] else best[cup]
        if not frame.raises:
            level -= 1
            add_scaled(values[level, frames[level].move], best, 1.0, width)
            continue
        move = lowest(frame.raises)
        frame.raises, frame.next_node = without(frame.raises, move), after(nodes, frame.node, move)
        called = values[level, move]
        raised = np.float32(
            frame.other_mass - be_called(cups, nodes, frame.next_node, other[level], spare[0], called)
        )
        hopeful = 0
        for cup in range(cups.rolls[role]):
            hopeful += called[cup] + raised > best[cup]
        frame.move = move if hopeful else CALL
        frame.replies = without(nodes.alive[frame.next_node], CALL) if hopeful else 0
    return dot(values[0, CALL], cups.priors[role], width)
