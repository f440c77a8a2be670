"""Worlds that fit a view of Leduc poker."""

from seatview import core
from seatview.games.leduc_poker.game import CARDS, State, View


@core.kernel
def sample_world(view: View, rng: core.Rng, state: State) -> bool:
    """The opponent holds any of the cards that the seat cannot see."""
    if core.count(view.hand) != 1 or core.count(view.board) > 1 or core.count(view.shown) > 1:
        return False
    core.refill(state.stock, core.first_few(len(CARDS)) & ~view.hand & ~view.board & ~view.shown)
    state.hands[0] = view.hand
    state.hands[1] = view.shown or core.bit(core.draw_card(state.stock, rng))
    state.board, state.first, state.showdown = view.board, view.first, view.shown != 0
    core.copy_items(state.betting, view.betting)
    core.copy_items(state.stakes, view.stakes[:2])
    state.to_move = (view.first + core.length(view.betting[1 if view.board else 0])) % 2
    return True
