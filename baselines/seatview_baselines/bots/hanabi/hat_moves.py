"""The expert's moves with three seats or more. Its hints mean only what `hats` says."""

import numpy as np

from seatview.core import NONE, Moves, count, has, kernel, local, members
from seatview.games.hanabi.actions import COLOR_HINT, discarding, meaning, playing
from seatview.games.hanabi.cards import CARD_OF, OF_CARD, RANK
from seatview.games.hanabi.rules import touched_by
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.conventions import Notes
from seatview_baselines.bots.hanabi.counting import any_surely, cards_needed, chance, named_by, surely
from seatview_baselines.bots.hanabi.hats import number_of, number_to_send, take_notes
from seatview_baselines.bots.hanabi.heuristic import Outlook, discard_loss, own_options, survey

_HARMLESS = 0.02  # the loss of a discard, in the points of `heuristic`
_PLENTY = 5  # hint tokens
_WORTH_A_LIFE = 0.7  # the chance of a play, if the card is otherwise dead
_LEADS_ON, _HELD_ELSEWHERE = 1.5, 2.5  # in ranks, when it picks among sure plays


@kernel
def choose(view: View, moves: Moves) -> int:
    notes, outlook, rules = local(Notes), local(Outlook), view.rules
    take_notes(view, notes)
    survey(view, notes, outlook)
    play, likelihood = _best_play(view, notes, outlook)
    if likelihood == 1:
        return playing(rules, play)

    discard, loss = _best_discard(view, notes, outlook)
    hint = _hint(view, notes, moves)
    has_play, is_unaware = _plays_of_others(view, notes)
    has_time = view.stock >= cards_needed(notes.tally)
    is_cheap = surely(own_options(notes, outlook, play), notes.tally.playable | notes.tally.dead)
    if hint != NONE and is_unaware:
        return hint
    if view.lives > 1 and (view.stock == 0 or (has_time and is_cheap and likelihood >= _WORTH_A_LIFE)):
        return playing(rules, play)
    if view.hints == rules.hints:
        return hint if hint != NONE else moves.actions[moves.count - 1]
    if hint != NONE and (loss > _HARMLESS or (not has_time and (has_play or view.hints >= _PLENTY))):
        return hint
    return discarding(rules, discard)


@kernel
def _best_play(view: View, notes: Notes, outlook: Outlook) -> tuple[int, float]:
    """The place that is likeliest to be playable, and that chance. Of several, the most urgent."""
    best, highest = 0, (-1.0, 0.0)
    for place in range(view.held[0]):
        options, urgency = own_options(notes, outlook, place), 0.0
        for copy in members(options):
            copies = OF_CARD[CARD_OF[copy]]
            urgency += _LEADS_ON * (copies & outlook.leading_on != 0) - RANK[CARD_OF[copy]]
            urgency -= _HELD_ELSEWHERE * (copies & outlook.in_sight != 0)
        merit = chance(options, notes.tally.playable), urgency / max(count(options), 1)
        if merit > highest:
            best, highest = place, merit
    return best, highest[0]


@kernel
def _best_discard(view: View, notes: Notes, outlook: Outlook) -> tuple[int, float]:
    best, least = 0, np.inf
    for place in range(view.held[0]):
        loss = discard_loss(notes, outlook, place)
        if loss < least:
            best, least = place, loss
    return best, least


@kernel
def _plays_of_others(view: View, notes: Notes) -> tuple[bool, bool]:
    """Of the seats with a turn to come: whether any holds a play, and whether one of those knows of none."""
    playable, has_play, is_unaware = notes.tally.playable, False, False
    for seat in range(1, view.rules.seats if view.stock else view.last_turns):
        for place in range(view.held[seat]):
            if OF_CARD[view.hands[seat - 1, place]] & playable:
                has_play = True
                is_unaware |= not any_surely(notes.beliefs[seat], view.held[seat], playable)
    return has_play, is_unaware


@kernel
def _hint(view: View, notes: Notes, moves: Moves) -> int:
    """Of the legal hints that stand for the right number, the one that tells most besides; or NONE."""
    number, best, least = number_to_send(view, notes), NONE, np.inf
    for index in range(moves.count):
        kind, seat, value = meaning(view.rules, moves.actions[index])
        if kind < COLOR_HINT:
            continue
        touched, named = touched_by(view.hands[seat - 1], view.held[seat], kind, value), named_by(kind, value)
        if number_of(notes, view.rules, moves.actions[index], touched) == number:
            left = 1.0
            for place in range(view.held[seat]):
                left *= chance(notes.beliefs[seat, place], named if has(touched, place) else ~named)
            if left < least:
                best, least = moves.actions[index], left
    return best
