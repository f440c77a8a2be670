import json
import multiprocessing
import os
import shutil
from pathlib import Path

import pytest

import seatview
import seatview_baselines as baselines
from seatview import InvalidInput
from seatview_baselines.arena.tournaments.folder import Folder, saved_chunk
from tests.baselines.arena.tournaments.policies import Counting, crash, lowest

HERE = Path(__file__).parent


def play(out, policy, *more, deals=1000, seed=0, **options):
    return baselines.tournament(
        "dominoes", ["heuristic", policy, "random", *more], deals, seed, out=out, **options
    )


def test_an_interrupted_run_resumes_with_the_same_result(tmp_path):
    whole = play(None, counted := Counting())
    with pytest.raises(KeyboardInterrupt):
        play(tmp_path, Counting(interrupt_at=counted.calls * 2 // 3))
    assert not (tmp_path / "results.json").exists()
    resumed = play(tmp_path, rest := Counting(), workers=2)
    assert resumed == whole
    assert 0 < rest.calls <= counted.calls // 2
    again = play(tmp_path, idle := Counting())
    assert (again, idle.calls, again.ms_per_move) == (whole, 0, pytest.approx(resumed.ms_per_move))
    assert json.loads((tmp_path / "results.json").read_text()) == again.to_dict()


def test_more_deals_and_more_policies_build_on_saved_work(tmp_path):
    play(tmp_path, Counting(), deals=600)
    saved, fresh = Counting(), Counting()
    assert play(tmp_path, saved, "heaviest") == play(None, fresh, "heaviest")
    assert saved.calls < 0.8 * fresh.calls


def test_a_changed_checkpoint_or_module_is_played_again(tmp_path, python):
    checkpoint = shutil.copytree(HERE.parents[2] / "training" / "networks" / "format_1", tmp_path / "agent")
    before = play(tmp_path / "out", checkpoint, deals=100)
    description = checkpoint / "policy.json"
    description.write_text(description.read_text().replace('"greedy": true', '"greedy": false'))
    assert before != play(tmp_path / "out", checkpoint, deals=100) == play(None, checkpoint, deals=100)

    def shares(choice):
        (tmp_path / "mine.py").write_text(f"act = lambda obs, rng: obs['action_mask'].nonzero()[0][{choice}]")
        command = "-m seatview tournament dominoes random mine:act --deals 100 --out other --json"
        return json.loads(python(*command.split()))["win_share"]

    assert shares(0) != shares(-1)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[" * 100_000,
        '{"format": 1}',
        '{"format": 1, "alike": false, "wins": [1], "points": [1], "effort": []}',
    ],
    ids=["empty", "nested", "bare", "short"],
)
def test_a_damaged_chunk_is_played_again(content, tmp_path):
    whole = play(tmp_path, "heaviest", deals=20)
    next((tmp_path / "chunks").iterdir()).write_text(content)
    with pytest.warns(UserWarning, match="played again"):
        assert play(tmp_path, "heaviest", deals=20) == whole


def test_a_folder_of_something_else_is_left_alone(tmp_path):
    play(tmp_path / "out", "heaviest", deals=2)
    for change in {"seed": 1}, {"draw": True}:
        with pytest.raises(InvalidInput, match="holds a tournament of 'dominoes' with seed 0"):
            play(tmp_path / "out", "heaviest", **change)
    with pytest.raises(InvalidInput, match="holds other files"):
        play(tmp_path, "heaviest")
    (tmp_path / "out" / "tournament.json").write_text('{"format": 2}')
    with pytest.raises(InvalidInput, match="newer seatview"):
        play(tmp_path / "out", "heaviest")


def test_a_folder_of_format_1_opens_also_as_windows_saves_it(tmp_path):
    folder = shutil.copytree(HERE / "format_1", tmp_path / "out")
    for file in folder.rglob("*.json"):
        file.write_text(file.read_text(), "utf-8-sig", newline="\r\n")
    Folder(folder, seatview.load("dominoes"), 0)
    chunk = saved_chunk(next((folder / "chunks").iterdir()), 8)
    expected = baselines.evaluate("dominoes", "heaviest", "random", 8)
    assert (chunk.wins.mean(), chunk.points.mean()) == (expected.win_share, expected.points)


def test_a_second_tournament_in_a_folder_is_refused_and_the_first_goes_on(tmp_path):
    refusals = []

    def intruding(obs, rng):
        if not refusals:
            with pytest.raises(InvalidInput, match="Another tournament is running") as refusal:
                play(tmp_path, "heaviest", deals=2)
            refusals.append(refusal)
        return lowest(obs, rng)

    assert (play(tmp_path, intruding, deals=2).failures, len(refusals)) == ([], 1)
    assert not play(tmp_path, "heaviest", deals=2).failures


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork.")
def test_a_crash_leaves_the_folder_free(tmp_path):
    play(None, "heaviest", deals=2)  # so that the child has nothing to compile
    child = multiprocessing.get_context("fork").Process(target=play, args=(tmp_path, crash))
    child.start()
    child.join()
    assert (child.exitcode, (tmp_path / "tournament.json").exists()) == (1, True)
    assert not play(tmp_path, "heaviest", deals=2).failures


def test_the_chunks_of_our_own_policies_keep_the_names_that_version_0_1_0_gave_them(tmp_path):
    baselines.tournament("dominoes", ["heaviest", "random", "learned"], 2, out=tmp_path)
    assert {file.name[:20] for file in (tmp_path / "chunks").iterdir()} == {
        "895c086925efeba2c530",
        "ba9c573e6960594c8294",
        "89c6033d083a3badf25d",
    }
