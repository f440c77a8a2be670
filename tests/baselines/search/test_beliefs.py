"""The beliefs of `search` against Bayes' rule, worked out by playing every deal that could have been."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.policies import MixedPolicy
from tests.table import deal

LEDUC = ["JS", "JH", "QS", "QH", "KS", "KH"]
TILES = [f"{low}-{high}" for low in range(7) for high in range(low, 7)]


class Quirky(MixedPolicy):
    """Its probabilities depend on all that it sees, and on nothing that a search could guess otherwise."""

    def __init__(self, game):
        super().__init__(game, "quirky")
        self.weights = np.random.default_rng(0).normal(size=(game.observation_size, game.num_actions))

    def _chances(self, observations, masks):
        odds = masks * np.exp(1.5 * np.sin(observations @ self.weights))
        return odds / odds.sum(axis=1, keepdims=True)


def likelihood(table, moves, policy, other=1, doubt=0.0):
    """Of the moves that the other seat makes among these; 0 if one of them is illegal in this deal."""
    chance = 1.0
    for move in moves:
        if move not in table.legal:
            return 0.0
        if table.to_move == other:
            stated = policy.probabilities(table.obs())[table.game.action_id(move)]
            chance *= (1 - doubt) * stated + doubt / len(table.legal)
        table.play(move)
    return chance


def believed(policy, obs, samples, **options):
    """By the opponent's hand."""
    worlds, weights = baselines.Search(policy.game, policy, **options).beliefs(obs, samples)
    shares = Counter()
    for world, weight in zip(worlds, weights, strict=True):
        shares[frozenset(world.view(1).hand)] += weight
    return shares


def distance(shares, likelihoods):
    """The total variation from the posterior."""
    total = sum(likelihoods.values())
    return sum(abs(shares[hand] - likelihoods.get(hand, 0) / total) for hand in {*shares, *likelihoods}) / 2


@pytest.mark.parametrize("doubt", [0.0, 0.5])
@pytest.mark.parametrize(
    ("seat", "moves"), [(0, "raise raise call call raise"), (1, "call raise call raise")]
)
def test_in_leduc_they_are_those_of_bayes(seat, moves, doubt):
    policy = Quirky(seatview.load("leduc_poker"))
    tables = {
        frozenset([card]): deal("leduc_poker", *((card, "QS") if seat else ("QS", card)), stock="KH")
        for card in LEDUC
        if card not in ("QS", "KH")
    }
    exact = {
        hand: likelihood(table, moves.split(), policy, 1 - seat, doubt) for hand, table in tables.items()
    }
    obs = tables[frozenset(["JS"])].obs(seat)
    assert distance(believed(policy, obs, 4000, doubt=doubt), exact) < 0.025
    assert distance(believed(policy, obs, 4000, doubt=doubt, recall=0), exact) > 0.06


def test_in_a_dominoes_ending_they_are_those_of_bayes():
    policy, rng = Quirky(seatview.load("dominoes")), np.random.default_rng(1)
    shuffled = rng.permutation(TILES).tolist()
    mine, theirs = shuffled[:7], shuffled[7:14]
    table, moves = deal("dominoes", mine, theirs), []
    while table.to_move or len(table.view(1).hand) > 2:
        moves.append(table.game.action_name(policy.act(table.obs(), rng)))
        table.play(moves[-1])
    laid = set(theirs) - set(table.view(1).hand)
    exact = {
        frozenset(held): likelihood(deal("dominoes", mine, [*laid, *held]), moves, policy)
        for held in combinations(sorted(set(TILES) - set(mine) - laid), 2)
    }
    assert distance(believed(policy, table.obs(), 20_000, doubt=0), exact) < 0.04
    assert distance(believed(policy, table.obs(), 5000, recall=0), exact) > 0.2
