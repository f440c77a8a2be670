"""Deal by deal against OpenSpiel's `python_block_dominoes`.

There, player 0 opens, a stuck player is skipped, the winner gets the loser's whole pip total, and going out
against a lone 0-0 is a draw.
"""

import numpy as np
import pyspiel
from open_spiel.python.games import block_dominoes

from tests.table import deal


def label(tile):
    return "{}-{}".format(*sorted(map(int, tile)))


def name(action):
    move = block_dominoes._ACTIONS[action]
    return f"open {label(move.tile)}" if move.edge is None else f"play {label(move.tile)} on {int(move.edge)}"


def test_legal_moves_and_outcomes_agree_with_openspiel():
    peer, rng, endings = pyspiel.load_game("python_block_dominoes"), np.random.default_rng(0), set()
    for _ in range(1000):
        state = peer.new_initial_state()
        while state.is_chance_node():
            state.apply_action(rng.choice(state.legal_actions()))
        table = deal("dominoes", *([label(tile) for tile in hand] for hand in state.hands))
        while not state.is_terminal():
            if table.legal == {"pass"}:
                table.play("pass")
            assert table.to_move == state.current_player()
            assert table.legal == set(map(name, state.legal_actions()))
            action = rng.choice(state.legal_actions())
            table.play(name(action))
            state.apply_action(action)

        blocked = all(state.hands)
        table.play(*["pass"] * 2 * blocked)
        pips = [sum(map(sum, hand)) for hand in state.hands]
        assert table.done
        if blocked or any(pips):
            assert table.rewards == tuple(np.sign(state.returns()))
        assert max(table.points) == (max(state.returns()) - min(pips) if any(state.returns()) else 0)
        endings.add((blocked, table.rewards))
    assert len(endings) == 5  # either seat going out, and a block that is won, lost or drawn
