"""Cloning from a dataset."""

import shutil

import numpy as np
import pandas as pd
import pytest
import torch

import seatview
import seatview_baselines as baselines
from seatview.errors import InvalidInput
from seatview_training import preset, train
from seatview_training.assembly import assemble
from seatview_training.demonstrations import Demonstrations
from seatview_training.processes import Processes
from tests.training.runs import EVERYTHING, TINY, interrupt_after, same_weights, trained

GAME = "leduc_poker"
CLONING = {"steps": 30_000, "num_envs": 64, "minibatch": 128, "hidden": (32,), "clone_share": 1}


def fussy(obs, rng):
    """It folds a jack if it can, calls with a queen, and raises with a king."""
    legal = np.flatnonzero(obs["action_mask"])
    card = str(seatview.load(GAME).decode(obs)).partition("Your card: ")[2][0]
    return legal[{"J": 0, "Q": -2, "K": -1}[card]]


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return baselines.collect(GAME, fussy, 300, tmp_path_factory.mktemp("data") / "fussy.parquet")


def agreement(agent, dataset):
    agreed, rng = [], np.random.default_rng(0)
    for _, own in pd.read_parquet(dataset).groupby(["episode", "seat"]):
        getattr(agent, "reset", list)()
        agreed += [agent.act(row, rng) == row["action"] for row in own.to_dict("records")]
    return np.mean(agreed)


def a_lesson(file, game=GAME, **changes):
    settings = preset(game, **TINY | changes, clone=file, compiled=False)
    learner, games = assemble(seatview.load(game), settings, Processes(torch.device("cpu")))
    with Demonstrations.of(learner, games).sample(np.random.default_rng(0)) as played:
        return played, games.reward_scale


@pytest.mark.parametrize("changes", [{}, {"compiled": False, "critic": True, "critic_hidden": (8,)}])
def test_the_agent_plays_as_the_file_does(dataset, changes, tmp_path):
    assert agreement(trained(GAME, tmp_path, **CLONING, clone=dataset, **changes), dataset) > 0.95


def test_a_network_with_features_learns_from_a_file(tmp_path):
    dataset = baselines.collect("dominoes", "heaviest", 200, tmp_path / "heaviest")
    agent = trained("dominoes", tmp_path / "run", **CLONING, clone=dataset, network="moves", greedy=True)
    assert agreement(agent, dataset) > 0.9  # the teacher breaks ties at random


def test_a_network_with_memory_learns_what_only_earlier_rows_tell(dataset, tmp_path):
    """Every later row gets one and the same observation, and the action of its seat's first."""
    frame = pd.read_parquet(dataset)
    first = frame[(frame.step == 0) & (frame.action_mask.map(sum) == 3)]
    blank = {name: [first[name].iloc[0]] * len(first) for name in ("observation", "action_mask")}
    assert first.action.value_counts(normalize=True).max() < 0.7
    pd.concat([first, first.assign(step=1, **blank)]).to_parquet(file := tmp_path / "echo.parquet")
    assert agreement(trained(GAME, tmp_path / "run", **CLONING, clone=file, network="gru"), file) > 0.95


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.sample(frac=1, random_state=0),
        lambda frame: pd.concat([frame] * 2),
        lambda frame: frame.assign(observation=frame.observation.map(np.ndarray.tolist)),
    ],
)
def test_values_start_from_what_the_seat_went_on_to_earn(change, tmp_path):
    frame = pd.read_parquet(baselines.collect("hanabi", "heuristic", 2, tmp_path / "play.parquet"))
    later = frame[::-1].groupby(["episode", "seat"]).reward.cumsum()[::-1]
    expected = {row.observation.tobytes(): (row.action, later[row.Index]) for row in frame.itertuples()}
    change(frame).to_parquet(file := tmp_path / "changed.parquet")
    played, scale = a_lesson(file, "hanabi", network="mlp")
    actions, returns = zip(*(expected[each.tobytes()] for each in played.observations.numpy()), strict=True)
    assert played.actions.tolist() == list(actions)
    assert played.returns.tolist() == pytest.approx(np.array(returns) * scale)
    assert len(set(returns)) > 10


def test_three_columns_are_enough(dataset, tmp_path):
    frame = pd.read_parquet(dataset, columns=["observation", "action_mask", "action"])
    frame.attrs.clear()
    frame.to_parquet(file := tmp_path / "bare.parquet")
    assert len(a_lesson(file)[0].actions) == TINY["num_envs"] * TINY["rollout"]


@pytest.mark.parametrize("updates", [1, 5])
def test_a_resumed_run_is_the_same_and_needs_the_file_only_to_clone(dataset, updates, tmp_path, monkeypatch):
    file = shutil.copy(dataset, tmp_path / "copy.parquet")
    settings = EVERYTHING | {"clone": file, "clone_share": 0.3}
    trained(GAME, tmp_path / "whole", **settings)
    interrupt_after(updates, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        trained(GAME, tmp_path / "broken", **settings)
    if updates > 3:
        file.unlink()
    train(GAME, tmp_path / "broken", resume=True, progress=False)
    assert same_weights(tmp_path / "whole", tmp_path / "broken")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda frame: frame[:0], "it has no rows"),
        (lambda frame: frame.drop(columns="action"), "Unknown column 'action'"),
        (lambda frame: frame.assign(action=0), 'Row 0 cannot "wait"'),
        (lambda frame: frame.assign(action=frame.action_name), "action must hold finite numbers"),
        (lambda frame: frame.assign(action=frame.action + 0.5), "whole numbers"),
        (lambda frame: frame.assign(reward=np.inf), "reward must hold finite numbers"),
        (lambda frame: frame.assign(action=frame.action.shift()), "some rows have no action"),
        (lambda frame: frame.assign(observation=frame.observation * 3), "Row 0 is not an observation"),
        (lambda frame: frame.assign(action_mask=list(np.eye(4)[frame.action])), "no row has two legal"),
    ],
)
def test_a_bad_file_is_refused_before_a_run_begins(dataset, change, complaint, tmp_path):
    change(pd.read_parquet(dataset)).to_parquet(file := tmp_path / "bad.parquet")
    with pytest.raises(InvalidInput, match=complaint):
        trained(GAME, tmp_path / "run", clone=file)
    assert not (tmp_path / "run").exists()


def test_the_command(dataset, cli, tmp_path):
    small = "--steps", 64, "--set", "num_envs=8, scores=0", "--out", tmp_path / "run"
    assert (
        "a dataset of leduc_poker, not of dominoes"
        in cli("train", "dominoes", "--clone", dataset.path, *small)[2]
    )
    assert "no dataset at lost.parquet" in cli("train", GAME, "--clone", "lost.parquet", *small)[2]
    assert cli("train", GAME, "--clone", dataset.path, *small)[0] == 0
