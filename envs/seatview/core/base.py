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
"""The most seats that a game can have."""
MAX_ACTIONS = 500
MAX_DEALS = 100  # a match that lasts this long goes to the better score
WAIT = 0
"""The one legal action of a seat with nothing to decide."""

WIN, POINTS = range(2)
SCRIPTED = -1  # in place of an episode's number, while a game tree runs a kernel: `seed` is then its script

SEAT = Axis("seat", MAX_SEATS, lambda rules: range(rules.seats))
"""The seats, as a view numbers them: 0 is the viewer's own, and 1 the next."""
SIDE = Axis("side", MAX_SEATS, lambda rules: range(rules.sides))
"""The sides, as a view numbers them: 0 is the viewer's own, and 1 the next."""


class BaseRules(Record):
    """The options of every game, and the figures that the engine fills in from the game's `Setup`.

    Attributes:
        match: The option to play a whole match, not one deal.
        net_points: As in `Setup`.
        reward: The option to pay for winning (0), or for each deal's points (1).
        seats: How many play.
        sides: How many teams they form. Without partners, each seat is one.
        least_points: The least that a side can score in a deal.
        most_points: The most that it can.
        least_score: The least that a side can score in a match.
        most_score: The most that it can.
    """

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
    """The base of a game's true state. It outlasts a deal, and the engine keeps all of it but `to_move`.

    Attributes:
        rules: The options in force. A game with options of its own declares it again.
        seed: With `table` and `episode`, it gives `key`.
        table: Which game of a batch this is.
        episode: How many episodes have begun since the seed was set.
        key: The source of all chance in this episode. Draw from it only through `stream`.
        winners: The set of sides that won the last finished deal, or at the end the episode.
        forfeit: The set of sides that ended the episode with an illegal action.
        rewards: What the last step paid, by seat.
        points: Those of the last finished deal, by side.
        scores: The sum of the points of all finished deals, by side.
        deals: How many deals are finished.
        to_move: The seat whose action `step` takes next. It is the game's to set.
        deal_over: Whether `finish_deal` or `award_deal` has ended the deal.
        done: Whether the episode is over.
    """

    rules: BaseRules
    seed: Large
    table: Large
    episode: Large
    key: Large
    winners: Bits
    forfeit: Bits
    rewards: Annotated[Array, array(np.float64, MAX_SEATS)]
    points: Annotated[Array, array(np.int16, MAX_SEATS)]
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
    """The base of what one seat knows. The engine fills these fields, in which side 0 is the viewer's own.

    Attributes:
        rules: The options in force. They are public, and no part of the observation.
        done: Whether the episode is over.
        deals: How many deals are finished.
        scores: The match score, by side.
        points: Those of the last finished deal, by side.
        winners: The set of sides that won that deal, or at the end the episode.
        forfeit: The set of sides that ended the episode with an illegal action.
    """

    rules: BaseRules
    done: Annotated[bool, Flag(doc="The episode is over.")]
    deals: Annotated[int, Count(MAX_DEALS, doc="Deals finished so far.")]
    scores: Annotated[Array, _scores(Count)]
    points: Annotated[Array, _points(Count)]
    winners: Annotated[int, Set(SIDE, doc="Who won the last finished deal, or at the end the episode.")]
    forfeit: Annotated[int, Set(SIDE, doc="Who ended the episode with an illegal action.")]


class WideRules(BaseRules):
    """`BaseRules` for a game whose points need more than 16 bits. Use `WideState` and `WideView` with it."""

    least_points: Medium
    most_points: Medium
    least_score: Medium
    most_score: Medium


class WideState(BaseState):
    """`BaseState` with 32 bits for `points` and `scores`."""

    rules: WideRules
    points: Annotated[Array, array(np.int32, MAX_SEATS)]
    scores: Annotated[Array, array(np.int32, MAX_SEATS)]


class WideView(BaseView):
    """`BaseView` with `points` and `scores` as `Amount` fields."""

    rules: WideRules
    scores: Annotated[Array, _scores(Amount)]
    points: Annotated[Array, _points(Amount)]


class Moves(Record):
    """A list of legal actions. It is empty for a seat that must wait.

    Attributes:
        count: How many there are.
        actions: Their ids, in the first `count` places.
    """

    count: Small
    actions: Annotated[Array, array(np.int16, MAX_ACTIONS)]


