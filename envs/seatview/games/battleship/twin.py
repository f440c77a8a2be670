"""A twin of a played deal, for the audit. It is written from the rules and shares no code with the game."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from seatview.core.contract import Played
from seatview.core.twinning import redealt

_CHANGES = 40

Ship = tuple[str, ...]


def twin(rules: Any, played: Played, seat: int, rng: np.random.Generator) -> Played:
    """Move the other seat's ships, two at a time, keeping each change under which every answer stands."""
    hands, other = [list(hand) for hand in played.position["hands"]], 1 - seat
    sizes = [length for length in rules.ships if length]
    fleet: list[Ship] = []
    cells = hands[other]
    while cells:
        ship, cells = cells[: sizes[len(fleet)]], cells[sizes[len(fleet)] :]
        fleet.append(tuple(ship))
    dealt = len(fleet)
    placings = [n for n, (mover, move) in enumerate(played.moves) if mover == other and "place" in move]
    for turn in placings:
        fleet.append(_placements(rules.size, sizes[len(fleet)])[played.moves[turn][1]])

    shots = [move.split()[1] for mover, move in played.moves if mover == seat and "fire" in move]
    heard, water = _answers(rules, fleet, shots), set(shots).difference(*fleet)
    choices = [
        [ship for ship in _placements(rules.size, length).values() if water.isdisjoint(ship)]
        for length in sizes[: len(fleet)]
    ]
    for _ in range(_CHANGES * len(fleet)):
        changed, (one, another) = list(fleet), rng.integers(len(fleet), size=2)
        if one != another and sizes[one] == sizes[another]:
            changed[one], changed[another] = fleet[another], fleet[one]
        else:
            for index in {one, another}:
                changed[index] = choices[index][rng.integers(len(choices[index]))]
        if len(set().union(*changed)) == sum(map(len, changed)) and _answers(rules, changed, shots) == heard:
            fleet = changed

    hands[other], moves = [cell for ship in fleet[:dealt] for cell in ship], list(played.moves)
    for turn, placed in zip(placings, fleet[dealt:], strict=True):
        options = _placements(rules.size, len(placed))
        moves[turn] = other, next(move for move in options if options[move] == placed)
    return redealt(replace(played, moves=moves), rng, hands=hands)


@cache
def _placements(size: int, length: int) -> dict[str, Ship]:
    """The cells that each placing move gives a ship of this length."""
    found = {}
    for way, right, down in [("across", 1, 0), ("down", 0, 1)][:length]:
        for column, row in np.ndindex(size - right * (length - 1), size - down * (length - 1)):
            ship = tuple(f"{chr(ord('A') + column + right * n)}{row + down * n + 1}" for n in range(length))
            found[f"place {ship[0]} {way}"] = ship
    return found


def _answers(rules: Any, fleet: list[Ship], shots: list[str]) -> list[Any]:
    owners = {cell: ship for ship in fleet for cell in ship}
    fired: set[str] = set()
    answers: list[Any] = []
    for cell in shots:
        fired.add(cell)
        if cell not in owners:
            answers.append("miss")
        elif fired.issuperset(ship := owners[cell]):
            answers.append((ship, len(ship), "sunk")[rules.on_sink])  # "cells", "kind", "flag"
        else:
            answers.append("hit")
    return answers
