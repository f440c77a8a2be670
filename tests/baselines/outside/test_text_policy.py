import asyncio
import json
import threading
import time
from collections import Counter

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview import InvalidInput, PolicyError
from seatview.language import Prompter
from seatview.replays.log import Log
from seatview_baselines import evaluate, text_policy
from tests.baselines.arena.tournaments.policies import highest, lowest
from tests.baselines.outside.models import Recorded, first, last, vague_at_first

GAME = "leduc_poker"
PATIENCE = 60  # seconds, which only a failing test waits


def saved_games(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]


def test_a_model_plays_as_the_same_policy_does_in_code():
    by_text, by_code = (evaluate("dominoes", each, lowest, 12) for each in (text_policy(last), highest))
    assert (by_text.policy, by_text.points_ci) == ("last", by_code.points_ci)
    assert np.array_equal(by_text.outcomes["points"], by_code.outcomes["points"])
    assert by_text.outcomes["points"].std() > 0


def test_each_prompt_is_of_one_seats_view_and_history_alone(tmp_path):
    model = text_policy(first)
    baselines.evaluate("dominoes", model, model, 2, out=tmp_path / "out", replays=tmp_path / "replays")
    games = saved_games(tmp_path / "out")
    assert sorted((game["deal"], game["seating"]) for game in games) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    for game in games:
        replay = seatview.load_replay(
            tmp_path / "replays" / f"deal-{game['deal']}-side-{game['seating']}.json"
        )
        expected = prompts_in(replay, game["moves"][0])
        assert len(expected) > 3
        assert [(each["seat"], each["prompt"]) for each in game["transcript"]] == expected


def prompts_in(replay, moves):
    """By seat, and then in order."""
    world, prompts = replay.first_world(), []
    log = Log(world.tables, world.actions)
    for move in moves:
        seat = world.to_move
        if len(world.view(seat).legal_actions()) > 1:
            prompts.append((seat, Prompter(replay.game)(world.view(seat), log.history(seat))))
        world.step(replay.game.action_id(move))
    return sorted(prompts, key=lambda each: each[0])


@pytest.mark.parametrize(
    "prompt", ["Legal moves:\n{moves}", lambda parts: parts.fill("Legal moves:\n{moves}")]
)
def test_the_prompt_can_be_changed(prompt):
    evaluate(GAME, text_policy(model := Recorded(), prompt=prompt), "random", 2)
    assert model.prompts
    assert all(each.startswith("Legal moves:\n- ") for each in model.prompts)


def test_a_refused_reply_goes_back_with_the_reason_and_is_counted():
    result = evaluate(GAME, text_policy(model := Recorded(vague_at_first)), "random", 5)
    assert result.points == evaluate(GAME, text_policy(first), "random", 5).points
    assert model.prompts[1].startswith(model.prompts[0])
    assert "'the safest one' is no legal move" in model.prompts[1]
    asked = len(model.prompts)
    assert (result.conduct["policy"].replies, result.invalid_replies, result.forfeits) == (
        asked,
        asked / 2,
        0,
    )
    assert f"Recorded gave {asked} replies, of which {asked // 2} were invalid." in str(result)
    assert result.to_dict()["conduct"]["policy"]["invalid_replies"] == asked / 2


@pytest.mark.parametrize(("retries", "reply"), [(0, "Hmm."), (3, None)])
def test_a_model_that_runs_out_of_retries_raises_or_forfeits(retries, reply):
    policy = text_policy(lambda prompt: reply, retries=retries)
    with pytest.raises(PolicyError, match=r"text named no legal move.*seed 0, deal 0"):
        evaluate(GAME, policy, "random", 3, concurrency=4)
    result = evaluate(GAME, policy, "random", 3, on_illegal="forfeit")
    assert (result.win_share, result.conduct["policy"].illegal_moves) == (0, 6)
    assert result.invalid_replies == 6 * (1 + retries)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("deals", [4, 40])
