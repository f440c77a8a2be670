"""Phantom tic-tac-toe, version 0: three in a line win, and a full board without one is a draw."""

from seatview.games._phantom import boards, phantom_game, rules


class Rules(rules.Rules):
    BOARD = boards.TIC_TAC_TOE


SPEC = phantom_game("phantom_ttt", "Tic-tac-toe in which neither seat sees the other's marks.", Rules)
