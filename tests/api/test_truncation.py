"""Episodes that a limit or a wrapper cuts short, in the PettingZoo environments."""

from dataclasses import replace
from typing import Annotated

import pytest
from pettingzoo.test.state_test import state_test
from pettingzoo.utils import BaseWrapper

import seatview
from seatview.core.options import Whole
from seatview.games.dominoes import SPEC
from tests.table import legal_ids


def play_out(env):
    """The number of moves, and how each agent ended: (terminated, truncated)."""
    env.reset(seed=0)
    moves, endings = 0, {}
    for agent in env.agent_iter(1000):
        obs, _, terminated, truncated, _ = env.last()
        endings[agent] = terminated, truncated
        moves += not (terminated or truncated)
        env.step(None if terminated or truncated else legal_ids(obs)[0])
    assert env.agents == []
    return moves, list(endings.values())


@pytest.mark.parametrize("everyone", [True, False])
def test_aec_ends_the_episode_that_a_wrapper_truncates(everyone):
    class AfterAMove(BaseWrapper):
        def step(self, action):
            super().step(action)
            if action is not None:
                self.truncations.update(
                    dict.fromkeys(self.agents if everyone else [self.agent_selection], True)
                )

    assert play_out(AfterAMove(seatview.env("dominoes(seats=4)"))) == (1, [(False, True)] * 4)


def test_a_truncated_agent_cannot_move():
    env = seatview.env("dominoes")
    env.reset(seed=0)
    env.truncations = dict.fromkeys(env.agents, True)
    with pytest.raises(seatview.IllegalAction, match="is truncated"):
        env.step(legal_ids(env.last()[0])[0])


def test_an_aec_cycle_is_a_move_for_each_seat_and_the_end_of_the_game_comes_first():
    env = seatview.env("dominoes(seats=4)", max_cycles=2)
    assert play_out(env) == play_out(env) == (8, [(False, True)] * 4)
    assert play_out(seatview.env("goofspiel(cards=4)", max_cycles=2)) == (4, [(False, True)] * 2)
    moves, endings = play_out(seatview.env("goofspiel(cards=4)"))
    assert play_out(seatview.env("goofspiel(cards=4)", max_cycles=moves // 2)) == (moves, endings)


@pytest.mark.parametrize("flat", [False, True])
def test_a_parallel_cycle_is_a_step(flat):
    env = seatview.parallel_env("dominoes", flat=flat, max_cycles=3)
    for _ in range(2):
        (seen, infos), endings = env.reset(seed=0), []
        while env.agents:
            actions = {agent: legal_ids(masked)[0] for agent, masked in (infos if flat else seen).items()}
            seen, _, terminations, truncations, infos = env.step(actions)
            endings.append((any(terminations.values()), all(truncations.values())))
        assert endings == [(False, False), (False, False), (False, True)]


@pytest.mark.parametrize("limit", [0, -1, 2.5, "many"])
def test_max_cycles_is_a_count(limit):
    with pytest.raises(seatview.InvalidInput, match="max_cycles"):
        seatview.env("dominoes", max_cycles=limit)


def test_a_game_keeps_an_option_of_its_own_that_is_named_max_cycles():
    class Rules(SPEC.Rules):
        max_cycles: Annotated[int, Whole(9, 1, 99, "The game's own.")]

    class State(SPEC.State):
        rules: Rules

    class View(SPEC.View):
        rules: Rules

    env = seatview.env(replace(SPEC, Rules=Rules, State=State, View=View), max_cycles=5)
    assert (env.game.rules["max_cycles"], env.max_cycles) == (5, None)


def test_pettingzoos_state_test_passes_with_forfeits():
    state_test(seatview.env("dominoes", on_illegal="forfeit"), seatview.parallel_env("dominoes"))
