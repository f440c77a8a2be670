"""What a seat knows of a deal of hold'em."""

from typing import Annotated

from seatview.core import (
    MAX_SEATS,
    NONE,
    SEAT,
    Amount,
    Array,
    Axis,
    Choice,
    Count,
    Moves,
    Series,
    Set,
    WideView,
    bit,
    copy_items,
    count,
    first_few,
    has,
    is_showdown,
    kernel,
    local,
    offer,
    seat_after,
    seen_from,
)
from seatview.core.cards import CARD
from seatview.games.holdem.betting import (
    Betting,
    goes_to_showdown,
    last_action,
    least_raise,
    price,
    replay,
    to_call,
)
from seatview.games.holdem.options import (
    BIG_BLIND,
    FOLD,
    LIMIT,
    LIMIT_BETS,
    MOST_MOVES,
    MOST_SIZES,
    RAISE,
    RIVER,
    ROUNDS,
    Rules,
    action_names,
    most_moves,
    most_raises,
    most_staked,
    stacks,
)
from seatview.games.holdem.rules import HOLE_CARDS, STREET_CARDS, STREETS, State

ROUND_NAMES = ("preflop", "flop", "turn", "river")
ROUND = Axis("round", ROUNDS, range(ROUNDS))
ROUND_NAME = Axis("round", ROUNDS, ROUND_NAMES)
STREET = Axis("street", STREETS, range(STREETS))
OTHER = Axis("other seat", MAX_SEATS - 1, lambda rules: range(rules.seats - 1))
ACTION = Axis("action", RAISE + MOST_SIZES, action_names)
TURN = Axis("turn", MOST_MOVES, lambda rules: range(most_moves(rules)))


def _largest_raise(rules: Rules) -> int:
    big = rules.blinds[BIG_BLIND]
    return max(LIMIT_BETS) * big if rules.betting == LIMIT else max(most_staked(rules), big)


class View(WideView):
    rules: Rules
    hand: Annotated[int, Set(CARD, doc="The seat's own two cards.")]
    board: Annotated[Array, Set(CARD, per=STREET, doc="The flop, the turn and the river, once they are up.")]
    shown: Annotated[Array, Set(CARD, per=OTHER, doc="From the next seat on, the hands of a showdown.")]
    first: Annotated[int, Choice(SEAT, doc="Who posted the small blind.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="Whose turn it is.")]
    round: Annotated[int, Choice(ROUND_NAME, doc="The latest round of betting.")]
    folded: Annotated[int, Set(SEAT, doc="Who has folded.")]
    to_call: Annotated[int, Amount(most_staked, doc="What a call costs the seat to move.")]
    least_raise: Annotated[int, Amount(_largest_raise, doc="Its least raise, or 0 if it may not raise.")]
    stacks: Annotated[Array, Amount(lambda rules: max(stacks(rules)), per=SEAT, doc="The chips not put in.")]
    stakes: Annotated[Array, Amount(most_staked, per=SEAT, doc="The chips put in, which make the pot.")]
    bets: Annotated[Array, Amount(most_staked, per=(ROUND, SEAT), doc="The same by round, blinds included.")]
    raises: Annotated[Array, Count(most_raises, per=ROUND, doc="How many bets and raises there were.")]
    raisers: Annotated[Array, Choice(SEAT, optional=True, per=ROUND, doc="Who made the last of them.")]
    betting: Annotated[Array, Series(ACTION, TURN, doc="Every move of the deal.")]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules, betting = state.rules, state.betting
    view.hand = state.hands[seat]
    copy_items(view.board, state.board)
    for place in range(rules.seats):
        other = seat_after(rules, seat, place)
        if not has(betting.live, other):
            view.folded |= bit(place)
        elif state.showdown and place:
            view.shown[place - 1] = state.hands[other]
        view.stacks[place], view.stakes[place] = betting.stacks[other], betting.stakes[other]
        for each in range(ROUNDS):
            view.bets[each, place] = betting.bets[each, other]
    for each in range(ROUNDS):
        view.raises[each] = betting.raises[each]
        view.raisers[each] = seen_from(rules, seat, betting.raisers[each]) if betting.raises[each] else NONE
    for turn in range(betting.turns):
        view.betting[turn] = betting.moves[turn]
    view.first, view.round, view.to_move = seen_from(rules, seat, state.first), betting.round, NONE
    if not state.done and betting.to_move != NONE:
        view.to_move = seen_from(rules, seat, betting.to_move)
        view.to_call, view.least_raise = to_call(betting), least_raise(betting, rules)


@kernel
def pot(view: View) -> int:
    chips = 0
    for seat in range(view.rules.seats):
        chips += view.stakes[seat]
    return chips


@kernel
def cost(view: View, action: int) -> int:
    """The chips that an action puts in for the seat to move, or NONE if it is not legal."""
    return price(view.rules, action, pot(view), view.to_call, view.least_raise, view.stacks[view.to_move])


@kernel
def legal(view: View, moves: Moves) -> None:
    if view.to_move == 0:
        for action in range(FOLD, last_action(view.rules) + 1):
            if cost(view, action) != NONE:
                offer(moves, action)


@kernel
def plausible(view: View) -> bool:
    betting = local(Betting)
    return (
        replay(betting, view.rules, view.first, view.betting)
        and is_showdown(view) == (betting.to_move == NONE)
        and _shows_the_betting(view, betting)
        and _has_the_cards(view, betting)
    )


@kernel
def _shows_the_betting(view: View, betting: Betting) -> bool:
    rules, fits = view.rules, view.round == betting.round
    for seat in range(rules.seats):
        fits &= view.stacks[seat] == betting.stacks[seat] and view.stakes[seat] == betting.stakes[seat]
        for each in range(ROUNDS):
            fits &= view.bets[each, seat] == betting.bets[each, seat]
    for each in range(ROUNDS):
        fits &= view.raises[each] == betting.raises[each] and view.raisers[each] == betting.raisers[each]
    return (
        fits
        and view.folded == first_few(rules.seats) & ~betting.live
        and view.to_move == (NONE if view.done else betting.to_move)
        and view.to_call == (0 if view.done else to_call(betting))
        and view.least_raise == (0 if view.done else least_raise(betting, rules))
    )


@kernel
def _has_the_cards(view: View, betting: Betting) -> bool:
    """Whether each place holds as many as it should, and none is in two places."""
    showdown = goes_to_showdown(betting)
    fits, seen = count(view.hand) == HOLE_CARDS, view.hand
    for street in range(STREETS):
        is_up = street < (RIVER if showdown else betting.round)
        fits &= count(view.board[street]) == STREET_CARDS[street] * is_up and not view.board[street] & seen
        seen |= view.board[street]
    for seat in range(1, view.rules.seats):
        hand = view.shown[seat - 1]
        fits &= count(hand) == HOLE_CARDS * (showdown and has(betting.live, seat)) and not hand & seen
        seen |= hand
    return fits
