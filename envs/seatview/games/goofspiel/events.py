"""What happened between two views of a deal of goofspiel. A bid is told once both seats have made theirs."""

from collections.abc import Iterator

from seatview.core.bits import has
from seatview.core.schema import NONE
from seatview.games.goofspiel.rules import LABELS, SHOWN
from seatview.games.goofspiel.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    if before is not None:
        prize = before.prize
        if after.prize == prize:
            return
        answer = f" and opponent bid {after.opponent_bids[prize]}" if after.rules.bids == SHOWN else ""
        taker = "you" if has(after.won[0], prize) else "opponent" if has(after.won[1], prize) else "nobody"
        yield f"you bid {after.bids[prize]}{answer}: {taker} took the prize"
    if after.prize != NONE:
        yield f"prize {LABELS[after.prize]} was turned up"
