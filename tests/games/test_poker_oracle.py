"""Kuhn and Leduc poker, node by node against OpenSpiel, which numbers the same actions from 0."""

import numpy as np
import pyspiel
import pytest
from open_spiel.python.policy import TabularPolicy, python_policy_to_pyspiel_policy

import seatview
import seatview_baselines as baselines

LABELS = {"kuhn_poker": ("J", "Q", "K"), "leduc_poker": ("JS", "JH", "QS", "QH", "KS", "KH")}
GAMES = pytest.mark.parametrize("name", LABELS)


def in_step(node, state):
    """Every node of both trees, in pairs. They must agree in who moves, what can happen and what it pays."""
    yield node, state
    assert (node.done, node.is_chance) == (state.is_terminal(), state.is_chance_node())
    assert node.returns.tolist() == state.returns()
    if node.is_chance:
        ours, chances = zip(*node.chance_outcomes(), strict=True)
        theirs, expected = zip(*state.chance_outcomes(), strict=True)
        assert chances == pytest.approx(expected)
    elif not node.done:
        ours, theirs = node.legal_actions(), state.legal_actions()
        assert (node.to_move, ours) == (state.current_player(), [action + 1 for action in theirs])
    else:
        return
    for own, other in zip(ours, theirs, strict=True):
        yield from in_step(node.child(own), state.child(other))


def both_trees(name):
    return in_step(seatview.load(name).root(), pyspiel.load_game(name).new_initial_state())


def decisions(name):
    return [(node, state) for node, state in both_trees(name) if node.to_move is not None]


@pytest.mark.parametrize(("name", "nodes", "states"), [("kuhn_poker", 58, 12), ("leduc_poker", 9457, 936)])
def test_the_trees_agree_and_keys_part_the_nodes_as_information_states_do(name, nodes, states):
    walked = list(both_trees(name))
    pairs = {
        (node.key(), state.information_state_string()) for node, state in walked if node.to_move is not None
    }
    keys, strings = map(set, zip(*pairs, strict=True))
    assert (len(walked), len(pairs), len(keys), len(strings)) == (nodes, states, states, states)


@GAMES
def test_each_seat_holds_the_card_that_openspiel_dealt_it(name):
    for node, state in decisions(name)[::7]:
        dealt = [[LABELS[name][card]] for card in state.history()[:2]]
        assert [node.view(seat).hand for seat in range(2)] == dealt


def test_the_walk_notices_other_rules():
    other = pyspiel.load_game("leduc_poker", {"action_mapping": True})  # in which a seat may always fold
    with pytest.raises(AssertionError):
        list(in_step(seatview.load("leduc_poker").root(), other.new_initial_state()))


@pytest.mark.parametrize(
    ("name", "states", "published"), [("kuhn_poker", 12, 0.458333), ("leduc_poker", 936, 2.373611)]
)
def test_the_exploitability_of_uniform_play_is_the_published_one(name, states, published):
    result = baselines.exploitability(name, "random")
    assert (result.information_states, round(result.exploitability, 6)) == (states, published)


class ByKey:
    def __init__(self, game):
        self.game, self.table = game, {}

    def probabilities(self, obs):
        return self.table[self.game.key(obs)]

    def act(self, obs, rng):
        return rng.choice(self.game.num_actions, p=self.probabilities(obs))


@GAMES
def test_the_exploitability_of_any_policy_is_openspiels(name):
    peer, rng = pyspiel.load_game(name), np.random.default_rng(0)
    states = {node.key(): state for node, state in decisions(name)}
    for spread in 0.01, 0.3, 3:  # from nearly pure to nearly uniform
        ours, theirs = ByKey(seatview.load(name)), TabularPolicy(peer)
        for key, state in states.items():
            row, legal = theirs.policy_for_key(state.information_state_string()), state.legal_actions()
            row[legal] = rng.dirichlet([spread] * len(legal))
            ours.table[key] = np.array([0, *row])
        expected = pyspiel.exploitability(peer, python_policy_to_pyspiel_policy(theirs))
        assert baselines.exploitability(name, ours).exploitability == pytest.approx(expected, abs=1e-9)
