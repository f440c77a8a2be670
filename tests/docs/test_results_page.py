"""The figures that the benchmarks store, and the page that is written from them."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

import seatview
import seatview_baselines as baselines
from benchmarks import results, strength
from benchmarks.plan import CrossTable, Experiment, Exploit, Matchup, plans
from seatview._support.naming import parse_call

PLANS = plans([])
SMALL = replace(
    PLANS["kuhn_poker"],
    cross_tables=[CrossTable("kuhn_poker", ["heuristic", "random"], 40, against=["pimc"])],
    headlines=[Matchup("kuhn_poker(reward=win)", "random", "heuristic", 30)],
    others=[],
    exploits=[Exploit("kuhn_poker", "random")],
    experiments=[Experiment("Sums", "By adding.", ("Terms", "Sum"), lambda: [["2 and 3", str(2 + 3)]])],
)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(strength, "STORED", tmp_path)
    strength.update("kuhn_poker", SMALL, set())
    return tmp_path / "kuhn_poker.json"


def test_the_page_shows_what_was_measured(store):
    page = results.written({"kuhn_poker": SMALL})
    table = baselines.evaluate("kuhn_poker", "heuristic", "random", 40, results.SEED)
    headline = baselines.evaluate("kuhn_poker(reward=win)", "random", "heuristic", 30, results.SEED)
    assert f"| `heuristic` | {table.points:+.2f} ±" in page
    assert f"| `random` | `heuristic` | 30 | {headline.win_share:.1%} (" in page
    assert "| `random` | 0.45833 | Exact |" in page
    assert "|  | `random` | `pimc` | ms a move |" in page
    assert "### Sums\n\nBy adding.\n\n| Terms | Sum |\n|---|---|\n| 2 and 3 | 5 |" in page


def test_only_what_is_missing_or_asked_for_is_measured_again(store):
    def marked():
        return [name for name, each in strength.stored("kuhn_poker").items() if each["machine"] == "old"]

    stored = json.loads(store.read_text())
    for each in stored["figures"].values():
        each["machine"] = "old"
    store.write_text(json.dumps(stored))
    strength.update("kuhn_poker", SMALL, set())
    assert len(marked()) == 6
    strength.update("kuhn_poker", SMALL, {"heuristic", "pimc", "Sums"})
    assert marked() == [strength.key(SMALL.exploits[0])]


def test_a_moves_time_counts_the_work_of_other_threads(monkeypatch):
    """The fake clock is the process's, and only the bot's helper thread moves it."""
    spent = []
    monkeypatch.setattr(strength.time, "process_time", lambda: sum(spent))

    def act_batch(obs, rng):
        with ThreadPoolExecutor(1) as helper:
            helper.submit(spent.append, 0.5)
        return [1, 1]

    timed = strength.Timed(SimpleNamespace(act=None, act_batch=act_batch))
    timed.act_batch(None, None)
    assert timed.ms_a_move == 250


def test_the_published_page_is_that_of_the_stored_figures():
    assert results.PAGE.read_text("utf-8").partition(results.MARK)[2] == results.written(
        strength.sections([])
    )


@pytest.mark.parametrize("game", PLANS)
def test_no_contest_stands_twice(game):
    def bot(name):
        return "heuristic" if name == "hard" else name

    contests = [
        (seatview.load(each.game), *sorted(map(bot, (each.policy, each.opponent))))
        for each in PLANS[game].matchups()
    ]
    assert [contest for contest, times in Counter(contests).items() if times > 1] == []


def test_only_the_pages_of_figures_name_a_machine():
    processor = next(iter(strength.stored("kuhn_poker").values()))["machine"].partition(",")[0]
    pages = [page.name for page in results.PAGE.parent.rglob("*.md") if processor in page.read_text("utf-8")]
    assert set(pages) - {"performance.md"} == {"results.md"}


@pytest.mark.parametrize("game", PLANS)
def test_the_figures_leave_out_no_baseline(game):
    plan = PLANS[game]
    named = {parse_call(policy)[0] for table in plan.cross_tables for policy in table.policies}
    named |= {parse_call(each.policy)[0] for each in plan.headlines}
    named |= {"heuristic"} if "hard" in named else {"hard"}  # they are one bot
    named |= {"search"} if game == "hanabi" else set()  # its gain is an experiment
    assert baselines.available(game).keys() <= named
