"""What each sequence earns against the policy, without a walk over the pairs of sequences.

A skeleton is a path through the graph of positions: the order of the placements and lost turns. Given one, a
seat's failed tries depend on nothing that the other did in vain. So the walk carries, for each seat, the
list of its sequences that fit the skeleton. An ending pays each sequence in one list in proportion to the
total weight of the other list.
"""

from collections.abc import Callable

from seatview._support.interrupts import stop_if_asked
from seatview.core import Array, Large, Record, bit, copy, driver, kernel, local_array
from seatview.games._phantom.boards import CELLS, SEATS
from seatview_baselines.bots._phantom.fits import Fit, add_failures, credit, sequence_of
from seatview_baselines.bots._phantom.positions import FAILURE, OVER, Double, Edge, Graph, Position
from seatview_baselines.bots._phantom.races import Racer, pay_hits, time_hits
from seatview_baselines.bots._phantom.sequences import Sequence

_MOST_TURNS = SEATS * CELLS
_MOST_FITS = 2**16  # in one list: the orders in which a seat can find eight stones are fewer
_STEPS_PER_CALL = 100_000  # compiled code cannot be interrupted, so it hands back often
_TURNS_IN_PROGRESS = 4


class Turn(Record):
    """A frame of the walk's stack. Its lists are ranges in one array of fits."""

    position: Large
    edge: Large  # the next to follow
    first: Large  # the mover's list as the turn begins
    stop: Large
    next_first: Large  # and its list after the edge
    next_stop: Large
    others_reach: Double
    owed: Double  # to each sequence of the other, by the endings of this turn


def fill_values(
    graph: Graph, sequences: Array, roots: list[tuple[int, int]], walked: Callable[[float], None]
) -> float:
    """Give each sequence its value. `roots` has each seat's first state, and the cells tried by then.

    `walked` is told the share that is done. It returns what the seat that moves second earns from
    the games that end before its first try.
    """
    fits, turns = Fit.zeros(_MOST_TURNS * SEATS * _MOST_FITS), Turn.zeros(SEATS + _MOST_TURNS)
    opener = graph.positions["to_move"][0]
    for place in range(SEATS):  # two frames below the first hold the lists that the seats start with
        fits["state"][place], fits["tried"][place] = roots[opener ^ place]
        turns["next_first"][place], turns["next_stop"][place] = place, place + 1
    depth = 0
    while (
        depth := _walk(graph.positions, graph.edges, sequences, fits, turns, depth, _STEPS_PER_CALL)
    ) >= SEATS:
        stop_if_asked()
        walked(_share_done(graph, turns[SEATS : min(depth, SEATS + _TURNS_IN_PROGRESS)]))
    return float(turns["owed"][SEATS])


def _share_done(graph: Graph, turns: Array) -> float:
    share = 0.0
    for turn in turns[::-1]:
        first, last = graph.positions[["first_edge", "last_edge"]][turn["position"]].tolist()
        share = (turn["edge"] - 1 - first + share) / (last + 1 - first)
    return share


@kernel
def _begin(positions: Array, sequences: Array, fits: Array, turns: Array, depth: int, target: int) -> None:
    """Start a turn, with the list that its seat left two turns ago and all the retries that can follow."""
    turn: Turn = turns[depth]
    position: Position = positions[target]
    first, stop, free = turns[depth - 2].next_first, turns[depth - 2].next_stop, turns[depth - 1].next_stop
    if position.retries:
        for place in range(stop - first):
            copy(fits[free + place], fits[first + place])
        first, stop, source, stones = free, free + stop - first, free, position.placed[1 - position.to_move]
        while source < stop:
            source, stop = stop, add_failures(sequences, fits, source, stop, stones, stop)
        free = stop
    turn.position, turn.edge, turn.owed = target, position.first_edge, 0.0
    turn.first, turn.stop, turn.next_first = first, stop, free


