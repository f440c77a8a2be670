"""Deal by deal against OpenSpiel's `battleship`, whose sinkings are those of `on_sink="flag"`.

There, player 0 is first, the seats take turns to place, and the return is the value sunk less the value lost.
"""

import re

import numpy as np
import pyspiel
import pytest

import seatview
from tests.table import deal

ANSWERS = {"W": 1, "H": 2, "S": 3}


def label(row, column):
    return f"{'ABCDEFGHIJ'[int(column)]}{int(row) + 1}"


def name(text):
    cell = label(*re.search(r"\((\d+), (\d+)\)", text).groups())
    return (
        f"fire {cell}" if "shoot" in text else f"place {cell} {'down' if 'vertically' in text else 'across'}"
    )


@pytest.mark.parametrize(
    ("size", "ships", "deals"), [(10, (5, 4, 3, 3, 2), 20), (6, (4, 3, 3, 2), 60), (4, (3, 2, 2, 1), 150)]
)
def test_legal_moves_answers_and_outcomes_agree_with_openspiel(size, ships, deals):
    sizes, values = (f"[{';'.join(map(str, row))}]" for row in (ships, [1] * len(ships)))
    peer = pyspiel.load_game(
        f"battleship(board_width={size},board_height={size},ship_sizes={sizes},ship_values={values},"
        f"num_shots={size * size},allow_repeated_shots=False)"
    )
    game = seatview.load("battleship", size=size, ships=ships, on_sink="flag")
    rng, outcomes = np.random.default_rng(0), set()
    names = [name(peer.action_to_string(0, action)) for action in range(peer.num_distinct_actions())]

    def move(state):
        legal = state.legal_actions()
        seat, action = state.current_player(), rng.choice(legal)
        state.apply_action(action)
        return seat, {names[each] for each in legal}, names[action]

    for _ in range(deals):
        state, table = peer.new_initial_state(), deal(game)
        moves = [move(state) for _ in range(2 * len(ships))]
        moves.sort(key=lambda placing: placing[0])
        while not state.is_terminal():
            moves.append(move(state))
        for seat, legal, chosen in moves:
            assert (table.to_move, table.legal) == (seat, legal)
            table.play(chosen)

        assert table.done
        assert table.rewards == tuple(np.sign(state.returns()))
        for seat in range(2):
            told = re.findall(r"/shot_(\d+)_(\d+):(\w)", state.information_state_string(seat))
            expected = {label(row, column): ANSWERS[answer] for row, column, answer in told}
            assert (table.view(seat).shots[0], table.view(seat).answers[0]) == (list(expected), expected)
        outcomes.add(table.rewards)
    assert len(outcomes) == 2
