"""`snapshot` and `restore`, in both PettingZoo environments."""

import numpy as np
import pytest

import seatview
from seatview.replays.history import History
from tests.table import legal_ids, same


def after_a_call(make=seatview.env, **settings):
    env = make("leduc_poker", **settings)
    env.reset(seed=3)
    call = env.game.action_id("call")
    env.step(call if make is seatview.env else {"player_0": call})
    return env


def test_a_restored_game_goes_on_with_the_same_chance_and_the_snapshot_stays():
    env = after_a_call()
    snapshot, endings = env.snapshot(), []
    told = History()
    told.see(snapshot.view(0))
    for each in env, seatview.env("leduc_poker"), env:
        each.restore(snapshot)
        assert (each.agent_selection, each.history("player_0")) == ("player_1", told.lines)
        while not each.terminations["player_0"]:
            each.step(each.game.action_id("call"))
        endings.append((each.state().tobytes(), each.rewards))
    assert endings == [endings[0]] * 3
    assert (snapshot.to_move, snapshot.done) == (1, False)


@pytest.mark.parametrize("flat", [False, True])
def test_parallel_returns_what_reset_does(flat):
    env = after_a_call(seatview.parallel_env, flat=flat)
    seen, infos = env.restore(env.snapshot())
    assert legal_ids(infos["player_1"] if flat else seen["player_1"]) == [2, 3]


def test_a_sampled_world_can_be_played_in():
    env = after_a_call()
    obs = env.observe("player_1")
    env.restore(env.game.sample_world(env.game.decode(obs), np.random.default_rng(0)))
    assert same(env.last()[0], obs)


def test_there_is_no_replay_until_the_next_reset():
    env = after_a_call()
    env.restore(env.snapshot())
    with pytest.raises(seatview.OutOfOrder, match="began at a snapshot"):
        env.replay()
    env.reset()
    assert env.replay().actions == ()


def test_what_cannot_be_restored_is_refused_and_the_game_stands():
    env, other = after_a_call(), seatview.env("leduc_poker(reward=win)")
    with pytest.raises(seatview.OutOfOrder):
        other.snapshot()
    other.reset(seed=0)
    before, finished = env.state(), env.snapshot()
    finished.forfeit(1)
    for wrong, words in (
        (other.snapshot(), "Expected a snapshot of"),
        (None, "not None"),
        (finished, "is over"),
    ):
        with pytest.raises(seatview.InvalidInput, match=words):
            env.restore(wrong)
    assert np.array_equal(env.state(), before)
    assert env.replay().actions == (2,)
