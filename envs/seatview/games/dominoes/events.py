"""What happened between two views of a deal of dominoes."""

from collections.abc import Iterator

from seatview.core.bits import has, lowest
from seatview.core.schema import NONE
from seatview.core.text import seat_name
from seatview.games.dominoes.text import tiles_text
from seatview.games.dominoes.tiles import HIGH, LOW
from seatview.games.dominoes.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    rules = after.rules
    if before is None:
        yield f"you were dealt {tiles_text(after.hand)}"
        yield f"to open: {seat_name(rules, after.to_move)}{', with the top tile held' * after.forced_opening}"
        return
    ended = after.deals > before.deals
    move = _last_move(before, after) if ended and not after.done else _move(before, after)
    yield f"{seat_name(rules, before.to_move)} {move}"
    if ended:
        blocked = after.shown[before.to_move]
        yield "the line was blocked" if blocked else f"{seat_name(rules, before.to_move)} went out"
        left = (f"{seat_name(rules, seat)} {tiles_text(after.shown[seat])}" for seat in range(rules.seats))
        yield f"left in hand: {', '.join(left)}"


def _ends(view: View) -> str:
    return " and ".join(map(str, sorted(set(view.ends))))


def _move(before: View, after: View) -> str:
    if laid := after.played_by[before.to_move] & ~before.played_by[before.to_move]:
        if before.ends[0] == NONE:
            return f"opened with {tiles_text(laid)}"
        tile = lowest(laid)
        return f"played {tiles_text(laid)} on {HIGH[tile] if has(after.joined_high, tile) else LOW[tile]}"
    if after.stock_count < before.stock_count:
        drawn = tiles_text(after.hand & ~before.hand) if before.to_move == 0 else "a tile"
        return f"drew {drawn}, stuck on {_ends(before)}"
    return f"passed on {_ends(before)}"


def _last_move(before: View, after: View) -> str:
    """In a match, where the table is already cleared for the next deal."""
    if after.shown[before.to_move]:
        return f"passed on {_ends(before)}"
    return f"played {tiles_text(before.hand)}" if before.to_move == 0 else "played a last tile"
