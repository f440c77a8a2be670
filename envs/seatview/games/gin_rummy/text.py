"""Gin rummy as text."""

from seatview.core.bits import has, members
from seatview.core.cards import LABELS, OF_RANK, OF_SUIT, cards_text
from seatview.core.schema import NONE, in_order
from seatview.core.text import agent_name, listed, plural, seat_name
from seatview.games.gin_rummy.melds import VALUE
from seatview.games.gin_rummy.rules import SEATS, State
from seatview.games.gin_rummy.view import View

CHOICES = ("take or pass", "draw", "take or draw", "discard or knock")  # by phase


def _by_seat(view: View, cards: list[int]) -> str:
    return "; ".join(f"{seat_name(view.rules, seat)} {cards_text(cards[seat])}" for seat in range(SEATS))


def _pile(view: View) -> str:
    def marked(card: int) -> str:
        return LABELS[card] + "*" * has(view.discarded_by[1], card)

    return listed(map(marked, in_order(view.pile)))


def _runs(cards: int) -> list[int]:
    runs = []
    for suit in OF_SUIT.tolist():
        left = cards & suit
        while left:
            rest = left & (left + (left & -left))  # the carry clears the lowest unbroken sequence
            runs.append(left & ~rest)
            left = rest
    return runs


def as_shown(view: View, seat: int) -> tuple[list[int], int]:
    """A seat's melds at the last knock, and its deadwood."""
    hand = view.shown[seat]
    melds = [hand & view.shown_sets & rank for rank in OF_RANK.tolist()] + _runs(hand & view.shown_runs)
    return [meld for meld in melds if meld], hand & ~view.shown_sets & ~view.shown_runs & ~view.laid_off


def melded(view: View, seat: int) -> str:
    hand, (melds, loose) = view.shown[seat], as_shown(view, seat)
    parts = [listed(f"[{cards_text(meld)}]" for meld in melds).replace("none", "no melds")]
    if hand & view.laid_off:
        parts.append(f"laid off {cards_text(hand & view.laid_off)}")
    parts.append(f"deadwood {sum(VALUE[card] for card in members(loose))} ({cards_text(loose)})")
    return ", ".join(parts)


def describe(view: View) -> str:
    lines = [f"Pile, top last (* from the opponent): {_pile(view)}"]
    if any(view.picked_up):
        lines.append(f"Picked up and held: {_by_seat(view, list(view.picked_up))}")
    if any(view.declined):
        lines.append(f"Declined: {_by_seat(view, list(view.declined))}")
    lines.append(f"Your hand: {cards_text(view.hand)}")
    limit = f"knock with {view.knock_limit} or less" if view.knock_limit else "gin only"
    lines.append(f"Stock {view.stock_count}, {plural(view.turns, 'turn')} played, {limit}")
    if view.to_move != NONE:
        upcard = "" if view.upcard == NONE else f" (upcard {LABELS[view.upcard]})"
        taken = "" if view.just_taken == NONE else f" (just took {LABELS[view.just_taken]})"
        mover = seat_name(view.rules, view.to_move)
        lines.append(f"To move: {mover}, to {CHOICES[view.phase]}{upcard}{taken}")
    which = "The deal" if view.done and not view.forfeit else "The last deal"
    if view.knocker != NONE:
        lines.append(f"{which} ended when {seat_name(view.rules, view.knocker)} knocked:")
        seats = view.knocker, 1 - view.knocker
        lines += [f"  {seat_name(view.rules, seat)}: {melded(view, seat)}" for seat in seats]
    elif view.deals:
        lines.append(f"{which} ended without a knock.")
    return "\n".join(lines)


def reveal(state: State) -> str:
    hands = [f"{agent_name(seat)}: {cards_text(state.hands[seat])}" for seat in range(SEATS)]
    stock = listed(LABELS[card] for card in reversed(state.stock[: state.stock_count]))
    return "\n".join([*hands, f"Stock, top first: {stock}"])
