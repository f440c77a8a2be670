"""The audit's check that a move passes on a seat's own cards, and the stock, only as the rules say.

The check of secrets shows that a view reads neither. This one shows that no move copies them to a member that
a view may read. It knows the moves by their names, and shares no code with the rules.
"""

from itertools import count

import numpy as np

from seatview.core import Array, Finding
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Player, Policy, policy_stream
from seatview.engine.tables import Tables
from seatview.games.hanabi.cards import LABELS, pack_labels

CHECK = "only through hints"


def check_moves(game: Game, policy: Policy, seed: int, deals: int) -> Finding:
    """Make every legal move in each position twice, once with other cards wherever one seat cannot see."""
    tables, player = Tables(game, max(deals // 10, 2)), Player(policy, game)
    tables.reset(derive(seed, CHECK), None)
    rng, compared = policy_stream(seed, CHECK), 0
    for turn in count():
        live = np.flatnonzero(~tables.states["done"])
        if not len(live):
            break
        rows, actions = np.array(
            [(row, action) for row in live.tolist() for action in tables.legal_actions(row)]
        ).T.copy()
        for seat in range(game.num_seats):
            compared += len(rows)
            if fault := _fault(game, tables, rows, actions, seat, rng):
                return Finding(CHECK, False, f"After {turn} moves, {fault}")
        tables.play(live, player.choose(tables, live, turn % game.num_seats, rng))
    detail = f"In {compared:,} moves, nothing but the move's result depended on a seat's cards or the stock."
    return Finding(CHECK, True, detail)


def _fault(
    game: Game, tables: Tables, rows: Array, actions: Array, seat: int, rng: np.random.Generator
) -> str:
    real, other = tables.branch(rows, actions), tables.branch(rows, np.zeros_like(actions))
    _change_the_unseen(game, other.states, actions, seat, rng)
    other.play(other.rows, actions)
    for each in real, other:
        each.states["hands"][:, seat] = each.states["stock"] = 0
    for row in np.flatnonzero(real.states != other.states)[:1]:
        move, member = game.action_name(actions[row]), _difference(real.states[row], other.states[row])
        return f'"{move}" makes state{member} depend on cards that seat {seat} cannot see.'
    return ""


def _change_the_unseen(
    game: Game, states: Array, actions: Array, seat: int, rng: np.random.Generator
) -> None:
    """Put any cards in the seat's hand and the stock, so long as each row's move keeps its result."""
    pack = [LABELS.index(label) for label in pack_labels(game.rules_record)]
    hands, stocks, mover = states["hands"][:, seat], states["stock"], states["to_move"][0]
    new_hands, new_stocks = rng.choice(pack, hands.shape), rng.choice(pack, stocks.shape)
    for action in np.unique(actions):
        rows = np.flatnonzero(actions == action)
        verb, number, *named = game.action_name(action).split()
        if verb == "hint":
            if (mover + int(number)) % game.num_seats == seat:
                fits = np.array([named[0] in label for label in LABELS])
                same_answer = fits[new_hands[rows]] == fits[hands[rows]]
                new_hands[rows] = np.where(same_answer, new_hands[rows], hands[rows])
        elif mover == seat:  # the card is turned face up
            new_hands[rows, int(number) - 1] = hands[rows, int(number) - 1]
        else:  # the seat sees the card that is drawn
            top = states["board"]["stock"][rows] - 1
            new_stocks[rows, top] = stocks[rows, top]
    hands[:], stocks[:] = new_hands, new_stocks


def _difference(one: np.void, other: np.void) -> str:
    """The path to a member in which two records differ."""
    for name in one.dtype.names or ():
        if not np.array_equal(one[name], other[name]):
            return f".{name}{_difference(one[name], other[name])}"
    return ""
