"""A study's runs: in processes and on an executor, with failures, and resumed."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from seatview.errors import InvalidInput
from seatview_training import preset, train
from seatview_training.run_folder import run
from seatview_training.studies import folder, reports, running, trainer
from seatview_training.studies.design import read_design
from seatview_training.studies.study import study
from tests.training.runs import TINY, description, interrupt_after, same_weights

STUDY = """games = "kuhn_poker"
seeds = {seeds}
score = "exploitability"
[settings]
steps = 512
num_envs = 16
rollout = 8
minibatch = 32
hidden = 8
scores = 2
score_against = []
[variants.PPO]
magnet = 0
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(reports, "pictures", lambda curves: {})

    def write(seeds=1, more=""):
        (tmp_path / "study.toml").write_text(STUDY.format(seeds=seeds) + more)
        return tmp_path / "study.toml"

    return write


@pytest.fixture
def trained(monkeypatch):
    """Runs train in this process, which is quicker. It lists their folders."""
    folders = []

    def train_here(self, game, settings, place, report):
        folders.append(place)
        return trainer.attempt(game, settings, place, lambda _: None)

    monkeypatch.setattr(trainer.Trainer, "train", train_here)
    monkeypatch.setattr(run, "draw_curve", lambda *_: None)
    return folders


def ppo_run(out, seed=0):
    return out / "runs" / "kuhn_poker" / "ppo" / f"seed-{seed}"


def test_killed_and_failed_runs_cost_no_other_and_go_on_later(file, tmp_path, cli, monkeypatch, request):
    network = '[variants.{0}]\nnetwork = "tests.training.studies.networks:{0}"\n'.format
    more = network("Doomed") + network("Faulty") + "[variants.Last]"
    command = "study", file(more=more), "--out", tmp_path / "out", "--trust", "--workers", 2, "--json"
    monkeypatch.setenv("DOOM", "1")
    status, out, _ = cli(*command)
    killed, failed = json.loads(out)["failures"]
    assert (status, [row["seeds"] for row in json.loads(out)["rows"]]) == (1, [[0], [], [], [0]])
    assert ("killed by signal 9" in killed["cause"], failed["variant"]) == (True, "Faulty")
    assert "ZeroDivisionError: on purpose" in failed["cause"]

    monkeypatch.delenv("DOOM")
    trained = request.getfixturevalue("trained")
    assert study(command[1], tmp_path / "out", trust=True).failures == ()
    assert [each.parent.name for each in trained] == ["doomed", "faulty"]
    train("kuhn_poker", tmp_path / "alone", preset("kuhn_poker", **TINY, magnet=0), progress=False)
    assert same_weights(tmp_path / "alone", ppo_run(tmp_path / "out"))


def test_a_study_grows_by_seeds_and_variants_but_refuses_a_changed_one(file, trained, tmp_path):
    first = study(file(), tmp_path)  # the study's own file may be in the folder
    grown = study(file(2, "[variants.New]"), tmp_path)
    names = [f"{each.parent.name}/{each.name}" for each in trained]
    assert names == ["ppo/seed-0", "new/seed-0", "ppo/seed-1", "new/seed-1"]
    assert grown.rows[0].values[0] == first.rows[0].mean != grown.rows[0].values[1]
    assert study(file(2, "save_every = 1\n[variants.New]"), tmp_path) == grown
    with pytest.raises(InvalidInput, match=r"PPO in kuhn_poker has changed.*clip was 0.2 and is now 0.3"):
        study(file([7], "clip = 0.3"), tmp_path)
    assert len(trained) == 4


def test_a_folder_that_is_taken_is_refused(file, tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(InvalidInput, match="holds no study"):
        study(file(), tmp_path)
    with folder.claim(tmp_path / "out"), pytest.raises(InvalidInput, match="Another process"):
        study(file(), tmp_path / "out")


def test_a_worker_without_the_folder_gets_the_run_and_sends_it_back(file, trained, tmp_path, monkeypatch):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    expected = study(file(), whole)
    interrupt_after(2, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        train("kuhn_poker", ppo_run(parts), read_design(file()).cells[0].settings, progress=False)
    with folder.claim(parts):
        monkeypatch.setattr(running, "has_token", lambda *_: False)
    with ThreadPoolExecutor(1) as executor:
        assert study(file(), parts, executor=executor).rows == expected.rows
    assert parts not in trained[-1].parents
    assert same_weights(ppo_run(whole), ppo_run(parts), "resume.safetensors")
    starts = json.loads((ppo_run(parts) / "versions.json").read_text())["starts"]
    assert [start["steps"] for start in starts] == [0, 256]
    assert "worker was lost" in study(file(2), parts, executor=executor).failures[0].cause


def test_ctrl_c_saves_the_run_in_progress_and_starts_no_other(file, tmp_path, monkeypatch):
    def interrupted(futures, spent, *_):
        while not (spent[0] or futures[0].done()):
            running.wait(futures, 0.02)
        raise KeyboardInterrupt

    monkeypatch.setattr(running, "_gather", interrupted)
    with pytest.raises(KeyboardInterrupt):
        study(file(2, "save_every = 1e6"), tmp_path, steps=10**12)
    assert description(ppo_run(tmp_path))["training"]["steps"] > 0
    assert not ppo_run(tmp_path, 1).exists()


def test_a_study_on_dask_gives_the_local_results(file, tmp_path, cli, pytestconfig, request):
    pytest.importorskip("distributed")
    nodes = []

    def start(*scheduler):
        command = [sys.executable, "-m", "tests.baselines.arena.tournaments.node", *scheduler]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        nodes.append(subprocess.Popen(command, cwd=pytestconfig.rootpath, env=environment, **pipes))
        return nodes[-1].stdout.readline().strip()

    try:
        address = start()
        assert address.startswith("tcp://127.0.0.1:")
        start(address)
        status, out, err = cli("study", file(), "--out", tmp_path / "there", "--cluster", address)
    finally:
        for node in nodes:
            node.kill()
            node.communicate()
    request.getfixturevalue("trained")
    assert (status, out.strip()) == (0, str(study(file(), tmp_path / "here"))), err
    assert same_weights(ppo_run(tmp_path / "here"), ppo_run(tmp_path / "there"))
