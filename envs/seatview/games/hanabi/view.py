"""What a seat knows of a game of Hanabi: the board, the other hands, and every move with its result."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from seatview.core import (
    NONE,
    SEAT,
    Array,
    Axis,
    Bag,
    BaseView,
    Choice,
    Count,
    Moves,
    Set,
    bit,
    has,
    kernel,
    members,
    offer_run,
    seat_after,
    seen_from,
)
from seatview.games.hanabi import actions
from seatview.games.hanabi.actions import LAST_RESULT, MISPLAYED, SHOWN, TOUCHED
from seatview.games.hanabi.board import Board
from seatview.games.hanabi.cards import CARDS, COLOR, COLOR_LABELS, LABELS, RANK
from seatview.games.hanabi.hints import WIDTH, values_at
from seatview.games.hanabi.options import (
    COLORS,
    PLACES,
    RANKS,
    SEATS,
    TURNS,
    Rules,
    hand_size,
    longest_game,
    places_in_hand,
    stock_size,
)
from seatview.games.hanabi.rules import State

CARD = Axis("card", CARDS, lambda rules: LABELS[: RANKS * (rules.colors - 1) + rules.ranks])
A_COLOR = Axis("colour", COLORS, lambda rules: tuple(COLOR_LABELS[: rules.colors]))
A_RANK = Axis("rank", RANKS, lambda rules: range(1, rules.ranks + 1))
PLACE = Axis("place", PLACES, lambda rules: range(1, places_in_hand(rules) + 1))
OTHER = Axis("other seat", SEATS - 1, lambda rules: range(1, rules.seats))
TURN = Axis("turn", TURNS, lambda rules: range(longest_game(rules)))


@dataclass(frozen=True)
class SetByPlace(Set):
    """A set of labels for each place of a hand. Stored as one set, it is encoded in fewer pieces."""

    dtype = np.int32  # type: ignore[assignment]

    def limits(self, rules: Any) -> tuple[int, int]:
        return 0, WIDTH * (places_in_hand(rules) - 1) + len(self.labels(rules)) - 1

    def meaning(self, rules: Any) -> str:
        return f"{super().meaning(rules)} for each place"

    def _export_one(self, value: Any, rules: Any) -> list[Any]:
        labels = self.labels(rules)
        return [[labels[n] for n in members(values_at(value, p))] for p in range(places_in_hand(rules))]


@dataclass(frozen=True)
class MoveLog(Count):
    """A float for each turn. As a `Series`, the log would make the observation ten times as long."""

    def export(self, value: Any, rules: Any, depth: int = 0) -> list[str]:
        names = actions.names(rules)
        return [names[action - 1] for action in value if action]


@dataclass(frozen=True)
class ResultLog(Count):
    def export(self, value: Any, rules: Any, depth: int = 0) -> list[Any]:
        return [_result(result) for result in value if result]


def _result(result: int) -> str | list[int]:
    if result > TOUCHED:
        return [place + 1 for place in members(result - TOUCHED)]
    return f"{LABELS[result - MISPLAYED]} misplayed" if result >= MISPLAYED else LABELS[result - SHOWN]


class View(BaseView):
    rules: Rules
    first: Annotated[int, Choice(SEAT, doc="Who moved first.")]
    to_move: Annotated[int, Choice(SEAT, optional=True, doc="Whose turn it is.")]
    hints: Annotated[int, Count(lambda rules: rules.hints, doc="Hint tokens left.")]
    lives: Annotated[int, Count(lambda rules: rules.lives, doc="Lives left.")]
    stock: Annotated[int, Count(stock_size, doc="Cards in the stock.")]
    last_turns: Annotated[int, Count(lambda rules: rules.seats, doc="Turns left once the stock is empty.")]
    fireworks: Annotated[Array, Count(lambda rules: rules.ranks, per=A_COLOR, doc="The top rank played.")]
    discards: Annotated[Array, Bag(CARD, 3, doc="Cards discarded or misplayed.")]
    held: Annotated[Array, Count(places_in_hand, per=SEAT, doc="Cards in hand.")]
    hands: Annotated[
        Array, Choice(CARD, optional=True, per=(OTHER, PLACE), doc="The other hands, from the next seat's.")
    ]
    colors: Annotated[Array, SetByPlace(A_COLOR, per=SEAT, doc="The colours that the hints leave open.")]
    ranks: Annotated[Array, SetByPlace(A_RANK, per=SEAT, doc="The ranks that the hints leave open.")]
    told_color: Annotated[Array, Set(PLACE, per=SEAT, doc="The cards whose colour a hint has named.")]
    told_rank: Annotated[Array, Set(PLACE, per=SEAT, doc="The cards whose rank a hint has named.")]
    moves: Annotated[
        Array, MoveLog(lambda rules: len(actions.names(rules)), per=TURN, doc="Each action so far, or 0.")
    ]
    results: Annotated[
        Array, ResultLog(LAST_RESULT, per=TURN, doc="The card that it showed, or the places that it touched.")
    ]


@kernel
def view(state: State, seat: int, view: View) -> None:
    rules, board = state.rules, state.board
    show_board(board, seat, view)
    for steps in range(1, rules.seats):
        other = np.uint64(seat_after(rules, seat, steps))
        for place in range(hand_size(rules)):
            view.hands[steps - 1, place] = state.hands[other, place] if place < board.held[other] else NONE


@kernel
def show_board(board: Board, seat: int, view: View) -> None:
    """Fill every field of the game's but `hands`."""
    rules = view.rules
    view.first = seen_from(rules, seat, board.first)
    view.to_move = NONE if view.done else seen_from(rules, seat, board.mover)
    view.hints, view.lives = board.hints, board.lives
    view.stock, view.last_turns = board.stock, board.last_turns
    for color in range(COLORS):
        view.fireworks[color] = board.fireworks[color]
    for card in range(CARDS):
        view.discards[card] = board.discards[card]
    for steps in range(rules.seats):
        other = np.uint64(seat_after(rules, seat, steps))
        view.held[steps] = board.held[other]
        view.told_color[steps], view.told_rank[steps] = board.told_color[other], board.told_rank[other]
        view.colors[steps], view.ranks[steps] = board.colors[other], board.ranks[other]
    for turn in range(board.turn):
        view.moves[turn], view.results[turn] = board.moves[turn], board.results[turn]