@kernel
def _finish(sequences: Array, fits: Array, turn: Turn, edge: Edge) -> None:
    """Settle a placement that ends the game."""
    reach, earned, cell = 0.0, edge.reward * turn.others_reach, edge.cell
    for place in range(turn.first, turn.stop):
        sequence: Sequence = sequences[sequence_of(fits[place], cell)]
        reach += sequence.weight
        sequence.value += earned
    turn.owed -= edge.reward * reach


@kernel
def _follow(sequences: Array, fits: Array, turn: Turn, position: Position, cell: int) -> float:
    """Make the mover's list after an edge that passes the turn, and return its total weight."""
    end, reach = turn.next_first, 0.0
    if cell == FAILURE:
        end = add_failures(sequences, fits, turn.first, turn.stop, position.placed[1 - position.to_move], end)
        for place in range(turn.next_first, end):
            reach += sequences[fits[place].sequence].weight
    else:
        for place in range(turn.first, turn.stop):
            fit: Fit = fits[end]
            number = sequence_of(fits[place], cell)
            fit.sequence, fit.tried = number, fits[place].tried | bit(cell)
            fit.state = sequences[number].if_placed
            reach += sequences[number].weight
            end += 1
    turn.next_stop = end
    return reach


@kernel
def _race(
    positions: Array,
    edges: Array,
    sequences: Array,
    fits: Array,
    before: Turn,
    turn: Turn,
    target: int,
    racers: Array,
) -> None:
    """Settle the race that this turn leads to. The seat that had the turn before tries first."""
    hit: Edge = edges[positions[target].first_edge]
    after_miss: Position = positions[edges[positions[target].last_edge].target]
    leader: Racer = racers[0]
    follower: Racer = racers[1]
    leader.firsts[0], leader.stops[0], leader.reward = before.next_first, before.next_stop, hit.reward
    follower.firsts[0], follower.stops[0] = turn.next_first, turn.next_stop
    follower.reward = edges[after_miss.first_edge].reward
    if leader.reward or follower.reward:
        free = time_hits(sequences, fits, leader, hit.cell, turn.next_stop)
        time_hits(sequences, fits, follower, hit.cell, free)
        turn.owed += pay_hits(sequences, fits, leader, follower, hit.cell, 0)
        owed = pay_hits(sequences, fits, follower, leader, hit.cell, 1)
        credit(sequences, fits, turn.next_first, turn.next_stop, owed)


@driver
def _walk(
    positions: Array, edges: Array, sequences: Array, fits: Array, turns: Array, depth: int, steps: int
) -> int:
    """Go on, depth first, from this frame or with 0 from the start. Return the frame that it has come to."""
    racers = local_array(Racer, SEATS)
    racers[0].hit_before[0] = racers[1].hit_before[0] = 0.0
    if not depth:
        depth, turns[SEATS].others_reach = SEATS, 1.0
        _begin(positions, sequences, fits, turns, depth, 0)
    for _ in range(steps):
        turn: Turn = turns[depth]
        position: Position = positions[turn.position]
        if turn.edge > position.last_edge:
            depth -= 1
            if depth < SEATS:
                break
            credit(sequences, fits, turns[depth].next_first, turns[depth].next_stop, turn.owed)
            continue
        edge: Edge = edges[turn.edge]
        turn.edge += 1
        if edge.target != OVER:
            reach = _follow(sequences, fits, turn, position, edge.cell)
            if not (reach or turn.others_reach):
                continue  # the policy comes here in neither seat
            if positions[edge.target].is_race:
                racers[0].reach, racers[1].reach = turn.others_reach, reach
                _race(positions, edges, sequences, fits, turns[depth - 1], turn, edge.target, racers)
            else:
                depth += 1
                turns[depth].others_reach = reach
                _begin(positions, sequences, fits, turns, depth, edge.target)
        elif edge.reward:
            _finish(sequences, fits, turn, edge)
    return depth
