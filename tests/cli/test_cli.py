import json

import pytest

import seatview
import seatview_baselines as baselines


def test_eval_prints_json_alone_on_standard_output(cli):
    status, out, err = cli(
        "eval", "dominoes", "heaviest", "random", "--deals", 600, "--seed", 3, "--workers", 2, "--json"
    )
    assert (status, json.loads(out)) == (
        0,
        baselines.evaluate("dominoes", "heaviest", "random", 600, 3).to_dict(),
    )
    assert "100%" in err


def test_what_a_policy_prints_stays_out_of_the_json(cli, tmp_path, monkeypatch):
    (tmp_path / "chatty.py").write_text("print('hello')\nact = lambda obs, rng: obs['action_mask'].argmax()")
    monkeypatch.chdir(tmp_path)
    _, out, err = cli("eval", "dominoes", "chatty:act", "random", "--deals", 5, "--json")
    assert (json.loads(out)["deals"], "hello" in err) == (5, True)


def test_list_and_show_describe_the_game(cli):
    listed = {game["name"]: game for game in json.loads(cli("list", "--json")[1])}
    assert "classic_pimc" in listed["dominoes"]["policies"]
    shown = json.loads(cli("show", "dominoes(seats=4)", "--json")[1])
    assert (shown["num_seats"], shown["actions"][0], "classic_pimc" in shown["policies"]) == (
        4,
        "wait",
        False,
    )
    assert "dominoes" in cli("list")[1]
    assert "passed_after" in cli("show", "dominoes")[1]


def test_audit_sets_the_exit_status(cli, tmp_path, monkeypatch):
    status, out, _ = cli("audit", "dominoes", "--deals", 20, "--json")
    assert (status, json.loads(out)["passed"]) == (0, True)
    (tmp_path / "restless.py").write_text(
        "import random\nown = random.Random(0)\n"
        "act = lambda obs, rng: own.choice(obs['action_mask'].nonzero()[0])"
    )
    monkeypatch.chdir(tmp_path)
    status, out, _ = cli("audit", "dominoes", "--deals", 20, "--policy", "restless:act")
    assert (status, "FAIL" in out) == (1, True)


def test_train_writes_a_folder_that_eval_takes(cli, tmp_path):
    status, out, _ = cli(
        "train", "dominoes", "--steps", 100, "--out", tmp_path, "--set", "hidden=(8,4)", "--json"
    )
    assert (status, json.loads(out)["network"]["hidden"]) == (0, [8, 4])
    assert "win share" in cli("eval", "dominoes", tmp_path, "random", "--deals", 10)[1]


@pytest.mark.parametrize(
    "arguments",
    [
        ["evl"],
        ["show", "dominos"],
        ["eval", "dominoes", "random"],
        ["eval", "dominoes", "random", "pmic"],
        ["eval", "dominoes", "random", "random", "--deals", "many"],
        ["eval", "dominoes", "random", "random", "--deals", "-5"],
        ["eval", "dominoes", "random", "random", "--deals", "2.5"],
        ["play", "dominoes", "--seat", "0", "--seat", "0.9"],
        ["train", "dominoes", "--config", "~no-such-user/mine.toml"],
        ["train", "dominoes", "--out", "x" * 300, "--resume"],
        ["train", "dominoes", "--minutes", "0"],
        ["train", "dominoes", "--set", "entropy"],
        ["train", "dominoes", "--set", "game=3"],
        ["train", "dominoes", "--out", __file__],
    ],
)
def test_a_mistake_is_one_line_and_a_failing_status(arguments, cli):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n"), err[:9]) == (2, "", 1, "seatview:")


def test_commands_flags_and_paths_are_read_as_people_type_them(cli, tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    status, out, _ = cli("Eval", "dominoes", "random", "random", "--Deals=1e0", "--replays=~/Games", "--JSON")
    assert (status, json.loads(out)["deals"], len(list((tmp_path / "Games").iterdir()))) == (0, 1, 2)
    assert cli("REPLAY", "~/Games/deal-0-side-0.json")[0] == 0


def test_help_loads_neither_the_engine_nor_torch(python):
    script = "import sys, seatview.cli as c; c.main(['--help']); print({'numba', 'torch'} & set(sys.modules))"
    assert python("-c", script).endswith("set()")
    assert python("-m", "seatview", "--version") == seatview.__version__


def test_without_torch_networks_play_and_training_says_how_to_get_it(python):
    script = """
import sys
sys.modules["torch"], sys.stderr = None, sys.stdout
from seatview.cli import main
print(main(["train", "dominoes"]), main(["eval", "dominoes", "learned", "random", "--deals", "4"]))
"""
    printed = python("-c", script)
    assert (printed.count('pip install ".[train]"'), printed[-3:]) == (1, "2 0")
