"""What the rules, state and view of every game share, and the helpers that a game's kernels call."""

from typing import Annotated

import numpy as np

from seatview._compiler.jit import inline_kernel, kernel
from seatview._compiler.memory import local
from seatview._compiler.record import Array, Bits, Large, Medium, Record, Small, Truth, array
from seatview.core.bits import bit, first_few, has
from seatview.core.options import OneOf, Switch
from seatview.core.rng import Rng, follow_script, mix
from seatview.core.schema import Amount, Axis, Count, Flag, Set

MAX_SEATS = 6
MAX_ACTIONS = 500
MAX_DEALS = 100  # a match that lasts this long goes to the better score
WAIT = 0  # the one legal action of a seat with nothing to decide

WIN, POINTS = range(2)
SCRIPTED = -1  # in place of an episode's number, while a game tree runs a kernel: `seed` is then its script

# Seats and sides in a view are relative: 0 is the viewer's own, 1 the next.
SEAT = Axis("seat", MAX_SEATS, lambda rules: range(rules.seats))
SIDE = Axis("side", MAX_SEATS, lambda rules: range(rules.sides))


class BaseRules(Record):
    """The options of every game, and the figures that the engine fills in from the game's `Setup`."""

    match: Annotated[bool, Switch(False, "Play a whole match, not one deal.")]
    net_points: Truth  # it lies in the padding after `match`, so that stored records keep their layout
    reward: Annotated[int, OneOf(("win", "points"), "Pay for winning, or for each deal's points.")]
    seats: Small
    sides: Small
    least_points: Small
    most_points: Small
    least_score: Small
    most_score: Small


class BaseState(Record):
    """The engine keeps all of this but `to_move`, which is the game's to set. It outlasts a deal."""

    rules: BaseRules
    seed: Large
    table: Large  # which game of a batch this is
    episode: Large
    key: Large  # of all chance in this episode
    winners: Bits
    forfeit: Bits
    rewards: Annotated[Array, array(np.float64, MAX_SEATS)]  # of the last step, by seat
    points: Annotated[Array, array(np.int16, MAX_SEATS)]  # of the last finished deal, by side
    scores: Annotated[Array, array(np.int16, MAX_SEATS)]
    deals: Small
    to_move: Small
    deal_over: Truth
    done: Truth


def _scores(kind: type[Count]) -> Count:
    return kind(lambda r: r.most_score, least=lambda r: r.least_score, per=SIDE, doc="The match score.")


def _points(kind: type[Count]) -> Count:
    return kind(
        lambda r: r.most_points, least=lambda r: r.least_points, per=SIDE, doc="The last deal's points."
    )


class BaseView(Record):
    """The engine fills these fields. The rules are public and are no part of the observation."""

    rules: BaseRules
    done: Annotated[bool, Flag(doc="The episode is over.")]
    deals: Annotated[int, Count(MAX_DEALS, doc="Deals finished so far.")]
    scores: Annotated[Array, _scores(Count)]
    points: Annotated[Array, _points(Count)]
    winners: Annotated[int, Set(SIDE, doc="Who won the last finished deal, or at the end the episode.")]
    forfeit: Annotated[int, Set(SIDE, doc="Who ended the episode with an illegal action.")]


class WideRules(BaseRules):
    """With `WideState` and `WideView`, the bases of a game whose points need more than 16 bits."""

    least_points: Medium
    most_points: Medium
    least_score: Medium
    most_score: Medium


class WideState(BaseState):
    rules: WideRules
    points: Annotated[Array, array(np.int32, MAX_SEATS)]
    scores: Annotated[Array, array(np.int32, MAX_SEATS)]


class WideView(BaseView):
    rules: WideRules
    scores: Annotated[Array, _scores(Amount)]
    points: Annotated[Array, _points(Amount)]


class Moves(Record):
    """A list of legal actions. It is empty for a seat that must wait."""

    count: Small
    actions: Annotated[Array, array(np.int16, MAX_ACTIONS)]


def listed_actions(moves: Array, row: int) -> list[int]:
    """One of an array of Moves, for Python: lowest first, and `wait` for none."""
    return sorted(moves["actions"][row, : moves["count"][row]].tolist()) or [WAIT]


@kernel
def offer(moves: Moves, action: int) -> None:
    """Add a legal action to the list."""
    moves.actions[moves.count] = action
    moves.count += 1


@kernel
def wrap(index: int, size: int) -> int:
    """`index % size`, for an index below twice the size, without a division."""
    return index - size if index >= size else index


@kernel
def seat_after(rules: BaseRules, seat: int, steps: int) -> int:
    """The seat `steps` places on. It also turns a viewer's relative seat into the true one."""
    return wrap(seat + steps, rules.seats)


@kernel
def seen_from(rules: BaseRules, viewer: int, seat: int) -> int:
    """A true seat as the viewer numbers it."""
    return wrap(seat - viewer + rules.seats, rules.seats)


@kernel
def side_of(rules: BaseRules, seat: int) -> int:
    """Partners sit alternately, so seats 0 and 2 are side 0 when there are two sides."""
    return seat if seat < rules.sides else seat % rules.sides


@kernel
def all_sides(rules: BaseRules) -> int:
    return first_few(rules.sides)


@inline_kernel
def stream(state: BaseState, purpose: int, turn: int) -> Rng:
    """The randomness for the `turn`-th shuffle or roll with this purpose in this deal.

    It does not depend on how play has gone, so a deal is the same whoever plays it.
    """
    rng = local(Rng)
    if state.episode == SCRIPTED:
        follow_script(rng, state.seed, mix(mix(state.deals, purpose), turn))
    else:
        rng.position = mix(mix(mix(state.key, state.deals), purpose), turn)
    return rng


@kernel
def finish_deal(state: BaseState, winners: int) -> None:
    """End the deal with no points yet, won by this set of sides. All of them, or none, is a draw."""
    state.deal_over = True
    state.winners = winners
    for side in range(MAX_SEATS):
        state.points[side] = 0


@kernel
def award_deal(state: BaseState, side: int, points: int) -> None:
    """End the deal with one winner, who alone scores. With NONE for the side, it is a draw."""
    if side < 0:
        finish_deal(state, all_sides(state.rules))
    else:
        finish_deal(state, bit(side))
        state.points[side] = points


@kernel
def deal_winners(state: BaseState) -> int:
    """The set of sides that share the win of a finished deal: all of them, if nobody has won."""
    return state.winners & all_sides(state.rules) or all_sides(state.rules)


@kernel
def best_sides(rules: BaseRules, figures: Array) -> int:
    """The set of sides with the highest figure."""
    best, sides = figures[0], 0
    for side in range(rules.sides):
        if figures[side] > best:
            best, sides = figures[side], 0
        if figures[side] == best:
            sides |= bit(side)
    return sides


@kernel
def first_to(state: BaseState, target: int) -> int:
    """The winners of a match to `target` points; nobody while it goes on."""
    leaders = best_sides(state.rules, state.scores)
    for side in range(state.rules.sides):
        if has(leaders, side) and state.scores[side] >= target:
            return leaders
    return 0


@kernel
def is_showdown(view: BaseView) -> bool:
    """Whether the deal in this view has been played to its end."""
    return view.done and not view.forfeit
