"""The standard vector of the Hanabi Learning Environment, which has 658 bits for two seats."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from seatview.core import NONE, Array, count, driver, has, highest, kernel, length, local, members
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.seat_view import SeatView
from seatview.errors import InvalidInput
from seatview.games.hanabi.actions import (
    COLOR_HINT,
    DISCARD,
    MISPLAYED,
    PLAY,
    RANK_HINT,
    TOUCHED,
    card_in,
    meaning,
)
from seatview.games.hanabi.board import Board, lay_out, record
from seatview.games.hanabi.cards import COLOR, RANK, whole_pack
from seatview.games.hanabi.hints import open_at
from seatview.games.hanabi.options import (
    RANKS,
    Rules,
    copies,
    hand_size,
    pack_size,
    places_in_hand,
    stock_size,
)
from seatview.games.hanabi.view import View

_KINDS = 4


def standard_size(game: GameLike) -> int:
    """The length of the standard vector: 658, 956, 1,041 and 1,280 for two to five seats.

    Args:
        game: Hanabi under some options, or its name, such as `"hanabi(seats=3)"`.
    """
    rules = _hanabi(game).rules_record
    cards, places, values = rules.colors * rules.ranks, places_in_hand(rules), rules.colors + rules.ranks
    hands = (rules.seats - 1) * places * cards + rules.seats
    board = stock_size(rules) + cards + rules.hints + rules.lives
    last_move = 2 * rules.seats + _KINDS + values + 2 * places + cards + 2
    return hands + board + pack_size(rules) + last_move + rules.seats * places * (cards + values)


def standard_vector(observation: Any, game: GameLike | None = None) -> Array:
    """What the Hanabi Learning Environment and OpenSpiel show this seat, as float32 zeros and ones.

    Args:
        observation: A view, an observation or a batch of observations. Each of the last two may be the flat
            array or the dict that holds it. A batch gives a row for each.
        game: Hanabi under the observation's options, or its name. By default it is the view's own game, or
            else `"hanabi"`.
    """
    if isinstance(observation, SeatView):
        loaded = _hanabi(game or observation.game)  # type: ignore[arg-type]
        flat: Any = loaded.encode(observation)
    else:
        loaded = _hanabi(game or "hanabi")
        flat = observation.get("observation") if isinstance(observation, Mapping) else observation
    batched = _is_batch(flat)
    views = loaded.read_views(np.atleast_2d(loaded.check_floats(flat, batched)))
    vectors = np.zeros((len(views), standard_size(loaded)), np.float32)
    _write_all(views, vectors)
    return vectors if batched else vectors[0]


def _hanabi(game: GameLike) -> Game:
    loaded = load_game(game)
    if loaded.spec.View is not View:
        raise InvalidInput(f"The standard vector is one of Hanabi, not of {loaded}.")
    return loaded


def _is_batch(flat: Any) -> bool:
    try:
        return np.ndim(flat) > 1
    except ValueError:  # ragged, which `check_floats` words
        return False


@driver
def _write_all(views: Array, vectors: Array) -> None:
    for row in range(len(views)):
        write_vector(views[row], vectors[row])


@kernel
def write_vector(view: View, bits: Array) -> None:
    """Set the ones of a vector of zeros. Each section starts `at` the end of the one before."""
    at = _hands(view, bits, 0)
    at = _board(view, bits, at)
    at = _last_move(view, bits, at)
    _knowledge(view, bits, at)


@kernel
def _one_hot(bits: Array, at: int, size: int, index: int) -> int:
    if index != NONE:
        bits[at + index] = 1
    return at + size


@kernel
def _thermometer(bits: Array, at: int, size: int, level: int) -> int:
    for index in range(level):
        bits[at + index] = 1
    return at + size


@kernel
def _card(rules: Rules, bits: Array, at: int, card: int) -> int:
    index = NONE if card == NONE else COLOR[card] * rules.ranks + RANK[card]
    return _one_hot(bits, at, rules.colors * rules.ranks, index)


@kernel
def _hands(view: View, bits: Array, at: int) -> int:
    rules = view.rules
    for seat in range(1, rules.seats):
        for place in range(hand_size(rules)):
            at = _card(rules, bits, at, view.hands[seat - 1, place])
    for seat in range(rules.seats):
        bits[at + seat] = view.held[seat] < hand_size(rules)
    return at + rules.seats


@kernel
def _board(view: View, bits: Array, at: int) -> int:
    rules = view.rules
    at = _thermometer(bits, at, count(whole_pack(rules)) - rules.seats * hand_size(rules), view.stock)
    for color in range(rules.colors):
        at = _one_hot(bits, at, rules.ranks, view.fireworks[color] - 1)
    at = _thermometer(bits, at, rules.hints, view.hints)
    at = _thermometer(bits, at, rules.lives, view.lives)
    for color in range(rules.colors):
        for rank in range(rules.ranks):
            at = _thermometer(bits, at, copies(rules, rank), view.discards[RANKS * color + rank])
    return at


@kernel
def _last_move(view: View, bits: Array, at: int) -> int:
    rules, last = view.rules, length(view.moves) - 1
    mover = kind = target = which = card = NONE
    touched, scored = 0, False
    if last >= 0:
        kind, steps, which = meaning(rules, view.moves[last])
        mover = (view.first + last) % rules.seats
        if steps:
            target, touched = (mover + steps) % rules.seats, view.results[last] - TOUCHED
        else:
            card, scored = card_in(view.results[last]), kind == PLAY and view.results[last] < MISPLAYED
    at = _one_hot(bits, at, rules.seats, mover)
    at = _one_hot(bits, at, _KINDS, 1 - kind if kind in (DISCARD, PLAY) else kind)  # here plays come first
    at = _one_hot(bits, at, rules.seats, target)
    at = _one_hot(bits, at, rules.colors, which if kind == COLOR_HINT else NONE)
    at = _one_hot(bits, at, rules.ranks, which if kind == RANK_HINT else NONE)
    for place in members(touched):
        bits[at + place] = 1
    at = _one_hot(bits, at + hand_size(rules), hand_size(rules), NONE if card == NONE else which)
    at = _card(rules, bits, at, card)
    bits[at] = scored
    bits[at + 1] = scored and RANK[card] == rules.ranks - 1 and view.hints > _hints_before(view, last)
    return at + 2


@kernel
def _hints_before(view: View, turn: int) -> int:
    board = local(Board)
    lay_out(board, view.rules, view.first)
    for earlier in range(turn):
        record(board, view.rules, view.moves[earlier], view.results[earlier])
    return board.hints


@kernel
def _knowledge(view: View, bits: Array, at: int) -> None:
    rules = view.rules
    for seat in range(rules.seats):
        for place in range(hand_size(rules)):
            colors, ranks = open_at(view.colors[seat], place), open_at(view.ranks[seat], place)
            for color in members(colors):
                for rank in members(ranks):
                    bits[at + color * rules.ranks + rank] = 1
            at += rules.colors * rules.ranks
            at = _one_hot(
                bits, at, rules.colors, highest(colors) if has(view.told_color[seat], place) else NONE
            )
            at = _one_hot(bits, at, rules.ranks, highest(ranks) if has(view.told_rank[seat], place) else NONE)