def test_concurrency_keeps_that_many_requests_in_flight_and_changes_no_result(is_async, deals):
    full, lock, counts = threading.Event(), threading.Lock(), Counter()

    def count(change):
        with lock:
            counts["now"] += change
            counts["most"] = max(counts["most"], counts["now"])
            if counts["now"] == 8:
                full.set()

    def plain(prompt):
        count(1)
        assert full.wait(PATIENCE)
        time.sleep(0.002)
        count(-1)
        return first(prompt)

    async def awaited(prompt):
        count(1)
        async with asyncio.timeout(PATIENCE):
            while await asyncio.sleep(0.002, not full.is_set()):
                pass
        count(-1)
        return first(prompt)

    policy = text_policy(awaited if is_async else plain, name="first")
    result = evaluate(GAME, policy, "random", deals, concurrency=8, workers=12)
    assert counts["most"] == 8
    assert result == evaluate(GAME, text_policy(first), "random", deals)


def test_an_async_model_works_where_a_loop_is_running_as_in_a_notebook():
    async def model(prompt):
        return first(prompt)

    async def cell():
        return evaluate(GAME, text_policy(model, name="first"), "random", 3)

    assert asyncio.run(cell()) == evaluate(GAME, text_policy(first), "random", 3)


def test_a_late_request_is_cancelled_and_forfeits():
    cancelled = threading.Semaphore(0)

    async def model(prompt):
        try:
            await asyncio.sleep(PATIENCE)
        finally:
            cancelled.release()

    result = evaluate(GAME, text_policy(model), "random", 2, on_illegal="forfeit", timeout=0.5, concurrency=4)
    assert (result.conduct["policy"].timeouts, result.win_share) == (4, 0)
    assert all(cancelled.acquire(timeout=PATIENCE) for _ in range(4))


CONTESTS = {
    "evaluate": lambda policy, **terms: evaluate(GAME, policy, "random", 20, **terms),
    "compare": lambda policy, **terms: baselines.compare(GAME, policy, "random", deals=20, **terms),
    "tournament": lambda policy, **terms: baselines.tournament(GAME, ["random", policy, lowest], 10, **terms),
}


