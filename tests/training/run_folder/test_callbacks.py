"""`on_update`, and the checkpoints that a run keeps on its way."""

import shutil

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import seatview_baselines as baselines
from seatview.errors import InvalidInput
from seatview_training import preset, train
from seatview_training.run_folder import journal, run
from tests.training.runs import TINY, description, interrupt_after, lines, same_weights, weights

GAME = "kuhn_poker"
SCORED = {"scores": 2, "score_deals": 4, "score_against": "random"}


@pytest.fixture(autouse=True)
def no_curve(monkeypatch):
    monkeypatch.setattr(run, "draw_curve", lambda *_: None)


def trained(out, on_update=None, resume=False, **changes):
    settings = preset(GAME, **TINY | changes)
    return train(GAME, out, settings, resume=resume, progress=False, on_update=on_update)


def at(steps, action):
    return lambda update: action(update) if update.steps == steps else None


def test_each_callback_is_told_of_each_update_in_turn(tmp_path):
    seen, order = [], []
    trained(tmp_path, [seen.append, lambda update: order.append(len(seen))], **SCORED)
    assert order == [update.updates for update in seen] == [1, 2, 3, 4]
    assert [update.spent for update in seen] == [0.25, 0.5, 0.75, 1]
    told = [(update.steps, update.episodes, update.metrics["entropy"]) for update in seen]
    assert told == [(r["steps"], r["episodes"], r["entropy"]) for r in lines(tmp_path / "metrics.jsonl")]
    assert [len(update.scores) for update in seen] == [0, 1, 0, 1]
    assert seen[-1].scores[0]["points"] == lines(tmp_path / "scores.jsonl")[-1]["points"]
    with pytest.raises(InvalidInput, match="moved on"):
        _ = seen[0].policy


def test_a_callback_cannot_disturb_the_run(tmp_path):
    def meddle(update):
        torch.manual_seed(update.steps)
        update.metrics.clear()
        for weight in update.policy.network.parameters():
            weight.data.zero_()

    trained(tmp_path / "plain")
    trained(tmp_path / "meddled", meddle)
    assert same_weights(tmp_path / "plain", tmp_path / "meddled")
    assert lines(tmp_path / "plain" / "metrics.jsonl") == lines(tmp_path / "meddled" / "metrics.jsonl")


def test_logged_figures_reach_the_metrics_and_tensorboard(tmp_path):
    trained(tmp_path, at(256, lambda update: update.log({"my/own": torch.tensor(2)}, odd=float("nan"), n=3)))
    rows = lines(tmp_path / "metrics.jsonl")
    assert [row.get("my/own") for row in rows] == [None, 2, None, None]
    assert (rows[1]["odd"], rows[1]["n"]) == (None, 3)
    board = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert [(e.step, e.value) for tag in ("my/own", "update/n") for e in board.Scalars(tag)] == [
        (256, 2),
        (256, 3),
    ]


@pytest.mark.parametrize(
    ("figures", "cause"),
    [({"steps": 1}, "logs steps itself"), ({"a": [1, 2]}, "one number"), ({3: 1}, "name"), (1, "by name")],
)
def test_a_wrong_figure_is_refused(figures, cause, tmp_path):
    with pytest.raises(InvalidInput, match=cause):
        trained(tmp_path, lambda update: update.log(figures))


async def never_awaited(update):
    pass


@pytest.mark.parametrize("wrong", ["print", [print, None], lambda: None, never_awaited])
def test_a_wrong_callback_is_refused_before_any_work(wrong, tmp_path):
    with pytest.raises(InvalidInput, match="function of one argument"):
        trained(tmp_path / "run", wrong)
    assert not (tmp_path / "run").exists()


