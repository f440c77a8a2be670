"""A newcomer's mistakes, each answered with its cause and the way on."""

import shlex

import numpy as np
import pytest
import torch

import seatview
import seatview_baselines as baselines
from seatview import registry
from seatview_training.config.settings import read_toml
from tests.toys import DICE, STOP

STALLED = "seat 1 is to move but has no legal action"


def stop(obs, rng):
    return STOP if obs["action_mask"][STOP] else 0


def in_the_gymnasium_seat(game, folder):
    from seatview.api.seat import SeatEnv

    env = SeatEnv(game, seat=0, opponent="random")
    env.reset(seed=0)
    env.step(STOP)


def in_aec(game, folder):
    env = seatview.env(game)
    env.reset(seed=0)
    env.step(STOP)
    env.step(0)


@pytest.mark.parametrize(
    "play",
    [
        lambda game, folder: baselines.evaluate(game, stop, "random", deals=2),
        lambda game, folder: baselines.evaluate(game, stop, "random", deals=2, on_illegal="forfeit"),
        lambda game, folder: baselines.collect(game, stop, 2, folder / "data.parquet"),
        in_the_gymnasium_seat,
        in_aec,
    ],
    ids=["evaluate", "forfeits", "collect", "seat", "aec"],
)
def test_a_game_whose_seat_to_move_has_no_action_is_refused_and_does_not_hang(play, tmp_path):
    with pytest.raises(seatview.InvalidInput, match=STALLED):
        play(seatview.load(DICE, quirk="no_move"), tmp_path)


def test_a_language_model_gets_no_requests_for_its_exploitability_until_they_are_counted():
    prompts = []
    model = baselines.text_policy(lambda prompt: prompts.append(prompt) or "Move: pass")
    for policy in model, {model: 1, "random": 1}:
        with pytest.raises(seatview.InvalidInput, match="--samples N"):
            baselines.exploitability("kuhn_poker", policy)
    with pytest.raises(seatview.InvalidInput, match="--deals N"):
        baselines.exploitability("kuhn_poker", model, steps=100)
    assert not prompts
    result = baselines.exploitability("kuhn_poker", model, samples=1)
    assert 0 < len(prompts) <= 2 * result.information_states


def test_the_command_that_training_suggests_scores_a_game_of_ones_own(cli, tmp_path):
    small = "--steps", 64, "--set", "num_envs=8", "--set", "scores=0"
    _, printed, _ = cli("train", "tests.toys:DICE(reward=points)", *small, "--out", tmp_path / "run")
    [suggested] = [line.partition("seatview ")[2] for line in printed.splitlines() if "Score it" in line]
    del registry._games["dice-v0"]  # as in a new process
    assert cli(*shlex.split(suggested), "--deals", 2)[0] == 0


def test_the_documented_paths_need_no_import_of_their_own(python):
    found = "seatview.api.batch.Batch.__name__, seatview.audit.check_game.__name__, hasattr(seatview, 'apy')"
    assert python("-c", f"import seatview; print({found})") == "Batch check_game False"


@pytest.mark.parametrize("ask", [lambda text: text.partition("Legal")[2], lambda text: "Move: pass"])
def test_a_model_that_is_given_as_a_policy(ask):
    with pytest.raises(seatview.InvalidInput, match=r"called with the game.*text_policy\(model\)"):
        baselines.load(ask, "kuhn_poker")


def test_a_solution_is_a_policy():
    solution = baselines.solve("kuhn_poker", iterations=10)
    assert baselines.load(solution, "kuhn_poker") is solution.policy


def test_a_dataset_has_a_length(tmp_path):
    dataset = baselines.collect("kuhn_poker", "random", 5, tmp_path / "data.parquet")
    assert len(dataset) == len(np.concatenate([rows["action"] for rows in dataset.batches(4)]))


@pytest.mark.parametrize(
    ("words", "hint"),
    [(("show", "games/claim.py"), "claim:SPEC"), (("eval", "kuhn_poker", "python bot.py", "random"), "cmd:")],
)
def test_a_file_or_a_command_in_place_of_a_name(words, hint, cli):
    status, _, complaint = cli(*words)
    assert (status, hint in complaint) == (2, True)


def test_a_tensor_as_an_action():
    with pytest.raises(seatview.IllegalAction, match=r"\.item\(\)"):
        seatview.load("kuhn_poker").action_name(torch.tensor(1))


def test_a_windows_path_in_double_quotes(tmp_path):
    (file := tmp_path / "study.toml").write_text(r'against = "runs\mine"')
    with pytest.raises(seatview.InvalidInput, match="single quotes"):
        read_toml(file)
