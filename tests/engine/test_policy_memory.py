"""Recurrent policies get each seat's own memory, through a match, wherever a policy can be seated."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.engine.policy import Player
from seatview.engine.tables import Tables
from seatview.errors import InvalidInput, PolicyError, SeatviewError
from seatview_baselines.arena.tournaments.entrants import enter
from seatview_baselines.probabilities import stated_probabilities
from tests.recurrent import CopiedCounter, Counter, Elman

GAME = seatview.load("dominoes", seats=4, match=True, target=30)
RNG = np.random.default_rng(0)


class Uncopyable(Counter, CopiedCounter):
    def __init__(self):
        self.batches = []

    def __deepcopy__(self, memo):
        raise AssertionError("copied")

    def act_with_memory(self, obs, memory, rng):
        assert memory.dtype == np.float32
        assert memory.base is None or memory.base.size == memory.size
        self.batches.append(len(memory))
        return super().act_with_memory(obs, memory, rng)


def first_turns(count):
    tables = Tables(GAME, count)
    tables.reset(0, None)
    return tables.observe(tables.rows, tables.to_move(tables.rows))


def vector(policy, **settings):
    return gymnasium.make_vec("seatview/dominoes-v0", 6, **GAME.rules.changed(), opponent=policy, **settings)


def go_on(envs, steps):
    """All that the caller meets while it plays its first legal action."""
    met = [envs.step(envs.action_masks().argmax(axis=-1))[:4] for _ in range(steps)]
    return [np.array(column) for column in zip(*met, strict=True)]


def test_the_arena_asks_in_batches_with_no_copy_and_gets_the_moves_of_copies():
    policy = Uncopyable()
    batched, copied = (
        baselines.evaluate(GAME, each, "random", deals=12) for each in (policy, CopiedCounter())
    )
    assert (batched.win_share, batched.points) == (copied.win_share, copied.points)
    assert max(policy.batches) > 6


@pytest.mark.parametrize("seed", [3, list(range(6))])
@pytest.mark.parametrize("settings", [{}, {"autoreset_mode": "SameStep", "max_episode_steps": 9}])
def test_opponents_and_partners_of_a_vector_play_as_copies_would(seed, settings):
    policy, met = Uncopyable(), []
    for each in policy, CopiedCounter():
        envs = vector([each, "random"], partner=each, **settings)
        envs.reset(seed=seed)
        met.append(go_on(envs, 50))
    assert all(map(np.array_equal, *met))
    assert (met[0][2] | met[0][3]).sum() >= 6
    assert max(policy.batches) > 1


def test_the_seat_clears_memory_at_a_reset_in_mid_episode():
    env = gymnasium.make("seatview/dominoes-v0", **GAME.rules.changed(), opponent=Elman(GAME)).unwrapped
    met = []
    for _ in range(2):
        env.reset(seed=1)
        met.append(go_on(env, 6)[0])
    assert np.array_equal(*met)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_of_an_environment_goes_on_with_a_memory_of_its_own(clone):
    envs = vector(Counter())
    envs.reset(seed=0)
    go_on(envs, 2)
    other = clone(envs)
    assert all(map(np.array_equal, go_on(envs, 3), go_on(other, 3)))


def test_memory_is_by_game_and_seat_and_can_be_stored():
    player, obs = Player(Counter(), GAME), first_turns(2)
    for rows, seat in ([0, 3], 1), ([3, 2], 1), ([0, 3], 2):
        player.choose_for(obs, np.array(rows), seat, RNG)
    player.forget(np.array([2, 99]))
    assert player.memory[:, :, 0].tolist() == [[0, 1, 1, 0], [0] * 4, [0] * 4, [0, 2, 1, 0]]

    resumed, stored = Player(Counter(), GAME), player.memory
    resumed.memory = stored
    stored[:] = 0
    for each in player, resumed:
        each.choose_for(obs, np.array([3, 5]), 1, RNG)
    assert np.array_equal(resumed.memory, player.memory)
    assert resumed.memory[3, 1, 0] == 3
    with pytest.raises(InvalidInput, match=r"shape \(4, 4, 2\), not \(4, 4, 1\)"):
        resumed.memory = stored[:, :, :1]


def test_a_policy_that_is_not_recurrent_has_an_empty_memory():
    player = Player(baselines.load("random", GAME), GAME)
    player.memory = player.memory
    with pytest.raises(InvalidInput, match="random is not recurrent"):
        player.memory = np.ones((1, 4, 2))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda actions, memory: actions, r"returns \(actions, memory\)"),
        (lambda actions, memory: (memory, actions), "one action per game"),
        (lambda actions, memory: (actions, memory[0]), r"shape \(2, 2\), not \(2,\)"),
        (lambda actions, memory: (actions, None), "array of numbers, not None"),
        (lambda actions, memory: (actions, memory * np.nan), "holds nan"),
        (lambda actions, memory: (actions, memory * 1e300), "finite as float32"),
    ],
)
def test_a_wrong_answer_is_refused_and_leaves_the_memory(spoil, complaint):
    class Spoilt(Counter):
        def act_with_memory(self, obs, memory, rng):
            answer = super().act_with_memory(obs, memory, rng)
            memory += 5
            return spoil(*answer)

    player = Player(Spoilt(), GAME)
    with pytest.raises(PolicyError, match=f"Spoilt .*{complaint}"):
        player.choose_for(first_turns(2), np.arange(2), 0, RNG)
    assert not player.memory.any()


@pytest.mark.parametrize("size", [None, -1, 2.5, "8"])
def test_memory_size_is_a_whole_number(size):
    policy = Counter()
    policy.memory_size = size
    with pytest.raises(InvalidInput, match="memory_size of Counter"):
        Player(policy, GAME)


def test_the_base_class_plays_alone_as_it_does_when_its_memory_is_kept_for_it():
    policy, obs = Elman(GAME), first_turns(30)
    for _ in range(2):
        policy.reset()
        player = Player(policy, GAME)
        for turn in range(30):
            batch = {key: obs[key][turn : turn + 1] for key in obs}
            action = player.choose_for(batch, np.array([0]), 0, np.random.default_rng(turn))
            assert policy.act({key: obs[key][turn] for key in obs}, np.random.default_rng(turn)) == action
        assert np.array_equal(policy._own_memory, player.memory[:, 0])


def test_the_base_class_follows_the_probabilities_of_the_legal_actions():
    policy, obs = Elman(GAME), {key: value.repeat(4000, axis=0) for key, value in first_turns(1).items()}
    obs["action_mask"][:] = np.isin(np.arange(GAME.num_actions), [1, 5, 9])
    policy.step = lambda observations, masks, memory: (np.indices(masks.shape)[1], memory)
    actions, _ = policy.act_with_memory(obs, np.zeros((4000, 8)), np.random.default_rng(0))
    assert np.allclose(np.bincount(actions) / 4000, np.array([0, 1, 0, 0, 0, 5, 0, 0, 0, 9]) / 15, atol=0.025)


@pytest.mark.parametrize("spoil", [np.zeros_like, np.negative, lambda masks: masks * np.nan, np.transpose])
def test_the_base_class_refuses_what_are_no_probabilities(spoil):
    policy = Elman(GAME)
    policy.step = lambda observations, masks, memory: (spoil(masks), memory)
    with pytest.raises(PolicyError, match="probabilities"):
        policy.act_with_memory(first_turns(2), np.zeros((2, 8)), RNG)


def test_a_policy_with_no_act_enters_a_tournament():
    assert [entrant.name for entrant in enter([Counter(), Elman], GAME)] == ["Counter", "elman"]


def test_what_needs_a_policy_of_the_observation_alone_refuses():
    game = seatview.load("liars_dice", dice=1)
    for policy in Elman(game), Counter():
        for depth in None, 2:
            with pytest.raises(SeatviewError, match="depend on a memory"):
                baselines.exploitability(game, policy, depth=depth)
    with pytest.raises(PolicyError, match="depend on its memory"):
        stated_probabilities(GAME, Elman(GAME), first_turns(1))
