"""Hanabi against OpenSpiel's, which is the Hanabi Learning Environment."""

import numpy as np
import pyspiel
import pytest

import seatview
import seatview_baselines as baselines
from seatview.games.hanabi.vector import standard_vector
from tests.table import legal_ids, stacked

THEIR_NAMES = {"seats": "players", "hints": "max_information_tokens", "lives": "max_life_tokens"}
RANDOM_SHARES = (0, 0, 0.05, 0.2, 1)  # random play alone ends within a few turns


def compare(options, seed):
    """Play one game in both, and return the last view."""
    env, rng = seatview.env("hanabi", **options), np.random.default_rng(seed)
    game, bot, paid = env.game, baselines.load("heuristic", env.game), 0
    peer = pyspiel.load_game("hanabi", {THEIR_NAMES.get(name, name): n for name, n in options.items()})
    env.reset(seed=seed)
    position = game.spec.position(game.spec.State.read(env.snapshot().tables.states[0]))
    pack = (card for part in (*position["hands"], position["stock"]) for card in part)
    state = peer.new_initial_state()
    while True:
        while state.is_chance_node():
            color, rank = next(pack)
            state.apply_action("RYGWB".index(color) * game.rules.ranks + int(rank) - 1)
        seen = [env.observe(agent) for agent in env.possible_agents]
        theirs = [state.observation_tensor(seat) for seat in range(game.num_seats)]
        np.testing.assert_array_equal(standard_vector(stacked(seen), game), theirs)
        assert state.returns() == [paid] * game.num_seats
        assert state.is_terminal() == env.terminations["player_0"]
        if state.is_terminal():
            assert game.decode(seen[0]).points == [paid]
            return game.decode(seen[0])
        assert env.agent_selection == f"player_{state.current_player()}"
        legal = legal_ids(obs := seen[state.current_player()])
        assert legal == [action + 1 for action in state.legal_actions()]
        at_random = rng.random() < RANDOM_SHARES[seed % len(RANDOM_SHARES)]
        env.step(action := int(rng.choice(legal)) if at_random else bot.act(obs, rng))
        state.apply_action(action - 1)
        paid += env.rewards["player_0"]


@pytest.mark.parametrize("seats", range(2, 6))
def test_the_standard_game(seats):
    ends = [compare({"seats": seats}, seed) for seed in range(20)]
    assert max(end.points[0] for end in ends) >= (25 if seats == 2 else 23)
    assert any(end.lives == 0 for end in ends)
    assert any(end.last_turns == 0 for end in ends)


@pytest.mark.parametrize(
    "options",
    [
        {"colors": 2, "hand_size": 2, "hints": 3, "lives": 1},  # Hanabi-Small
        {"colors": 1, "hand_size": 2, "hints": 3, "lives": 1},  # Hanabi-Very-Small
        {"seats": 3, "colors": 4, "ranks": 3, "hand_size": 3, "hints": 15, "lives": 10},
        {"seats": 5, "hand_size": 5, "hints": 1},
        {"seats": 4, "ranks": 2, "hand_size": 1},
        {"ranks": 1},
        {"colors": 1},  # no stock
        {"hints": 0},
    ],
    ids=str,
)
def test_other_options(options):
    assert sum(len(compare(options, seed).moves) for seed in range(15)) >= 30
