"""Leduc poker in words."""

from seatview.core import Array
from seatview.games._heads_up.text import Round, Wording
from seatview.games.leduc_poker.game import CALL, CARDS, FOLD, RAISE, RAISE_BY, View


def _moves(betting: Array, raise_by: int) -> list[str]:
    words, moves = {FOLD: "folded", CALL: "checked", RAISE: f"raised {raise_by}"}, []
    for action in filter(None, betting):
        moves.append(words[action])
        if action == RAISE:
            words[CALL] = "called"
    return moves


def _rounds(view: View) -> list[Round]:
    first, second = map(_moves, view.betting, RAISE_BY)
    return [Round(0, first), Round(view.board, second)] if view.board else [Round(0, first)]


WORDING = Wording(CARDS, _rounds, most_rounds=len(RAISE_BY))
