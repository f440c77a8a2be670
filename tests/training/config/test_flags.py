"""Folders as a sweep names them, wherever a policy is typed."""

import shutil

import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.networks.learned import AGENTS
from seatview_training.config.flags import read_changes, read_opponents
from seatview_training.config.settings import layered

GAME = seatview.load("dominoes")
SWEPT = [
    "runs/seed=0",
    "runs/lr=1e-3",
    "runs/lr=0.1,seed=2",
    "runs/ppo(lr=0.1, n=2)",
    "runs/(a)/b",
    "old-run",
    "7",
]


@pytest.fixture
def checkpoints(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *names: [shutil.copytree(AGENTS / "dominoes", name) for name in names]


@pytest.mark.parametrize("folder", SWEPT)
def test_a_swept_folder_is_a_policy_everywhere(folder, checkpoints):
    checkpoints(folder)
    assert read_opponents(["self", folder, f"{folder}=3"], GAME) == [("self", 1), (folder, 1), (folder, 3)]
    for text in folder, f"{folder}(greedy=False)":
        assert read_changes(f"clone={text}") == [("clone", text)]
        assert baselines.load(text, GAME).name == text


def test_weights_and_lists_of_settings_are_still_read():
    texts = ["self=0", "past = 1e-1", "pimc(samples=5)=2.", "pimc(samples=5)"]
    assert [weight for _, weight in read_opponents(texts, GAME)] == [0, 0.1, 2, 1]
    settings = layered(dict(read_changes("clone=old-run, hidden=(1e2,8), seed=1e3")))
    assert (settings.clone, settings.hidden, settings.seed) == ("old-run", (100, 8), 1000)


@pytest.mark.parametrize("text", ["runs/sead=0", "sead=0", "runs/a(b=1)/sead=0"])
def test_a_mistyped_folder_does_not_pass_for_a_weight_of_zero(text):
    with pytest.raises(seatview.InvalidInput, match="sead"):
        read_opponents(["self", text], GAME)


def test_a_true_ambiguity_is_an_error_that_says_how_to_write_each_meaning(checkpoints):
    checkpoints("a", "a=2", "a,seed=1", "a(greedy=False)", "a(lr=1)")
    with pytest.raises(seatview.InvalidInput, match="also a with a weight of 2"):
        read_opponents(["a=2"], GAME)
    assert read_opponents(["a=2/", "a= 2"], GAME) == [("a=2/", 1), ("a", 2)]
    with pytest.raises(seatview.InvalidInput, match="also a with more settings"):
        read_changes("clone=a,seed=1")
    assert read_changes("clone=a,seed=1/") == [("clone", "a,seed=1/")]
    with pytest.raises(seatview.InvalidInput, match="also a with options"):
        baselines.load("a(greedy=False)", GAME)
    meanings = "a(greedy=False)/", "a/(greedy=False)", "a(lr=1)"
    assert [baselines.load(text, GAME).greedy for text in meanings] == [True, False, True]
