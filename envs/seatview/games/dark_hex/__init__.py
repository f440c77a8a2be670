"""Dark hex, version 0, on three rows of three hexagons: seat 0 joins the rows, and seat 1 the columns."""

from seatview.games._phantom import boards, phantom_game, rules


class Rules(rules.Rules):
    BOARD = boards.HEX


SPEC = phantom_game("dark_hex", "Hex on nine cells, in which neither seat sees the other's stones.", Rules)
