import json
import shlex
import sys
import time

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.baselines.arena.tournaments.policies import Counting, lowest
from tests.table import legal_ids

FAULTY = "tests.baselines.arena.tournaments.policies:sometimes_illegal"


@pytest.mark.parametrize(
    ("game", "sides"), [("dominoes", 2), ("liars_dice(seats=3)", 3), ("dominoes(seats=4)", 2)]
)
def test_each_cell_is_what_evaluate_gives(game, sides):
    names = ["random", "heuristic", "random"]
    result = baselines.tournament(game, names, 600, 5)
    alone = baselines.evaluate(game, "heuristic", "random", 600, 5)
    for figure in "win_share", "win_share_ci", "points", "points_ci":
        assert getattr(result, figure)[1][2] == getattr(alone, figure)
    assert (result.policies[:2], result.par, list(np.diag(result.win_share))) == (
        names[:2],
        1 / sides,
        [1 / sides] * 3,
    )
    if sides == 2:
        assert np.allclose(np.add(result.win_share, np.transpose(result.win_share)), 1)
        assert result.points[2][1] == -result.points[1][2]
    else:
        assert result.win_share[2][1] == baselines.evaluate(game, "random", "heuristic", 600, 5).win_share
    assert result.ratings_ci[0][1] < result.ratings_ci[1][0]
    assert sum(result.ratings) == pytest.approx(0, abs=1e-6)
    assert (result.cycles, result.sweeps, result.failures, result.games) == (
        [],
        [],
        [],
        1800 * sides * (sides - 1),
    )


def test_a_true_cycle_is_reported():
    game = seatview.load("goofspiel")

    def bidder(shift):
        def act(obs, rng):
            return (int(game.decode(obs).prize) + shift - 1) % 13 + 1

        return act

    result = baselines.tournament(game, {f"plus {n}": bidder(n) for n in (0, 3, 6)}, 20)
    assert result.cycles == [["plus 0", "plus 6", "plus 3"]]
    assert "Cycle: plus 0 beats plus 6 beats plus 3 beats plus 0" in str(result)


@pytest.mark.parametrize("game", ["dominoes", "liars_dice(seats=3)"])
def test_a_fault_is_named_and_reproduced_and_the_other_results_survive(game, cli):
    status, out, err = cli(
        "tournament", game, "heuristic", FAULTY, "random", "--deals", 3000, "--seed", 2, "--json"
    )
    result, clean = json.loads(out), baselines.tournament(game, ["heuristic", "random"], 3000, 2)
    assert (status, result["win_share"][0], result["ratings"][1]) == (
        1,
        [clean.par, None, clean.win_share[0][1]],
        None,
    )
    assert result["ratings"][::2] == pytest.approx(clean.ratings)
    assert f"Failed: {FAULTY} against random" in err
    for failure in result["failures"]:
        assert failure["policy"] == FAULTY
        assert f"seed 2, deal {failure['deal']})" in failure["error"]
        assert failure["error"] in cli(*shlex.split(failure["reproduce"])[1:])[2]


def test_a_batch_that_raises_is_traced_to_its_deal():
    game = seatview.load("dominoes")

    class Fussy:
        def act(self, obs, rng):
            assert not {"6-6", "5-5", "4-4"} <= set(game.decode(obs).hand)
            return lowest(obs, rng)

    class FussyBatch(Fussy):
        def act_batch(self, obs, rng):
            return [
                self.act(dict(zip(obs, row, strict=True)), rng) for row in zip(*obs.values(), strict=True)
            ]

    one, batch = (
        baselines.tournament(game, ["random", each], 200).failures[0] for each in (Fussy, FussyBatch)
    )
    assert (batch.policy, batch.deal) == ("FussyBatch", one.deal)
    assert one.deal > 0


def test_a_policy_that_exits_ends_only_its_pairings():
    result = baselines.tournament("dominoes", {"a": "random", "quitter": lambda obs, rng: sys.exit(3)}, 5)
    assert (result.failures[0].policy, result.ratings) == ("quitter", [None, None])
    assert "called exit(3)" in str(result)


def test_time_is_charged_to_the_policy_that_took_it(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])

    def slow(obs, rng):
        now[0] += 0.25
        return legal_ids(obs)[0]

    result = baselines.tournament("liars_dice(seats=3)", ["random", slow, Counting], 4)
    assert result.ms_per_move == [0, 250, 0]


def test_names_are_told_apart():
    entrants = ["random", "random", "tests.baselines.arena.tournaments.policies:lowest", lowest, "Heaviest"]
    assert baselines.tournament("dominoes", entrants, 2).policies == [
        "random",
        "random #2",
        "tests.baselines.arena.tournaments.policies:lowest",
        "lowest",
        "heaviest",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "2 to 64 policies"),
        (["random"], "2 to 64 policies"),
        (["random"] * 65, "2 to 64 policies"),
        (["random", "pmic"], "Did you mean pimc"),
        (["random", "random", "--deals", 1], "deals"),
        (["random"] * 10 + ["--deals", 10**6], "limit of 20,000,000"),
        (["random", "random", "--out", __file__], "Cannot keep"),
        (["random", "random", "--html", "no/such/page.html"], "no folder"),
        (["random", "random", "--csv", "."], "not a file"),
    ],
)
def test_a_mistake_is_one_line(arguments, cause, cli):
    status, out, err = cli("tournament", "dominoes", *arguments)
    assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True)