def test_a_stopped_run_is_scored_and_saved_and_goes_on_to_the_same_end(tmp_path):
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    trained(whole, **SCORED)
    trained(parts, at(384, lambda update: update.stop()), **SCORED)
    assert (description(parts)["training"]["steps"], description(parts)["training"]["finished"]) == (
        384,
        False,
    )
    assert [row["steps"] for row in lines(parts / "scores.jsonl")] == [0, 256, 384]
    trained(parts, resume=True, **SCORED)
    assert same_weights(whole, parts, "resume.safetensors")


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt, SystemExit])
def test_a_callback_that_raises_loses_nothing(kind, tmp_path):
    def fail(update):
        update.log(last=1)
        raise kind

    whole, parts, settings = tmp_path / "whole", tmp_path / "parts", SCORED | {"keep_at": 256}
    trained(whole, at(256, lambda update: update.log(last=1)), **settings)
    with pytest.raises(kind):
        trained(parts, at(256, fail), **settings)
    assert description(parts)["training"]["steps"] == 256
    trained(parts, resume=True, **settings)
    assert same_weights(whole, parts, "resume.safetensors")
    assert same_weights(whole / "checkpoints" / "256", parts / "checkpoints" / "256")
    assert all(lines(whole / name) == lines(parts / name) for name in ("metrics.jsonl", "scores.jsonl"))


def test_kept_checkpoints_are_the_agents_of_their_steps_and_survive_resuming(tmp_path, monkeypatch):
    agents, settings, kept = {}, {"keep_at": [5.12e2, 0, 200, 256]}, tmp_path / "checkpoints"

    def note(update):
        agents[update.steps] = update.policy.network.state_dict()

    interrupt_after(3, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path, note, **settings)
    train(GAME, tmp_path, resume=True, progress=False, on_update=note)
    steps = {each.name: description(each)["training"]["steps"] for each in kept.iterdir()}
    assert steps == {"0": 0, "200": 256, "256": 256, "512": 512}
    for name in "200", "512":
        assert all(weight.equal(agents[steps[name]][key]) for key, weight in weights(kept / name).items())
    assert not same_weights(kept / "256", kept / "512")
    assert baselines.evaluate(GAME, kept / "200", kept / "0", deals=2).deals == 2


def test_a_checkpoint_that_cannot_be_kept_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="has 600, but the budget is 512"):
        trained(tmp_path, keep_at=600)
    with pytest.warns(UserWarning, match="has 128, but the run is past"):
        trained(tmp_path, resume=True, steps=640, keep_at=(128, 500, 600))
    assert sorted(each.name for each in (tmp_path / "checkpoints").iterdir()) == ["500", "600"]


@pytest.mark.parametrize("wrong", [-1, [1.5], "often", range(10**12)])
def test_wrong_steps_to_keep_are_refused(wrong):
    with pytest.raises(InvalidInput, match="keep_at"):
        preset(GAME, keep_at=wrong)


def test_a_long_run_has_rows_of_means_whether_or_not_it_is_resumed(tmp_path, monkeypatch):
    def count(update):
        update.log(count=update.updates)

    monkeypatch.setattr(journal, "_FULL_DETAIL", 4)
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    trained(whole, count, steps=128 * 18)
    rows = {row["updates"]: row["count"] for row in lines(whole / "metrics.jsonl")}
    assert rows == {1: 1, 2: 2, 3: 3, 4: 4, 6: 5.5, 8: 7.5, 12: 10.5, 16: 14.5, 18: 17.5}
    interrupt_after(10, monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        trained(parts, count, steps=128 * 18)
    trained(parts, count, resume=True, steps=128 * 18)
    assert lines(parts / "metrics.jsonl") == lines(whole / "metrics.jsonl")


def test_a_million_updates_make_a_few_thousand_rows():
    assert sum(map(journal.Tally.is_due, range(1, 2**20 + 1))) == 1024 + 10 * 512


def test_after_a_kill_the_logs_show_each_step_once(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_WAIT", 0)
    folder, killed = tmp_path / "run", tmp_path / "killed"
    trained(folder, at(384, lambda _: shutil.copytree(folder, killed)), keep_at=128)
    assert [row["steps"] for row in lines(killed / "metrics.jsonl")] == [128, 256]
    train(GAME, killed, resume=True, progress=False)
    assert lines(killed / "metrics.jsonl") == lines(folder / "metrics.jsonl")
    board = EventAccumulator(str(killed / "tensorboard")).Reload()
    assert [event.step for event in board.Scalars("update/entropy")] == [128, 256, 384, 512]


def test_a_save_holds_no_update_that_the_journal_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_WAIT", float("inf"))
    found = []
    trained(tmp_path, lambda _: found.append(len(lines(tmp_path / "metrics.jsonl"))), keep_at=256)
    assert found == [0, 0, 2, 2]
