"""What `collect` writes, as pandas and pyarrow read it, against the same games played in an environment."""

import json
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import seatview
import seatview_baselines as baselines
from seatview._support.naming import command_line
from seatview.language import Prompter
from seatview_baselines.datasets import collecting, pages, parquet
from seatview_baselines.policies import RandomPolicy
from tests.recurrent import CopiedCounter, Counter, Elman


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_parts(monkeypatch):
    """So that a short file has many chunks, pages and row groups."""
    monkeypatch.setattr(collecting, "_LARGEST_CHUNK", 5)
    monkeypatch.setattr(pages, "PAGE_BYTES", 2**14)
    monkeypatch.setattr("seatview_baselines.datasets.output.PAGE_BYTES", 2**12)
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 2**12)


def collected(*arguments, **options):
    return pd.read_parquet(baselines.collect(*arguments, **options))


def observation(row):
    return {key: row[key] for key in ("observation", "action_mask")}


def lowest(obs, rng):
    return obs["action_mask"].argmax()


def highest(obs, rng):
    return np.flatnonzero(obs["action_mask"])[-1]


@pytest.mark.parametrize("game", ["leduc_poker", "hanabi", "dominoes(seats=4, match=True, reward=points)"])
def test_every_row_is_what_its_seat_saw_did_and_was_paid(game, small_parts):
    deals = 10 if "match" in game else 60
    frame = collected(game, "random", deals, seed=3)  # in Hanabi, some first moves score
    assert frame.episode.unique().tolist() == list(range(deals))
    assert pq.ParquetFile("data.parquet").num_row_groups > 1
    batch = seatview.batch(game, deals, seed=3)
    step, moves = batch.reset(), [own.to_dict("records") for _, own in frame.groupby("episode")]
    paid, made = np.zeros((2, deals, batch.game.num_seats))
    for time in range(max(map(len, moves))):
        actions, playing = batch.random_actions(), [n for n in range(deals) if time < len(moves[n])]
        for n in playing:
            row, seat = moves[n][time], step.seat[n]
            assert (row["seat"], row["step"]) == (seat, made[n, seat])
            assert np.array_equal(row["observation"], step.observation[n])
            assert np.array_equal(row["action_mask"], step.action_mask[n])
            assert row["action_name"] == batch.game.action_name(row["action"])
            earlier = [each["reward"] for each in moves[n][:time] if each["seat"] == seat]
            assert not earlier or sum(earlier) == pytest.approx(paid[n, seat])
            actions[n], made[n, seat] = row["action"], made[n, seat] + 1
        step = batch.step(actions)
        paid[playing] += step.rewards[playing]
        assert step.done[playing].tolist() == [time + 1 == len(moves[n]) for n in playing]
    assert frame["return"].to_numpy() == pytest.approx(paid[frame.episode, frame.seat])
    assert np.allclose(frame.groupby(["episode", "seat"]).reward.transform("sum"), frame["return"])
    assert frame.reward.any()


def test_the_file_names_its_game_and_format_but_not_its_seed():
    dataset = baselines.collect("dominoes(draw=True)", "random", 3, seed=987654321)
    schema = pq.read_schema(dataset)
    about = json.loads(schema.metadata[b"seatview"])
    assert about == pd.read_parquet(dataset).attrs["seatview"]
    assert (about["format"], about["game"], about["rules"]["draw"]) == (1, "dominoes-v0", True)
    assert b"987654321" not in dataset.path.read_bytes()
    assert schema.field("observation").type.list_size == dataset.game.observation_size
    assert schema.names == [
        *("episode", "seat", "step", "policy", "observation", "action_mask", "action", "action_name"),
        *("probability", "reward", "return"),
    ]


def test_the_text_is_the_prompt_of_the_rows_seat_and_changes_no_play(small_parts):
    game = seatview.load("dominoes(match=True)")
    plain, frame = (collected(game, "heuristic", 3, seed=2, text=text) for text in (False, True))
    assert frame.action.equals(plain.action)
    env, prompter = seatview.env(game), Prompter(game)
    env.reset(seed=2)
    for row in frame[frame.episode == 0].itertuples():
        assert row.text == prompter(env.view(env.agent_selection), env.history(env.agent_selection))
        env.step(row.action)
    views = collected("leduc_poker", "random", 30, prompt="\N{BLACK SPADE SUIT} {view}")
    decode = seatview.load("leduc_poker").decode
    assert views.text.tolist() == [f"\N{BLACK SPADE SUIT} {decode(each)}" for each in views.observation]


