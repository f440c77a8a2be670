"""Guess the hidden dice. Any seat may make any bid, so every roll of the other cups fits the view."""

from seatview.core import kernel
from seatview.core.base import is_showdown
from seatview.core.rng import Rng
from seatview.games.liars_dice.bids import FACES, WORDS
from seatview.games.liars_dice.rules import State, next_with_dice, roll, rungs, was_bid
from seatview.games.liars_dice.view import View


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    rules = view.rules
    for seat in range(rules.seats):
        state.dice_held[seat] = view.dice_held[seat]
        for face in range(FACES):
            state.shown[seat, face] = view.shown[seat, face]
            state.cups[seat, face] = view.shown[seat, face] if seat else view.hand[face]
        if seat and not is_showdown(view):
            roll(rng, view.dice_held[seat], state.cups[seat], rules.faces)

    for word in range(WORDS):
        state.bids[word] = view.bids[word]
    state.opener = state.to_move = view.opener
    for rung in range(rungs(rules)):
        if was_bid(view.bids, rung):
            state.bidder = state.to_move
            state.to_move = next_with_dice(rules, view.dice_held, state.to_move)
    state.quantity, state.face = view.quantity, view.face
    state.called_quantity, state.called_face = view.called_quantity, view.called_face
    state.caller = view.caller
    return True
