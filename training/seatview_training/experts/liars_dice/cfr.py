"""CFR+ over the auction, for all cups at once, on a tree that grows where play goes.

The learner tries every bid that one of its cups makes, and now and then each of the rest. It follows all the
other's likely replies, and a sample of the rest, whose probabilities are scaled up to make good those left
out. Where a whole line is unlikely, a running mean of earlier samples stands in for the replies.
"""

from typing import Annotated, NamedTuple

import numpy as np

from seatview._compiler.record import Storage
from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, Large, Record, Rng, bit, driver, kernel, lowest, members, uniform, without
from seatview_baselines.bots.liars_dice.book import CALL, ROLES, root_in
from seatview_training.experts.liars_dice.cups import Cups, add_scaled, dot, fill
from seatview_training.experts.liars_dice.nodes import (
    FIRST_WEIGHT,
    Nodes,
    after,
    be_called,
    call,
    first_nodes,
    follow,
    is_shared,
    moves_at,
)

MOST_NODES = 20_000  # of a tree
GROW_UNTIL, AVERAGE_FROM = 0.7, 0.3  # as shares of the iterations
EXPLORATION = (
    0.05  # added to the probability of each of the learner's bids, in judging how much a line matters
)
SHARED_WEIGHT = 0.1  # with which a cup learns at a shared node even if its own bids do not lead there
LEAST_RATE = 0.3  # at which a running mean follows its samples
TOLL = 0.025  # on a bid below the floor
OPTIMISM = 1e-5  # added to each regret, so that rounding never leaves a cup without any
STRAY = np.float32(1e-6)  # the reach with which a cup counts in the average where it never comes
ZERO = np.float32(0)

Double = Annotated[float, Storage(np.float64)]


class Budget(NamedTuple):
    iterations: int
    sample_below: float
    """A line that is less likely is sampled."""
    split_above: float
    """An auction gets its own node once its probability, summed over the iterations, is this much."""
    probe: float = 0.125
    """How often a bid is tried that no cup makes."""
    floor: int = 0
    """A rung. Bids below it say little and make for long auctions, so a small toll on them saves work."""


class Frame(Record):
    """A turn of the learner, and the other's turn after the raise that is being tried."""

    node: Large
    other_mass: Double
    tried: Large  # a set of moves
    raises: Large  # those of them that are still to come
    move: Large
    own_mass: Double  # after that move
    next_node: Large
    raised: Double  # the part of `other_mass` that does not call there
    replies: Large  # the other's raises that are still to come
    unit: Double  # the least probability with which one is followed
    credit: Double  # one is followed each time that this reaches 1


class Walk(NamedTuple):
    """By level, which is the number of the learner's turns so far."""

    frames: Array
    own: Array
    """[level, cup] The probability that the learner makes its bids so far, with `EXPLORATION`."""
    other: Array
    """[level, cup] That the other holds the cup and makes its bids."""
    values: Array
    """[level, move, cup] Counterfactual values."""
    spare: Array
    """[2, cup]"""


class Notes(NamedTuple):
    """What the solver keeps of each node besides its regrets."""

    traffic: Array
    """[node of the tree, rung] The summed probability of the auction after that bid."""
    parents: Array
    outlooks: Array
    """[node, cup] The running mean of what the last bidder's cup gets if the seat to move raises."""
    samples: Array
    """[node] How many that has had."""


def new_walk(cups: Cups) -> Walk:
    moves, width = len(cups.bids) + 1, cups.priors.shape[1]
    own, other = np.zeros((2, moves, width), np.float32)
    values, spare = np.zeros((moves, moves, width), np.float32), np.zeros((2, width), np.float32)
    return Walk(Frame.zeros(moves), own, other, values, spare)


def solve(cups: Cups, budget: Budget) -> Nodes:
    """The nodes, with the weights of the average strategy."""
    nodes, walk, rng = first_nodes(cups, MOST_NODES, budget.floor), new_walk(cups), Rng.zeros(1)
    room, by_cup = len(nodes.roles), nodes.scales.shape
    notes = Notes(
        np.zeros(nodes.children.shape), np.zeros(room, np.int64), np.zeros(by_cup, np.float32), np.zeros(room)
    )
    average, reach = np.zeros(nodes.weights.shape, np.float32), np.ones(by_cup, np.float32)
    for iteration in range(1, budget.iterations + 1):
        stop_if_asked()
        share = iteration / budget.iterations
        now = budget if share < GROW_UNTIL else budget._replace(split_above=np.inf)
        for role in range(ROLES):
            _traverse(cups, nodes, walk, notes, rng, role, float(iteration), now)
        if share > AVERAGE_FROM:
            _add_to_average(cups, nodes, notes.parents, reach, share, average, walk.spare[0])
    return nodes._replace(weights=average)


