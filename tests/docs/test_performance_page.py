"""The benchmark that writes docs/performance.md. No test here times anything."""

import io

import numpy as np
import pytest
from PIL import Image

import seatview
from benchmarks import performance, scaling, search
from benchmarks.games.gin_rummy import PEER_CARDS
from benchmarks.timing import Figure, Table


def test_a_figure_is_judged_by_its_median():
    assert str(Figure([5, 7, 9], "{:.1f}x", least=6)) == "7.0x (5.0x to 9.0x)"
    assert str(Figure([5, 5.5, 9], "{:.1f}x", least=6)) == "**5.5x (5.0x to 9.0x), missed**"
    assert not Figure([2.5], "{:.1f} s", most=2).met
    assert Figure([1], "{:.2f} s", most=2.05).target == "2.05 s"


def test_a_run_rewrites_the_tables_and_the_chart_and_keeps_the_prose(tmp_path, monkeypatch):
    before = performance.PAGE.read_text(encoding="utf-8")
    (page := tmp_path / "page.md").write_text(before, encoding="utf-8")
    monkeypatch.setattr(performance, "PAGE", page)
    monkeypatch.setattr(performance, "CHART", tmp_path / "chart.png")
    for name in performance.TABLES:
        figure = Figure([3 if name == "aec" else 7], "{:.1f}x", least=6)
        table = Table(("Game", "Ratio"), [["hokm", figure]])
        monkeypatch.setitem(performance.TABLES, name, lambda games, table=table: table)

    performance.run(["aec"], [])
    assert page.read_text(encoding="utf-8") == before

    performance.run([], [])
    after, blank = page.read_text(encoding="utf-8"), dict.fromkeys([*performance.TABLES, "summary"], "")
    assert after.count("| hokm | 7.0x |") == len(performance.TABLES) - 1
    assert "Targets missed: `aec` (hokm)." in after
    assert performance.filled(after, blank) == performance.filled(before, blank)
    assert Image.open(io.BytesIO(performance.CHART.read_bytes())).format == "PNG"


def test_a_lost_mark_is_named():
    with pytest.raises(SystemExit, match="<!-- /aec -->"):
        performance.filled("<!-- aec --> prose", {"aec": "table"})


@pytest.mark.parametrize("leaks", [False, True])
def test_the_memory_measure_sees_one_pointer_a_step(leaks):
    kept = []

    def job(steps):
        for _ in range(steps):
            kept.extend([None] * leaks)
        return steps

    assert scaling.bytes_a_unit(job, 2000, scaling.BYTES_A_STEP).met != leaks


@pytest.mark.parametrize("kind", search.KINDS)
def test_both_searches_get_the_same_position(kind):
    verb, stock = search.KINDS[kind]
    obs, state = search.position(verb, stock, np.random.default_rng(0))
    view = seatview.load(search.GAME).decode(obs["observation"])
    theirs = state.hands()[state.current_player()]
    assert sorted(view.hand) == sorted(PEER_CARDS[card] for card in theirs)
    assert state.stock_size() == stock
