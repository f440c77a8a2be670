"""Liar's dice as text."""

from collections.abc import Iterable, Iterator
from itertools import cycle

from seatview.core.schema import NONE
from seatview.core.text import agent_name, listed, seat_name
from seatview.games.liars_dice.bids import FACE_LABELS, FACES, PERUDO, PLAIN, TOP, bid_label, rungs_in
from seatview.games.liars_dice.rules import Rules, State, bid_labels
from seatview.games.liars_dice.view import View

ONES = {TOP: "ones are wild", PERUDO: "ones are wild, and a bid on them ranks double", PLAIN: "none is wild"}


def dice_text(rules: Rules) -> str:
    """What is wild, and the faces if the dice are not the usual ones."""
    return f"faces 1 to {rules.faces}; " * (rules.faces < FACES) + ONES[rules.ones]


def dice_labels(cup: Iterable[int]) -> list[str]:
    return [label for label, times in zip(FACE_LABELS, cup, strict=True) for _ in range(times)]


def bidders(view: View) -> Iterator[int]:
    seats = [(view.opener + steps) % view.rules.seats for steps in range(view.rules.seats)]
    return cycle(seat for seat in seats if view.dice_held[seat])


def was_true(view: View) -> bool:
    """Of the last bid that was called."""
    return bool(view.points[view.caller])


def _last_call(view: View) -> list[str]:
    rules, seats = view.rules, range(view.rules.seats)
    cups = {seat: dice_labels(view.shown[seat]) for seat in seats if any(view.shown[seat])}
    bidder = min(cups, key=lambda seat: (view.caller - 1 - seat) % rules.seats)
    verdict = "true" if was_true(view) else "false"
    call, shown = ("Call", "Shown") if view.done and not view.forfeit else ("Last call", "Shown then")
    return [
        f"{call}: {seat_name(rules, bidder)} bid {bid_label(view.called_quantity, view.called_face)}, "
        f"{seat_name(rules, view.caller)} called liar, and the bid was {verdict}",
        f"{shown}: {', '.join(f'{seat_name(rules, seat)} {listed(cup)}' for seat, cup in cups.items())}",
    ]


def describe(view: View) -> str:
    rules, labels = view.rules, bid_labels(view.rules)
    counts = (f"{seat_name(rules, seat)} {view.dice_held[seat] or 'out'}" for seat in range(rules.seats))
    made = zip((labels[rung] for rung in rungs_in(view.bids)), bidders(view), strict=False)
    lines = [
        f"Dice: {', '.join(counts)} ({sum(view.dice_held)} in play; {dice_text(rules)})",
        f"Bids: {'; '.join(f'{seat_name(rules, seat)} {bid}' for bid, seat in made) or 'none'}",
        f"Your dice: {listed(dice_labels(view.hand))}",
    ]
    if view.to_move != NONE:
        lines.append(f"To move: {seat_name(rules, view.to_move)}")
    return "\n".join(lines + (_last_call(view) if view.deals else []))


def reveal(state: State) -> str:
    cups = enumerate(state.cups[: state.rules.seats])
    return "\n".join(f"{agent_name(seat)}: {listed(dice_labels(cup))}" for seat, cup in cups)