@driver
def _add_to_average(
    cups: Cups, nodes: Nodes, parents: Array, reach: Array, weight: float, average: Array, spare: Array
) -> None:
    """In the tree, a cup counts by the probability of its own bids so far."""
    for node in range(nodes.used[0]):
        width, parent = cups.widths[nodes.roles[node]], parents[node]
        before = parents[parent]
        if before:
            own_bid = nodes.lasts[parent] - nodes.lasts[before]
            follow(nodes, before, own_bid, reach[before], reach[node], width)
            for cup in range(width):
                reach[node, cup] += STRAY
        for move in members(nodes.alive[node]):
            follow(nodes, node, move, reach[node], spare, width)
            add_scaled(average[nodes.starts[node] + move], spare, weight, width)


@kernel
def _hand_back(walk: Walk, notes: Notes, level: int, value: Array, width: int) -> None:
    """Give the value of the learner's turn to the raise that came before it."""
    above: Frame = walk.frames[level - 1]
    mass, node = walk.frames[level].other_mass, above.next_node
    if not _is_unlikely(above):
        add_scaled(walk.values[level - 1, above.move], value, 1.0, width)
    share = mass / max(above.raised, mass)
    notes.samples[node] += share
    rate, outlook = share * max(1 / notes.samples[node], LEAST_RATE), notes.outlooks[node]
    old, new = np.float32(1 - rate), np.float32(rate / mass)
    for cup in range(width):
        outlook[cup] = old * outlook[cup] + new * value[cup]


@kernel
def _learn(cups: Cups, nodes: Nodes, walk: Walk, notes: Notes, level: int, weight: float) -> None:
    """End the learner's turn, now that it has the value of each move that it has tried."""
    frame: Frame = walk.frames[level]
    node, values, value, counts = frame.node, walk.values[level], walk.spare[0], walk.spare[1]
    width, scales = cups.widths[nodes.roles[node]], nodes.scales[node]
    fill(value, 0.0, width)
    for move in members(nodes.alive[node]):
        regrets, its_value = nodes.weights[nodes.starts[node] + move], values[move]
        for cup in range(width):
            value[cup] += regrets[cup] * scales[cup] * its_value[cup]
    if node != root_in(len(cups.bids)):
        _hand_back(walk, notes, level, value, width)

    fill(counts, weight, width)
    if is_shared(nodes, node):  # its auctions count by how likely the seat's own bids make them
        fill(counts, weight * SHARED_WEIGHT * walk.frames[level - 1].own_mass, width)
        add_scaled(counts, walk.own[level], weight, width)
    fill(scales, 0.0, width)
    nodes.alive[node], optimism = 0, np.float32(OPTIMISM * frame.other_mass)
    for move in members(frame.tried):
        regrets, its_value = nodes.weights[nodes.starts[node] + move], values[move]
        for cup in range(width):
            regret = regrets[cup] + counts[cup] * (its_value[cup] - value[cup] + optimism)
            regrets[cup] = regret = regret if regret > ZERO else ZERO
            scales[cup] += regret
        if dot(regrets, counts, width):
            nodes.alive[node] |= bit(move)
    for cup in range(width):
        scales[cup] = np.float32(1) / scales[cup]


@kernel
def _child(
    nodes: Nodes, notes: Notes, node: int, move: int, matters: float, split_above: float, weight: float
) -> int:
    """The node after a raise. If that is shared and has mattered enough, a new one that plays as it does."""
    rung, child = nodes.lasts[node] + move, after(nodes, node, move)
    if is_shared(nodes, node) or not is_shared(nodes, child):
        return child
    branch, new = node - root_in(nodes.children.shape[1]), nodes.used[0]
    notes.traffic[branch, rung] += matters
    if notes.traffic[branch, rung] < split_above or new == len(nodes.roles):
        return child
    nodes.used[0], nodes.children[branch, rung], notes.parents[new] = new + 1, new, node
    nodes.roles[new], nodes.lasts[new], nodes.alive[new] = nodes.roles[child], rung, nodes.alive[child]
    nodes.starts[new + 1] = nodes.starts[new] + moves_at(nodes, new)
    scales, total = nodes.scales[new], max(weight * matters, FIRST_WEIGHT)  # one visit's worth of regret
    fill(scales, total, len(scales))
    for each in members(nodes.alive[new]):
        follow(nodes, child, each, scales, nodes.weights[nodes.starts[new] + each], len(scales))
    fill(scales, 1 / total, len(scales))
    add_scaled(notes.outlooks[new], notes.outlooks[child], 1.0, len(scales))
    notes.samples[new] = notes.samples[child]
    return new


