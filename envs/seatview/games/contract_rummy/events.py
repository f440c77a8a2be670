"""What happened between two views of a deal of contract rummy."""

from collections.abc import Iterable, Iterator

from seatview.core.bits import has
from seatview.core.cards import LABELS
from seatview.core.text import listed, seat_name
from seatview.games.contract_rummy.groups import GOALS
from seatview.games.contract_rummy.rules import BUYING, DRAWING, LAST_REFILL, PLAYING
from seatview.games.contract_rummy.text import groups_of, groups_text, labels_in
from seatview.games.contract_rummy.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    rules = after.rules
    if before is None:
        yield f"round {after.goal + 1}: {GOALS[after.goal]}"
        yield f"you were dealt {listed(labels_in(after.hand))}"
        asked = seat_name(rules, after.to_move if after.phase == BUYING else after.on_turn)
        yield f"{LABELS[after.top]} was turned up, and offered to {asked}"
        return
    ended = after.deals > before.deals
    if ended and not after.done:  # the next deal of a match has cleared the table
        went_out = before.phase == PLAYING and after.points[before.to_move] == 0
        yield f"{seat_name(rules, before.to_move)} {'went out' if went_out else 'made the last move'}"
        if not went_out:
            yield "nobody went out"
        return
    if before.phase == PLAYING:
        yield f"{seat_name(rules, before.to_move)} {_play(before, after)}"
    else:
        yield from _pickups(before, after)
    if ended:
        seats = range(rules.seats)
        out = [seat_name(rules, seat) for seat in seats if not after.hand_counts[seat]]
        yield f"{out[0] if out else 'nobody'} went out"
        left = (f"{seat_name(rules, seat)} {listed(labels_in(after.known[seat]))}" for seat in seats)
        yield f"left in hand: {', '.join(left)}"


def _less(labels: list[str], others: Iterable[str]) -> list[str]:
    left = list(labels)
    for label in others:
        if label in left:
            left.remove(label)
    return left


def _pickups(before: View, after: View) -> Iterator[str]:
    rules, mover, top = after.rules, before.to_move, LABELS[before.top]
    took = after.phase == PLAYING and sum(after.known[mover]) > sum(before.known[mover])
    bought = after.buys[mover] > before.buys[mover]
    if before.phase == DRAWING and took:
        yield f"{seat_name(rules, mover)} took {top}"
        return
    verb = "bought" if bought else "did not buy" if before.phase == BUYING else "declined"
    yield f"{seat_name(rules, mover)} {verb} {top}"
    if min(after.refills, LAST_REFILL - 1) > before.refills:
        yield "the pile was shuffled into a new stock"
    for seat in (mover, before.on_turn) if bought else (before.on_turn,):
        penalty = bought and seat == mover
        if after.hand_counts[seat] > before.hand_counts[seat] + penalty:
            gained = _less(labels_in(after.hand), labels_in(before.hand) + [top] * penalty)
            card = listed(gained) if seat == 0 else "a card"
            yield f"{seat_name(rules, seat)} drew {card}{' as the penalty' * penalty}"


def _play(before: View, after: View) -> str:
    mover = before.to_move
    if after.turns > before.turns:
        return f"discarded {LABELS[after.top]}"
    if not has(before.down, mover):
        verb = "went down with" if has(after.down, mover) else "set aside, as yet unseen,"
        return f"{verb} {groups_text(after, mover)}"
    owner, old, new = next(
        (seat, [LABELS[card] for card in old], [LABELS[card] for card in new])
        for seat in range(after.rules.seats)
        for old, new in zip(groups_of(before, seat), groups_of(after, seat), strict=True)
        if old != new
    )
    return f"added {listed(_less(new, old))} to [{listed(old)}], laid by {seat_name(after.rules, owner)}"