@pytest.mark.parametrize(
    ("game", "policies", "names"),
    [
        ("dominoes(seats=4)", lowest, "llll"),
        ("dominoes(seats=4)", [lowest, highest], "lhlh"),
        ("dominoes(seats=4)", (lowest, highest, highest, "random"), "lhhr"),
        ("hanabi(seats=3)", [lowest, highest], "lhh"),
    ],
)
def test_who_sits_where(game, policies, names):
    frame = collected(game, policies, 12)
    assert frame.policy.str[0].tolist() == [names[seat] for seat in frame.seat]
    frame = collected(game, policies, 12, rotate=True)
    assert frame.policy.str[0].tolist() == [names[n] for n in (frame.seat - frame.episode) % len(names)]
    for row in frame[frame.policy != "random"].to_dict("records"):
        assert row["action"] == globals()[row["policy"]](row, None)


class Biased:
    def probabilities(self, obs):
        weights = obs["action_mask"] * np.arange(len(obs["action_mask"]))
        return weights / weights.sum()

    def act(self, obs, rng):
        probabilities = self.probabilities(obs)
        obs["observation"][:], obs["action_mask"][:] = 7, 1  # which must not reach the file
        return rng.choice(len(probabilities), p=probabilities)


@pytest.mark.parametrize("policy", ["random", "heuristic", Biased])
def test_a_probability_is_that_of_the_action_taken(policy):
    rows, own = collected("leduc_poker", policy, 40).to_dict("records"), baselines.load(policy, "leduc_poker")
    stated = [own.probabilities(observation(row))[row["action"]] for row in rows]
    assert [row["probability"] for row in rows] == pytest.approx(stated)
    assert max(row["observation"].max() for row in rows) == 1


def test_an_unknown_probability_is_null_unless_the_move_is_forced():
    table = pq.read_table(baselines.collect("dominoes", lowest, 10))
    expected = [1.0 if sum(mask) == 1 else None for mask in table["action_mask"].to_pylist()]
    assert table["probability"].to_pylist() == expected
    assert {1.0, None} == set(expected)


def test_a_policy_is_asked_about_each_decision_once():
    class Counted(RandomPolicy):
        asked = 0

        def _chances(self, observations, masks):
            self.asked += len(masks)
            return super()._chances(observations, masks)

    policy = Counted(seatview.load("leduc_poker"), "counted")
    assert baselines.collect("leduc_poker", policy, 20).decisions == policy.asked


def test_each_seat_of_each_episode_has_a_memory_of_its_own():
    game = seatview.load("dominoes")
    assert collected(game, Counter(), 12).action.equals(collected(game, CopiedCounter(), 12).action)
    for _, own in collected(game, policy := Elman(game), 12).groupby(["episode", "seat"]):
        memory = np.zeros((1, 8), np.float32)
        for row in own.itertuples():
            weights, memory = policy.step(row.observation[None], row.action_mask[None], memory)
            assert row.probability == pytest.approx(
                weights[0, row.action] / (weights @ row.action_mask), 1e-3
            )


def test_a_mixture_draws_one_member_for_all_its_seats_of_an_episode():
    frame = collected("dominoes(seats=4)", [{lowest: 3, highest: 1}, "random"], 200)
    own = frame[frame.seat % 2 == 0]
    assert set(own.groupby("episode").policy.nunique()) == {1}
    assert 0.65 < (own.groupby("episode").policy.first() == "lowest").mean() < 0.85
    assert all(row["action"] == globals()[row["policy"]](row, None) for row in own.to_dict("records"))


def first_listed(prompt):
    return f"Move: {prompt.partition('Legal moves:')[2].splitlines()[1].removeprefix('- ')}"


def test_a_language_model_is_asked_what_the_text_column_holds_and_several_at_once():
    asked, together = [], threading.Barrier(4, timeout=60)

    def model(prompt):
        asked.append(prompt)
        if len(asked) <= together.parties:
            together.wait()
        return first_listed(prompt)

    frame = collected("leduc_poker", [baselines.text_policy(model), "random"], 8, text=True, concurrency=4)
    assert sorted(asked) == sorted(frame[frame.policy == "model"].text)
    alone = collected("leduc_poker", [baselines.text_policy(first_listed), "random"], 8)
    assert alone.action.equals(frame.action)


def test_a_program_plays():
    command = command_line([sys.executable, str(Path(__file__).parents[3] / "examples" / "program_bot.py")])
    frame = collected("leduc_poker", [f"cmd:{command}", "random"], 5)
    assert (frame.episode.nunique(), set(frame[frame.seat == 0].policy)) == (5, {f"cmd:{command}"})


def caller(obs, rng):
    return seatview.load("leduc_poker").action_id("call")


def afraid_of_kings(prompt):
    return "No." if "Your card: K" in prompt and "You c" in prompt else "Move: call"


def cheat_with_kings(obs, rng):
    view = seatview.load("leduc_poker").decode(obs)
    return 0 if "Your card: K" in str(view) and view.board else view.game.action_id("call")


