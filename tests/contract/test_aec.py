"""The faults that users of multi-agent environments meet most."""

import copy
import json
import pickle
from itertools import islice

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from tests.table import legal_ids, playing, same


def everything(env):
    seen = [
        env.observe(agent)[key].tobytes()
        for agent in env.possible_agents
        for key in ("observation", "action_mask")
    ]
    return seen, env.agent_selection, dict(env.rewards), dict(env.terminations), env.last()[1]


def in_mid_game(game, **settings):
    env = seatview.env(game, **settings)
    length = len(list(playing(env, 1)))
    next(islice(playing(env, 1), length // 2, None))
    return env


def finish(env):
    trace, rng = [], np.random.default_rng(0)
    for _ in env.agent_iter():
        obs, reward, done, _, _ = env.last()
        trace.append((env.agent_selection, obs["observation"].tobytes(), reward))
        env.step(None if done else rng.choice(legal_ids(obs)))
    return trace


def test_a_waiting_seat_keeps_its_own_hand_and_may_only_wait(game):
    env = seatview.env(game)
    for mover, _, _ in islice(playing(env, 0), 200):
        observations = {agent: env.observe(agent) for agent in env.agents}
        assert legal_ids(observations[mover]) != [0]
        for agent, obs in observations.items():
            assert env.observation_space(agent).contains(obs)
            view = game.decode(obs).to_dict()
            assert (0 in legal_ids(obs)) == (legal_ids(obs) == [0])
            if "to_move" in view:  # a game of turns
                assert (view["to_move"] == 0) == (agent == mover) == (legal_ids(obs) != [0])


def test_each_seat_is_shown_the_hand_that_it_was_dealt(game):
    env = seatview.env(game)
    env.reset(seed=5)
    position = game.spec.position(game.spec.State.read(env._world.tables.states[0]))
    shown = [env.view(agent).to_dict() for agent in env.agents]
    for view, hand in zip(shown, position.get("hands", ()), strict=False):
        assert set(view.get("hand", ())) <= set(hand)
    env.reset(seed=6, options=position)
    assert [env.view(agent).to_dict() for agent in env.agents] == shown


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("policy", ["random", "heuristic"])
def test_rewards_from_last_and_from_rewards_agree_with_the_final_score(game, reward, policy):
    env, rng = seatview.env(game, reward=reward), np.random.default_rng(0)
    bot = baselines.load(policy, game)
    for seed in range(3):
        env.reset(seed=seed)
        from_last, from_rewards = np.zeros((2, game.num_seats))
        for agent in env.agent_iter():
            obs, earned, done, _, _ = env.last()
            from_last[env.possible_agents.index(agent)] += earned
            env.step(None if done else bot.act(obs, rng))
            from_rewards += [env.rewards.get(other, 0) for other in env.possible_agents]
            assert sum(env.rewards.values()) == pytest.approx(0)
        assert from_last == pytest.approx(from_rewards)
        for agent, total in zip(env.possible_agents, from_last, strict=True):
            view = game.decode(env.observe(agent))
            losers = game.num_sides - len(view.winners)
            for_winning = 0 if not losers else 1 / len(view.winners) if 0 in view.winners else -1 / losers
            assert total == pytest.approx(
                for_winning if reward == "win" else view.scores[0] - np.mean(view.scores[1:])
            )
            assert legal_ids(env.observe(agent)) == [0]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_in_mid_game_goes_on_alike_and_shares_nothing(game, duplicate):
    env = in_mid_game(game)
    before, twin = everything(env), duplicate(env)
    ending = finish(twin)
    assert everything(env) == before
    assert finish(env) == ending
    env.reset(), twin.reset()
    assert everything(env) == everything(twin)


def has_one_deal(game):
    return bool(game.spec.starts) and len(list(islice(game.spec.starts(game.rules_record), 2))) == 1


def test_a_seed_repeats_its_episode_and_the_unseeded_ones_after_it(game):
    def episodes(env, seed):
        env.reset(seed=seed)
        return [finish(env), (env.reset(), finish(env)), (env.reset(), finish(env))]

    used = seatview.env(game)
    other = episodes(used, 1)
    again = episodes(used, 7)
    assert again == episodes(seatview.env(game), 7)
    assert (again == other) == has_one_deal(game)
    assert used.game == game


def test_unseeded_resets_bring_new_deals(game):
    env = seatview.env(game, render_mode="ansi")
    env.reset(seed=0)
    assert (len({(env.reset(), env.render(reveal=True)) for _ in range(30)}) == 1) == has_one_deal(game)


def test_a_refused_action_changes_nothing(game):
    env = in_mid_game(game)
    before, mask = everything(env), env.last()[0]["action_mask"]
    legal = legal_ids(env.last()[0])[0]
    wrong = [*np.flatnonzero(mask == 0), -1, -3, game.num_actions, 2**16 + legal, 2**64 + legal, 10**5000]
    for action in [
        *wrong,
        float(legal),
        np.float32(legal),
        float("nan"),
        True,
        None,
        str(legal),
        [legal],
        np.array([legal]),
    ]:
        with pytest.raises(seatview.IllegalAction):
            env.step(action)
    assert everything(env) == before


@pytest.mark.parametrize("kind", [int, np.int16, np.uint64, np.array])
def test_any_kind_of_integer_is_an_action(game, kind):
    env, other = in_mid_game(game), in_mid_game(game)
    action = legal_ids(env.last()[0])[0]
    env.step(kind(action)), other.step(action)
    assert everything(env) == everything(other)


@pytest.mark.parametrize("reward", ["win", "points"])
def test_a_forfeit_ends_the_episode_and_never_pays(game, reward):
    env = in_mid_game(game, on_illegal="forfeit", reward=reward)
    offender = env.agent_selection
    env.step(0)
    assert all(env.terminations.values())
    assert all(info["forfeit"] for info in env.infos.values())
    assert sum(env.rewards.values()) == pytest.approx(0)
    penalty, view = env.rewards[offender], game.decode(env.observe(offender))
    assert view.forfeit == [0]
    assert env.game.sample_world(view, np.random.default_rng(0)).rewards[0] == penalty
    for seed in range(3):
        env.reset(seed=seed)
        earned = finish(env)
        assert penalty <= min(sum(r for who, _, r in earned if who == agent) for agent in env.possible_agents)


def test_observations_are_fresh_arrays(game):
    env = in_mid_game(game)
    kept = copy.deepcopy(env.last()[0])
    for array in env.last()[0].values():
        array[:] = 1
    assert same(env.last()[0], kept)


def test_the_state_holds_every_seat(game):
    env = in_mid_game(game)
    assert env.state_space.contains(env.state())
    assert np.array_equal(
        env.state(), np.concatenate([env.observe(agent)["observation"] for agent in env.agents])
    )


def test_views_are_ready_for_json_and_every_position_renders(game):
    env = seatview.env(game, render_mode="ansi")
    for agent, obs, _ in islice(playing(env, 2, "heuristic"), 300):
        view = game.decode(obs).to_dict()
        assert json.loads(json.dumps(view)) == view
        assert env.render(reveal=True).startswith(env.render(agent))


def test_match_and_reward_never_change_the_spaces(game):
    other = seatview.load(game, match=not game.rules.match, reward="points")
    assert (other.layout.pieces == game.layout.pieces).all()
    assert other.action_names == game.action_names


def test_action_names_are_read_as_people_type_them(game):
    for action, name in enumerate(game.action_names):
        assert game.action_name(action) == name
        assert {
            game.action_id(form) for form in (name, name.upper(), f"  {name.lower().replace(' ', '   ')}\n")
        } == {action}
