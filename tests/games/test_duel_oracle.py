"""Random duels against a referee in plain Python, which shares no code with the game."""

from collections import Counter
from dataclasses import dataclass

import pytest

import seatview
from tests.table import legal_ids, playing

WINS = {("water", "fire"), ("fire", "grass"), ("grass", "water")}


@dataclass
class Creature:
    number: int
    element: str
    health: int
    seen: bool = False


class Referee:
    def __init__(self, rules, hands):
        self.rules, self.turns = rules, 0
        self.teams = [[Creature(*pair, rules.health) for pair in enumerate(hand, 1)] for hand in hands]
        self.field = [None, None]
        for seat, team in enumerate(self.teams):
            self.send_in(seat, team[0])

    def send_in(self, seat, creature):
        self.field[seat], creature.seen = creature, True

    def living(self, seat):
        return [creature for creature in self.teams[seat] if creature.health]

    def legal(self, seat):
        bench = [creature for creature in self.living(seat) if creature is not self.field[seat]]
        return {"strike", "ambush", *(f"switch {creature.number}" for creature in bench)}

    def blow(self, move, answer, own, target):
        if move == "ambush" and "switch" in answer:
            return self.rules.ambush
        if move != "strike":
            return 0
        if (own, target) in WINS:
            return self.rules.strong
        return self.rules.weak if (target, own) in WINS else self.rules.even

    def play(self, moves):
        self.turns += 1
        for seat, move in enumerate(moves):
            if "switch" in move:
                self.send_in(seat, self.teams[seat][int(move.split()[1]) - 1])
        for seat, foe in (0, 1), (1, 0):
            own, target = self.field[seat], self.field[foe]
            target.health -= min(
                target.health, self.blow(moves[seat], moves[foe], own.element, target.element)
            )
        for seat in 0, 1:
            if not self.field[seat].health and self.living(seat):
                self.send_in(seat, self.living(seat)[0])

    def points(self):
        return [sum(creature.health for creature in team) for team in self.teams]

    def over(self):
        return 0 in self.points() or self.turns == self.rules.turns

    def check(self, view, seat):
        teams = self.teams[seat], self.teams[1 - seat]
        assert view.health == [[creature.health for creature in team] for team in teams]
        assert view.revealed == [[each.element if each.seen else None for each in team] for team in teams]
        assert view.active == [self.field[seat].number, self.field[1 - seat].number]
        assert (view.turn, view.done) == (self.turns, self.over())


@pytest.mark.parametrize("game", ["duel", "duel(health=9, strong=7, even=3, weak=0, ambush=5, turns=14)"])
def test_random_duels_agree_with_the_referee_move_for_move(game):
    env, endings = seatview.env(game, reward="points"), Counter()
    for seed in range(120):
        env.reset(seed=seed)
        referee, moves = Referee(env.game.rules, [env.view(agent).hand for agent in env.agents]), []
        for agent, obs, action in playing(env, seed):
            referee.check(env.view(agent), seat=len(moves))
            assert set(map(env.game.action_name, legal_ids(obs))) == referee.legal(seat=len(moves))
            moves.append(env.game.action_name(action))
            if len(moves) == 2:
                referee.play(moves)
                moves = []
        for seat, agent in enumerate(env.agents):
            referee.check(env.view(agent), seat)
        first, second = referee.points()
        assert list(env.rewards.values()) == [first - second, second - first]
        endings["wipe-out" if 0 in (first, second) else "limit"] += 1
    assert endings.keys() == {"wipe-out", "limit"}
