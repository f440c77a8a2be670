"""A run's folder: what it holds, and how a run goes on after it was stopped."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from matplotlib.image import imread
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import seatview_baselines as baselines
from seatview.errors import InvalidInput
from seatview_training import Settings, preset, read_settings, train
from seatview_training.run_folder import folder
from seatview_training.run_folder.scoring import Scorer
from tests.training.runs import EVERYTHING, TINY, description, interrupt_after, lines, same_weights, trained


def test_the_folder_says_how_the_run_was_made_and_how_it_went(run):
    assert Settings(**read_settings(run / "settings.toml")) == preset("dominoes", steps=200_000, scores=2)
    stored, versions = description(run), json.loads((run / "versions.json").read_text())
    assert (stored["format"], stored["game_id"], stored["training"]["finished"]) == (1, "dominoes-v0", True)
    assert (versions["format"], versions["starts"][0]["torch"]) == (1, torch.__version__)

    metrics, scores = lines(run / "metrics.jsonl"), lines(run / "scores.jsonl")
    assert {row["format"] for row in metrics + scores} == {1}
    assert [row["opponent"] for row in scores] == ["random", "heuristic", "expert"] * 3
    assert scores[-2]["win_share"] > scores[1]["win_share"]
    entropy = EventAccumulator(str(run / "tensorboard")).Reload().Scalars("update/entropy")
    assert entropy[-1].step == metrics[-1]["steps"] == stored["training"]["steps"]
    assert entropy[-1].value < entropy[0].value
    assert imread(run / "learning_curve.png").std() > 0


def test_a_seed_repeats_a_run_and_the_callers_torch_is_left_alone(tmp_path):
    before = torch.get_rng_state()
    trained("dominoes", tmp_path / "a", seed=1)
    trained("dominoes", tmp_path / "b", seed=1, scores=2, score_deals=5)
    trained("dominoes", tmp_path / "c", seed=2)
    assert same_weights(tmp_path / "a", tmp_path / "b")
    assert not same_weights(tmp_path / "a", tmp_path / "c")
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize("game", ["dominoes(match=True,reward=points)", "liars_dice(seats=3)", "duel"])
@pytest.mark.parametrize("updates", [0, 1, 6])
def test_an_interrupted_run_goes_on_to_the_same_end(game, updates, tmp_path, monkeypatch):
    whole, parts, settings = (
        tmp_path / "whole",
        tmp_path / "parts",
        EVERYTHING | {"scores": 2, "score_deals": 4},
    )
    trained(game, whole, **settings)
    interrupt_after(updates, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        trained(game, parts, **settings)
    assert description(parts)["training"]["steps"] == updates * 128
    train(game, parts, resume=True, progress=False)
    assert same_weights(whole, parts, "resume.safetensors")
    assert all(lines(whole / name) == lines(parts / name) for name in ("metrics.jsonl", "scores.jsonl"))


@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130), ("SIGTERM", 130)])
def test_a_process_that_is_stopped_goes_on_to_the_same_end(stop, status, tmp_path, cli):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    settings = preset("dominoes", **EVERYTHING | {"steps": 128 * 60, "save_every": 0.05})
    (tmp_path / "mine.toml").write_text(settings.to_toml())
    train("dominoes", whole, settings, progress=False)
    command = [
        sys.executable,
        "-m",
        "seatview",
        "train",
        "dominoes",
        "--config",
        "mine.toml",
        "--out",
        "parts",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (
            (parts / "policy.json").exists() and description(parts)["training"]["steps"]
        ):
            time.sleep(0.005)
        process.send_signal(getattr(signal, stop))
        said = process.communicate()[1]
    assert (process.returncode, "--resume" in said) == (status, stop != "SIGKILL")
    assert not description(parts)["training"]["finished"]
    baselines.load(parts, "dominoes")

    assert cli("train", "dominoes", "--out", parts, "--resume")[0] == 0
    assert same_weights(whole, parts)
    assert lines(whole / "metrics.jsonl") == lines(parts / "metrics.jsonl")


def test_a_crash_while_saving_leaves_the_checkpoint_before(tmp_path, monkeypatch):
    trained("dominoes", tmp_path / "run")
    shutil.copytree(tmp_path / "run", tmp_path / "before")
    replace = Path.replace

    def full_disk(draft, target):
        if target.suffix == ".safetensors":
            raise OSError(28, "No space left on device")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", full_disk)
    with pytest.raises(InvalidInput, match="No space left"):
        train("dominoes", tmp_path / "run", preset("dominoes", **TINY | {"steps": 999}), resume=True)
    assert same_weights(tmp_path / "run", tmp_path / "before", "resume.safetensors")


def test_a_finished_run_goes_on_only_with_a_larger_budget(tmp_path, cli):
    trained("dominoes", tmp_path)
    assert "512 steps" in cli("train", "dominoes", "--out", tmp_path, "--resume")[1]
    assert "1,024 steps" in cli("train", "dominoes", "--out", tmp_path, "--resume", "--steps", 1024)[1]


def test_a_resumed_run_keeps_the_order_of_its_opponents(tmp_path):
    """The games in progress know their opponents by place."""
    trained("dominoes", tmp_path, opponents=["self", "random"])
    with pytest.raises(InvalidInput, match="has opponents="):
        train("dominoes", tmp_path, preset("dominoes", **TINY, opponents=["random", "self"]), resume=True)


def contents(run):
    return {file.name: file.read_bytes() for file in run.iterdir() if file.is_file()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dominoes"], "never overwritten"),
        (["hokm", "--resume"], "is for dominoes, not for hokm"),
        (["dominoes(seats=4)", "--resume"], "not for dominoes(seats=4)"),
        (["dominoes", "--resume", "--seed", 5], "has seed=0, not 5"),
    ],
)
def test_a_run_is_not_spoiled_by_the_wrong_command(arguments, cause, run, cli):
    before = contents(run)
    status, _, err = cli("train", *arguments, "--out", run)
    assert (status, cause in err, contents(run) == before) == (2, True, True), err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "has no resume.safetensors"),
        (lambda file: file.write_bytes(file.read_bytes()[:-9]), "cannot be read"),
        (lambda file: file.write_bytes(file.read_bytes()[:-4] + b"oops"), "checksum"),
        (lambda file: shutil.copy(file.with_name("weights.safetensors"), file), "does not describe a run"),
        (lambda file: file.with_name("settings.toml").unlink(), "no run to resume"),
    ],
)
def test_a_damaged_run_says_so_and_keeps_its_agent(spoil, cause, run, tmp_path):
    copy = Path(shutil.copytree(run, tmp_path / "copy"))
    spoil(copy / "resume.safetensors")
    with pytest.raises(InvalidInput, match=cause):
        train("dominoes", copy, resume=True)
    assert same_weights(run, copy)


@pytest.mark.parametrize("scored", [0, 1, 2])
def test_a_stop_during_a_score_does_not_lose_it(scored, tmp_path, monkeypatch):
    score, left = Scorer.score, iter(range(scored))

    def interrupted(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return score(*arguments)

    monkeypatch.setattr(Scorer, "score", interrupted)
    with pytest.raises(KeyboardInterrupt):
        trained("dominoes", tmp_path, scores=2, score_deals=4, score_against="random")
    monkeypatch.undo()
    train("dominoes", tmp_path, resume=True, progress=False)
    assert [row["steps"] for row in lines(tmp_path / "scores.jsonl")] == [0, 256, 512]


@pytest.mark.parametrize("setting", ["opponents", "clone", "score_against"])
def test_a_stored_run_imports_nothing_unless_it_is_trusted(setting, tmp_path, cli, monkeypatch):
    (tmp_path / "my_bot.py").write_text("def act(obs, rng):\n    return int(obs['action_mask'].argmax())")
    monkeypatch.syspath_prepend(tmp_path)
    run = tmp_path / "run"
    trained("dominoes", run, scores=1, score_deals=2, **{setting: "my_bot:act"})
    del sys.modules["my_bot"]
    status, _, err = cli("train", "dominoes", "--out", run, "--resume")
    assert (status, "never chooses code" in err, "my_bot" in sys.modules) == (2, True, False)
    assert cli("train", "dominoes", "--out", run, "--resume", "--config", run / "settings.toml")[0] == 0
    del sys.modules["my_bot"]


def test_two_runs_cannot_share_a_folder(tmp_path):
    with folder.claim(tmp_path, resume=False), pytest.raises(InvalidInput, match="Another process"):
        trained("dominoes", tmp_path)


def test_a_run_of_format_1_still_goes_on(tmp_path):
    copy = Path(shutil.copytree(Path(__file__).with_name("format_1_run"), tmp_path / "run"))
    before = lines(copy / "metrics.jsonl")
    train("dominoes", copy, resume=True, progress=False)
    assert lines(copy / "metrics.jsonl")[: len(before)] == before
    assert [row["steps"] for row in lines(copy / "metrics.jsonl")] == list(range(32, 161, 32))
