"""All of a game of Hanabi that every seat knows, and what each move does to it.

A board follows from the moves and their results alone, so a view's log can be played again on a new one.
"""

from typing import Annotated

import numpy as np

from seatview.core import Array, Record, Small, array, count, first_few, kernel, seat_after
from seatview.games.hanabi.actions import COLOR_HINT, DISCARD, MISPLAYED, PLAY, TOUCHED, card_in, meaning
from seatview.games.hanabi.cards import CARDS, COLOR, RANK, fitting, whole_pack
from seatview.games.hanabi.hints import after_hint, open_at, with_new_card, without_card
from seatview.games.hanabi.options import COLORS, PLACES, SEATS, TURNS, Rules, hand_size


class Board(Record):
    discards: Annotated[Array, array(np.int8, CARDS)]  # misplayed cards too
    fireworks: Annotated[Array, array(np.int8, COLORS)]
    # By seat: the colours and the ranks that the hints leave open, as `hints` packs them.
    colors: Annotated[Array, array(np.int32, SEATS)]
    ranks: Annotated[Array, array(np.int32, SEATS)]
    # By seat: the set of the places whose colour, or rank, a hint has named.
    told_color: Annotated[Array, array(np.int8, SEATS)]
    told_rank: Annotated[Array, array(np.int8, SEATS)]
    held: Annotated[Array, array(np.int8, SEATS)]
    first: Small  # seat 0, except where the seats are numbered from a viewer's
    mover: Small
    turn: Small
    hints: Small
    lives: Small
    stock: Small
    last_turns: Small  # they begin to run out when the stock has
    built: Small  # cards in the fireworks
    moves: Annotated[Array, array(np.int8, TURNS)]
    results: Annotated[Array, array(np.int8, TURNS)]


@kernel
def lay_out(board: Board, rules: Rules, first: int) -> None:
    """Make a blank board that of a fresh deal."""
    board.first = board.mover = first
    board.hints, board.lives, board.last_turns = rules.hints, rules.lives, rules.seats
    board.stock = count(whole_pack(rules))
    for seat in range(rules.seats):
        for _ in range(hand_size(rules)):
            _draw(board, rules, seat)


@kernel
def record(board: Board, rules: Rules, action: int, result: int) -> None:
    """Apply a legal move that had this result."""
    board.moves[board.turn], board.results[board.turn] = action, result
    board.turn += 1
    if board.stock == 0:
        board.last_turns -= 1
    kind, steps, which = meaning(rules, action)
    if kind in (DISCARD, PLAY):
        _put_down(board, rules, card_in(result), kind == PLAY, result >= MISPLAYED)
        _close_up(board, board.mover, which)
        if board.stock and not is_over(board, rules):
            _draw(board, rules, board.mover)
    else:
        board.hints -= 1
        _tell(board, seat_after(rules, board.mover, steps), kind, which, result - TOUCHED)
    board.mover = seat_after(rules, board.mover, 1)


@kernel
def _put_down(board: Board, rules: Rules, card: int, is_play: bool, is_misplay: bool) -> None:
    if is_misplay:
        board.discards[card] += 1
        board.lives -= 1
    elif is_play:
        board.fireworks[COLOR[card]] += 1
        board.built += 1
        if RANK[card] == rules.ranks - 1 and board.hints < rules.hints:
            board.hints += 1
    else:
        board.discards[card] += 1
        board.hints += 1


@kernel
def _tell(board: Board, seat: int, kind: int, value: int, touched: int) -> None:
    still_open = board.colors if kind == COLOR_HINT else board.ranks
    told = board.told_color if kind == COLOR_HINT else board.told_rank
    still_open[seat] = after_hint(still_open[seat], value, touched)
    told[seat] |= touched


@kernel
def _close_up(board: Board, seat: int, place: int) -> None:
    """The card in this place leaves, and the newer ones move down."""
    board.held[seat] -= 1
    board.colors[seat] = without_card(board.colors[seat], place)
    board.ranks[seat] = without_card(board.ranks[seat], place)
    board.told_color[seat] = closed_up(board.told_color[seat], place)
    board.told_rank[seat] = closed_up(board.told_rank[seat], place)


@kernel
def take_out(row: Array, place: int) -> None:
    """Remove an item from a row that has one for each place. The later ones move down, and 0 goes last."""
    for each in range(PLACES - 1):  # all of them, since a loop of varying length is mispredicted
        row[each] = row[np.uint64(each + (each >= place))]
    row[PLACES - 1] = 0


@kernel
def closed_up(places: int, place: int) -> int:
    """A set of places, after the card in this one has left the hand."""
    return places & first_few(place) | places >> 1 & ~first_few(place)


@kernel
def _draw(board: Board, rules: Rules, seat: int) -> None:
    place = board.held[seat]
    board.colors[seat] = with_new_card(board.colors[seat], place, rules.colors)
    board.ranks[seat] = with_new_card(board.ranks[seat], place, rules.ranks)
    board.held[seat] += 1
    board.stock -= 1


@kernel
def allowed(board: Board, seat: int, place: int) -> int:
    """The set of the copies that fit the hints about this card."""
    return fitting(open_at(board.colors[seat], place), open_at(board.ranks[seat], place))


@kernel
def is_playable(board: Board, card: int) -> bool:
    return board.fireworks[COLOR[card]] == RANK[card]


@kernel
def is_over(board: Board, rules: Rules) -> bool:
    return board.lives == 0 or board.last_turns == 0 or board.built == rules.colors * rules.ranks


@kernel
def score(board: Board) -> int:
    return board.built if board.lives else 0