@kernel
def legal(view: View, moves: Moves) -> None:
    rules, held = view.rules, view.held[0]
    if view.to_move != 0:
        return
    may_discard = held if view.hints < rules.hints else 0
    offer_run(moves, actions.discarding(rules, 0), actions.discarding(rules, may_discard))
    offer_run(moves, actions.playing(rules, 0), actions.playing(rules, held))
    if view.hints == 0:
        return
    colors = ranks = 0  # the sets of the hints that touch a card, numbered as their actions are
    for other in range(rules.seats - 1):
        for place in range(view.held[other + 1]):
            card = np.uint16(view.hands[other, place])  # unsigned, which spares the test for a negative index
            colors |= bit(other * rules.colors + COLOR[card])
            ranks |= bit(other * rules.ranks + RANK[card])
    first, by_rank = actions.hinting_color(rules, 1, 0), actions.hinting_rank(rules, 1, 0)
    _offer_set(moves, first, actions.hinting_rank(rules, rules.seats, 0), colors | ranks << (by_rank - first))


@kernel
def _offer_set(moves: Moves, first: int, stop: int, chosen: int) -> None:
    """Offer `first` plus each member. Every action is written, and kept or not, which needs no branch."""
    listed = np.uint64(moves.count)
    for action in range(first, stop):
        moves.actions[listed] = action
        listed += np.uint64(has(chosen, action - first))
    moves.count = int(listed)
