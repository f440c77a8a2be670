"""What each level of battleship bot does in a position."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import seatview
import seatview_baselines as baselines
from tests.fleets import answers, every_fleet, shell
from tests.table import deal

FLEET = "A1 across, J1 down, D5 across, A10 across, G8 down"
ON_SINK = ["cells", "kind", "flag"]


def after(shots, on_sink="cells", fleet=FLEET):
    return shell(deal(f"battleship(on_sink={on_sink})", fleet, fleet), shots.split())


def cells(table, policy, times=60):
    return {move.removeprefix("fire ") for move in table.choices(policy, times)}


def colours(labels):
    return {(ord(cell[0]) + int(cell[1:])) % 2 for cell in labels}


def test_easy_follows_up_a_hit_only_some_of_the_time():
    table, beside = after("E5"), {"D5", "F5", "E4", "E6"}
    assert cells(table, "easy") > beside
    assert cells(table, "easy(follow=1)") == beside


def test_medium_hunts_on_a_checkerboard():
    hunted = cells(after(""), "medium", 600)
    assert len(hunted) == 50
    assert len(colours(hunted)) == 1


@pytest.mark.parametrize("policy", ["medium", "hard", "pimc", "pimc(combine=vote, samples=4000)"])
@pytest.mark.parametrize("on_sink", ON_SINK)
def test_a_line_of_hits_is_followed_and_turned_back_on(policy, on_sink):
    assert cells(after("E5 F5", on_sink), policy) <= {"D5", "G5"}
    assert cells(after("E5 F5 G5", on_sink), policy) == {"D5"}


def test_hard_opens_in_the_centre_and_breaks_ties_at_random():
    assert cells(after(""), "hard") == cells(after(""), "heuristic") == {"E5", "F5", "E6", "F6"}


def test_hard_counts_only_the_ships_afloat():
    """The gaps in the top two rows would hold the ship of two, but it is sunk."""
    table = deal("battleship(size=4, ships=(3, 2))", *["A4 across, A3 across"] * 2)
    shell(table, ["C1", "B2", "C3", "D2", "A3", "B3"])
    assert cells(table, "hard") == {"B4", "C4"}


@pytest.mark.parametrize("policy", ["medium", "hard", "pimc"])
@pytest.mark.parametrize("on_sink", ["cells", "kind"])
def test_a_hit_on_a_touching_ship_is_not_forgotten_after_a_sinking(policy, on_sink):
    table = after("F5 G5 G6", on_sink, "A1 across, J1 down, D5 across, A10 across, G5 down")
    assert cells(table, policy) <= {"E5", "F4", "F6"}


def test_hard_hunts_on_after_a_wrong_guess_of_a_wreck():
    """It takes A1-C1 for the ship of three, and looks for the ship of two in the one gap left."""
    table = deal("battleship(size=4, ships=(3, 2), on_sink=flag)", *["A1 down, B1 across"] * 2)
    shell(table, ["A1", "B1", "C1", "B2", "D2", "C3", "B4", "D4", "A4", "B3"])
    assert cells(table, "hard") == {"A2", "A3"}
    assert cells(shell(table, ["A2"]), "hard") == {"A3"}


@pytest.mark.parametrize("on_sink", ON_SINK)
@pytest.mark.parametrize("shots", ["B1 C3", "B2 D3 A1", "A2 B3 B2 D2 C2"])
def test_pimc_fires_at_the_cell_that_most_fitting_fleets_cover(shots, on_sink):
    fleet, shots = (("A2", "B2", "C2"), ("A3", "B3"), ("D2", "D3")), shots.split()
    heard = answers(fleet, shots, on_sink)
    fitting = [each for each in every_fleet(4, (3, 2, 2)) if answers(each, shots, on_sink) == heard]
    covered = Counter(cell for each in fitting for ship in each for cell in ship if cell not in shots)
    table = shell(deal(f"battleship(size=4, ships=(3, 2, 2), on_sink={on_sink})", fleet, fleet), shots)
    assert {covered[cell] for cell in cells(table, "pimc(samples=20000, parity=0)", 3)} == {
        max(covered.values())
    }


def test_pimc_settles_near_ties_for_the_colour_of_its_first_shot():
    assert colours(cells(after("A9"), "pimc")) == colours(["A9"])
    assert colours(cells(after("B9"), "pimc")) == colours(["B9"])
    assert colours(cells(after("B9"), "pimc(parity=0)")) == {0, 1}


@pytest.mark.parametrize("policy", ["easy", "medium", "hard", "pimc"])
def test_every_level_places_each_legal_fleet_equally_often(policy):
    game, rng = seatview.load("battleship(size=3, ships=(2, 2))"), np.random.default_rng(0)
    bot, batch = baselines.load(policy, game), seatview.batch(game, num_envs=20_000, seed=0)
    step, placed = batch.reset(), []
    for _ in range(2):
        placed.append(bot.act_batch({"observation": step.observation, "action_mask": step.action_mask}, rng))
        step = batch.step(placed[-1])
    _, times = np.unique(np.transpose(placed), axis=0, return_counts=True)
    assert len(times) == len(every_fleet(3, (2, 2)))
    assert chisquare(times).pvalue > 1e-3
