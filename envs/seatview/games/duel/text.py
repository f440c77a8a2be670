"""A duel as text."""

from collections.abc import Iterable

from seatview.core.base import WAIT
from seatview.core.schema import NONE
from seatview.core.text import agent_name, listed
from seatview.games.duel.rules import ELEMENT_LABELS, MOVE_LABELS, STRIKE, State
from seatview.games.duel.view import View


def _team(view: View, seat: int, elements: Iterable[int]) -> str:
    creatures = []
    for slot, element in enumerate(elements):
        health = view.health[seat][slot]
        label = "unknown" if element == NONE else ELEMENT_LABELS[element]
        notes = [f"health {health}" if health else "fallen"]
        if health and slot == view.active[seat]:
            notes.append("active")
        if element != NONE and view.revealed[seat][slot] == NONE:
            notes.append("unseen")
        creatures.append(f"{slot + 1} {label} ({', '.join(notes)})")
    return ", ".join(creatures)


def describe(view: View) -> str:
    own, foes = ([MOVE_LABELS[move - STRIKE] for move in moves[: view.turn]] for moves in view.moves)
    lines = [f"Turn {turn + 1}: you {own[turn]}, opponent {foes[turn]}" for turn in range(view.turn)]
    lines += [
        f"Turns played: {view.turn} of {view.rules.turns}",
        f"Opponent's team: {_team(view, 1, view.revealed[1])}",
        f"Your team: {_team(view, 0, view.hand)}",
    ]
    if view.pending != NONE:
        lines.append(f"You have chosen: {MOVE_LABELS[view.pending]}")
    return "\n".join(lines)


def reveal(state: State) -> str:
    teams = (listed(ELEMENT_LABELS[element] for element in team) for team in state.elements)
    lines = [f"{agent_name(seat)}: {team}" for seat, team in enumerate(teams)]
    if state.pending != WAIT:
        lines.append(f"{agent_name(0)} has chosen: {MOVE_LABELS[state.pending - STRIKE]}")
    return "\n".join(lines)
