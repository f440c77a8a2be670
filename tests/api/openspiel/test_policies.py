"""OpenSpiel's policies, agents and bots in our arena."""

import json
import pickle
import runpy
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python import rl_agent_policy
from open_spiel.python.algorithms import exploitability, ismcts, mcts
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.bots.uniform_random import UniformRandomBot

import seatview
import seatview_baselines as baselines
from seatview.api.openspiel import as_bot, as_policy, load_game, seats
from seatview.api.openspiel.outline import Outline
from seatview.audit import audit
from seatview.errors import InvalidInput, PolicyError
from tests.api.openspiel.test_game import CALL, FOLD, RAISE, SMALL_DICE, after, states_of_an_episode
from tests.recurrent import CopiedCounter, Counter
from tests.toys import DICE

EXAMPLE = Path(__file__).parents[3] / "examples" / "openspiel_nfsp.py"


def uneven_table(game):
    table = spiel_policy.TabularPolicy(game)
    weights = table.legal_actions_mask * np.random.default_rng(0).random(table.legal_actions_mask.shape)
    table.action_probability_array = weights / weights.sum(axis=1, keepdims=True)
    return table


def is_mcts(game, simulations):
    return ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(), 4, simulations)


class Says(spiel_policy.Policy):
    def __init__(self, game, answer):
        super().__init__(game, [0, 1])
        self.answer = answer

    def action_probabilities(self, state, player_id=None):
        return self.answer(state)


def test_with_fixed_seats_each_view_gets_its_own_players_policy():
    game = load_game("kuhn_poker")
    table = uneven_table(game)
    policy = pickle.loads(pickle.dumps(as_policy(game, table)))
    assert baselines.exploitability(game.game, policy).exploitability == pytest.approx(
        pyspiel.exploitability(game, table.to_dict())
    )


def test_where_the_opener_is_drawn_one_player_plays_both_seats():
    game = load_game(SMALL_DICE)
    table = uneven_table(game)
    each = [
        baselines.exploitability(game.game, as_policy(game, table, seat=seat)).exploitability
        for seat in range(2)
    ]
    assert each[0] != pytest.approx(each[1])
    assert np.mean(each) == pytest.approx(exploitability.exploitability(game, table))
    assert baselines.exploitability(game.game, as_policy(game, table)).exploitability == each[0]


def test_a_game_without_a_sampler_or_a_field_for_the_seat_needs_neither():
    game = load_game(DICE)
    table = uneven_table(game)
    assert baselines.exploitability(game.game, as_policy(game, table)).exploitability == pytest.approx(
        exploitability.exploitability(game, table)
    )
    with pytest.raises(PolicyError, match="has no sampler"):
        baselines.evaluate(game.game, as_policy(game, is_mcts(game, 2)), "random", deals=2)


FIXED = [
    game_id for game_id in seatview.registry.BUILT_IN if seatview.registry.find_spec(game_id).fixed_seats
]


@pytest.mark.parametrize("game_id", FIXED)
def test_fixed_seats_are_told_apart_without_listing_the_tree(game_id, monkeypatch):
    monkeypatch.setattr(seats, "outline", lambda game: Outline(100, 100, 4, {}))
    game = load_game(game_id)
    finder = seats.SeatFinder(game.game, None, usual=0)
    for seed in range(10):
        *states, _ = states_of_an_episode(game.new_initial_state(), seed)
        assert [finder(state.view()) for state in states] == [state.current_player() for state in states]


def test_fixed_seats_that_cannot_be_told_apart_need_a_function(monkeypatch):
    monkeypatch.setattr(seats, "outline", lambda game: Outline(100, 100, 4, {}))
    monkeypatch.setattr(seats, "_marks", lambda game: None)
    game = load_game("leduc_poker")
    by_player = [Says(game, lambda state: {CALL: 1}), Says(game, lambda state: {RAISE: 1})]
    with pytest.raises(InvalidInput, match="Give seat=, a function"):
        as_policy(game, by_player)
    policy = as_policy(game, by_player, seat=lambda view: view.first)
    assert policy.act(after(game, 0, 1, CALL).observe(), np.random.default_rng(0)) == RAISE


