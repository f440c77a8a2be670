"""The rules of battleship, position by position."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
from seatview.games.battleship.berths import MAX_HITS
from tests.fleets import every_fleet
from tests.table import Table, deal, same

SMALL = "battleship(size=4, ships=(3, 2))"
TOP, LEFT = "A1 across, A2 across", "A1 down, B1 down"


def fire(table, cells):
    return table.play(*(f"fire {cell}" for cell in cells.split()))


def test_the_first_seat_places_its_whole_fleet_then_the_other_and_then_it_fires():
    table = deal(SMALL, first=1)
    movers = []
    for move in (
        "place A1 across",
        "place A2 down",
        "place B2 down",
        "place C4 across",
        "fire D4",
        "fire A1",
    ):
        movers.append(table.to_move)
        table.play(move)
    assert movers == [1, 1, 0, 0, 1, 0]
    assert table.view(1).hand == ["A1", "B1", "C1", "A2", "A3"]
    assert table.view(0).hand == ["B2", "B3", "B4", "C4", "D4"]


def test_ships_may_touch_but_not_overlap_or_leave_the_grid():
    table = deal("battleship(size=3, ships=(2, 2))").play("place A2 across")
    assert table.legal == {
        *(f"place {cell} across" for cell in ("A1", "B1", "A3", "B3")),
        *("place C1 down", "place C2 down"),
    }


def test_a_ship_of_one_cell_lies_across():
    assert deal("battleship(size=2, ships=(1,))").legal == {
        f"place {c} across" for c in ("A1", "B1", "A2", "B2")
    }


def test_the_other_seat_sees_only_how_many_ships_are_placed():
    one, other = deal(SMALL).play("place A1 across"), deal(SMALL).play("place D2 down")
    assert same(one.obs(1), other.obs(1))
    assert one.view(1).placed == [0, 1]


def test_a_hit_earns_no_second_shot_and_no_cell_is_fired_at_twice():
    table = fire(deal(SMALL, TOP, LEFT), "A1")
    assert table.to_move == 1
    assert "fire A1" in table.legal
    assert fire(table, "D4").legal == {f"fire {column}{row}" for column in "ABCD" for row in "1234"} - {
        "fire A1"
    }


@pytest.mark.parametrize(
    ("on_sink", "shown"),
    [
        ("cells", {"sunk_lengths": [[2, 0], [0, 0]], "afloat": [[2, 3], [3]], "wrecks": {"B1": 1, "B2": 1}}),
        ("kind", {"sunk_lengths": [[2, 0], [0, 0]], "afloat": [[2, 3], [3]]}),
        ("flag", {}),
    ],
)
def test_what_a_sinking_shows(on_sink, shown):
    table = fire(deal(seatview.load(SMALL, on_sink=on_sink), TOP, LEFT), "B2 D4 A1 C1 C3 D3 B1")
    view = table.view(0).to_dict()
    assert view["shots"] == [["B2", "A1", "C3", "B1"], ["D4", "C1", "D3"]]
    assert view["answers"] == [{"B2": 2, "A1": 2, "C3": 1, "B1": 3}, {"D4": 1, "C1": 2, "D3": 1}]
    assert {name: view[name] for name in ("sunk_lengths", "afloat", "wrecks") if name in view} == shown


def test_a_sinking_does_not_tell_ships_of_one_length_apart():
    game = "battleship(size=4, ships=(2, 2))"
    one, other = (fire(deal(game, TOP, fleet), "A1 D4 A2") for fleet in (LEFT, "B1 down, A1 down"))
    assert same(one.obs(0), other.obs(0))


@pytest.mark.parametrize("match", [False, True])
def test_the_last_sinking_wins_at_once_and_scores_the_cells_not_hit(match):
    table = deal(seatview.load(SMALL, reward="points", match=match), TOP, LEFT)
    assert not fire(table, "A1 A1 A2 A2 A3 D4 B1 D3").done
    assert fire(table, "B2").done
    assert (table.points, table.rewards) == ((3, 0), (3, -3))


def test_the_loser_is_never_shown_the_ships_afloat():
    one, other = (
        fire(deal(SMALL, fleet, LEFT), "A1 D4 A2 D3 A3 D2 B1 D1 B2")
        for fleet in (TOP, "A3 across, A4 across")
    )
    assert one.done
    assert same(one.obs(1), other.obs(1))


def test_the_spaces_shrink_with_the_grid():
    small, full = seatview.load(SMALL), seatview.load("battleship")
    assert (small.num_actions, full.num_actions) == (49, 301)
    assert small.observation_size < full.observation_size / 5


def test_the_text_shows_both_grids_and_every_shot():
    assert str(fire(deal(SMALL, TOP, LEFT), "B2 D4 A1 C1 C3 D3 B1").view(0)).splitlines() == [
        "   Opponent          You",
        "   A B C D           A B C D",
        " 1 x * . .         1 # # x .",
        " 2 . * . .         2 # # . .",
        " 3 . . o .         3 . . . o",
        " 4 . . . .         4 . . . o",
        "Key: # ship, o miss, x hit, * sunk",
        "Your fleet: A1-C1 A2-B2",
        "Your shots: B2(hit) A1(hit) C3 B1(sunk B1-B2)",
        "Opponent's shots: D4 C1(hit) D3",
        "Afloat: you 3 2, opponent 3",
        "To move: opponent, to fire",
    ]


@pytest.mark.parametrize("ships", [(3, 2), (2, 2, 1)])
def test_random_placement_gives_every_legal_fleet_the_same_chance(ships):
    game = seatview.load("battleship", size=4 if len(ships) == 2 else 3, ships=ships, placement="random")
    fleets = every_fleet(game.rules.size, ships)
    observations = seatview.batch(game, num_envs=40_000, seed=0).reset().observation
    hands, times = np.unique(observations[:, game.layout.slices["hand"]], axis=0, return_counts=True)
    assert len(hands) == len(fleets)
    assert chisquare(times).pvalue > 1e-3

    # The same count refuses ships that are placed one by one, each at random among its legal places.
    batch = seatview.batch(seatview.load(game, placement="players"), num_envs=40_000, seed=0)
    batch.reset()
    for _ in range(2 * len(ships)):
        step = batch.step(batch.random_actions())
    _, times = np.unique(step.observation[:, game.layout.slices["hand"]], axis=0, return_counts=True)
    assert chisquare(times).pvalue < 1e-6


@pytest.mark.parametrize(
    "hand",
    [
        ["B2", "B3", "B4", "C4", "D4"],
        "b2 b3 b4, c4 d4",
        [["B4", "B2", "B3"], ("D4", " c 4")],
        ["B2 down", "place C4 ACROSS"],
        "B2 down; C4 D4",
        np.array(["B2", "B3", "B4", "C4", "D4"]),
    ],
)
def test_a_fleet_is_read_as_people_type_it(hand):
    assert deal(SMALL, hand, TOP).view(0).hand == ["B2", "B3", "B4", "C4", "D4"]


def test_the_seats_place_the_ships_that_a_position_leaves_out():
    table = deal(SMALL, TOP, "A1 down", first=0)
    assert (table.to_move, table.view(0).placed) == (1, [2, 1])
    assert table.play("place D1 down").to_move == 0
    table = deal(SMALL, TOP, None, first=1).play("place A1 down", "place D1 down")
    assert (table.to_move, len(table.legal)) == (1, 16)


def test_with_random_placement_the_seed_places_them():
    game = seatview.load(SMALL, placement="random")
    hands = Counter(tuple(deal(game, "A1 down", seed=seed).view(0).hand) for seed in range(200))
    assert {hand[:3] for hand in hands} == {("A1", "A2", "A3")}
    assert len(hands) == 18
    assert deal(game, TOP, seed=3).view(1).hand == Table(game, None, seed=3).view(1).hand


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"hands": ["C1 across"]}, "ship 1, of length 3, leaves the grid from C1 across"),
        (
            {"hands": [None, "A1 across, B1 down"]},
            "Hand 1: ship 2, of length 2, overlaps an earlier ship at B1",
        ),
        ({"hands": ["A1 B1 D1"]}, "not one straight, unbroken line: A1 B1 D1"),
        ({"hands": ["C1 D1 A2"]}, "not one straight"),
        ({"hands": ["A1 A1 A1"]}, "not one straight"),
        ({"hands": ["A1 B1 C1 A2"]}, "ship 2, of length 2, is given 1 cell: A2"),
        ({"hands": [[["A1", "B1"], ["A2", "B2", "C2"]]]}, "ship 1, of length 3, is given 2 cells"),
        ({"hands": [f"{TOP}, A3 across"]}, "more than the fleet's 2 ships"),
        ({"hands": ["E1 down"]}, "'E1' is not a cell of this game, which has A1 to D4"),
        ({"hands": ["A1 sideways"]}, 'not cells such as "B3" or ships such as "B3 across"'),
        ({"hands": [[7]]}, "has 7, not cells"),
        ({"hands": [7]}, "must be a list of cells or of ships"),
        ({"hands": [TOP] * 3}, "3 hands"),
        ({"stock": ["A1"]}, "no stock"),
        ({"first": 2}, "first must be"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(position, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        Table(SMALL, position)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 4}, "length 5 cannot fit on a grid of size 4"),
        ({"size": 5}, "ship 2, of length 4, .* fewer than 5 cells, and they have 5"),
        ({"size": 2, "ships": (2, 1, 1, 1)}, "ship 4, of length 1"),
        ({"size": 11}, "size must be a whole number from 1 to 10"),
        ({"ships": ()}, "ships must be a list of 1 to 10"),
        ({"ships": (3, 0)}, "ships must be"),
        ({"on_sink": "name"}, "cells, kind or flag"),
    ],
)
def test_impossible_options_are_refused_with_their_cause(options, cause):
    with pytest.raises(seatview.InvalidInput, match=cause):
        seatview.load("battleship", **options)


def test_no_fleet_that_the_options_admit_has_more_cells_than_the_sampler_has_room_for():
    totals = {0}
    for _ in range(10):
        totals = {cells + n for cells in totals for n in range(1, 11) if cells < 10 * (10 // n)}
    assert 17 < max(totals) <= MAX_HITS
