"""Small games from outside the package, each with as few parts as its point allows."""

from typing import Annotated

import numpy as np

from seatview import core
from seatview.core import Amount, Array, Axis, Count, Series, array, below, kernel, places, stream
from seatview.core.options import Whole
from seatview.core.rng import mix

STOP, ROLL = 1, 2
ACTION = Axis("action", 2, ("stop", "roll"))
FRACTION, OWN_STREAM, SAME_STREAM, OTHER_LIMIT, NO_MOVE, NOBODY_WINS, NO_WINNERS = range(1, 8)
QUIRKS = ("none", "fraction", "own_stream", "same_stream", "other_limit", "no_move", "nobody", "no_winners")


class DiceRules(core.BaseRules):
    quirk: Annotated[int, core.OneOf(QUIRKS, "How the second die is come by, or how the deal ends.")]


class DiceState(core.BaseState):
    rules: DiceRules
    secret: Annotated[core.Small, core.Hidden()]
    moves: Annotated[Array, array(np.int16, 2)]


class DiceView(core.BaseView):
    rules: DiceRules
    on_turn: Annotated[bool, core.Flag(doc="It is this seat's turn.")]
    moves: Annotated[Array, Series(ACTION, places("turn", 2), doc="The moves so far.")]


@kernel
def deal_dice(state):
    state.secret = below(stream(state, 0, 0), 4) % 2


@kernel
def second_die(state):
    """Whether it shows 0 decides the deal."""
    quirk = state.rules.quirk
    if quirk == FRACTION:
        return int(core.uniform(stream(state, 1, 0)) < 0.5)
    if quirk == OWN_STREAM:
        return int(mix(state.key, 0) % 20 == 0)
    if quirk == SAME_STREAM:
        return below(stream(state, 0, 0), 4)
    return below(stream(state, int(quirk != OTHER_LIMIT), 0), 3)


@kernel
def step_dice(state, action):
    """Seat 0 rolls or leaves it to seat 1. The roller wins 3 with a 0, and otherwise loses 1."""
    core.append(state.moves, action)
    seat = state.to_move
    if action == ROLL:
        won = second_die(state) == 0
        core.award_deal(state, seat if won else 1 - seat, 3 if won else 1)
    elif seat == 0:
        state.to_move = 1
    elif state.rules.quirk == NO_WINNERS:
        core.finish_deal(state, 0)
    else:
        core.award_deal(state, core.NONE if state.rules.quirk == NOBODY_WINS else state.secret, 0)


@kernel
def view_dice(state, seat, view):
    view.on_turn = state.to_move == seat and not (state.rules.quirk == NO_MOVE and seat == 1)
    core.copy_items(view.moves, state.moves)


@kernel
def stop_or_roll(view, moves):
    if view.on_turn:
        core.offer(moves, STOP)
        core.offer(moves, ROLL)


DICE = core.GameSpec(
    name="dice",
    State=DiceState,
    View=DiceView,
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=ACTION.labels, points=(0, 3)),
    deal=deal_dice,
    step=step_dice,
    view=view_dice,
    legal=stop_or_roll,
)

GAIN, MOST = 100_001, 400_004


class HoardRules(core.WideRules):
    sides: Annotated[int, core.OneOf((1, 2), "Together, or against each other.")]


class HoardState(core.WideState):
    rules: HoardRules
    hoards: Annotated[Array, array(np.int32, 2)]
    turn: core.Small


class HoardView(core.WideView):
    rules: HoardRules
    on_turn: Annotated[bool, core.Flag(doc="It is this seat's turn.")]
    turn: Annotated[int, Count(4, doc="Moves so far.")]
    hoard: Annotated[int, Amount(MOST, least=-MOST, doc="Seat 0's hoard, less seat 1's.")]


@kernel
def deal_nothing(state):
    pass


@kernel
def hoarded(state, side):
    return state.hoards[0] + state.hoards[1] if state.rules.sides == 1 else state.hoards[side]


@kernel
def step_hoard(state, action):
    """Each of four moves may add to the mover's hoard."""
    state.hoards[state.to_move] += GAIN * (action == ROLL)
    state.turn, state.to_move = state.turn + 1, 1 - state.to_move
    if state.turn == 4:
        core.finish_deal(state, 0)
        for side in range(state.rules.sides):
            state.points[side] = hoarded(state, side)


@kernel
def view_hoard(state, seat, view):
    view.on_turn, view.turn, view.hoard = state.to_move == seat, state.turn, state.hoards[0] - state.hoards[1]


HOARD = core.GameSpec(
    name="hoard",
    defaults={"reward": "points"},
    perfect_recall=False,
    State=HoardState,
    View=HoardView,
    setup=lambda rules: core.Setup(seats=2, sides=rules.sides, actions=ACTION.labels, points=(0, MOST)),
    deal=deal_nothing,
    step=step_hoard,
    view=view_hoard,
    legal=stop_or_roll,
    points_so_far=hoarded,
)


class RelayRules(core.BaseRules):
    seats: Annotated[int, Whole(2, 2, 3, "How many play together.")]