class Cheat(pyspiel.Bot):
    """It reads the other player's card, and raises only when its own is higher."""

    def step(self, state):
        own, other = (
            "JQK".index(json.loads(state.information_state_string(player).partition(" ")[2])["hand"][0][0])
            for player in (state.current_player(), 1 - state.current_player())
        )
        wanted = RAISE if own > other else FOLD if own < other else CALL
        return wanted if wanted in state.legal_actions() else CALL


def test_a_bot_that_reads_the_state_plays_the_same_whatever_the_other_holds():
    game = load_game("leduc_poker")
    policy = as_policy(game, Cheat())
    jack, king = (after(game, card, 2 if card > 2 else 1, RAISE) for card in (0, 5))  # against a queen
    assert (Cheat().step(jack), Cheat().step(king)) == (RAISE, FOLD)
    moves = [
        [policy.act(state.observe(), np.random.default_rng(n)) for n in range(40)] for state in (jack, king)
    ]
    assert moves[0] == moves[1]
    assert set(moves[0]) == {FOLD, CALL, RAISE}


def test_a_cheat_wins_on_the_true_state_and_gains_nothing_here():
    game = load_game("leduc_poker")
    cheat, honest = Says(game, lambda state: {Cheat().step(state): 1.0}), Says(game, raise_with_the_best)
    seatings = [policy_value(game.new_initial_state(), pair) for pair in ([cheat, honest], [honest, cheat])]
    here = baselines.evaluate(game.game, as_policy(game, Cheat()), as_policy(game, honest), deals=500)
    assert [seatings[0][0], seatings[1][1]] == pytest.approx([2 / 3, 2 / 3])
    assert here.points < 0
    assert here.points_ci[1] < 1 / 3


def raise_with_the_best(state):
    view = state.view()
    strong = view.hand[0][0] in ("K", *(card[0] for card in view.board))
    return {RAISE if strong and RAISE in state.legal_actions() else CALL: 1.0}


def test_a_policy_that_reads_the_state_still_has_exact_probabilities():
    game = load_game("leduc_poker")
    policy = as_policy(game, Says(game, lambda state: {Cheat().step(state): 1.0}))
    obs = after(game, 0, 1, RAISE).observe()
    assert {policy.act(obs, np.random.default_rng(n)) for n in range(20)} == {
        policy.probabilities(obs).argmax()
    }


def test_is_mcts_passes_the_audit():
    game = load_game("leduc_poker")
    report = audit(game.game, as_policy(game, is_mcts(game, 5)), deals=20)
    assert report.failures == []


@pytest.mark.parametrize("kind", ["is_mcts", "mcts", "cpp"])
def test_a_bot_repeats_from_the_rng_and_leaves_the_global_one_alone(kind):
    game = load_game("leduc_poker")
    source = {
        "is_mcts": is_mcts(game, 5),
        "mcts": mcts.MCTSBot(game, 4, 5, mcts.RandomRolloutEvaluator(), solve=False),
        "cpp": pyspiel.make_uniform_random_bot,
    }[kind]
    policy, obs = as_policy(game, source), after(game, 0, 1, RAISE).observe()
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    one, other = ([policy.act(obs, np.random.default_rng(n)) for n in range(20)] for _ in range(2))
    assert one == other
    assert len(set(one)) > 1
    assert not hasattr(policy, "probabilities")
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_a_seat_with_nothing_to_decide_waits():
    game = load_game("leduc_poker")
    policy, obs = as_policy(game, pyspiel.UniformPolicy()), after(game, 0, 1).observe(1)
    assert (policy.act(obs, np.random.default_rng(0)), policy.probabilities(obs).tolist()) == (
        0,
        [1, 0, 0, 0],
    )


