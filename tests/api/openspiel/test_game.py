"""Our games under OpenSpiel's own tests and algorithms."""

import copy
import dataclasses
import importlib
import pickle
import random
import sys
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python import observation
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import best_response, get_all_states, ismcts, mcts

import seatview
import seatview_baselines as baselines
from seatview.api.openspiel import game as game_module
from seatview.api.openspiel import load_game
from seatview.api.openspiel.outline import Outline
from seatview.errors import IllegalAction, InvalidInput, MissingExtra, OutOfOrder, Unsupported
from tests.table import same
from tests.toys import DICE, GAIN, HOARD, MOST, ROLL

SMALL_DICE = "liars_dice(dice=1, faces=3)"
FOLD, CALL, RAISE = 1, 2, 3
Type = pyspiel.GameType


def after(game, *moves):
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(move)
    return state


def states_of_an_episode(state, seed):
    rng = random.Random(seed)
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        state = state.child(rng.choice(state.legal_actions()))
    yield state


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *[(game_id, {}) for game_id in seatview.registry.BUILT_IN],
        ("dominoes", {"seats": 4, "reward": "points"}),
        ("liars_dice", {"dice": 2, "match": True}),
        ("liars_dice", {"seats": 3, "reward": "points"}),
        ("battleship", {"ships": [3]}),
        (DICE, {}),
        (HOARD, {"sides": 1}),
        (HOARD, {"sides": 2}),
    ],
    ids=lambda value: getattr(value, "name", str(value)),
)
def test_openspiels_simulation_test_passes(game, options):
    pyspiel.random_sim_test(load_game(game, **options), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("game_id", seatview.registry.BUILT_IN)
def test_a_resampled_state_looks_the_same_to_its_player_and_plays_to_the_end(game_id):
    game = load_game(game_id)
    if not game.game.traits.sampler:
        pytest.skip("It has no sampler.")
    states = list(states_of_an_episode(game.new_initial_state(), 0))[:-1]
    by_player = {state.current_player(): state for state in states[: max(8, len(states) // 2)]}
    for player, state in by_player.items():
        guess = state.resample_from_infostate(player, random.Random(1).random)
        assert guess.information_state_tensor() == state.information_state_tensor()
        assert guess.cursor.node.view(0) == state.view()
        assert (guess.current_player(), guess.legal_actions()) == (player, state.legal_actions())
    *_, end = states_of_an_episode(guess, 2)
    assert game.min_utility() <= min(end.returns()) <= max(end.returns()) <= game.max_utility()


def test_a_resampled_world_keeps_the_players_in_their_seats():
    raised = after(load_game("leduc_poker"), 0, 1, RAISE)
    guesses = [raised.resample_from_infostate(1, random.Random(seed).random) for seed in range(60)]
    assert {tuple(guess.child(FOLD).returns()) for guess in guesses} == {(1, -1)}
    assert {guess.child(RAISE).current_player() for guess in guesses} == {0}
    assert {guess.view(0).hand[0] for guess in guesses} == {"JS", "JH", "QH", "KS", "KH"}
    assert raised.resample_from_infostate(0, random.Random(0).random).current_player() == 1


@pytest.mark.parametrize("player", range(3))
def test_a_resampled_state_of_a_match_has_the_returns_so_far(player):
    game = load_game("liars_dice", dice=2, seats=3, match=True, reward="points")
    episode = states_of_an_episode(game.new_initial_state(), 0)
    state = next(state for state in episode if len(set(state.returns())) == 3)
    guess = state.resample_from_infostate(player, lambda: 0.5)
    assert guess.returns() == pytest.approx(state.returns())
    assert (guess.rewards(), guess.current_player()) == ([0, 0, 0], state.current_player())


def test_is_mcts_calls_with_a_pair_and_folds_with_a_jack():
    game = load_game("leduc_poker")
    for hand, good in (
        (4, {CALL, RAISE}),
        (0, {FOLD}),
    ):  # player 1 holds a king or a jack; the board is a king
        state = after(game, 2, max(hand - 1, 0), CALL, CALL, 3, CALL, RAISE, RAISE)
        assert (state.current_player(), state.view().board) == (1, ["KH"])
        rng = np.random.RandomState(0)
        bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 10, 400, random_state=rng)
        bot.set_resampler(lambda state, player, rng=rng: state.resample_from_infostate(player, rng.uniform))
        assert (bot.step(state) in good) if hand else (bot.step(state) != RAISE)


def test_leduc_has_the_size_and_type_of_openspiels_own():
    game, theirs = load_game("leduc_poker"), pyspiel.load_game("leduc_poker")
    for figure in ("max_game_length", "max_chance_outcomes", "min_utility", "max_utility", "utility_sum"):
        assert getattr(game, figure)() == getattr(theirs, figure)()
    for part in ("dynamics", "chance_mode", "information", "utility", "reward_model"):
        assert getattr(game.get_type(), part) == getattr(theirs.get_type(), part)
    states = get_all_states.get_all_states(game, include_terminals=False).values()
    assert len({state.information_state_string() for state in states}) == 936
    assert len({tuple(state.information_state_tensor()) for state in states}) == 936


def test_a_cooperative_game_that_forgets_and_pays_as_it_goes_says_so():
    game = load_game(HOARD, sides=1)
    kind = game.get_type()
    assert (kind.utility, kind.reward_model) == (Type.Utility.IDENTICAL, Type.RewardModel.REWARDS)
    assert (kind.chance_mode, kind.provides_information_state_string) == (
        Type.ChanceMode.DETERMINISTIC,
        False,
    )
    assert (game.min_utility(), game.max_utility(), game.max_game_length()) == (0, MOST, 4)
    state = after(game, ROLL, ROLL)
    assert (state.rewards(), state.returns()) == ([GAIN, GAIN], [2 * GAIN, 2 * GAIN])


def test_players_with_the_same_view_have_different_information_states():
    episode = states_of_an_episode(load_game("goofspiel").new_initial_state(), 0)
    first, second = next(episode), next(episode)
    assert same(first.observe(), second.observe())
    assert first.information_state_string() != second.information_state_string()
    assert first.information_state_tensor() == [1, 0, *first.observe()["observation"]]
    assert second.observation_tensor() == [0, 1, *first.observe()["observation"]]


def test_the_observer_and_the_cpp_side_agree_with_the_state():
    game = load_game("leduc_poker")
    state, observer = after(game, 0, 1, RAISE), observation.make_observation(game)
    observer.set_from(state, 0)
    assert (
        observer.tensor.tolist() == pyspiel.State.observation_tensor(state, 0) == state.observation_tensor(0)
    )
    assert pyspiel.State.information_state_string(state, 0) == state.information_state_string(0)
    assert [state.action_to_string(action) for action in state.legal_actions()] == ["fold", "call", "raise"]
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    with pytest.raises(Unsupported, match="has one observer"):
        observation.make_observation(game, public)


def test_a_draw_wider_than_declared_is_made_in_steps_with_the_same_chances(monkeypatch):
    monkeypatch.setattr(game_module, "outline", lambda game: Outline(100, 100, 2, {}))
    deals, pending = Counter(), [(load_game("leduc_poker").new_initial_state(), 1.0)]
    while pending:
        state, chance = pending.pop()
        assert len(state.chance_outcomes()) <= 2
        pending += [(state.child(outcome), chance * share) for outcome, share in state.chance_outcomes()]
        if not state.is_chance_node():
            deals[state.view(0).hand[0], state.view(1).hand[0]] += chance
    assert list(deals.values()) == pytest.approx([1 / 30] * 30)


class Uneven:
    """A different mixture in every information state."""

    def probabilities(self, obs):
        rng = np.random.default_rng(np.flatnonzero(obs["observation"]))
        weights = obs["action_mask"] * rng.random(len(obs["action_mask"]))
        return weights / weights.sum()

    def act(self, obs, rng):
        return rng.choice(len(obs["action_mask"]), p=self.probabilities(obs))


@pytest.mark.parametrize("name", ["leduc_poker", SMALL_DICE])
def test_openspiels_best_response_finds_our_exploitability(name):
    def ours(state):
        return dict(enumerate(Uneven().probabilities(state.observe())))

    game = load_game(name)
    table = spiel_policy.tabular_policy_from_callable(game, ours)
    expected = baselines.exploitability(name, Uneven()).exploitability
    responses = [best_response.BestResponsePolicy(game, player, table) for player in range(2)]
    assert np.mean([each.value(game.new_initial_state()) for each in responses]) == pytest.approx(expected)
    assert pyspiel.exploitability(game, table.to_dict()) == pytest.approx(expected)


def test_cfr_follows_the_same_course_as_on_openspiels_own_kuhn_poker():
    def course(game):
        solver = pyspiel.CFRPlusSolver(game)
        for _ in range(20):
            solver.evaluate_and_update_policy()
        return pyspiel.exploitability(game, solver.average_policy())

    assert course(load_game("kuhn_poker")) == pytest.approx(course(pyspiel.load_game("kuhn_poker")))


@pytest.mark.parametrize("way", ["clone", "deepcopy", "pickle", "serialize"])
@pytest.mark.parametrize("resampled", [False, True])
def test_a_copy_goes_on_alone_from_the_same_point(way, resampled):
    game = load_game("leduc_poker")
    state = after(game, 0, 1, RAISE)
    state = state.resample_from_infostate(1, lambda: 0.25) if resampled else state
    state.apply_action(CALL)
    other = {
        "clone": state.clone,
        "deepcopy": lambda: copy.deepcopy(state),
        "pickle": lambda: pickle.loads(pickle.dumps(state)),
        "serialize": lambda: pyspiel.deserialize_game_and_state(
            pyspiel.serialize_game_and_state(game, state)
        )[1],
    }[way]()
    assert (str(other), other.history()) == (str(state), state.history())
    other.apply_action(2)
    assert state.is_chance_node()
    assert str(other) == str(state.child(2))


def test_a_game_loads_by_its_openspiel_name_with_its_options():
    game = load_game("battleship", ships=[3, 2])
    assert str(game) == "seatview_battleship(ships=[3 2])"
    assert pyspiel.load_game(str(game)).game == pickle.loads(pickle.dumps(game)).game == game.game
    assert pyspiel.load_game("seatview_liars_dice(dice=1,faces=3)").game == seatview.load(SMALL_DICE)


def test_two_games_of_one_name_keep_apart(monkeypatch):
    monkeypatch.setattr(game_module, "outline", lambda game: Outline(100, 100, 4, {}))
    monkeypatch.setattr(seatview.engine.game.Game, "root", lambda game: None)  # so that nothing compiles
    games = [load_game(spec) for spec in (DICE, dataclasses.replace(DICE, summary="Changed."))]
    assert [pyspiel.load_game(str(game)).game.spec for game in games] == [game.game.spec for game in games]


def test_mistakes_are_named_and_change_nothing():
    state = after(load_game("leduc_poker"), 0, 1)
    with pytest.raises(IllegalAction, match='player_0 cannot "fold"'):
        state.apply_action(FOLD)
    with pytest.raises(InvalidInput, match="player must be a whole number from 0 to 1, not 2"):
        state.information_state_string(2)
    assert state.history() == [0, 1]
    with pytest.raises(OutOfOrder, match="chance node"):
        after(state.get_game()).resample_from_infostate(0, lambda: 0.5)
    with pytest.raises(Unsupported, match="has no sampler"):
        after(load_game(DICE), 0).resample_from_infostate(0, lambda: 0.5)
    with pytest.raises(InvalidInput, match="OpenSpiel's own game"):
        load_game(pyspiel.load_game("leduc_poker"))


def test_without_openspiel_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    monkeypatch.delitem(sys.modules, "seatview.api.openspiel")
    with pytest.raises(MissingExtra, match=r'pip install "\.\[openspiel\]"'):
        importlib.import_module("seatview.api.openspiel")