@kernel
def _begin_own_turn(cups: Cups, nodes: Nodes, walk: Walk, level: int, rng: Rng, probe: float) -> None:
    frame: Frame = walk.frames[level]
    frame.tried, frame.replies = nodes.alive[frame.node] | bit(CALL), 0
    for move in range(moves_at(nodes, frame.node)):
        if uniform(rng) < probe:
            frame.tried |= bit(move)
    frame.raises = without(frame.tried, CALL)
    call(cups, nodes, frame.node, walk.other[level], frame.other_mass, walk.values[level, CALL])


@kernel
def _plan_replies(nodes: Nodes, frame: Frame, raised: float, rng: Rng, sample_below: float) -> None:
    frame.raised, frame.unit, frame.credit = raised, sample_below / frame.own_mass, uniform(rng)
    is_followed = frame.credit + raised / frame.unit >= 1
    frame.replies = without(nodes.alive[frame.next_node], CALL) if is_followed else 0


@kernel
def _is_unlikely(frame: Frame) -> bool:
    return frame.unit > frame.other_mass


@driver
def _traverse(
    cups: Cups, nodes: Nodes, walk: Walk, notes: Notes, rng: Array, role: int, weight: float, budget: Budget
) -> None:
    """One iteration for the seat with this role, depth first."""
    frames, own, other, values, spare = walk
    width, others_width, level = cups.widths[role], cups.widths[1 - role], 1 - role
    ones = own[1]
    fill(ones, 1.0, width)
    fill(other[level], 0.0, others_width)
    add_scaled(other[level], cups.priors[1 - role], 1.0, others_width)
    top: Frame = frames[level]
    top.node = top.next_node = root_in(len(cups.bids))
    top.own_mass = top.other_mass = 1.0
    if role == 0:
        _begin_own_turn(cups, nodes, walk, level, rng[0], budget.probe)
    else:
        _plan_replies(nodes, top, 1.0, rng[0], budget.sample_below)

    while level or frames[0].replies:
        frame: Frame = frames[level]
        if frame.replies:
            reply = lowest(frame.replies)
            frame.replies = without(frame.replies, reply)
            mass = follow(nodes, frame.next_node, reply, other[level], other[level + 1], others_width)
            frame.credit += min(mass / frame.unit, 1.0)
            if frame.credit >= 1:
                frame.credit, level = frame.credit - 1, level + 1
                below: Frame = frames[level]
                below.other_mass = max(mass, frame.unit)
                add_scaled(other[level], other[level], below.other_mass / mass - 1, others_width)
                matters = below.other_mass * frame.own_mass
                below.node = _child(nodes, notes, frame.next_node, reply, matters, budget.split_above, weight)
                _begin_own_turn(cups, nodes, walk, level, rng[0], budget.probe)
        elif frame.raises:
            frame.move = move = lowest(frame.raises)
            frame.raises = without(frame.raises, move)
            follow(nodes, frame.node, move, own[level], own[level + 1], width)
            add_scaled(own[level + 1], own[level], EXPLORATION, width)
            frame.own_mass = dot(own[level + 1], cups.priors[role], width)
            matters, value = frame.other_mass * frame.own_mass, values[level, move]
            frame.next_node = _child(nodes, notes, frame.node, move, matters, budget.split_above, weight)
            called = be_called(cups, nodes, frame.next_node, other[level], spare[0], value)
            _plan_replies(nodes, frame, frame.other_mass - called, rng[0], budget.sample_below)
            if _is_unlikely(frame):
                add_scaled(value, notes.outlooks[frame.next_node], frame.raised, width)
            if nodes.lasts[frame.next_node] < budget.floor:
                add_scaled(value, ones, -TOLL * frame.other_mass, width)
        else:
            _learn(cups, nodes, walk, notes, level, weight)
            level -= 1
