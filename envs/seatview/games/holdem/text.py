"""Hold'em in words."""

from collections.abc import Iterator

from seatview.core import NONE, by_side, listed, members, seat_name
from seatview.core.cards import LABELS, RANK, RANKS, SUIT
from seatview.core.text import agent_name
from seatview.games.holdem.ledger import POST, Entry, hand_name, ledger
from seatview.games.holdem.options import CALL, FOLD, ROUNDS
from seatview.games.holdem.rules import State
from seatview.games.holdem.view import ROUND_NAMES, View


def as_held(cards: int) -> list[int]:
    """From the ace down."""
    return sorted(members(cards), key=lambda card: (-((RANK[card] - 1) % RANKS), SUIT[card]))


def cards_text(*sets: int) -> str:
    return listed(LABELS[card] for cards in sets for card in as_held(cards))


def deed(entry: Entry) -> str:
    """A move in the past tense."""
    if entry.action == FOLD:
        return "folded"
    if entry.action == POST:
        words = f"posted {entry.paid}"
    elif entry.action == CALL:
        words = f"called {entry.paid}" if entry.paid else "checked"
    else:
        words = f"{'raised to' if entry.faced else 'bet'} {entry.bet}"
    return words if entry.left else f"{words} (all in)"


def showdown(view: View) -> dict[int, int]:
    """By seat, the hands that were shown, the viewer's among them."""
    hands = {seat: hand for seat, hand in enumerate(view.shown, 1) if hand}
    return {0: view.hand} | hands if hands and not view.folded & 1 else hands


def _moves(view: View) -> list[list[str]]:
    rounds: list[list[str]] = [[] for _ in range(ROUNDS)]
    for entry in ledger(view):
        rounds[entry.round].append(f"{seat_name(view.rules, entry.seat)} {deed(entry)}")
    return rounds


def _shown(view: View) -> list[str]:
    return [
        f"{seat_name(view.rules, seat)} showed {cards_text(hand)} ({hand_name(hand | sum(view.board))})"
        for seat, hand in showdown(view).items()
    ]


def describe(view: View) -> str:
    rules, lines = view.rules, []
    for name, moves in zip(ROUND_NAMES[: view.round + 1], _moves(view), strict=False):
        lines.append(f"{name.capitalize()}: {', '.join(moves) or 'no moves yet'}")
    lines += [
        f"Board: {cards_text(*view.board)}",
        f"Pot: {sum(view.stakes)} ({by_side(rules, view.stakes)})",
        f"Stacks: {by_side(rules, view.stacks)}",
        f"Your hand: {cards_text(view.hand)}",
    ]
    if shown := _shown(view):
        lines.append(f"Showdown: {', '.join(shown)}")
    if view.to_move != NONE:
        price = f", with {view.to_call} to call" if view.to_call else ""
        lines.append(f"To move: {seat_name(rules, view.to_move)}{price}")
    return "\n".join(lines)


def _story(view: View) -> Iterator[str]:
    yield f"you were dealt {cards_text(view.hand)}"
    for name, cards, moves in zip(ROUND_NAMES, [0, *view.board], _moves(view), strict=True):
        if cards:
            yield f"the {name} was {cards_text(cards)}"
        yield from moves
    yield from _shown(view)


def events(before: View | None, after: View) -> list[str]:
    known = 0 if before is None else len(list(_story(before)))
    return list(_story(after))[known:]


def reveal(state: State) -> str:
    seats = range(state.rules.seats)
    return "\n".join(f"{agent_name(seat)}: {cards_text(state.hands[seat])}" for seat in seats)
