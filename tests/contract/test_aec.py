"""The faults that users of multi-agent environments meet most."""

import copy
from itertools import islice

import numpy as np
import pytest

import seatview
from seatview.audit.contract import episodes
from seatview.audit.contract.observations import check_observations
from seatview.audit.contract.playing import everything, finish, in_mid_game
from tests.table import legal_ids, playing, same


def test_a_waiting_seat_may_only_wait(game):
    episodes.check_masks(game, 0)
    env = seatview.env(game)
    if "to_move" in game.layout.fields:  # a game of turns
        for mover, _, _ in islice(playing(env, 0), 200):
            assert [agent for agent in env.agents if env.view(agent).to_move == 0] == [mover]


def test_each_seat_is_shown_the_hand_that_it_was_dealt(game):
    if not game.traits.positions:
        pytest.skip("The game has no fixed positions.")
    env = seatview.env(game)
    env.reset(seed=5)
    position = game.spec.position(game.spec.State.read(env.snapshot().tables.states[0]))
    shown = [env.view(agent).to_dict() for agent in env.agents]
    for view, hand in zip(shown, position.get("hands", ()), strict=False):
        assert set(view.get("hand", ())) <= set(hand)
    episodes.check_positions(game, 5)


def test_rewards_from_last_and_from_rewards_agree_with_the_final_score(game):
    episodes.check_rewards(game, 0)


def test_a_copy_in_mid_game_goes_on_alike_and_shares_nothing(game):
    episodes.check_copies(game, 1)
    episodes.check_pickles(game, 1)


def has_one_deal(game):
    if not game.traits.positions:
        return not game.root().is_chance
    return bool(game.spec.starts) and len(list(islice(game.spec.starts(game.rules_record), 2))) == 1


def test_a_seed_repeats_its_episode_and_the_unseeded_ones_after_it(game):
    assert episodes.seeds_differ(game, 7) != has_one_deal(game)


def test_unseeded_resets_bring_new_deals(game):
    env = seatview.env(game, render_mode="ansi")
    env.reset(seed=0)
    assert (len({(env.reset(), env.render(reveal=True)) for _ in range(30)}) == 1) == has_one_deal(game)


def test_a_refused_action_changes_nothing(game):
    env = in_mid_game(game, 1)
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
    env, other = in_mid_game(game, 1), in_mid_game(game, 1)
    action = legal_ids(env.last()[0])[0]
    env.step(kind(action)), other.step(action)
    assert everything(env) == everything(other)


@pytest.mark.parametrize("reward", ["win", "points"])
def test_a_forfeit_ends_the_episode_and_never_pays(game, reward):
    if reward == "win" and game.traits.cooperative:
        with pytest.raises(seatview.InvalidInput, match="nobody wins"):
            seatview.env(game, reward=reward)
        return
    env = in_mid_game(game, 1, on_illegal="forfeit", reward=reward)
    offender = env.agent_selection
    env.step(0)
    assert all(env.terminations.values())
    assert all(info["forfeit"] for info in env.infos.values())
    penalty, view = env.rewards[offender], game.decode(env.observe(offender))
    if game.traits.cooperative:  # all lose what they have been paid so far
        assert set(env.rewards.values()) == {penalty}
        penalty = game.rules_record.least_points
    else:
        assert sum(env.rewards.values()) == pytest.approx(0)
    assert view.forfeit == [0]
    assert env.game.sample_world(view, np.random.default_rng(0)).rewards[0] == penalty
    for seed in range(3):
        env.reset(seed=seed)
        earned = finish(env)
        assert penalty <= min(sum(r for who, _, r in earned if who == agent) for agent in env.possible_agents)


def test_observations_are_fresh_arrays(game):
    env = in_mid_game(game, 1)
    kept = copy.deepcopy(env.last()[0])
    for array in env.last()[0].values():
        array[:] = 1
    assert same(env.last()[0], kept)


def test_the_state_holds_every_seat(game):
    env = in_mid_game(game, 1)
    assert env.state_space.contains(env.state())
    assert np.array_equal(
        env.state(), np.concatenate([env.observe(agent)["observation"] for agent in env.agents])
    )


def test_views_are_ready_for_json_and_every_position_renders(game):
    check_observations(game, 2)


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
