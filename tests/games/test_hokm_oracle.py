"""The game against a referee that is written from the rules alone."""

from collections import Counter

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.engine.tables import Tables
from seatview.engine.world import World


class Referee:
    """One deal."""

    ranks = "23456789TJQKA"

    def __init__(self, hands, hakem):
        self.hands, self.hakem, self.turn = [set(hand) for hand in hands], hakem, hakem
        self.trump, self.trick, self.won = None, [], [0, 0]

    def legal(self):
        if self.trump is None:
            return {f"trump {suit}" for suit in "SHDC"}
        hand = self.hands[self.turn]
        following = [card for card in hand if self.trick and card[1] == self.trick[0][0][1]]
        return {f"play {card}" for card in following or hand}

    def move(self, name):
        verb, word = name.split()
        if verb == "trump":
            self.trump = word
            return
        self.hands[self.turn].remove(word)
        self.trick.append((word, self.turn))
        self.turn = (self.turn + 1) % 4
        if len(self.trick) == 4:
            trumps = [play for play in self.trick if play[0][1] == self.trump]
            followers = [play for play in self.trick if play[0][1] == self.trick[0][0][1]]
            _, self.turn = max(trumps or followers, key=lambda play: self.ranks.index(play[0][0]))
            self.won[self.turn % 2] += 1
            self.trick = []

    def result(self):
        team = self.won.index(7)
        return team, 1 if self.won[1 - team] else 2 if team == self.hakem % 2 else 3


def compare(game, policies, episodes, referee_type=Referee):
    """Play whole episodes under both, and count the deals by their points."""
    game, rng, tally = seatview.load(game, reward="points"), np.random.default_rng(0), Counter()
    bots = [None if name == "random" else baselines.load(name, game) for name in policies]
    world = World(Tables(game, 1))
    for seed in range(episodes):
        world.tables.reset(seed, None)
        scores, hakem = [0, 0], world.to_move
        while not world.done:
            hands = game.spec.position(game.spec.State.read(world.tables.states[0]))["hands"]
            assert len({card for hand in hands for card in hand}) == 52
            referee = referee_type(hands, hakem)
            while 7 not in referee.won:
                seat, legal = world.to_move, world.legal_actions()
                assert (seat, {game.action_names[a] for a in legal}) == (referee.turn, referee.legal())
                bot = bots[seat % 2]
                action = bot.act(world.observe(seat), rng) if bot else legal[rng.integers(len(legal))]
                world.step(action)
                referee.move(game.action_names[action])
            team, points = referee.result()
            scores[team] += points
            tally[points] += 1
            hakem = hakem if hakem % 2 == team else (hakem + 1) % 4
            assert world.rewards.tolist() == [points if seat % 2 == team else -points for seat in range(4)]
            assert world.view(0).scores == scores
            assert world.done == (not game.rules.match or max(scores) >= game.rules.target)
        assert world.view(0).winners == [team]
    return tally


@pytest.mark.parametrize(
    ("game", "policies", "episodes"),
    [
        ("hokm", ("random", "random"), 2000),
        ("hokm", ("heuristic", "heuristic"), 800),
        ("hokm(match=True)", ("heuristic", "random"), 80),
        ("hokm(match=True, target=3)", ("random", "random"), 200),
    ],
)
def test_legal_moves_and_scores_agree_with_the_referee(game, policies, episodes):
    assert set(compare(game, policies, episodes)) == {1, 2, 3}


def test_a_referee_with_the_ace_low_disagrees():
    class AceLow(Referee):
        ranks = "A23456789TJQK"

    with pytest.raises(AssertionError):
        compare("hokm", ("random", "random"), 5, AceLow)