def listed_actions(moves: Array, row: int) -> list[int]:
    """One of an array of Moves, for Python: lowest first, and `wait` for none."""
    return sorted(moves["actions"][row, : moves["count"][row]].tolist()) or [WAIT]


@kernel
def offer(moves: Moves, action: int) -> None:
    """Add a legal action to the list.

    Args:
        moves: The list that `legal` is given.
        action: Its id, from 1. Offer each at most once.
    """
    moves.actions[moves.count] = action
    moves.count += 1


@kernel
def wrap(index: int, size: int) -> int:
    """`index % size`, for an index below twice the size, without a division."""
    return index - size if index >= size else index


@kernel
def seat_after(rules: BaseRules, seat: int, steps: int) -> int:
    """The seat `steps` places on. It also turns a viewer's relative seat into the true one.

    Args:
        rules: The game's rules.
        seat: Where the count starts.
        steps: From 0 to the number of seats.
    """
    return wrap(seat + steps, rules.seats)


@kernel
def seen_from(rules: BaseRules, viewer: int, seat: int) -> int:
    """A true seat as the viewer numbers it: 0 for its own, and 1 for the next.

    Args:
        rules: The game's rules.
        viewer: The true seat whose view it is.
        seat: The true seat to renumber.
    """
    return wrap(seat - viewer + rules.seats, rules.seats)


@kernel
def side_of(rules: BaseRules, seat: int) -> int:
    """The side that a seat plays for. Partners sit alternately: of two sides, seats 0 and 2 are side 0.

    Args:
        rules: The game's rules.
        seat: A true seat, which gives a true side, or a relative one, which gives a relative side.
    """
    return seat if seat < rules.sides else seat % rules.sides


@kernel
def all_sides(rules: BaseRules) -> int:
    """The set of every side.

    Args:
        rules: The game's rules.
    """
    return first_few(rules.sides)


@inline_kernel
def stream(state: BaseState, purpose: int, turn: int) -> Rng:
    """The randomness for one shuffle or roll of this deal.

    It does not depend on how play has gone, so a deal is the same whoever plays it.

    Args:
        state: The state that `deal` or `step` is given.
        purpose: A constant of the game's own for each use of chance, such as the shuffle.
        turn: How many such shuffles or rolls came before it in the deal.
    """
    rng = local(Rng)
    if state.episode == SCRIPTED:
        follow_script(rng, state.seed, mix(mix(state.deals, purpose), turn))
    else:
        rng.position = mix(mix(mix(state.key, state.deals), purpose), turn)
    return rng


@kernel
def finish_deal(state: BaseState, winners: int) -> None:
    """End the deal with no points yet. The game may then set `state.points`.

    Args:
        state: The state that `step` is given.
        winners: A set of sides. All of them, or none, is a draw.
    """
    state.deal_over = True
    state.winners = winners
    for side in range(MAX_SEATS):
        state.points[side] = 0


@kernel
def award_deal(state: BaseState, side: int, points: int) -> None:
    """End the deal with one winner, who alone scores.

    Args:
        state: The state that `step` is given.
        side: The winner, or `NONE` for a draw.
        points: What it scores.
    """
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
    """The set of sides with the highest figure.

    Args:
        rules: The game's rules.
        figures: One for each side, such as `state.scores`.
    """
    best, sides = figures[0], 0
    for side in range(rules.sides):
        if figures[side] > best:
            best, sides = figures[side], 0
        if figures[side] == best:
            sides |= bit(side)
    return sides


@kernel
def first_to(state: BaseState, target: int) -> int:
    """The set of sides that have won a match to so many points. It is empty while the match goes on.

    Args:
        state: The state after a deal, as `match_winners` is given it.
        target: The score that the leader must reach.
    """
    leaders = best_sides(state.rules, state.scores)
    for side in range(state.rules.sides):
        if has(leaders, side) and state.scores[side] >= target:
            return leaders
    return 0


@kernel
def is_showdown(view: BaseView) -> bool:
    """Whether the episode is over and its last deal was played to the end, not forfeited.

    Args:
        view: Any seat's view.
    """
    return view.done and not view.forfeit
