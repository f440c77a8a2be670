"""Fixed positions of a duel: each hand lists a team in order, and its first creature starts."""

from seatview.core import Array
from seatview.core.contract import Position, tidy
from seatview.core.positions import Labels, read_hands, refuse_first, refuse_stock
from seatview.games.duel.rules import ELEMENT_LABELS, SEATS, TEAM, State

_CREATURES = Labels("creature", ELEMENT_LABELS, tidy)


def position(state: State) -> Position:
    return {"hands": [[ELEMENT_LABELS[element] for element in team] for team in state.elements]}


def arrange(states: Array, position: Position) -> None:
    refuse_stock(position)
    refuse_first(position, SEATS)
    for seat, team in enumerate(read_hands(position, _CREATURES, SEATS, TEAM)):
        states[0]["elements"][seat, : len(team)] = team
