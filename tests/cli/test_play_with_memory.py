"""At the terminal, a policy with memory knows the turns that a person has had in its seat."""

import io
import sys

import seatview
import seatview_baselines as baselines
from seatview.cli.terminal.session import Session
from tests.recurrent import Counter


class Noting(Counter):
    def __init__(self):
        self.turns_before = []

    def act_with_memory(self, obs, memory, rng):
        self.turns_before.append(int(memory[0, 0]))
        return super().act_with_memory(obs, memory, rng)


def test_hints_and_a_bot_that_takes_over_start_from_the_whole_episode(monkeypatch):
    game, bot, adviser = seatview.load("goofspiel", cards=4), Noting(), Noting()
    monkeypatch.setattr(sys, "stdin", io.StringIO("bid 1\nbid 2\nhint\nhint\nleave\n"))
    Session(game, 0, [0], 0, baselines.load(bot, game), lambda: adviser, 0).play()
    assert adviser.turns_before == [0, 1, 2] * 2
    opponent, caught_up, both = [0, 1], [0, 1], [2, 2, 3, 3]
    assert bot.turns_before == opponent + caught_up + both
