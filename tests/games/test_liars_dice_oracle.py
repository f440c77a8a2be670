"""Deal by deal against OpenSpiel's `liars_dice`.

There, player 0 opens and the highest face is wild: its faces 1 to 6 are our 2, 3, 4, 5, 6 and 1.
"""

import numpy as np
import pyspiel
import pytest

from tests.table import deal


def ours(state, face):
    return int(face) % state.get_game().get_parameters()["dice_sides"] + 1


def name(state, action):
    theirs = state.action_to_string(action)
    quantity, _, face = theirs.partition("-")
    return "liar" if theirs == "Liar" else f"bid {quantity}x{ours(state, face)}"


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (2, 6), (5, 6), (6, 6), (1, 4), (2, 3), (3, 2), (2, 5)])
def test_legal_moves_and_outcomes_agree_with_openspiel(dice, sides):
    peer = pyspiel.load_game(f"liars_dice(numdice={dice},dice_sides={sides})")
    rng, endings = np.random.default_rng(dice), set()
    for _ in range(250):
        state, rolled = peer.new_initial_state(), []
        while state.is_chance_node():
            rolled.append(rng.choice(state.legal_actions()))
            state.apply_action(rolled[-1])
        faces = [ours(state, roll + 1) for roll in rolled]
        table = deal(f"liars_dice(dice={dice}, faces={sides})", faces[:dice], faces[dice:])
        while not state.is_terminal():
            legal, mover = state.legal_actions(), state.current_player()
            assert table.to_move == mover
            assert table.legal == {name(state, action) for action in legal}
            # Small raises and early calls, since a random bid is nearly always false.
            action = legal[-1] if rng.random() < 0.25 else rng.choice(legal[: 3 * dice])
            table.play(name(state, action))
            state.apply_action(action)
        assert table.done
        assert table.rewards == tuple(state.returns())
        endings.add((mover, table.rewards))
    assert len(endings) == 4  # either seat calling, rightly and wrongly
