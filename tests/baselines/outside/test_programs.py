import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview import InvalidInput, PolicyError
from seatview_baselines import evaluate
from tests.baselines.arena.tournaments.policies import lowest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it follows processes as Linux does")

GAME = "leduc_poker"
EXAMPLES = Path(__file__).parents[3] / "examples"


def command(*words):
    return f"cmd:{shlex.join(map(str, words))}"


def bot(folder, *fault):
    return command(sys.executable, "-S", Path(__file__).with_name("bot.py"), folder, *fault)


def logs(folder):
    return [list(map(json.loads, file.read_text().splitlines())) for file in folder.glob("*.log")]


def running(folder):
    """Of the processes that the bot has been or has started."""
    started = [file.stem for file in folder.glob("*.log")]
    assert started
    return [each for each in started if Path("/proc", each).exists()]


@pytest.mark.parametrize(("interpreter", "file"), [("python", "program_bot.py"), ("node", "program_bot.js")])
def test_an_example_plays_as_the_same_policy_does_in_code(interpreter, file):
    if interpreter == "node" and not shutil.which("node"):
        pytest.skip("it needs Node.js")
    by_code = evaluate("dominoes", lowest, lowest, 6)
    result = evaluate("dominoes", command(interpreter, EXAMPLES / file), lowest, 6, concurrency=2)
    assert np.array_equal(result.outcomes["points"], by_code.outcomes["points"])
    assert result.outcomes["points"].any()


def test_a_program_is_sent_its_own_view_alone_and_never_meets_a_deal_twice(tmp_path):
    evaluate("dominoes", bot(tmp_path), bot(tmp_path), 3, seed=987654321)
    game, games = seatview.load("dominoes"), 0
    for hello, *requests in logs(tmp_path):
        assert hello == {
            "type": "hello",
            "protocol": 1,
            "game": game.id,
            "rules": game.rules.to_dict(),
            "actions": list(game.action_names),
        }
        for request in requests:
            view = game.decode(np.array(request.pop("observation"), np.float32))
            assert request.pop("view") == json.loads(json.dumps(view.to_dict()))
            assert request.pop("legal") == view.legal_actions()
            assert request.pop("legal_names") == list(map(game.action_name, view.legal_actions()))
            assert request.keys() == {"type", "id", "new_game"}
        games += (begun := sum(each["new_game"] for each in requests))
        assert begun == 3
    assert (games, running(tmp_path)) == (3 * 2 * 2, [])


@pytest.mark.parametrize(
    ("fault", "kind", "report"),
    [
        ("exit", "errors", "exited with status 3. Its standard error ends: Something is wrong."),
        ("kill", "errors", "crashed with SIGKILL."),
        ("hang", "timeouts", "made no move within the timeout of 2 s."),
        ("flood_stdout", "errors", "flooded its standard output"),
        ("flood_stderr", "errors", "flooded its standard error"),
        ("chat", "errors", "wrote 'Thinking...' where"),
        ("stale", "errors", "with the id 0"),
        ("illegal", "illegal_moves", 'cannot "wait"'),
    ],
)
def test_a_fault_costs_one_game_and_leaves_no_process(fault, kind, report, tmp_path):
    timeout = 2 if fault == "hang" else None
    result = evaluate(GAME, bot(tmp_path, fault), lowest, 3, on_illegal="forfeit", timeout=timeout)
    assert result.outcomes["forfeited"].tolist() == [[False, True], [False, False], [False, False]]
    assert getattr(result.conduct["policy"], kind) == 1
    assert report in str(result)
    assert running(tmp_path) == []


def test_by_default_a_crash_ends_its_pairing_with_a_report(tmp_path, cli):
    status, out, _ = cli(
        "tournament", GAME, "random", bot(tmp_path, "exit"), "heuristic", "--deals", 3, "--json"
    )
    (failure,) = json.loads(out)["failures"]
    assert (status, failure["opponent"], failure["deal"]) == (1, "random", 0)
    assert json.loads(out)["win_share"][1][2] is not None
    (tmp_path / "games").unlink()
    status, _, complaint = cli(*shlex.split(failure["reproduce"])[1:])
    assert (status, complaint.strip(), running(tmp_path)) == (2, f"seatview: {failure['error']}", [])


@pytest.mark.parametrize(
    ("program", "report"),
    [
        ("cmd:yes", "wrote 'y' where"),
        ("cmd:true", "exited with status 0"),
        ("cmd:python -S no_such_bot.py", "can't open file"),
        (baselines.program_policy(["sleep", "600"], startup=0.2), "did not answer the greeting within 0.2 s"),
        ("cmd:echo '{\"protocol\": 2}'", "speaks protocol 2, and seatview speaks 1"),
    ],
)
def test_a_program_that_does_not_speak_the_protocol_is_reported(program, report):
    with pytest.raises(PolicyError, match=report):
        evaluate(GAME, program, "random", 2)
    assert evaluate(GAME, program, "random", 2, on_illegal="forfeit").forfeits == 4


@pytest.mark.parametrize("stop", ["kill", "interrupt"])
def test_no_process_outlives_an_evaluation_that_is_stopped(stop, tmp_path):
    words = [sys.executable, "-m", "seatview", "eval", GAME, bot(tmp_path, "hang"), "random"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as arena:
        wait_until(
            lambda: [] in logs(tmp_path) or arena.poll() is not None
        )  # the child of the bot that hangs
        assert len(running(tmp_path)) == 3
        os.kill(arena.pid, {"kill": 9, "interrupt": 2}[stop])
    wait_until(lambda: not running(tmp_path))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_program_also_plays_outside_the_arena(tmp_path):
    env, policy = seatview.env(GAME), baselines.load(bot(tmp_path), GAME)
    env.reset(seed=0)
    obs = env.observe(env.agent_selection)
    assert [policy.act(obs, np.random.default_rng(0)) for _ in range(2)] == [lowest(obs, None)] * 2
    assert len(running(tmp_path)) == 1
    del policy
    assert running(tmp_path) == []


def test_saved_games_are_kept_until_the_script_changes(tmp_path):
    script = Path(shutil.copy(EXAMPLES / "program_bot.py", tmp_path / "my bot.py"))

    def play():
        return baselines.tournament(GAME, [command("python", script), "random"], 8, out=tmp_path / "out")

    assert (before := play()).ms_per_move == play().ms_per_move
    script.write_text(script.read_text().replace('["legal"][0]', '["legal"][-1]'))
    assert play().points != before.points


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("cmd:", "needs a command"),
        ("cmd:no-such-program", "there is no such program"),
        ("cmd:python 'bot.py", "no closing quotation"),
        ("cmd:python bot.py > log", "No shell runs a command"),
        (f"cmd:{__file__}", "Name its interpreter first"),
    ],
)
def test_a_mistake_in_a_command_is_named(typed, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        baselines.load(typed, GAME)
