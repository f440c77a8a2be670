"""What Hokm offers the search: an exact solver for the last tricks, and a list of moves without equals."""

from seatview.core import kernel
from seatview.core.base import Moves, offer
from seatview.core.bits import bit, count, members
from seatview.core.cards import ALL_CARDS
from seatview.core.rng import Rng
from seatview.core.schema import NONE
from seatview.games.hokm import SPEC
from seatview.games.hokm.actions import PLAY
from seatview.games.hokm.ranking import ABOVE
from seatview.games.hokm.rules import SEATS, State, playable
from seatview.games.hokm.view import View, all_played
from seatview_baselines.search.alphabeta import exact_value

SOLVED_TRICKS = 4


@kernel
def _offer_unequal(cards: int, rivals: int, moves: Moves) -> None:
    """Cards of a suit with no rival card between them take the same tricks, so offer the lowest alone."""
    equals = 0
    for card in members(cards):
        for higher in members(cards & ABOVE[card]):
            if not rivals & ABOVE[card] & ~ABOVE[higher]:
                equals |= bit(higher)
    for card in members(cards & ~equals):
        offer(moves, PLAY + card)


@kernel
def shortlist(view: View, moves: Moves, rng: Rng) -> None:
    if view.trump != NONE:
        moves.count = 0
        out = ALL_CARDS & ~view.hand & ~all_played(view)
        _offer_unequal(playable(view.hand, view.led), out | view.trick, moves)


@kernel
def _all_held(world: State) -> int:
    return world.hands[0] | world.hands[1] | world.hands[2] | world.hands[3]


@kernel
def _moves_in(world: State, moves: Moves) -> None:
    hand = world.hands[world.to_move]
    _offer_unequal(playable(hand, world.led), _all_held(world) & ~hand | world.trick, moves)


solve = exact_value(SPEC, _moves_in)


@kernel
def is_small(world: State) -> bool:
    return count(_all_held(world)) <= SOLVED_TRICKS * SEATS
