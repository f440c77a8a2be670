"""Battleship by brute force, for tests to compare with. A ship is a tuple of cell labels."""


def every_ship(size, length):
    rows = [[f"{column}{row + 1}" for column in "ABCDEFGHIJ"[:size]] for row in range(size)]
    lines = [*rows, *zip(*rows, strict=True)]
    return sorted(
        {tuple(line[start : start + length]) for line in lines for start in range(size - length + 1)}
    )


def every_fleet(size, ships, water=frozenset()):
    fleets = [()]
    for length in ships:
        choices = [ship for ship in every_ship(size, length) if water.isdisjoint(ship)]
        taken = [set().union(*fleet) for fleet in fleets]
        fleets = [
            (*fleet, ship)
            for fleet, cells in zip(fleets, taken, strict=True)
            for ship in choices
            if cells.isdisjoint(ship)
        ]
    return fleets


def answers(fleet, shots, on_sink):
    told = []
    for fired, cell in enumerate(shots, 1):
        ship = next((ship for ship in fleet if cell in ship), None)
        if ship and set(ship) <= set(shots[:fired]):
            told.append({"cells": ship, "kind": len(ship), "flag": "sunk"}[on_sink])
        else:
            told.append("hit" if ship else "miss")
    return told


def shell(table, shots):
    """Seat 0 fires these shots. Seat 1 replies to each, at the water for as long as there is any."""
    own = table.view(0).hand
    for cell in shots:
        table.play(f"fire {cell}")
        table.play(min(table.legal, key=lambda move: (move.split()[1] in own, move)))
    return table
