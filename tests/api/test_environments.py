"""What each way in does beyond the contract that all games share."""

import multiprocessing

import gymnasium
import numpy as np
import pytest

import seatview
from tests.table import deal, legal_ids, same

ID = "seatview/dominoes-v0"
HANDS = {"hands": ["6-6 5-6 5-5 4-6 4-5 4-4 3-6", "0-0 0-1 0-2 1-1 1-2 2-2 2-3"], "first": 0}


def test_an_illegal_action_is_named_with_the_legal_ones():
    table = deal("dominoes", *HANDS["hands"]).play("open 3-6")
    with pytest.raises(seatview.IllegalAction) as error:
        table.play("play 3-5 on 5")
    assert str(error.value) == 'player_1 cannot "play 3-5 on 5". Legal: "play 2-3 on 3".'


@pytest.mark.parametrize(
    "call",
    [
        lambda: seatview.env("dominoes").step(1),
        lambda: seatview.env("dominoes").last(),
        lambda: seatview.env("dominoes").agent_iter(),
        lambda: seatview.env("dominoes").observe("player_0"),
        lambda: seatview.parallel_env("dominoes").step({}),
        lambda: seatview.batch("dominoes", 1).step([1]),
        lambda: seatview.batch("dominoes", 1).random_actions(),
        lambda: gymnasium.make(ID).unwrapped.step(1),
        lambda: gymnasium.make_vec(ID, 2).step([1, 1]),
    ],
)
def test_nothing_works_before_reset(call):
    with pytest.raises(seatview.OutOfOrder, match="reset"):
        call()


def test_nothing_steps_after_the_end():
    env = seatview.env("dominoes", on_illegal="forfeit")
    env.reset(seed=0)
    env.step(0)
    with pytest.raises(seatview.IllegalAction, match='Legal: "wait"'):
        env.step(5)
    env.step(None), env.step(0)
    with pytest.raises(seatview.OutOfOrder, match="over"):
        env.step(None)


def test_an_unknown_reset_option_is_ignored_with_a_warning_for_a_near_miss(recwarn):
    env = seatview.env("dominoes")
    env.reset(seed=0, options={"options": 1})
    assert not recwarn
    with pytest.warns(UserWarning, match="Did you mean 'hands'"):
        env.reset(seed=0, options={"hand": []})


@pytest.mark.parametrize("settings", [{"render_mode": "film"}, {"on_illegal": "ignore"}, {"colour": 1}])
def test_a_wrong_setting_is_refused(settings):
    with pytest.raises(seatview.InvalidInput, match=next(iter(settings))):
        seatview.env("dominoes", **settings)


def test_only_reveal_renders_hidden_tiles(capsys):
    env = seatview.env("dominoes", render_mode="human")
    env.reset(seed=0, options=HANDS)
    shown = capsys.readouterr().out
    assert ("6-6" in shown, "0-0" in shown) == (True, False)
    env.render(reveal=True)
    assert "player_1: 0-0 0-1" in capsys.readouterr().out


def test_parallel_ignores_a_waiting_seat_and_forfeits_with_one_warning(recwarn):
    env = seatview.parallel_env("dominoes")
    for _ in range(2):
        env.reset(seed=0, options=HANDS)
        with pytest.raises(seatview.InvalidInput, match="No action was given for player_0"):
            env.step({"player_1": 1})
        env.step({"player_0": env.game.action_id("open 6-6"), "player_1": "nonsense"})
        _, rewards, terminations, _, infos = env.step({"player_1": env.game.action_id("draw")})
        assert rewards == {"player_0": 1, "player_1": -1}
        assert terminations["player_0"] is infos["player_1"]["forfeit"] is True
    assert len(recwarn) == 1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda actions: np.where(np.arange(8) == 5, 0, actions),
        lambda actions: actions + 2**16,
        lambda actions: -actions,
        lambda actions: actions[:7],
        lambda actions: actions[:, None],
        lambda actions: actions.astype(float),
        lambda actions: [*actions[:7], True],
        lambda actions: None,
    ],
)
def test_one_bad_action_leaves_the_whole_batch_untouched(spoil):
    batch = seatview.batch("dominoes", 8, seed=0, threads=2)
    batch.reset()
    before = batch.state()
    with pytest.raises(seatview.InvalidInput):
        batch.step(spoil(batch.random_actions()))
    assert np.array_equal(batch.state(), before)


def test_a_batch_starts_from_a_fixed_position():
    step = seatview.batch("dominoes", 3).reset(options=HANDS)
    assert (step.observation == deal("dominoes", *HANDS["hands"]).obs()["observation"]).all()


def test_a_batch_can_forfeit_the_one_game():
    batch = seatview.batch("dominoes", 3, seed=0, on_illegal="forfeit")
    offender = batch.reset().seat[1]
    step = batch.step(batch.random_actions() * [1, 0, 1])
    assert (step.done.tolist(), step.rewards[1, offender]) == ([False, True, False], -1)


