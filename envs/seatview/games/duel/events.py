"""What happened between two views of a duel. A move is told once both seats have chosen."""

from collections.abc import Iterator

from seatview.core.text import listed, seat_name
from seatview.games.duel.rules import ELEMENT_LABELS, MOVE_LABELS, SEATS, STRIKE, SWITCH
from seatview.games.duel.view import View


def events(before: View | None, after: View) -> Iterator[str]:
    names = [seat_name(after.rules, seat) for seat in range(SEATS)]
    if before is None:
        yield f"your team: {listed(ELEMENT_LABELS[element] for element in after.hand)}"
        yield from (f"{names[seat]} sent in {_creature(after, seat, 0)}" for seat in range(SEATS))
        return
    if after.turn == before.turn:
        return
    moves = [after.moves[seat][before.turn] for seat in range(SEATS)]
    own, foes = (MOVE_LABELS[move - STRIKE] for move in moves)
    yield f"turn {after.turn}: you chose {own}, and opponent chose {foes}"
    fighting = [move - SWITCH if move >= SWITCH else before.active[seat] for seat, move in enumerate(moves)]
    for seat, slot in enumerate(fighting):
        if slot != before.active[seat]:
            yield f"{names[seat]} sent in {_creature(after, seat, slot)}"
    for seat, slot in enumerate(fighting):
        left = after.health[seat][slot]
        if lost := before.health[seat][slot] - left:
            owner, fate = "opponent's" if seat else "your", f"has {left} left" if left else "fell"
            yield f"{owner} {_creature(after, seat, slot)} lost {lost} health, and {fate}"
        if slot != after.active[seat]:
            yield f"{names[seat]} sent in {_creature(after, seat, after.active[seat])}"


def _creature(view: View, seat: int, slot: int) -> str:
    return f"creature {slot + 1} ({ELEMENT_LABELS[view.revealed[seat][slot]]})"
