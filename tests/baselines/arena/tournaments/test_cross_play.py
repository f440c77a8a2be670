import csv
import io
import json
import re
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import pytest

import seatview_baselines as baselines
from tests.baselines.arena.test_cooperation import GAME, Careful, bold
from tests.baselines.arena.tournaments.policies import Counting, Named
from tests.toys import RELAY

FIGURES = [f"{name}{end}" for name in ("points", "perfect_share", "lost_share") for end in ("", "_ci")]


@pytest.mark.parametrize(("seats", "pairings"), [(2, 6), (3, 9)])
def test_each_cell_is_an_evaluation_and_the_diagonal_is_self_play(seats, pairings):
    policies = [Careful, bold, "random"]
    result = baselines.tournament(RELAY, policies, 300, seats=seats)
    for row, column in product(range(3), repeat=2):
        one, other = sorted((row, column)) if seats == 2 else (row, column)
        alone = baselines.evaluate(RELAY, policies[one], policies[other], 300, seats=seats)
        assert [getattr(result, name)[row][column] for name in FIGURES] == [
            getattr(alone, name) for name in FIGURES
        ]
    assert result.games == 300 * seats * pairings
    assert all(time > 0 for time in result.ms_per_move)


def test_there_are_no_ratings_in_any_report(cli, tmp_path):
    status, out, _ = cli("tournament", GAME, "random", "random", "--deals", 20, "--out", tmp_path)
    result = baselines.tournament(GAME, ["random", "random"], 20, out=tmp_path)
    assert (status, out) == (0, f"{result}\n")
    with pytest.raises(AttributeError, match=r"cooperative.* no ratings"):
        _ = result.ratings
    texts = {file.name: file.read_text() for file in tmp_path.glob("*.*") if file.name != ".lock"}
    assert not re.search(r"\belo\b|win.share|\bpar\b|\"ratings\"", out + "".join(texts.values()), re.I)

    stored = json.loads(texts["results.json"])
    assert (stored, stored["format"], stored["kind"]) == (result.to_dict(), 1, "cooperative")
    header, *rows = csv.reader(io.StringIO(texts["results.csv"]))
    assert header[2:] == ["with random", "with random #2"]
    assert [list(map(float, row[2:])) for row in rows] == result.points
    cells = list(csv.DictReader(io.StringIO(texts["pairs.csv"])))
    assert [float(cell["lost_share_high"]) for cell in cells] == [
        high for row in result.lost_share_ci for _, high in row
    ]
    page = texts["results.html"]
    assert page.count('class="self"') == 3 * 2
    assert all(f">{score:.2f}<" in page and f"{score:.2f}" in out for row in result.points for score in row)


def test_it_resumes_and_plays_a_damaged_chunk_again(tmp_path):
    def league(policy, out=tmp_path):
        return baselines.tournament(RELAY, [policy, bold], 600, out=out)

    with pytest.raises(KeyboardInterrupt):
        league(Counting(interrupt_at=9))
    unbroken, resumed = Counting(), Counting()
    whole = league(unbroken, None)
    assert league(resumed) == whole
    assert 0 < resumed.calls < unbroken.calls

    file = next((tmp_path / "chunks").iterdir())
    stored = json.loads(file.read_text())
    for lost in [2.0] * len(stored["lost"]), [0.0], None:
        file.write_text(json.dumps(stored | {"lost": lost}))
        with pytest.warns(UserWarning, match="played again"):
            assert league(Counting()) == whole


def test_a_policy_that_fails_is_blamed_in_whichever_seat_and_ends_only_its_cells():
    def failing(obs, rng):
        raise ValueError("<script>")

    result = baselines.tournament(RELAY, [Named("<b>\x1b"), failing], 10, seats=3)
    assert [[cell is None for cell in row] for row in result.points] == [[False, True], [True, True]]
    assert [each.policy for each in result.failures] == ["failing"] * 3
    assert "\x1b" not in str(result)
    assert "Failed: failing with <b>\\x1b." in str(result)
    assert result.to_html().count('class="failed"') == 3 * 3
    assert not re.search("<(b|script)>", result.to_html())


def test_other_processes_give_the_same_matrix():
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        there = baselines.tournament(GAME, ["random", bold], 300, executor=pool)
    assert there == baselines.tournament(GAME, ["random", bold], 300)
