"""Contract rummy as text."""

from collections.abc import Iterable
from itertools import compress

from seatview.core.bits import has
from seatview.core.cards import CARDS, LABELS, RANKS
from seatview.core.schema import NONE
from seatview.core.text import agent_name, listed, plural, seat_name
from seatview.games.contract_rummy.groups import GOALS, card_at
from seatview.games.contract_rummy.rules import BUYING, DRAWING, State
from seatview.games.contract_rummy.view import View


def cards_in(bag: Iterable[int]) -> list[int]:
    """From a count for each card to cards, by suit and then rank."""
    counts = list(bag)
    return [card for card in compress(range(CARDS), counts) for _ in range(counts[card])]


def labels_in(bag: Iterable[int]) -> list[str]:
    return [LABELS[card] for card in cards_in(bag)]


def groups_of(table: View | State, seat: int) -> list[list[int]]:
    """The threes and then the fours that a seat has laid."""
    cards = cards_in(table.threes[seat])
    threes = [[card for card in cards if card % RANKS == rank] for rank in range(RANKS)] if cards else []
    ends = zip(table.four_suits[seat], table.four_lows[seat], table.four_highs[seat], strict=True)
    fours = [[card_at(suit, at) for at in range(low, high + 1)] for suit, low, high in ends if low]
    return [group for group in threes + fours if group]


def groups_text(table: View | State, seat: int) -> str:
    return " ".join(f"[{listed(LABELS[card] for card in group)}]" for group in groups_of(table, seat))


def _seat(view: View, seat: int) -> str:
    parts = [plural(view.hand_counts[seat], "card"), f"{view.buys[seat]} of {view.rules.buys} buys used"]
    if known := labels_in(view.known[seat]):
        parts.append(f"{'left with' if view.phase == NONE else 'seen to hold'} {listed(known)}")
    if groups := groups_text(view, seat):
        parts.append(f"{'down with' if has(view.down, seat) else 'laying, as yet unseen,'} {groups}")
    return f"  {seat_name(view.rules, seat)}: {', '.join(parts)}"


def top_text(view: View) -> str:
    if view.top == NONE:
        return "none"
    source = "turned up" if view.thrown_by == NONE else f"thrown by {seat_name(view.rules, view.thrown_by)}"
    return f"{LABELS[view.top]}, {source}{', dead' * view.dead}"


def choice_text(view: View, seat: int) -> str:
    if view.phase == DRAWING:
        return "take or draw"
    if view.phase == BUYING:
        choice = "take it" if view.rules.buy_ahead else "draw"
        return f"buy or pass, before {seat_name(view.rules, view.on_turn)} can {choice}"
    if has(view.down, seat):
        return "add or discard"
    return "lay the rest of the goal" if groups_text(view, seat) else "go down or discard"


def describe(view: View) -> str:
    gained = labels_in(view.gained)
    lines = [
        f"Round {view.goal + 1}: {GOALS[view.goal]}",
        *(_seat(view, seat) for seat in range(view.rules.seats)),
        f"Pile: {listed(labels_in(view.pile))}",
        f"Top: {top_text(view)}",
        f"Your hand: {listed(labels_in(view.hand))}" + (f" (just gained {listed(gained)})" if gained else ""),
        f"Stock {view.stock_count}, {plural(view.refills, 'refill')}, {plural(view.turns, 'turn')} played",
    ]
    if view.to_move != NONE:
        lines.append(f"To move: {seat_name(view.rules, view.to_move)}, to {choice_text(view, view.to_move)}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    lines = []
    for seat in range(state.rules.seats):
        laid = "" if has(state.down, seat) else groups_text(state, seat)
        lines.append(
            f"{agent_name(seat)}: {listed(labels_in(state.hands[seat]))}{laid and ', laying '}{laid}"
        )
    stock = listed(LABELS[card] for card in reversed(state.stock[: state.stock_count]))
    return "\n".join([*lines, f"Stock, top first: {stock}"])