def test_a_batch_checks_its_size_and_its_out_arrays():
    with pytest.raises(seatview.InvalidInput, match="1,048,576"):
        seatview.batch("dominoes", 10**12)
    batch = seatview.batch("dominoes", 4, seed=0)
    step = batch.reset()
    with pytest.raises(seatview.InvalidInput, match=r"out\.observation"):
        batch.step(batch.random_actions(), out=step._replace(observation=step.observation[:2]))
    assert batch.step(batch.random_actions(), out=step).observation is step.observation


def threaded_steps():
    batch = seatview.batch("dominoes", 500, seed=0, threads=2)
    batch.reset()
    return [batch.step(batch.random_actions()).observation.sum() for _ in range(5)]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_threaded_batch_works_in_a_forked_child():
    here = threaded_steps()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threaded_steps).get(120) == here


class Counting:
    def __init__(self):
        self.rows = []

    def act(self, obs, rng):
        raise AssertionError("a policy with act_batch is asked in batches")

    def act_batch(self, obs, rng):
        self.rows.append(len(obs["action_mask"]))
        return obs["action_mask"].argmax(axis=1)


def test_the_seat_is_random_unless_it_is_chosen():
    assert 60 < gymnasium.make_vec(ID, 200).reset(seed=0)[1]["seat"].sum() < 140
    assert set(gymnasium.make_vec(ID, 20, seats=4, seat=3).reset(seed=0)[1]["seat"]) == {3}


def test_a_pool_is_drawn_by_weight_and_asked_in_batches():
    often, seldom, never = Counting(), Counting(), Counting()
    envs = gymnasium.make_vec(ID, 1000, opponent={often: 3, seldom: 1, never: 0}, seat=1)
    envs.reset(seed=0, options={"first": 0})
    assert (len(often.rows), often.rows[0] + seldom.rows[0], never.rows) == (1, 1000, [])
    assert 690 < often.rows[0] < 810


@pytest.mark.parametrize(
    "pool", [{}, {"random": -1}, {"random": 0}, [("random", "heavy")], {"random": np.nan}]
)
def test_a_pool_needs_weights(pool):
    with pytest.raises(seatview.InvalidInput, match="weight"):
        gymnasium.make(ID, opponent=pool)


def test_a_partner_plays_the_partner_alone():
    partner, opponent = Counting(), Counting()
    gymnasium.make(ID, seats=4, seat=0, partner=partner, opponent=opponent).reset(
        seed=0, options={"first": 1}
    )
    assert (partner.rows, opponent.rows) == ([1], [1, 1])


def test_the_seat_forfeits_with_a_warning_or_raises():
    env = gymnasium.make(ID)
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="forfeits"):
        _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["forfeit"], legal_ids(info)) == (-1, True, True, [0])
    env = gymnasium.make(ID, on_illegal="raise")
    _, info = env.reset(seed=0)
    with pytest.raises(seatview.IllegalAction):
        env.step(0)
    assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_restarts_finished_games_in_the_way_that_it_declares(mode):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(ID, 16, autoreset_mode=mode))
    game, (_, info), ended, episodes = envs.unwrapped.game, envs.reset(seed=0), np.zeros(16, bool), 0
    for _ in range(40):
        observations, rewards, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert not rewards[~terminated].any()
        for row in np.flatnonzero(terminated):
            assert game.decode(info["final_obs"][row] if mode == "SameStep" else observations[row]).done
        for row in np.flatnonzero(terminated if mode == "SameStep" else ended):
            assert len(game.decode(observations[row]).hand) == 7
        ended, episodes = terminated, episodes + terminated.sum()
    assert envs.episode_count == episodes > 40


def test_gymnasiums_own_vectors_work_too():
    envs = gymnasium.make_vec(ID, 2, vectorization_mode="sync", opponent="heuristic")
    assert same(envs.reset(seed=0)[1], envs.reset(seed=0)[1])


def test_nobody_moves_in_the_place_of_an_opponent_that_raised():
    env = gymnasium.make(ID, opponent=lambda obs, rng: 1 // 0, seat=0)
    _, info = env.reset(seed=0, options={"first": 0})
    with pytest.raises(seatview.PolicyError):
        env.step(legal_ids(info)[0])
    with pytest.raises(seatview.OutOfOrder, match="opponent failed"):
        env.step(0)
    assert same(env.reset(seed=0, options={"first": 0})[1], info)


def test_the_vector_takes_a_seed_for_each_game_and_a_mask_of_games_to_reset():
    envs, game = gymnasium.make_vec(ID, 2, seat=0), seatview.load("dominoes")

    def hands(**arguments):
        return [game.decode(observation).hand for observation in envs.reset(**arguments)[0]]

    five, six = hands(seed=[5, 6])
    assert hands(seed=[6, 5]) == [six, five] != [five, six]
    first, second = hands(options={"reset_mask": np.array([True, False])})
    assert (first != six, second) == (True, five)
    with pytest.raises(seatview.InvalidInput, match="one for each of 2"):
        envs.reset(seed=[1])


def test_a_game_that_ends_before_the_seats_first_turn_is_scored_and_not_dealt_again():
    env = gymnasium.make("seatview/liars_dice-v0", seats=3, seat=2, opponent=Counting())
    _, info = env.reset(seed=0, options={"first": 0})  # seat 0 bids, and seat 1 calls
    assert legal_ids(info) == [0]
    assert env.step(0)[1:3] == (0.5, True)
