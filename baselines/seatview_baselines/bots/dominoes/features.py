"""Training on dominoes."""

from typing import Annotated

from seatview.core import Array, Record, kernel
from seatview.core.base import Moves
from seatview.core.bits import bit, count, has, set_of, without
from seatview.core.schema import NONE
from seatview.games.dominoes.actions import END_OF, PLAY, TILE_OF
from seatview.games.dominoes.rules import HAND, STOCK
from seatview.games.dominoes.tiles import (
    ALL_TILES,
    HIGH,
    LOW,
    NUMBERS,
    PIPS,
    SHOWING,
    TILES,
    pips_in,
    showing_any,
)
from seatview.games.dominoes.view import View
from seatview_baselines.bots.dominoes import expert_features
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset

SEATS = 4
MOST_PIPS = 12
DOUBLES = set_of(tile for tile in range(TILES) if LOW[tile] == HIGH[tile])


class Context(Record):
    tiles_held: Annotated[Array, figures(SEATS)]
    stock: Figure
    unseen: Figure
    own_pips: Figure
    pip_lead: Figure  # over what the next seat would hold of the tiles that it may
    next_may_hold: Figure
    numbers_held: Figure
    opening: Figure


class End(Record):
    """An open end after the move."""

    own: Figure
    none_own: Figure
    own_double: Figure
    unseen: Figure
    stuck: Annotated[Array, figures(SEATS - 1)]  # by other seat
    laid: Annotated[Array, figures(SEATS - 1)]


class Move(Record):
    pips: Figure
    double: Figure
    ends_alike: Figure
    numbers_left: Figure
    own_replies: Figure
    next_replies: Figure
    next_passes: Figure  # the chance, if it holds any of the tiles that it may
    blocks: Figure
    own_of_covered: Figure
    unseen_of_covered: Figure
    made: End
    kept: End


@kernel
def _numbers_in(tiles: int) -> int:
    total = 0
    for number in range(NUMBERS):
        total += tiles & SHOWING[number] != 0
    return total


@kernel
def _describe_end(view: View, number: int, hand: int, unseen: int, end: End) -> None:
    tiles = SHOWING[number]
    end.own, end.none_own = count(hand & tiles) / 3, hand & tiles == 0
    end.own_double = hand & tiles & DOUBLES != 0
    end.unseen = count(unseen & tiles) / 4
    for seat in range(1, view.rules.seats):
        end.stuck[seat - 1] = has(view.stuck_on[seat], number)
        end.laid[seat - 1] = count(view.played_by[seat] & tiles) / 2


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    unseen = ALL_TILES & ~view.hand
    for seat in range(view.rules.seats):
        unseen &= ~view.played_by[seat]
        context.tiles_held[seat] = view.tiles_held[seat] / HAND
    with_next, held = unseen & ~showing_any(view.stuck_on[1]), view.tiles_held[1]
    context.stock, context.unseen = view.stock_count / STOCK, count(unseen) / 21
    context.own_pips, context.numbers_held = pips_in(view.hand) / 40, _numbers_in(view.hand) / NUMBERS
    context.pip_lead = (held * pips_in(with_next) / max(count(with_next), 1) - pips_in(view.hand)) / 15
    context.next_may_hold, context.opening = count(with_next) / 21, view.ends[0] == NONE

    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        tile = TILE_OF[action]
        hand, covered, made, kept = without(view.hand, tile), HIGH[tile], LOW[tile], HIGH[tile]
        if action >= PLAY:
            covered = END_OF[action]
            made, kept = PIPS[tile] - covered, view.ends[0] + view.ends[1] - covered
        fitting, passes = showing_any(bit(made) | bit(kept)), 1.0
        for drawn in range(held):
            passes *= max(count(with_next & ~fitting) - drawn, 0) / max(count(with_next) - drawn, 1)
        move.pips, move.double, move.ends_alike = (
            PIPS[tile] / MOST_PIPS,
            LOW[tile] == HIGH[tile],
            made == kept,
        )
        move.numbers_left, move.own_replies = _numbers_in(hand) / 3 - 1, count(hand & fitting) / 3
        move.next_replies, move.next_passes = count(with_next & fitting) / 6, passes
        move.blocks = (unseen | hand) & fitting == 0
        move.own_of_covered = count(hand & SHOWING[covered]) / 3
        move.unseen_of_covered = count(with_next & SHOWING[covered]) / 4
        _describe_end(view, made, hand, with_next, move.made)
        _describe_end(view, kept, hand, with_next, move.kept)


PRESET = Preset(
    {"network": "moves", "hidden": (64, 32), "greedy": True, "learning_rate": 3e-3},
    Features(1, Context, Move, describe),
    other_features=[expert_features.FEATURES],
)
