"""Dominoes as text."""

from collections import deque

from seatview.core.bits import has, members
from seatview.core.schema import NONE, in_order
from seatview.core.text import agent_name, listed, plural, seat_name
from seatview.games.dominoes.rules import State
from seatview.games.dominoes.tiles import HIGH, LABELS, LOW, PIPS
from seatview.games.dominoes.view import View


def tiles_text(tiles: int) -> str:
    return listed(LABELS[tile] for tile in members(tiles))


def retell(view: View) -> tuple[list[tuple[int, int]], list[str]]:
    """The line as it lies on the table, and every move so far."""
    rules, seats = view.rules, range(view.rules.seats)
    line: deque[tuple[int, int]] = deque()
    moves = []
    for tile in in_order(view.played):
        seat = next(seat for seat in seats if has(view.played_by[seat], tile))
        end = HIGH[tile] if has(view.joined_high, tile) else LOW[tile]
        moves.append(f"{seat_name(rules, seat)} {LABELS[tile]}" + (f" on {end}" if line else ""))
        if line and line[-1][1] != end:
            line.appendleft((PIPS[tile] - end, end))
        else:
            line.append((end, PIPS[tile] - end))
        ends = " and ".join(map(str, sorted({line[0][0], line[-1][1]})))
        following = [(seat + steps + 1) % rules.seats for steps in seats]
        if draws := view.draws_after[tile]:
            moves.append(f"{seat_name(rules, following[0])} drew {draws} on {ends}")
        moves += [
            f"{seat_name(rules, s)} passed on {ends}" for s in following if has(view.passed_after[s], tile)
        ]
    return list(line), moves


def describe(view: View) -> str:
    rules, (line, moves) = view.rules, retell(view)
    others = range(1, rules.seats)
    counts = [f"{seat_name(rules, seat)} {plural(view.tiles_held[seat], 'tile')}" for seat in others]
    lines = ["Table: " + ("".join(f"[{left}|{right}]" for left, right in line) or "empty")]
    if moves:
        lines += [f"Ends: {view.ends[0]} and {view.ends[1]}", f"Moves: {'; '.join(moves)}"]
    if view.forced_opening:
        lines.append("Opening: the top tile held")
    lines.append(f"Your hand: {tiles_text(view.hand)}")
    if drawn := in_order(view.drawn):
        lines.append(f"You drew: {listed(LABELS[tile] for tile in drawn)}")
    lines.append(f"Hidden: {', '.join(counts + [f'stock {view.stock_count}'] * (rules.seats == 2))}")
    if view.to_move != NONE:
        lines.append(f"To move: {seat_name(rules, view.to_move)}")
    if view.deals:
        shown = (f"{seat_name(rules, seat)} {tiles_text(view.shown[seat])}" for seat in range(rules.seats))
        lines.append(f"Left at the end of the {'last ' * (not view.done)}deal: {', '.join(shown)}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    hands = [f"{agent_name(seat)}: {tiles_text(state.hands[seat])}" for seat in range(state.rules.seats)]
    stock = listed(LABELS[tile] for tile in reversed(state.stock[: state.stock_count]))
    return "\n".join([*hands, f"Stock, top first: {stock}"])