def test_the_nfsp_example_runs_and_its_agents_play_their_average_policy(capsys):
    pytest.importorskip("tree")
    from open_spiel.python.pytorch import nfsp

    example = runpy.run_path(str(EXAMPLE))
    example["main"](SMALL_DICE, "20")
    assert "exact" in capsys.readouterr().out

    game = load_game(SMALL_DICE)
    agents = example["train"](game, 20)
    state = next(states_of_an_episode(game.new_initial_state(), 0))
    agent = agents[state.current_player()]
    with agent.temp_mode_as(nfsp.MODE.AVERAGE_POLICY):
        expected = rl_agent_policy.RLAgentPolicy(game, agent, agent.player_id, False).action_probabilities(
            state
        )
    with agent.temp_mode_as(nfsp.MODE.BEST_RESPONSE):
        stated = as_policy(game, agent).probabilities(state.observe())
    assert stated[list(expected)] == pytest.approx(list(expected.values()), abs=1e-6)
    with pytest.raises(InvalidInput, match="Place 0 of the list holds player 1's"):
        as_policy(game, agents[::-1])


def test_a_deep_cfr_solver_is_a_policy():
    pytest.importorskip("tree")
    from open_spiel.python.pytorch import deep_cfr

    game = load_game("leduc_poker")
    solver = deep_cfr.DeepCFRSolver(
        game,
        (8,),
        (8,),
        num_iterations=2,
        num_traversals=4,
        batch_size_advantage=2,
        batch_size_strategy=2,
        memory_capacity=1000,
    )
    solver.solve()
    state = after(game, 0, 1)
    raw = np.array(list(solver.action_probabilities(state).values()))
    assert raw.sum() < 0.99
    assert as_policy(game, solver).probabilities(state.observe())[[CALL, RAISE]] == pytest.approx(
        raw / raw.sum()
    )


def test_sources_that_cannot_play_are_refused_by_name():
    game, theirs = load_game("leduc_poker"), pyspiel.load_game("leduc_poker")
    cpp_search = pyspiel.MCTSBot(theirs, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 5, 5, False, 0, False)
    for source, message in [
        (spiel_policy.UniformRandomPolicy(theirs), r"made for leduc_poker\(\), not for seatview_leduc_poker"),
        (pyspiel.CFRSolver(load_game(DICE)), r"Give its average_policy\(\)"),
        ([Cheat()], "has 2 players, but the list has 1"),
        (cpp_search, "Use the MCTSBot of open_spiel.python.algorithms"),
    ]:
        with pytest.raises(InvalidInput, match=message):
            as_policy(game, source)


def test_answers_that_are_no_policy_are_refused_by_name():
    game = load_game("leduc_poker")
    other_player = UniformRandomBot(1, np.random.RandomState(0))
    for source, message in [
        (Says(game, lambda state: {FOLD: 1.0}), 'Says cannot "fold"'),
        (Says(game, lambda state: {CALL: np.nan}), r"the probabilities \[nan, 0.0\]"),
        (Says(game, lambda state: {}), r"the probabilities \[0.0, 0.0\]"),
        (lambda player, seed: None, "must return a pyspiel.Bot"),
        (other_player, "plays only as player 1, and this is a view of player 0"),
    ]:
        with pytest.raises(PolicyError, match=message):
            as_policy(game, source).act(after(game, 0, 1).observe(), np.random.default_rng(0))


def test_a_recurrent_policy_as_a_bot_remembers_until_it_is_restarted():
    class Noting(Counter, CopiedCounter):
        def act_with_memory(self, obs, memory, rng):
            turns_before.append(int(memory[0, 0]))
            return super().act_with_memory(obs, memory, rng)

        def choose(self, masks, hashes, rng):
            return [CALL]

    game, turns_before, policy = load_game("leduc_poker"), [], Noting()
    bots = [as_bot(game, policy, player, seed=0) for player in range(2)]
    for seed in range(2):
        evaluate_bots(game.new_initial_state(), bots, np.random.default_rng(seed))
    assert turns_before == [0, 0, 1, 1] * 2
    with pytest.raises(InvalidInput, match="player"):
        as_bot(game, policy, 2)
