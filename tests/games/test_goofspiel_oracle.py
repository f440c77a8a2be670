"""Deal by deal against OpenSpiel's `goofspiel`.

There, cards and prizes are numbered from 0, the last turn plays itself, and `point_difference` is half
the gap.
"""

import numpy as np
import pyspiel
import pytest

from tests.table import deal, legal_ids


def load(cards, bids, returns="win_loss", prizes="random"):
    options = {"num_cards": cards, "imp_info": bids == "hidden", "returns_type": returns}
    return pyspiel.load_game("goofspiel", options | {"points_order": prizes})


def both_ways(peer, game, rng):
    """Play one deal at random in both. Yield the two before each turn that has a choice, and at the end."""
    stock, is_dealt = rng.permutation(game.rules.cards), game.rules.prizes == "random"
    state, table = peer.new_initial_state(), deal(game, stock=stock + 1 if is_dealt else None)
    for prize in stock[:-1]:
        if is_dealt:
            state.apply_action(prize)
        yield state, table
        bids = [rng.choice(state.legal_actions(seat)) for seat in range(2)]
        state.apply_actions(bids)
        table.play(*(f"bid {bid + 1}" for bid in bids))
    for _ in range(2):
        (forced,) = table.legal
        table.play(forced)
    yield state, table


@pytest.mark.parametrize(
    ("reward", "returns", "scale"), [("win", "win_loss", 1), ("points", "point_difference", 2)]
)
@pytest.mark.parametrize("bids", ["shown", "hidden"])
@pytest.mark.parametrize(
    ("cards", "prizes"), [(3, "random"), (6, "random"), (13, "random"), (5, "descending")]
)
def test_legal_moves_points_and_outcomes_agree_with_openspiel(cards, prizes, bids, reward, returns, scale):
    game = deal(f"goofspiel(cards={cards}, bids={bids}, prizes={prizes}, reward={reward})").game
    peer, rng, signs = load(cards, bids, returns, prizes), np.random.default_rng(cards), set()
    for _ in range(100):
        for state, table in both_ways(peer, game, rng):
            assert table.done == state.is_terminal()
            assert "Points: {} {}".format(*table.view(0).totals) in str(state)
            for seat in range(2):
                assert legal_ids(table.obs(seat)) == ([card + 1 for card in state.legal_actions(seat)] or [0])
        assert table.rewards == tuple(scale * value for value in state.returns())
        signs.add(np.sign(table.rewards[0]))
    assert signs >= {-1, 1}


@pytest.mark.parametrize("bids", ["shown", "hidden"])
@pytest.mark.parametrize("prizes", ["random", "descending"])
def test_a_seat_knows_what_it_knows_in_openspiel(bids, prizes):
    """Two turns have the same observation just if they have the same information state there."""
    game, peer = deal(f"goofspiel(cards=4, bids={bids}, prizes={prizes})").game, load(4, bids, prizes=prizes)
    rng, pairs, histories = np.random.default_rng(0), set(), set()
    for _ in range(800):
        for state, table in both_ways(peer, game, rng):
            if not table.done:
                # With shown bids a seat knows the whole history, which is more than its information state.
                known = state.information_state_string(0) if bids == "hidden" else state.history_str()
                pairs.add((known, table.obs(0)["observation"].tobytes()))
                histories.add(state.history_str())
    assert len(pairs) == len({known for known, _ in pairs}) == len({ours for _, ours in pairs})
    assert (len(pairs) < len(histories)) == (bids == "hidden")
