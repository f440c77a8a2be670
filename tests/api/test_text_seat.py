import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import seatview


def play(env, seed, choose):
    """Each prompt of an episode, and its return."""
    (prompt, info), over, total = env.reset(seed=seed), False, 0.0
    prompts = [prompt]
    while not over:
        prompt, reward, over, _, info = env.step(choose(info["legal_moves"]))
        prompts.append(prompt)
        total += reward
    return prompts, total


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", seatview.game_names())
def test_it_passes_gymnasiums_check(name):
    check_env(seatview.text_env(name), skip_render_check=name != "kuhn_poker")


@pytest.mark.parametrize("game", ["leduc_poker(reward=points)", "goofspiel(cards=4)", "hokm"])
def test_it_plays_as_the_gymnasium_seat_does(game):
    text = seatview.text_env(game, opponent="heuristic")
    seat = gymnasium.make(f"seatview/{text.game.id}", opponent="heuristic", **text.game.rules).unwrapped
    (prompt, info), (observation, _), over = text.reset(seed=4), seat.reset(seed=4), False
    while not over:
        assert str(text.game.decode(observation)) in prompt
        assert "\n".join(seat.history()) in prompt
        move = info["legal_moves"][-1]
        prompt, reward, over, _, info = text.step(f"Let me think.\n**Move:** {move.upper()}")
        observation, *outcome, _, _ = seat.step(text.game.action_id(move))
        assert ([reward, over], info["move"]) == (outcome, move)


def test_equal_seeds_give_equal_deals_whatever_is_played():
    def deals(env, seed, choose):
        prompts, _ = play(env, seed, choose)
        return env.seat, [line for line in prompts[-1].splitlines() if line.startswith("You were dealt")][:2]

    one, other = (
        seatview.text_env("hokm(match=True, target=4)", opponent=["random", "heuristic"]) for _ in "ab"
    )
    play(other, 99, min)  # what came before makes no difference
    for seed in (5, None):
        assert deals(one, seed, min) == deals(other, seed, max)
        assert one.replay().actions != other.replay().actions
    assert deals(one, 5, min) != deals(one, 6, min)


def test_a_refused_reply_comes_back_with_the_reason_and_changes_nothing():
    env = seatview.text_env("leduc_poker", seat=0)
    clean = play(env, 1, max)
    first, _ = env.reset(seed=1)
    prompt, *outcome, info = env.step("fold \U0001f914")
    assert outcome == [0.0, False, False]
    assert prompt.startswith(first + "\n\nYou replied: fold \U0001f914\nThat was refused: ")
    assert prompt in env.observation_space
    assert env.step("fold")[4]["refusal"] == '"fold" is not legal now.'

    replies = iter(["", None, "raise"] * 9)  # each move has its own retries
    prompts, total = play(env, 1, lambda moves: max(moves) if next(replies) else "?")
    assert (prompts[::3], total) == clean
    assert "move" not in info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("retries", [0, 2])
def test_one_refusal_too_many_forfeits(retries):
    env = seatview.text_env("kuhn_poker(reward=win)", retries=retries)
    prompts, total = play(env, 0, lambda moves: "pass or bet")
    assert (len(prompts), total) == (retries + 2, -1)
    assert "You forfeited." in prompts[-1]
    with pytest.raises(seatview.OutOfOrder):
        env.step("pass")


def test_or_it_raises_and_changes_nothing():
    env = seatview.text_env("kuhn_poker", retries=0, on_illegal="raise")
    with pytest.raises(seatview.OutOfOrder):
        env.step("pass")
    env.reset(seed=0)
    with pytest.raises(seatview.IllegalAction, match="more than one move"):
        env.step("pass or bet")
    with pytest.raises(TypeError, match="is a reply"):
        env.step(1)
    assert env.step("bet")[4]["move"] == "bet"


def test_a_game_that_ends_before_the_first_turn_keeps_its_result():
    env = seatview.text_env("holdem", seat=1, opponent=lambda obs, rng: int(np.argmax(obs["action_mask"])))
    assert play(env, 0, lambda moves: "anything")[1] == 1  # the small blind folds


def test_a_copy_goes_its_own_way():
    env = seatview.text_env("leduc_poker", prompt="{view}\n{moves}", retries=1)
    assert env.reset(seed=0)[0].startswith(str(env.view()))
    env.step("?")
    for other in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert other.step("?")[4]["forfeit"]
    assert "forfeit" not in env.step("call")[4]


def test_a_group_of_rollouts_shares_one_deal():
    group = gymnasium.make_vec("seatview-text/leduc_poker-v0", 3, seat=0)
    prompts, _ = group.reset(seed=[7] * 3)
    assert len(set(prompts)) == 1
    assert len(set(group.step(("call", "raise", "?"))[0])) == 3
