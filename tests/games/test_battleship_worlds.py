"""The sampler against the definition: list every fleet, and keep those that give the same answers."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from tests.fleets import answers, every_fleet, every_ship, shell
from tests.table import deal, playing

SHIPS = (3, 2, 2)
FLEET = (("A2", "B2", "C2"), ("A3", "B3"), ("D2", "D3"))
SHOTS = {
    "scattered hits": "B2 D3 A1 B4 D1 C4",
    "a sinking among other hits": "A2 B3 B2 D2 C2 A1",
    "a hit beside a ship already sunk": "A2 A3 B2 C2 D2 D1",
    "two sinkings": "D2 C2 B2 A3 D3 A2",
}


def sampled_fleets(table, times, seat=0):
    view, rng = table.view(seat), np.random.default_rng(0)
    return Counter(tuple(table.game.sample_world(view, rng).view(1).hand) for _ in range(times))


def assert_uniform(table, fleets):
    sampled = sampled_fleets(table, max(25 * len(fleets), 500))
    assert set(sampled) == {sum(fleet, ()) for fleet in fleets}
    assert chisquare(list(sampled.values())).pvalue > 1e-3


@pytest.mark.parametrize("on_sink", ["cells", "kind", "flag"])
@pytest.mark.parametrize("shots", SHOTS.values(), ids=SHOTS)
def test_worlds_are_uniform_among_the_fleets_that_fit(shots, on_sink):
    game, shots = seatview.load("battleship", size=4, ships=SHIPS, on_sink=on_sink), shots.split()
    heard = answers(FLEET, shots, on_sink)
    fitting = [fleet for fleet in every_fleet(4, SHIPS) if answers(fleet, shots, on_sink) == heard]
    assert_uniform(shell(deal(game, FLEET, FLEET), shots), fitting)


def test_a_fleet_in_the_placing_has_only_the_ships_placed():
    table = deal("battleship(size=3, ships=(2, 2, 1))", first=1).play("place A1 down", "place B1 down")
    assert_uniform(table, every_fleet(3, (2, 2)))


def test_the_order_of_the_shots_counts():
    """B1 sinks a ship of two. It cannot be B1-C1 if C1 is hit only afterwards."""
    game, fleet = "battleship(size=4, ships=(2, 2), on_sink=kind)", "A1 across, C1 down"
    for shots, wrecks in [("A1 B1 C1", {"A1"}), ("A1 C1 B1", {"A1", "C1"})]:
        fleets = sampled_fleets(shell(deal(game, fleet, fleet), shots.split()), 200)
        ships = {ship for cells in fleets for ship in (cells[:2], cells[2:]) if "B1" in ship}
        assert set().union(*ships) - {"B1"} == wrecks


TIGHT = {
    "five ships in a block": ((5, 4, 3, 3, 2), "A1 across, A2 across, A3 across, A4 across, D3 down"),
    "ten ships apart": (
        (4, 3, 3, 2, 2, 2, 1, 1, 1, 1),
        "A1 across, A3 across, A5 across, A7 across, A9 across, F1 across, J1 J3 J5 J7",
    ),
    "ten ships in a block": (
        (5, 5, 4, 4, 3, 3, 3, 2, 2, 2),
        "A1 across, A2 across, A3 across, A4 across, A5 across, D5 across, F1 down, E3 down, A6 B6 C6 D6",
    ),
}


@pytest.mark.parametrize("on_sink", ["cells", "kind", "flag"])
@pytest.mark.parametrize(("ships", "fleet"), TIGHT.values(), ids=TIGHT)
def test_the_sampler_finds_a_world_when_only_the_ships_cells_are_left(ships, fleet, on_sink):
    table, rng = (
        deal(seatview.load("battleship", ships=ships, on_sink=on_sink), fleet, fleet),
        np.random.default_rng(0),
    )
    hull = table.view(1).hand
    shell(table, [cell for (cell,) in every_ship(10, 1) if cell not in hull])
    for cell in rng.permutation(hull)[:-1]:
        world = table.game.sample_world(table.view(0), rng)
        assert world.view(0) == table.view(0)
        assert set(world.view(1).hand) == set(hull)
        shell(table, [cell])


def test_worlds_stay_close_to_uniform_where_nearly_every_proposal_is_refused():
    """Six ships fill a block of sixteen cells, so most worlds here come from the choice by weight."""
    ships, fleet = (4, 3, 3, 2, 2, 2), "A1 across, A2 across, A3 across, D2 down, A4 across, C4 across"
    table = deal(seatview.load("battleship", ships=ships), fleet, fleet)
    water = {cell for (cell,) in every_ship(10, 1)} - set(table.view(1).hand)
    sampled, ends = Counter(), np.cumsum(ships)
    for cells, times in sampled_fleets(shell(table, sorted(water)), 2500).items():
        sampled[frozenset(cells[end - length : end] for length, end in zip(ships, ends, strict=True))] += (
            times
        )
    assert set(sampled) == set(map(frozenset, every_fleet(10, ships, water)))
    assert chisquare(list(sampled.values())).pvalue > 1e-3


def test_a_world_is_found_when_the_hits_can_be_covered_in_too_many_ways_to_count():
    fleet = "A1 down, B1 across, B2 down, C2 down, D3 down, E4 across, D2 across, E5 down, E3 across, F6 down"
    table = deal("battleship(ships=(7, 5, 4, 4, 3, 3, 3, 3, 2, 2))", fleet, fleet)
    hits = "E4 D3 E3 F4 A7 E6 C2 E5 C5 A3 B1 B3 D4 B5 F1 C1 A5 A4 F7"
    view = shell(table, hits.split()).view(0)
    rng = np.random.default_rng(0)
    assert {table.game.sample_world(view, rng).view(0) for _ in range(20)} == {view}
    assert table.choices("pimc", 2) <= table.legal


@pytest.mark.parametrize(
    "game", ["battleship(size=1, ships=1)", "battleship(size=4, ships=(2,2,2,2,1,1,1,1,1,1), on_sink=flag)"]
)
def test_the_most_crowded_grids_play_and_sample(game):
    env, rng = seatview.env(game), np.random.default_rng(0)
    for seed in range(5):
        for agent, _, _ in playing(env, seed, "hard"):
            assert env.game.sample_world(env.view(agent), rng).view(0) == env.view(agent)


def test_answers_that_no_fleet_gives_are_refused():
    table = shell(deal("battleship(size=4, ships=(3, 2))", *["A1 across, A2 across"] * 2), ["D4", "C4", "D3"])
    observation, where = table.obs(0)["observation"], table.game.layout.slices["answers"]
    observation[where.start + 15] = 2 / 3  # a hit at D4, with misses on both sides of it
    with pytest.raises(seatview.InvalidInput, match="No deal fits"):
        table.game.sample_world(table.game.decode(observation), np.random.default_rng(0))
