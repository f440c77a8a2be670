"""Battleship's own checks pass the honest bots and catch planted cheats."""

import re

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.audit import audit
from seatview.core.contract import Played
from seatview.engine.tables import Tables
from seatview.games.battleship.audits import check_hit_rate, check_same_shots
from tests.table import Table

GAME = seatview.load("battleship")


class Peeker:
    """It plays as `hard`, but now and then fires at a ship that it reads from the true state."""

    def __init__(self, game, often=1.0, after=0):
        self.game, self.honest, self.often, self.after = game, baselines.load("hard", game), often, after
        peeker = self

        class LeakyTables(Tables):
            def observe(self, rows, seats):
                peeker.ships = self.states["ship_at"][rows, 1 - seats, : game.rules.size**2] > 0
                return super().observe(rows, seats)

        self.tables = LeakyTables

    def act_batch(self, obs, rng):
        shot = self.game.action_id("fire A1")
        untried, honest = obs["action_mask"][:, shot:], self.honest.act_batch(obs, rng)
        peeks = (rng.random(len(honest)) < self.often) & ((untried == 0).sum(axis=1) >= self.after)
        return np.where(peeks, shot + (self.ships * untried).argmax(axis=1), honest)


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "pimc(samples=20)"])
def test_300_pairs_of_fleets_draw_the_same_shots_while_the_answers_agree(level):
    finding = check_same_shots(GAME, baselines.load(level, GAME), 0, 200)
    assert finding.passed, finding.detail
    pairs, shots = (int(number.replace(",", "")) for number in re.findall(r"[\d,]+", finding.detail))
    assert pairs == 300
    assert shots > 5 * pairs


@pytest.mark.parametrize("on_sink", ["cells", "kind", "flag"])
def test_hard_hits_no_more_often_than_the_view_allows(on_sink):
    game = seatview.load(GAME, on_sink=on_sink)
    finding = check_hit_rate(game, baselines.load("hard", game), 0, 200)
    assert finding.passed, finding.detail


@pytest.mark.parametrize("check", [check_same_shots, check_hit_rate])
@pytest.mark.parametrize("cheat", [{}, {"often": 0.05}, {"after": 30}], ids=["always", "rarely", "late"])
def test_a_peeker_fails(check, cheat):
    peeker = Peeker(GAME, **cheat)
    assert not check(GAME, peeker, 0, 200, peeker.tables).passed


@pytest.mark.parametrize("check", [check_same_shots, check_hit_rate])
def test_the_same_bot_passes_when_it_does_not_look(check):
    game = seatview.load("battleship(size=6, ships=(4, 3, 2), on_sink=flag)")
    peeker = Peeker(game, often=0)
    assert check(game, peeker, 0, 200, peeker.tables).passed


def test_the_audit_runs_both_checks_on_the_policy():
    report = audit("battleship(size=4, ships=(2, 2))", "easy", deals=20)
    assert [(finding.check, finding.passed) for finding in report.findings[-2:]] == [
        ("same shots", True),
        ("hit rate", True),
    ]


def test_a_twin_moves_placed_ships_and_given_ones_and_keeps_the_answers():
    game, rng = seatview.load("battleship(size=5, ships=(3, 2))"), np.random.default_rng(0)
    moves = [
        (0, "place A1 across"),
        (0, "place A2 across"),
        (1, "place E1 down"),
        (0, "fire C3"),
        (1, "fire A1"),
    ]
    played = Played(0, {"hands": [[], ["C2", "C3", "C4"]], "first": 0}, moves)

    def replay(played):
        return Table(game, played.position).play(*(move for _, move in played.moves))

    twins = [replay(game.spec.twin(game.rules_record, played, 0, rng)) for _ in range(20)]
    assert {twin.view(0) for twin in twins} == {replay(played).view(0)}
    assert len({tuple(twin.view(1).hand[:3]) for twin in twins}) > 3
    assert len({tuple(twin.view(1).hand[3:]) for twin in twins}) > 3
