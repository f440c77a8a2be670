"""Kuhn poker in words."""

from seatview.games._heads_up.text import Round, Wording
from seatview.games.kuhn_poker.game import BET, CARDS, PASS, View

_OPENING = {PASS: "passed", BET: "bet"}
_FACING_A_BET = {PASS: "passed (a fold)", BET: "bet (a call)"}


def _rounds(view: View) -> list[Round]:
    actions = [action for action in view.betting if action]
    moves = [
        (_FACING_A_BET if BET in actions[:turn] else _OPENING)[action] for turn, action in enumerate(actions)
    ]
    return [Round(0, moves)]


WORDING = Wording(CARDS, _rounds, most_rounds=1)
