"""Fixed positions of dominoes."""

import warnings

from seatview.core import Array
from seatview.core.bits import members, set_of
from seatview.core.contract import Position
from seatview.core.positions import Labels, complete_deal, read_first
from seatview.games.dominoes.rules import HAND, HIGHEST, State
from seatview.games.dominoes.tiles import LABELS, OUTRANKING, tidy

_TILES = Labels("tile", LABELS, tidy)


def position(state: State) -> Position:
    return {
        "hands": [[LABELS[tile] for tile in members(hand)] for hand in state.hands[: state.rules.seats]],
        "stock": [LABELS[tile] for tile in reversed(state.stock[: state.stock_count])],
        "first": state.first,
    }


def arrange(states: Array, position: Position) -> None:
    state = states[0]
    if "hands" in position or "stock" in position:
        hands, stock = complete_deal(states, position, _TILES, HAND)
        state["hands"][: len(hands)] = [set_of(hand) for hand in hands]
        state["stock"][: len(stock)] = stock[::-1]

    first = read_first(position, state["rules"]["seats"], state["first"])
    if state["rules"]["opening"] == HIGHEST and state["deals"] == 0:
        held = sum(state["hands"].tolist())
        holder = next(
            s for s, hand in enumerate(state["hands"]) for t in members(hand) if not held & OUTRANKING[t]
        )
        if "first" in position and first != holder:
            warnings.warn(
                f'first={first} is ignored: with opening="highest", seat {holder} opens.', stacklevel=6
            )
        first = holder
    state["first"] = state["to_move"] = first
