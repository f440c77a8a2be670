"""Worlds that fit a view of Kuhn poker."""

from seatview import core
from seatview.games.kuhn_poker.game import CARDS, State, View


@core.kernel
def sample_world(view: View, rng: core.Rng, state: State) -> bool:
    """The opponent holds either of the cards that the seat cannot see."""
    unseen = core.first_few(len(CARDS)) & ~view.hand & ~view.shown
    if core.count(view.hand) != 1 or not unseen:
        return False
    core.refill(state.stock, unseen)
    state.hands[0] = view.hand
    state.hands[1] = view.shown or core.bit(core.draw_card(state.stock, rng))
    state.first, state.showdown = view.first, view.shown != 0
    core.copy_items(state.betting, view.betting)
    core.copy_items(state.stakes, view.stakes[:2])
    state.to_move = (view.first + core.length(view.betting)) % 2
    return True
