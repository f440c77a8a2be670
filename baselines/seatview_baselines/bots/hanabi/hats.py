"""The expert's code for three seats or more, in which one hint tells every other seat about its hand.

It is the trick of hat-guessing puzzles (Cox et al., 2015). Each hand answers some questions that all can work
out, and the answers make a number. A hint stands for the sum of those numbers, modulo how many hints can be
told apart. A seat sees the other hands, so it subtracts their numbers and is left with its own.
"""

import numpy as np

from seatview.core import (
    NONE,
    Array,
    copy_items,
    count,
    has,
    kernel,
    length,
    local,
    local_array,
    seat_after,
)
from seatview.games.hanabi.actions import COLOR_HINT, DISCARD, PLAY, TOUCHED, meaning
from seatview.games.hanabi.board import record
from seatview.games.hanabi.cards import OF_CARD, OF_COLORS, OF_RANKS
from seatview.games.hanabi.options import COLORS, PLACES, RANKS, Rules
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.conventions import Notes, begin_notes, note_card_gone, settle
from seatview_baselines.bots.hanabi.counting import Tally, any_surely, named_by
from seatview_baselines.bots.hanabi.retrace import Hands, follow_turn, recall_deal

# What a question is worth, beside one that helps to name a needed card: whether a card is playable, or dead.
_FIRST_PLAY, _ANOTHER_PLAY, _FIRST_DEAD, _ANOTHER_DEAD = 12.0, 2.5, 2.5, 0.7
_NEARLY_NAMED = 6.0  # it counts double about a card that is one of so many copies

# The questions that help to name a card: whether it is of the first so many ranks, or colours.
_HALVES = np.array([*OF_RANKS[2 ** np.arange(1, RANKS) - 1], *OF_COLORS[2 ** np.arange(1, COLORS) - 1]])


@kernel
def take_notes(view: View, notes: Notes) -> None:
    """Read the whole log into blank notes. Every seat comes to the same ones."""
    rules, hands = view.rules, local(Hands)
    recall_deal(view, hands)
    begin_notes(view, notes)
    for turn in range(length(view.moves)):
        action, result = view.moves[turn], view.results[turn]
        if meaning(rules, action)[0] in (DISCARD, PLAY):
            note_card_gone(notes, rules, action, result)
        else:
            _read_hint(notes, rules, hands, action, result - TOUCHED)
            record(notes.board, rules, action, result)
        settle(notes, rules)
        follow_turn(view, hands, turn)


@kernel
def _read_hint(notes: Notes, rules: Rules, hands: Hands, action: int, touched: int) -> None:
    board, modulus, left = notes.board, _modulus(notes, rules), number_of(notes, rules, action, touched)
    for seat in range(1, rules.seats):
        if seat != board.mover:
            left -= _answer(
                notes.tally, notes.beliefs[seat], board.held[seat], modulus, hands.cards[seat], NONE
            )
    if board.mover:
        _answer(notes.tally, notes.beliefs[0], board.held[0], modulus, hands.cards[0], left % modulus)
    kind, steps, value = meaning(rules, action)
    target, named = seat_after(rules, board.mover, steps), named_by(kind, value)
    for place in range(board.held[target]):
        notes.beliefs[target, place] &= named if has(touched, place) else ~named


@kernel
def number_to_send(view: View, notes: Notes) -> int:
    hand, modulus, total = local_array(np.int64, PLACES), _modulus(notes, view.rules), 0
    for seat in range(1, view.rules.seats):
        copy_items(hand, notes.beliefs[seat])
        total += _answer(notes.tally, hand, view.held[seat], modulus, view.hands[seat - 1], NONE)
    return total % modulus


@kernel
def number_of(notes: Notes, rules: Rules, action: int, touched: int) -> int:
    """What a hint stands for: by its seat, its kind, and whether it touches that seat's least known card."""
    kind, steps, _ = meaning(rules, action)
    target, focus, most = seat_after(rules, notes.board.mover, steps), 0, 0
    for place in range(notes.board.held[target]):
        options = count(notes.beliefs[target, place] & ~notes.tally.dead)
        if options >= most:
            focus, most = place, options
    signal, signals = (kind == COLOR_HINT) + 2 * (not has(touched, focus)), _signals(notes, rules)
    return (steps - 1) * signals + min(signal, signals - 1)


@kernel
def _signals(notes: Notes, rules: Rules) -> int:
    """How many hints to one seat are told apart. A hand of one rank or colour allows only three of the four.

    That rare hand stops a hint, unless a discard is not allowed either: then the last two count as one.
    """
    return 3 if notes.board.hints == rules.hints else 4


@kernel
def _modulus(notes: Notes, rules: Rules) -> int:
    return (rules.seats - 1) * _signals(notes, rules)


@kernel
def _answer(tally: Tally, hand: Array, held: int, numbers: int, cards: Array, number: int) -> int:
    """Narrow the beliefs about a hand by its number, or with NONE by its cards, and return that number.

    As in arithmetic coding, each question splits the numbers that are left by the chances of its answers.
    """
    first = 0
    while numbers > 1:
        place, kind = _question(tally, hand, held)
        if place == NONE:
            break
        options = count(hand[place])
        for_yes = min(max((numbers * count(hand[place] & kind) + options // 2) // options, 1), numbers - 1)
        if OF_CARD[cards[place]] & kind != 0 if number == NONE else number < first + for_yes:
            hand[place] &= kind
            numbers = for_yes
        else:
            hand[place] &= ~kind
            first, numbers = first + for_yes, numbers - for_yes
    return first


@kernel
def _question(tally: Tally, hand: Array, held: int) -> tuple[int, int]:
    """The place to ask about next, or NONE, and the copies for which the answer is yes."""
    of_play = _ANOTHER_PLAY if any_surely(hand, held, tally.playable) else _FIRST_PLAY
    of_dead = _ANOTHER_DEAD if any_surely(hand, held, tally.dead) else _FIRST_DEAD
    best, best_kind, most = NONE, 0, 0.0
    for place in range(held):
        belief, options = hand[place], max(count(hand[place]), 1)
        needed, of_name = belief & ~tally.dead, 1 + _NEARLY_NAMED / options
        for index in range(len(_HALVES) + 2):
            if index < len(_HALVES):
                kind, among, weight = _HALVES[index], needed, of_name
            elif index == len(_HALVES):
                kind, among, weight = tally.playable, belief, of_play
            else:
                kind, among, weight = tally.dead, belief, of_dead
            worth = weight * count(among & kind) * count(among & ~kind)
            if worth > most * options**2:
                best, best_kind, most = place, kind, worth / options**2
    return best, best_kind