@pytest.mark.parametrize("play", CONTESTS.values(), ids=CONTESTS)
def test_an_interrupted_contest_asks_nothing_again_about_finished_games(play, tmp_path):
    whole = play(text_policy(unbroken := Recorded()), concurrency=3)
    with pytest.raises(KeyboardInterrupt):
        play(text_policy(Recorded(fails_at=len(unbroken.prompts) // 2)), out=tmp_path)
    lines = [line for file in tmp_path.rglob("*.jsonl") for line in file.read_text().splitlines()]
    kept = sum(len(json.loads(line)["transcript"]) for line in lines)
    assert kept >= len(unbroken.prompts) // 2 - 4  # all but those of the game in progress
    assert play(text_policy(rest := Recorded()), out=tmp_path, concurrency=5) == whole
    assert kept + len(rest.prompts) == len(unbroken.prompts)
    assert play(text_policy(Recorded(fails_at=1)), out=tmp_path) == whole


def test_more_deals_and_a_switch_to_forfeits_build_on_saved_games(tmp_path):
    evaluate(GAME, text_policy(before := Recorded()), "random", 5, out=tmp_path)
    result = evaluate(GAME, text_policy(after := Recorded()), "random", 9, out=tmp_path, on_illegal="forfeit")
    assert result.conduct["policy"].replies == len(before.prompts) + len(after.prompts)
    assert json.loads((tmp_path / "result.json").read_text()) == result.to_dict()


def test_games_lost_to_failed_requests_are_played_again_and_other_forfeits_stand(tmp_path):
    def play(model, folder, **terms):
        return evaluate(GAME, text_policy(model), "random", 4, out=tmp_path / folder, **terms)

    down = play(Recorded(fails_at=1, error=ConnectionError("down")), "down", on_illegal="forfeit")
    assert down.conduct["policy"].errors == 8
    assert "failed with ConnectionError: down" in str(down)
    assert play(Recorded(), "down", on_illegal="forfeit").forfeits == 0
    play(Recorded(lambda prompt: "No."), "mute", on_illegal="forfeit")
    assert play(Recorded(), "mute", on_illegal="forfeit").forfeits == 8
    assert play(Recorded(), "mute").forfeits == 0


def test_a_line_that_a_crash_cut_short_costs_only_its_game(tmp_path):
    whole = evaluate(GAME, text_policy(Recorded()), "random", 4, out=tmp_path)
    lost = len(saved_games(tmp_path)[-1]["transcript"])
    (tmp_path / "games.jsonl").write_bytes((tmp_path / "games.jsonl").read_bytes()[:-40])
    assert evaluate(GAME, text_policy(model := Recorded()), "random", 4, out=tmp_path) == whole
    assert (len(model.prompts), len(saved_games(tmp_path))) == (lost, 8)


def test_the_folder_of_another_contest_is_refused_and_left_alone(tmp_path):
    policy = text_policy(lambda prompt: first(prompt))
    evaluate(GAME, policy, "random", 2, out=tmp_path)
    saved = saved_games(tmp_path)
    for other, terms, cause in [
        (policy, {"seed": 1}, "its seed is 0, not 1"),
        (policy, {"timeout": 5}, "its timeout is None, not 5"),
        (text_policy(last), {}, "its policy is 'text', not 'last'"),
        (text_policy(lambda prompt: last(prompt)), {}, "of its policy have changed"),
        (text_policy(policy.seat.keywords["model"], prompt="{moves}"), {}, "of its policy have changed"),
    ]:
        with pytest.raises(InvalidInput, match=f"holds another contest: .*{cause}"):
            evaluate(GAME, other, "random", 2, out=tmp_path, **terms)
    assert saved_games(tmp_path) == saved


def test_in_a_tournament_a_model_that_fails_ends_only_its_own_pairings():
    models = {
        "good": text_policy(vague_at_first),
        "bad": text_policy(lambda prompt: "No."),
        "random": "random",
    }
    result = baselines.tournament(GAME, models, 4, concurrency=4)
    assert [(each.policy, each.opponent, each.deal) for each in result.failures] == [
        ("bad", "good", 0),
        ("bad", "random", 0),
    ]
    alone = evaluate(GAME, models["good"], "random", 4)
    assert (result.win_share[0][2], result.conduct["good"]) == (alone.win_share, alone.conduct["policy"])


def test_the_command_line_names_a_model_and_a_file_with_its_prompt(cli, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text("Be bold.\r\nLegal moves:\r\n{moves}", "utf-8-sig")
    policy = f"text(model=tests.baselines.outside.models:vague_at_first, prompt={prompt}, retries=1)"
    words = "--deals", 3, "--concurrency", 4, "--out", tmp_path / "out", "--json"
    status, out, _ = cli("eval", GAME, policy, "random", *words)
    assert (status, json.loads(out)["conduct"]["policy"]["invalid_replies"] > 0) == (0, True)
    assert saved_games(tmp_path / "out")[0]["transcript"][0]["prompt"].startswith("Be bold.\nLegal moves:\n")


def test_a_model_also_plays_outside_the_arena():
    env = seatview.env(GAME)
    env.reset(seed=0)
    obs = env.observe(env.agent_selection)
    assert baselines.load(text_policy(last), GAME).act(obs, np.random.default_rng(0)) == highest(obs, None)


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: text_policy("gpt"), "A model is a function"),
        (lambda: evaluate(GAME, first, "random"), r"Give a model as text_policy\(model\)"),
        (lambda: text_policy(first, retries=-1), "retries"),
        (lambda: text_policy(first, prompt="{hand}"), "Unknown part of a prompt"),
        (lambda: baselines.load("text", GAME), r"text\(model=module:attribute\)"),
        (lambda: baselines.load("text(model=nowhere:ask)", GAME), "Cannot import nowhere:ask"),
        (lambda: evaluate(GAME, text_policy(first), "random", concurrency=0), "concurrency"),
    ],
)
def test_a_mistake_is_named(make, complaint):
    with pytest.raises(InvalidInput, match=complaint):
        make()
