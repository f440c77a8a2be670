from collections import Counter
from itertools import product

import numpy as np
import pytest

import seatview_baselines as baselines
from seatview.core import driver, local_array
from seatview.games.battleship.worlds import Odds, Survey, reckon, take_survey
from tests.table import deal

FLEET = ["A1 across", "A3 across", "A5 across", "A7 across", "E9 across"]


def after_shots(game, fleet, shots):
    """Seat 0 has fired these, and seat 1 as many at the water in the last row."""
    table = deal(game, fleet, fleet)
    water = [name for name in table.game.action_names if name.startswith("fire")][::-1]
    for shot, reply in zip(shots.split(), water, strict=False):
        table.play(f"fire {shot}", reply)
    return table


def chances(table):
    stated = baselines.load("expert", table.game).probabilities(table.obs())
    return {name: chance for name, chance in zip(table.game.action_names, stated, strict=True) if chance}


@driver
def take_odds(views, odds):
    survey = local_array(Survey, 1)[0]
    take_survey(views[0], survey)
    reckon(views[0].rules.size, survey, odds[0])


def test_the_odds_are_the_means_over_a_list_of_fleets_that_share_no_hit():
    lengths, hits, misses = (3, 2, 2), {1, 2, 6}, {3, 9}
    table = after_shots(
        "battleship(size=5, ships=(3, 2, 2))", ["A1 across", "B2 down", "A2 down"], "B1 C1 B2 D1 E2"
    )
    odds = Odds.zeros(1)
    take_odds(table.game.read_views(table.obs()["observation"][None]), odds)

    grid = np.arange(25).reshape(5, 5)
    lines = [*grid.tolist(), *grid.T.tolist()]
    places = [[set(line[at : at + n]) for line in lines for at in range(6 - n)] for n in lengths]
    afloat = [[cells for cells in each if not cells & misses and cells - hits] for each in places]
    fleets = [
        fleet for fleet in product(*afloat) if sorted(c for ship in fleet for c in ship & hits) == [1, 2, 6]
    ]
    ships = [ship for fleet in fleets for ship in fleet]
    wounded = np.bincount([cell for ship in ships if ship & hits for cell in ship], minlength=100)
    unhit = np.bincount([len(ship) for ship in ships if not ship & hits], minlength=11)
    assert odds["wounded"][0] == pytest.approx(wounded / len(fleets))
    assert odds["unhit"][0] == pytest.approx(unhit / len(fleets))
    assert unhit.any()


def test_its_first_shot_is_mostly_any_of_the_four_in_the_middle():
    stated = chances(after_shots("battleship", FLEET, ""))
    assert [stated[f"fire {cell}"] for cell in ("E5", "F5", "E6", "F6")] == pytest.approx(
        [0.25] * 4, abs=0.01
    )


@pytest.mark.parametrize("on_sink", ["cells", "kind", "flag"])
def test_it_follows_a_line_of_hits(on_sink):
    table = after_shots(f"battleship(on_sink={on_sink})", FLEET, "B3 C3")
    assert chances(table).keys() <= {"fire A3", "fire D3"}


def test_while_it_misses_it_keeps_to_one_colour():
    shots = ["E5"]
    for _ in range(9):
        stated = chances(
            after_shots(
                "battleship", ["A1 across", "F1 across", "A2 down", "J2 down", "A6 down"], " ".join(shots)
            )
        )
        shots.append(max(stated, key=stated.get).removeprefix("fire "))
    assert {(ord(shot[0]) + int(shot[1:])) % 2 for shot in shots} == {(ord("E") + 5) % 2}


def test_its_ships_cover_the_grid_more_evenly_than_random_ones():
    def unevenness(policy):
        table, cover = deal("battleship(ships=(3,))", [], []), Counter()
        stated = baselines.load(policy, table.game).probabilities(table.obs())
        for name in table.legal:
            _, bow, way = name.split()
            for part in range(3):
                cell = ord(bow[0]) + part * (way == "across"), int(bow[1:]) + part * (way == "down")
                cover[cell] += stated[table.game.action_id(name)]
        return np.std(list(cover.values()))

    assert unevenness("expert") < 0.7 * unevenness("random")


def test_it_beats_the_heuristic():
    assert baselines.evaluate("battleship", "expert", "heuristic", 300, seed=0).win_share_ci[0] > 0.5