@pytest.mark.parametrize("policy", [baselines.text_policy(afraid_of_kings), cheat_with_kings])
def test_a_forfeit_has_no_row_and_is_paid_to_the_moves_before_it(policy):
    with pytest.raises(seatview.PolicyError, match=r"episode \d"):
        baselines.collect("leduc_poker", [policy, caller], 20)
    with pytest.warns(UserWarning, match=r"\d of 20 episodes were forfeited. The policy \w+_kings"):
        frame = collected("leduc_poker", [policy, caller], 20, on_illegal="forfeit", text=True)
    lost = frame[frame.forfeited]
    assert 0 < len(lost) < len(frame)
    assert lost["return"].tolist() == [13 if seat else -13 for seat in lost.seat]
    assert lost.groupby(["episode", "seat"]).reward.sum().abs().eq(13).all()
    assert lost[lost.seat == 0].text.str.contains("Your card: K").all()
    assert set(frame.action_name) == {"call"}


def test_the_seed_decides_the_file_and_the_workers_do_not(small_parts):
    one, many, other = (
        baselines.collect("leduc_poker", "random", 50, **options).path.read_bytes()
        for options in ({}, {"workers": 3}, {"seed": 1})
    )
    assert one == many != other


def test_memory_does_not_grow_with_the_deals(monkeypatch):
    monkeypatch.setattr(collecting, "_CHUNK_BYTES", 2**20)
    monkeypatch.setattr(parquet, "_GROUP_BYTES", 2**18)
    peaks = []
    for deals in 1, 400, 3200:
        tracemalloc.start()
        baselines.collect("dominoes", "random", deals)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


@pytest.mark.parametrize(("failure", "raised"), [(OSError, seatview.PolicyError), (KeyboardInterrupt,) * 2])
def test_a_failure_keeps_the_older_file_and_the_rows_so_far(failure, raised, small_parts, tmp_path):
    whole, calls = collected("leduc_poker", lowest, 50), iter(range(100))
    before = (tmp_path / "data.parquet").read_bytes()

    def tiring(obs, rng):
        if next(calls, None) is None:
            raise failure
        return lowest(obs, rng)

    with pytest.raises(raised, match=r"decisions are saved in data\.partial\.parquet"):
        baselines.collect("leduc_poker", tiring, 50)
    kept = pd.read_parquet("data.partial.parquet")
    assert len(kept) > 50
    assert kept.action.equals(whole.action[: len(kept)])
    assert (tmp_path / "data.parquet").read_bytes() == before
    assert sorted(file.name for file in tmp_path.iterdir()) == ["data.parquet", "data.partial.parquet"]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"policies": []}, "takes 1 or 2 policies, not 0"),
        ({"policies": ["random"] * 3}, "takes 1 or 2 policies, not 3"),
        ({"policies": ["random", "heuristc"]}, "Did you mean heuristic"),
        ({"policies": lambda obs, rng: 0}, r'cannot "wait".*episode 0\)'),
        ({"policies": lambda obs, rng: 0, "on_illegal": "forfeit"}, "Every episode was forfeited"),
        ({"deals": 0}, "deals"),
        ({"seed": -1}, "seed"),
        ({"text": "{view}"}, "text"),
        ({"prompt": "{hand}"}, "Unknown part of a prompt"),
        ({"out": None}, "out is the path of a file"),
        ({"out": "."}, "it is a folder"),
        ({"out": "notes.txt"}, "is not a dataset, so it is not replaced"),
        ({"out": "notes.txt/data.parquet"}, "Cannot write notes.txt"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing(changes, complaint, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(seatview.SeatviewError, match=complaint):
        baselines.collect(**{"game": "leduc_poker", "policies": "random", "deals": 5} | changes)
    assert (list(tmp_path.iterdir()), notes.read_text()) == ([notes], "mine")


def test_without_pyarrow_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(seatview.MissingExtra, match=r"\[datasets\]"):
        baselines.collect("leduc_poker", "random")


def test_the_command(cli, tmp_path):
    status, printed, _ = cli("collect", "leduc_poker", "heuristic", "random", "--deals", 9, "--out", "a/b.pq")
    assert (status, "decisions in leduc_poker, by heuristic, random." in printed) == (0, True)
    same = baselines.collect("leduc_poker", ["heuristic", "random"], 9)
    assert (tmp_path / "a/b.pq").read_bytes() == same.path.read_bytes()
    (tmp_path / "prompt.txt").write_text("Choose: {moves}", "utf-16")
    summary = json.loads(cli("collect", "leduc_poker", "random", "--prompt", "prompt.txt", "--json")[1])
    frame = pd.read_parquet(summary["out"])
    assert (summary["decisions"], frame.episode.nunique()) == (len(frame), 1000)
    assert frame.text.str.startswith("Choose: - ").all()
    assert "Name the policies" in cli("collect", "leduc_poker")[2]
