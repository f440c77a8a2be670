"""The figures that the benchmarks store, and the page that is written from them."""

import json
from dataclasses import replace

import pytest

import seatview_baselines as baselines
from benchmarks import cross_tables, results
from benchmarks.plan import CrossTable, Exploit, Matchup, plans
from seatview._support.naming import parse_call

PLANS = plans([])
SMALL = replace(
    PLANS["kuhn_poker"],
    cross_tables=[CrossTable("kuhn_poker", ["heuristic", "random"], 40)],
    headlines=[Matchup("kuhn_poker(reward=win)", "random", "heuristic", 30)],
    exploits=[Exploit("kuhn_poker", "random")],
)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(cross_tables, "STORED", tmp_path)
    cross_tables.update("kuhn_poker", SMALL, set())
    return tmp_path / "kuhn_poker.json"


def test_the_page_shows_what_was_measured(store):
    page = results.written({"kuhn_poker": SMALL})
    table = baselines.evaluate("kuhn_poker", "heuristic", "random", 40, results.SEED)
    headline = baselines.evaluate("kuhn_poker(reward=win)", "random", "heuristic", 30, results.SEED)
    assert f"| `heuristic` | {table.points:+.2f} ±" in page
    assert f"| `random` | `heuristic` | 30 | {headline.win_share:.1%} (" in page
    assert "| `random` | 0.45833 | Exact |" in page


def test_only_what_is_missing_or_asked_for_is_measured_again(store):
    def marked():
        return [name for name, each in cross_tables.stored("kuhn_poker").items() if each["machine"] == "old"]

    stored = json.loads(store.read_text())
    for each in stored["figures"].values():
        each["machine"] = "old"
    store.write_text(json.dumps(stored))
    cross_tables.update("kuhn_poker", SMALL, set())
    assert len(marked()) == 3
    cross_tables.update("kuhn_poker", SMALL, {"heuristic"})
    assert marked() == [cross_tables.key(SMALL.exploits[0])]


def test_the_published_page_is_that_of_the_stored_figures():
    assert results.PAGE.read_text("utf-8").partition(results.MARK)[2] == results.written(PLANS)


@pytest.mark.parametrize("game", PLANS)
def test_the_figures_leave_out_no_baseline(game):
    plan = PLANS[game]
    named = {parse_call(policy)[0] for table in plan.cross_tables for policy in table.policies}
    named |= {parse_call(each.policy)[0] for each in plan.headlines}
    named |= {"heuristic"} if "hard" in named else {"hard"}  # they are one bot
    named |= {"search"} if game == "hanabi" else set()  # its gain is on the game's page
    assert baselines.available(game).keys() <= named
