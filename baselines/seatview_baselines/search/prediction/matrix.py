"""What to play in one zero-sum matrix game.

A matrix holds the chooser's payoffs, by its own action id and then by the foe's. `moves` and `answers` are
the sets of its rows and columns that are in use. A choice is a set too: the moves that tie for best.
"""

import numpy as np

from seatview.core import Array, kernel, local_array
from seatview.core.bits import bit, count, members

MAX_WIDTH = 63  # action ids, since a set of them is one integer
_TIE = 1e-9  # sums that are equal on paper may differ by rounding


@kernel
def _highest(worth: Array, moves: int) -> int:
    best, chosen = -np.inf, 0
    for move in members(moves):
        best = max(best, worth[move])
    for move in members(moves):
        if worth[move] >= best - _TIE:
            chosen |= bit(move)
    return chosen


@kernel
def mean_against(matrix: Array, move: int, answers: int) -> float:
    """The worth of a move against a foe that makes each of these answers alike."""
    total = 0.0
    for answer in members(answers):
        total += matrix[move, answer]
    return total / count(answers)


@kernel
def best_moves(worth: Array, matrix: Array, moves: int, answers: int) -> int:
    """The moves of the highest worth. A tie goes to the better mean, so a dominated move never shares one."""
    tied, means = _highest(worth, moves), local_array(np.float64, MAX_WIDTH)
    for move in members(tied):
        means[move] = mean_against(matrix, move, answers)
    return _highest(means, tied)


@kernel
def safest_moves(matrix: Array, moves: int, answers: int) -> int:
    """The moves whose worst case is best."""
    worst = local_array(np.float64, MAX_WIDTH)
    for move in members(moves):
        worst[move] = np.inf
        for answer in members(answers):
            worst[move] = min(worst[move], matrix[move, answer])
    return best_moves(worst, matrix, moves, answers)


@kernel
def equilibrium(matrix: Array, moves: int, answers: int, tableau: Array, mix: Array) -> float:
    """Write the chance of each move in an equilibrium to `mix`, and return the value of the game.

    With every payoff made positive, the foe maximises the sum of its weights while no move earns more than
    1 against them. The simplex method solves that, and the prices of the moves are the chooser's mix.
    `tableau` is room to work in, of the matrix's shape: action 0 is `wait`, so row and column 0 are free for
    the objective and the limits.
    """
    least, most = np.inf, -np.inf
    for move in members(moves):
        for answer in members(answers):
            least, most = min(least, matrix[move, answer]), max(most, matrix[move, answer])
    span = max(most - least, _TIE)

    # Each row and column stands for a variable: an answer's id, or minus a move's id for that move's slack.
    of_row, of_column = local_array(np.int64, MAX_WIDTH), local_array(np.int64, MAX_WIDTH)
    tableau[0, 0] = 0.0
    for answer in members(answers):
        of_column[answer], tableau[0, answer] = answer, -1.0
    for move in members(moves):
        of_row[move], tableau[move, 0] = -move, 1.0
        for answer in members(answers):
            tableau[move, answer] = 1.0 + (matrix[move, answer] - least) / span

    column = _entering(tableau, answers, of_column)
    while column:
        row = _leaving(tableau, moves, of_row, column)
        _pivot(tableau, moves | bit(0), answers | bit(0), row, column)
        of_row[row], of_column[column] = of_column[column], of_row[row]
        column = _entering(tableau, answers, of_column)

    for move in range(len(mix)):
        mix[move] = 0.0
    for column in members(answers):
        if of_column[column] < 0 and tableau[0, column] > _TIE:
            mix[-of_column[column]] = tableau[0, column] / tableau[0, 0]
    return least + (1.0 / tableau[0, 0] - 1.0) * span


@kernel
def _entering(tableau: Array, columns: int, variables: Array) -> int:
    """A column that gains, or 0. Here and in `_leaving` the lowest variable wins, which rules out a cycle."""
    chosen = 0
    for column in members(columns):
        if tableau[0, column] < -_TIE and (chosen == 0 or variables[column] < variables[chosen]):
            chosen = column
    return chosen


@kernel
def _leaving(tableau: Array, rows: int, variables: Array, column: int) -> int:
    """The row whose limit the column meets first. Positive payoffs make sure that there is one."""
    chosen, nearest = 0, np.inf
    for row in members(rows):
        if tableau[row, column] > _TIE:
            room = tableau[row, 0] / tableau[row, column]
            if room < nearest - _TIE or (room <= nearest + _TIE and variables[row] < variables[chosen]):
                chosen, nearest = row, room
    return chosen


@kernel
def _pivot(tableau: Array, rows: int, columns: int, row: int, column: int) -> None:
    scale, tableau[row, column] = 1.0 / tableau[row, column], 1.0
    for each in members(columns):
        tableau[row, each] *= scale
    for other in members(rows & ~bit(row)):
        factor, tableau[other, column] = tableau[other, column], 0.0
        for each in members(columns):
            tableau[other, each] -= factor * tableau[row, each]
