"""Replay files, the arena's replays, and `seatview replay`."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import seatview
import seatview_baselines as baselines
from seatview.api.render import Renderer
from tests.table import deal

SAMPLE = Path(__file__).with_name("format_1") / "dominoes.json"


def test_the_stored_sample_opens_and_is_written_the_same(tmp_path):
    replay = seatview.load_replay(SAMPLE)
    assert replay.history(1)[0] == "You were dealt 0-0 0-1 0-5 1-1 1-5 2-5 6-6."
    replay.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == SAMPLE.read_text()
    (tmp_path / "windows.json").write_bytes(SAMPLE.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert seatview.load_replay(tmp_path / "windows.json") == replay


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"format": 2}, "newer seatview"),
        ({"game": "os:system"}, "Unknown game"),
        ({"game": "dominoes-v7"}, "Unknown game"),
        ({"rules": {"seats": 3}}, "must be 2 or 4"),
        ({"players": ["one"]}, "each of 2 seats"),
        ({"deal": {"key": "f" * 16, "table": 0, "episode": 0}}, "hexadecimal"),
        ({"deal": {"key": "0" * 16, "table": 2**70}}, "table must be"),
        ({"position": {"hand": []}}, "Did you mean hands"),
        ({"position": {"first": 1}}, "Move 1: It is the turn of player_1"),
        ({"moves": [[0, "open 0-0"]]}, 'Move 1: player_0 cannot "open 0-0"'),
        ({"moves": [[0, "open 1-6"]]}, "result differs"),
        ({"moves": ["open 1-6"]}, "[seat, name]"),
        ({"forfeit": [0]}, "forfeit after the end"),
        ({"result": {"finished": True, "winners": [0], "scores": [0, 2]}}, "result differs"),
    ],
)
def test_a_damaged_replay_is_refused_with_its_cause(change, complaint, tmp_path, cli):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | change))
    status, out, err = cli("replay", tmp_path / "game.json")
    assert (status, out, err.count("\n"), complaint in err) == (2, "", 1, True), err


def test_no_value_in_any_place_gets_past_the_checks_as_a_crash(tmp_path):
    stored, path = json.loads(SAMPLE.read_text()), tmp_path / "game.json"
    odd = [None, True, -1, 1.5, "x", [[]], [[None, None]], {"hands": {}}, {"stock": 3}, {"first": []}]
    texts = [json.dumps(stored | {key: value}) for key in stored for value in odd]
    texts.remove(json.dumps(stored))
    for text in [*texts, "", "[]", "[" * 100_000, " " * 2**21, "9" * 10_000, SAMPLE.read_text()[:-40]]:
        path.write_text(text)
        with pytest.raises(seatview.InvalidInput):
            seatview.load_replay(path)


def test_both_seats_can_forfeit_at_once(tmp_path):
    env = seatview.parallel_env("goofspiel")
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        env.step({"player_0": 0, "player_1": 0})
    env.replay().save(tmp_path / "game.json")
    history = seatview.load_replay(tmp_path / "game.json").history(0)
    assert history[-2:] == ["You and opponent forfeited.", "A draw."]


class Restless:
    """It never repeats itself, so a second run could not pass for the first."""

    def __init__(self):
        self.own = np.random.default_rng(0)

    def act(self, obs, rng):
        return self.own.choice(np.flatnonzero(obs["action_mask"]))


def test_eval_saves_the_very_games_that_it_scored(tmp_path):
    with ThreadPoolExecutor(1) as pool:
        result = baselines.evaluate("liars_dice", Restless(), "random", 260, executor=pool, replays=tmp_path)
    wins = []
    for number in range(260):
        for side in range(2):
            stored = seatview.load_replay(tmp_path / f"deal-{number:03}-side-{side}.json").to_dict()
            assert stored["players"][side] == "Restless"
            wins.append(stored["result"]["winners"] == [side])
    assert np.mean(wins) == pytest.approx(result.win_share)


def test_saving_changes_no_result_and_overwrites_no_replay(tmp_path, cli):
    command = "eval", "dominoes(seats=4)", "heaviest", "random", "--deals", 3
    assert cli(*command, "--replays", tmp_path / "games")[:2] == cli(*command)[:2]
    assert len(list((tmp_path / "games").iterdir())) == 6
    assert "already holds replays" in cli(*command, "--replays", tmp_path / "games")[2]
    assert "Cannot make the folder" in cli(*command, "--replays", SAMPLE)[2]
    assert "20,000" in cli(*command[:-1], 10**6, "--replays", tmp_path)[2]


def test_a_seat_steps_through_its_own_view_and_reveal_shows_all(tmp_path, cli):
    table = deal("contract_rummy", "2S 2H 2D 5S 5H 5D 9C TC JC KD").play("take", "lay 2S 2H 2D")
    table.env.replay().save(tmp_path / "game.json")
    _, out, _ = cli("replay", tmp_path / "game.json", "--seat", 1)
    assert (out.count("--- Step"), "2S 2H 2D" in out, "not finished" in out) == (2, False, True)
    assert "player_0: lay 2S 2H 2D" in cli("replay", tmp_path / "game.json", "--seat", 1, "--reveal")[1]


@pytest.mark.parametrize("reveal", [False, True])
def test_the_gif_holds_the_seats_pictures(reveal, tmp_path, cli):
    cli("replay", SAMPLE, "--seat", 1, "--gif", tmp_path / "game.gif", "--pace", 0.5, *["--reveal"] * reveal)
    worlds = seatview.load_replay(SAMPLE).worlds()
    with Image.open(tmp_path / "game.gif") as gif:
        assert (gif.n_frames, gif.info["duration"], gif.info["loop"]) == (10, 500, 0)
        for frame, world in zip(ImageSequence.Iterator(gif), worlds, strict=True):
            picture = Renderer("rgb_array", reveal).render(world.tables, 0, 1, None)
            assert np.mean(abs(np.asarray(frame.convert("RGB"), int) - picture) > 48) < 0.001


@pytest.mark.parametrize(
    "flags",
    [("--seat", 2), ("--pace", -1), ("--gif", SAMPLE), ("--gif", "no/such/folder.gif"), ("--gif", ".")],
)
def test_a_mistake_is_one_line(flags, cli):
    status, out, err = cli("replay", SAMPLE, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
