"""Game by game against OpenSpiel's `phantom_ttt` and `dark_hex`, where the cells are numbered from 0."""

import numpy as np
import pyspiel
import pytest

import seatview
from tests.table import legal_ids

PEERS = {
    "phantom_ttt": "phantom_ttt(gameversion=classical)",
    "phantom_ttt(abrupt=True)": "phantom_ttt(gameversion=abrupt)",
    "dark_hex": "dark_hex(gameversion=cdh)",
    "dark_hex(abrupt=True)": "dark_hex(gameversion=adh)",
}


@pytest.mark.parametrize("name", PEERS)
def test_turns_legal_moves_outcomes_and_information_states_agree_with_openspiel(name):
    peer, env, rng = pyspiel.load_game(PEERS[name]), seatview.env(name), np.random.default_rng(0)
    outcomes, pairs, histories = set(), set(), set()
    for _ in range(1000):
        state = peer.new_initial_state()
        env.reset(seed=0)
        while not state.is_terminal():
            seat, (obs, _, done, *_) = state.current_player(), env.last()
            assert (env.agent_selection, done) == (f"player_{seat}", False)
            assert legal_ids(obs) == [cell + 1 for cell in state.legal_actions()]
            pairs.add(((seat, *state.information_state_tensor()), obs["observation"].tobytes()))
            histories.add(state.history_str())
            cell = rng.choice(state.legal_actions())
            state.apply_action(cell)
            env.step(cell + 1)
        assert all(env.terminations.values())
        assert list(env.rewards.values()) == state.returns()
        outcomes.add(state.returns()[0])
    assert outcomes == ({-1, 1} if "hex" in name else {-1, 0, 1})
    assert len(pairs) == len({theirs for theirs, _ in pairs}) == len({ours for _, ours in pairs})
    assert len(pairs) < len(histories)
