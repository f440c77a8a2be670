"""Goofspiel as text."""

from seatview.core.bits import has, members
from seatview.core.schema import NONE, in_order
from seatview.core.text import agent_name, by_side, listed
from seatview.games.goofspiel.rules import DESCENDING, LABELS, SEATS, SHOWN, State
from seatview.games.goofspiel.view import View


def _cards(cards: int) -> str:
    return listed(LABELS[card] for card in members(cards))


def _turn(view: View, prize: int) -> str:
    answer = f", opponent {view.opponent_bids[prize]}" if view.rules.bids == SHOWN else ""
    result = "won" if has(view.won[0], prize) else "lost" if has(view.won[1], prize) else "tied"
    return f"Prize {LABELS[prize]} {result}: you bid {view.bids[prize]}{answer}"


def _prizes_left(view: View) -> str:
    left = [LABELS[prize] for prize in range(view.rules.cards) if not view.prizes[prize]]
    if view.rules.prizes == DESCENDING:
        return f"Prizes to come, in order: {listed(reversed(left))}"
    return f"Prizes face down: {listed(left)}"


def describe(view: View) -> str:
    lines = [_turn(view, prize) for prize in in_order(view.prizes) if view.bids[prize]]
    if not view.deals:
        lines += [f"Points so far: {by_side(view.rules, view.totals)}", f"Your cards: {_cards(view.hand)}"]
        if view.rules.bids == SHOWN:
            lines.append(f"Opponent's cards: {_cards(view.opponent_hand)}")
    if view.prize != NONE:
        lines += [_prizes_left(view), f"Prize up: {LABELS[view.prize]}"]
    if view.pending:
        lines.append(f"Your bid: {view.pending}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    lines = []
    for seat in range(SEATS):
        bids = listed(str(state.bids[seat][prize]) for prize in state.stock[: state.turn])
        pending = f"; now bids {state.pending[seat]}" if state.pending[seat] else ""
        lines.append(f"{agent_name(seat)}: holds {_cards(state.hands[seat])}; has bid {bids}{pending}")
    to_come = state.stock[state.turn + 1 : state.rules.cards]
    return "\n".join([*lines, f"Stock, top first: {listed(LABELS[prize] for prize in to_come)}"])
