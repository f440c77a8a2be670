"""From a view back to a game: check its log, and guess the viewer's hand and the stock."""

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Rng,
    bit,
    copy,
    count,
    is_showdown,
    kernel,
    length,
    local,
    local_array,
    members,
    pick,
    seat_after,
    words,
)
from seatview.games.hanabi.actions import DISCARD, MISPLAYED, PLAY, SHOWN, TOUCHED, card_in, meaning
from seatview.games.hanabi.board import Board, allowed, is_over, is_playable, lay_out, record, score
from seatview.games.hanabi.cards import CARD_OF, OF_CARD, less_one, whole_pack
from seatview.games.hanabi.options import PLACES, TURNS, Rules, hand_size
from seatview.games.hanabi.rules import State, shuffle_stock
from seatview.games.hanabi.view import View, show_board

IMPOSSIBLE = -1


@kernel
def replay(view: View, board: Board) -> int:
    """Play the view's log on a blank board, with the viewer as seat 0.

    Return the set of the copies that the viewer cannot see, or IMPOSSIBLE if the view breaks a rule.
    """
    rules, unseen = view.rules, whole_pack(view.rules)
    lay_out(board, rules, view.first)
    for turn in range(length(view.moves)):
        action, result = view.moves[turn], view.results[turn]
        if not _can_happen(board, rules, action, result, unseen):
            return IMPOSSIBLE
        record(board, rules, action, result)
        if result <= TOUCHED:
            unseen = less_one(unseen, card_in(result))
    for seat in range(1, rules.seats):
        for place in range(hand_size(rules)):
            card = view.hands[seat - 1, place]
            if (card == NONE) != (place >= board.held[seat]):
                return IMPOSSIBLE
            if card != NONE:
                if not OF_CARD[card] & allowed(board, seat, place) & unseen:
                    return IMPOSSIBLE
                unseen = less_one(unseen, card)
    return unseen


@kernel
def _can_happen(board: Board, rules: Rules, action: int, result: int, unseen: int) -> bool:
    if is_over(board, rules):
        return False
    kind, steps, which = meaning(rules, action)
    if kind not in (DISCARD, PLAY):
        return board.hints > 0 and 0 < result - TOUCHED < bit(
            board.held[seat_after(rules, board.mover, steps)]
        )
    if not SHOWN <= result <= TOUCHED or (kind == DISCARD and board.hints == rules.hints):
        return False
    card = card_in(result)
    is_misplay = kind == PLAY and not is_playable(board, card)
    return (
        is_misplay == (result >= MISPLAYED)
        and OF_CARD[card] & allowed(board, board.mover, which) & unseen != 0
    )


@kernel
def plausible(view: View) -> bool:
    """The log obeys the rules, and gives the other fields."""
    board, expected = local(Board), local(View)
    if replay(view, board) == IMPOSSIBLE or is_showdown(view) != is_over(board, view.rules):
        return False
    copy(expected, view)
    show_board(board, 0, expected)
    for turn in range(board.turn, TURNS):
        expected.moves[turn] = expected.results[turn] = 0
    expected.deals = 1 if is_showdown(view) else 0
    expected.points[0] = expected.scores[0] = score(board) * expected.deals
    here, there, differences = words(view), words(expected), 0
    for word in range(len(here)):
        differences |= here[word] ^ there[word]
    return differences == 0


@kernel
def sample_world(view: View, rng: Rng, state: State) -> bool:
    board, options = state.board, local_array(np.int64, PLACES)
    unseen = replay(view, board)
    if unseen == IMPOSSIBLE:
        return False
    for place in range(board.held[0]):
        options[place] = allowed(board, 0, place) & unseen
    if not can_fill(options, board.held[0]):
        return False
    shuffle_stock(state, unseen & ~draw_hand(options, board.held[0], rng, state.hands[0]), rng)
    for seat in range(1, view.rules.seats):
        for place in range(board.held[seat]):
            state.hands[seat, place] = view.hands[seat - 1, place]
    state.to_move = board.mover
    return True


@kernel
def can_fill(options: Array, held: int) -> bool:
    """Whether each place can have a copy of its own from its set of options, by Hall's theorem."""
    for places in range(1, bit(held)):
        shared = 0
        for place in members(places):
            shared |= options[place]
        if count(shared) < count(places):
            return False
    return True


@kernel
def draw_hand(options: Array, held: int, rng: Rng, hand: Array) -> int:
    """Write the cards of a hand that `can_fill` allows, and return the set of their copies.

    Each place draws by itself, and the hand starts again if two take one copy. So all ways to fill it are
    equally likely. If there is any way, at least one try in `held` factorial succeeds, which is 120 at most.
    """
    taken = place = 0
    while place < held:
        chosen = pick(rng, options[place])
        hand[place] = CARD_OF[chosen]
        taken, place = (0, 0) if taken & bit(chosen) else (taken | bit(chosen), place + 1)
    return taken
