"""Hokm as text."""

from seatview.core.bits import has, members
from seatview.core.cards import LABELS, SUIT
from seatview.core.schema import NONE, in_order
from seatview.core.text import agent_name, by_side, listed, seat_name
from seatview.games.hokm.actions import SUIT_NAMES
from seatview.games.hokm.ranking import HEIGHT
from seatview.games.hokm.rules import SEATS, State
from seatview.games.hokm.view import View


def as_held(cards: int) -> list[int]:
    """By suit, and in each from the ace down."""
    return sorted(members(cards), key=lambda card: (SUIT[card], -HEIGHT[card]))


def hand_text(cards: int) -> str:
    return listed(LABELS[card] for card in as_held(cards))


def _tricks(view: View) -> list[str]:
    order, lines = in_order(view.played), []
    seats = {card: seat for seat in range(SEATS) for card in members(view.played_by[seat])}
    for number, start in enumerate(range(0, len(order), SEATS), 1):
        plays = (f"{seat_name(view.rules, seats[c])} {LABELS[c]}" for c in order[start : start + SEATS])
        lines.append(f"Trick {number}{', so far' * has(view.trick, order[start])}: {', '.join(plays)}")
    return lines


def describe(view: View) -> str:
    rules, named = view.rules, view.trump != NONE
    lines = [
        f"Hakem: {seat_name(rules, view.hakem)}",
        f"Trump: {SUIT_NAMES[view.trump] if named else 'not named yet'}",
        *_tricks(view),
    ]
    if named:
        lines.append(f"Tricks won: {by_side(rules, view.tricks)}")
    voids = [
        f"{seat_name(rules, seat)} in {' and '.join(SUIT_NAMES[suit] for suit in members(view.voids[seat]))}"
        for seat in range(SEATS)
        if view.voids[seat]
    ]
    if voids:
        lines.append(f"Shown void: {', '.join(voids)}")
    if view.first_five:
        lines.append(f"Your first five: {hand_text(view.first_five)}")
    lines.append(f"Your hand: {hand_text(view.hand) if named else 'dealt in full once trump is named'}")
    if view.to_move != NONE:
        lines.append(f"To move: {seat_name(rules, view.to_move)}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    hands = [f"{agent_name(seat)}: {hand_text(state.hands[seat])}" for seat in range(SEATS)]
    return "\n".join([*hands, f"The Hakem's first five: {hand_text(state.first_five[state.hakem])}"])