class RelayState(core.BaseState):
    rules: RelayRules
    good: Annotated[Array, array(np.int16, 3)]
    first: core.Small
    turn: core.Small
    score: core.Small


class RelayView(core.BaseView):
    rules: RelayRules
    on_turn: Annotated[bool, core.Flag(doc="It is this seat's turn.")]
    good: Annotated[bool, core.Flag(doc="This seat's die is good.")]
    place: Annotated[int, Count(2, doc="How many seats move before this one.")]
    turn: Annotated[int, Count(2, doc="How many have moved before the seat to move.")]
    score: Annotated[int, Count(3, doc="Good dice rolled so far.")]


@kernel
def deal_relay(state):
    for seat in range(state.rules.seats):
        state.good[seat] = below(stream(state, 0, seat), 4) > 0


@kernel
def step_relay(state, action):
    """Each seat moves once. Rolling a good die, as three in four are, scores 1. A bad one loses the game."""
    if action == ROLL and not state.good[state.to_move]:
        core.award_deal(state, 0, 0)
        return
    state.score += action == ROLL
    if state.turn == state.rules.seats - 1:
        core.award_deal(state, 0, state.score)
    else:
        state.turn, state.to_move = state.turn + 1, core.seat_after(state.rules, state.to_move, 1)


@kernel
def view_relay(state, seat, view):
    view.on_turn, view.good = state.to_move == seat, state.good[seat] != 0
    view.place, view.turn, view.score = (
        core.seen_from(state.rules, state.first, seat),
        state.turn,
        state.score,
    )


@kernel
def sample_relay(view, rng, state):
    state.first, state.turn, state.score = core.seen_from(view.rules, view.place, 0), view.turn, view.score
    state.to_move, state.good[0] = core.seat_after(view.rules, state.first, view.turn), view.good
    for seat in range(1, view.rules.seats):
        state.good[seat] = below(rng, 4) > 0
    return True


RELAY = core.GameSpec(
    name="relay",
    defaults={"reward": "points"},
    fixed_seats=True,
    State=RelayState,
    View=RelayView,
    setup=lambda rules: core.Setup(
        seats=rules.seats, sides=1, actions=ACTION.labels, points=(0, rules.seats)
    ),
    deal=deal_relay,
    step=step_relay,
    view=view_relay,
    legal=stop_or_roll,
    sample_world=sample_relay,
)

ANTE, STACK = 2, 20


class ShoveRules(core.BaseRules):
    seats: Annotated[int, Whole(2, 2, 3, "How many play.")]


class ShoveState(core.BaseState):
    rules: ShoveRules
    tickets: Annotated[Array, array(np.int16, 3)]
    bets: Annotated[Array, array(np.int16, 3)]


class ShoveView(core.BaseView):
    rules: ShoveRules
    on_turn: Annotated[bool, core.Flag(doc="It is this seat's turn.")]
    tickets: Annotated[int, Count(3, doc="This seat's tickets in the draw.")]


@kernel
def deal_shove(state):
    for seat in range(state.rules.seats):
        state.tickets[seat] = 1 + below(stream(state, 0, seat), 3)


@kernel
def tickets_before(state, stop):
    """Those of the seats below `stop` that are in the draw: all that rolled, or all if none did."""
    highest = total = 0
    for seat in range(state.rules.seats):
        highest = max(highest, state.bets[seat])
    for seat in range(stop):
        total += state.tickets[seat] * (state.bets[seat] == highest)
    return total


@kernel
def step_shove(state, action):
    """Each seat stops, and leaves its ante, or rolls, and stakes its stack. A draw then awards the pot."""
    seats = state.rules.seats
    state.bets[state.to_move] = STACK if action == ROLL else ANTE
    if state.to_move < seats - 1:
        state.to_move += 1
        return
    drawn, winner = below(stream(state, 1, 0), tickets_before(state, seats)), 0
    while tickets_before(state, winner + 1) <= drawn:
        winner += 1
    core.award_deal(state, winner, state.bets[0] + state.bets[1] + state.bets[2])
    for seat in range(seats):
        state.points[seat] -= state.bets[seat]


@kernel
def shove_equity(state, points):
    pot, tickets = state.bets[0] + state.bets[1] + state.bets[2], tickets_before(state, state.rules.seats)
    for seat in range(state.rules.seats):
        own = tickets_before(state, seat + 1) - tickets_before(state, seat)
        points[seat] = pot * own / tickets - state.bets[seat]


@kernel
def view_shove(state, seat, view):
    view.on_turn, view.tickets = state.to_move == seat, state.tickets[seat]


SHOVE = core.GameSpec(
    name="shove",
    defaults={"reward": "points"},
    fixed_seats=True,
    State=ShoveState,
    View=ShoveView,
    setup=lambda rules: core.Setup(
        rules.seats, rules.seats, ACTION.labels, (-STACK, STACK * (rules.seats - 1)), net_points=True
    ),
    deal=deal_shove,
    step=step_shove,
    view=view_shove,
    legal=stop_or_roll,
    expected_points=shove_equity,
    stake=lambda rules: ("big blind", ANTE),
)
