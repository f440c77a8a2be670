"""Lines of play by the expert with two seats, at speed: the notes are kept up, and not read afresh each turn.

A critic that sees both hands values a line that is cut short. A move depends only on the mover's view.
"""

from typing import NamedTuple

from seatview.core import Array, Moves, Record, clear, copy, kernel, local
from seatview.engine.kernels import kernels
from seatview.games.hanabi import SPEC
from seatview.games.hanabi.board import score
from seatview.games.hanabi.options import TURNS
from seatview.games.hanabi.rules import State, step
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.conventions import Notes, note_move, take_notes
from seatview_baselines.bots.hanabi.counting import cards_needed
from seatview_baselines.bots.hanabi.expert_features import HIDDEN, POSITION_FIGURES, Sheet, put_position
from seatview_baselines.bots.hanabi.heuristic import Outlook, survey
from seatview_baselines.bots.hanabi.ranking import Candidates, rank_moves
from seatview_baselines.experts.perceptron import forward

CRITIC_FIGURES = 2 * POSITION_FIGURES
_LAST_CARDS = 5  # of the stock

_look, _list_moves = kernels(SPEC).look, kernels(SPEC).list_moves


class Networks(NamedTuple):
    ranker: Array
    critic: Array


class Table(Record):
    state: State
    notes: Notes  # with the mover as seat 0


@kernel
def swap_seats(notes: Notes) -> None:
    """Make them the other seat's notes. They hold only what both know."""
    board, beliefs = notes.board, notes.beliefs
    board.first, board.mover = 1 - board.first, 1 - board.mover
    for place in range(beliefs.shape[1]):
        beliefs[0, place], beliefs[1, place] = beliefs[1, place], beliefs[0, place]
    for wide in (board.colors, board.ranks):
        wide[0], wide[1] = wide[1], wide[0]
    for narrow in (board.told_color, board.told_rank, board.held):
        narrow[0], narrow[1] = narrow[1], narrow[0]


@kernel
def read_table(table: Table) -> None:
    """Take the notes of its state."""
    view = local(View)
    _look(table.state, table.state.to_move, view)
    clear(table.notes)
    take_notes(view, table.notes)


@kernel
def play(table: Table, action: int) -> None:
    state = table.state
    step(state, action)
    note_move(table.notes, state.rules, action, state.board.results[state.board.turn - 1])
    swap_seats(table.notes)


@kernel
def choose(table: Table, ranker: Array, candidates: Candidates) -> int:
    """Fill in the mover's candidates, and return the index of the best."""
    view, moves = local(View), local(Moves)
    _look(table.state, table.state.to_move, view)
    _list_moves(view, moves)
    return rank_moves(view, table.notes, moves, ranker, candidates)


@kernel
def ceiling(table: Table) -> int:
    """The best score that the discards and the turns that are left allow."""
    board = table.state.board
    return board.built + min(cards_needed(table.notes.tally), board.stock + board.last_turns)


@kernel
def value(table: Table, critic: Array, sheet: Sheet) -> float:
    """The expected score. The sheet gets the position as each seat sees it."""
    if table.state.deal_over:
        return score(table.state.board)
    sheet.size = 0
    for steps in range(2):
        _put_as_seen(sheet, table, table.state.to_move ^ steps)
        swap_seats(table.notes)
    return ceiling(table) + sheet.figures[forward(critic, CRITIC_FIGURES, HIDDEN, 1, sheet.figures, 1)]


@kernel
def _put_as_seen(sheet: Sheet, table: Table, seat: int) -> None:
    view, outlook = local(View), local(Outlook)
    _look(table.state, seat, view)
    survey(view, table.notes, outlook)
    put_position(sheet, view, table.notes, outlook)


@kernel
def line_length(table: Table, horizon: int) -> int:
    """In turns. Near the end of the game a line is played out, since the critic cannot count that finely."""
    return horizon if table.state.board.stock > _LAST_CARDS else TURNS


@kernel
def line_value(start: Table, action: int, turns: int, networks: Networks) -> tuple[float, int]:
    """The value of a move once it and the next have taken so many turns, and how many they did take."""
    table, candidates, taken = local(Table), local(Candidates), 1
    copy(table, start)
    play(table, action)
    while taken < turns and not table.state.deal_over:
        play(table, candidates.actions[choose(table, networks.ranker, candidates)])
        taken += 1
    return value(table, networks.critic, candidates.sheet), taken
