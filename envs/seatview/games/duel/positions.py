"""Fixed positions of a duel: each hand lists a team in order, and its first creature starts."""

from seatview.core.contract import Position, tidy
from seatview.core.positions import Labels, read_first, read_hands
from seatview.core.record import Array
from seatview.errors import InvalidInput
from seatview.games.duel.rules import ELEMENT_LABELS, SEATS, TEAM, State

_CREATURES = Labels("creature", ELEMENT_LABELS, tidy)


def position(state: State) -> Position:
    return {"hands": [[ELEMENT_LABELS[element] for element in team] for team in state.elements]}


def arrange(states: Array, position: Position) -> None:
    if _CREATURES.numbers(position.get("stock"), "The stock"):
        raise InvalidInput("A duel has no stock: every creature is in a team. List them in hands.")
    if read_first(position, SEATS, 0) != 0:
        raise InvalidInput("A duel has no first seat: both choose at once. Leave first out.")
    for seat, team in enumerate(read_hands(position, _CREATURES, SEATS, TEAM)):
        states[0]["elements"][seat, : len(team)] = team
