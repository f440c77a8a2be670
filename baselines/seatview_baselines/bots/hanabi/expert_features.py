"""A position and a move with two seats, as figures for a small network. They rest on the conventions."""

from typing import Annotated

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Record,
    Small,
    array,
    bit,
    copy_items,
    count,
    kernel,
    local_array,
    lowest,
)
from seatview.games.hanabi.actions import COLOR_HINT, DISCARD, PLAY, meaning
from seatview.games.hanabi.cards import CARD_OF, CARDS, OF_CARD, OF_RANKS, RANK
from seatview.games.hanabi.options import COLORS, PLACES, RANKS
from seatview.games.hanabi.rules import touched_by
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.conventions import Notes, chop, read_hint, read_silence
from seatview_baselines.bots.hanabi.counting import cards_needed, chance, is_one_card, surely
from seatview_baselines.bots.hanabi.heuristic import Outlook, discard_loss, own_options

POSITION_FIGURES, MOVE_FIGURES = 54, 33
FIGURES = POSITION_FIGURES + MOVE_FIGURES
HIDDEN = 64  # the width of a network
MOST_ROWS = 7
PARTNER = 1


class Sheet(Record):
    """Figures in the order in which they were put, with room for a network's activations after them."""

    figures: Annotated[Array, array(np.float32, MOST_ROWS * (FIGURES + 2 * HIDDEN + 1))]
    size: Small


@kernel
def put(sheet: Sheet, figure: float) -> None:
    sheet.figures[sheet.size] = figure
    sheet.size += 1


@kernel
def put_position(sheet: Sheet, view: View, notes: Notes, outlook: Outlook) -> None:
    _put_clocks(sheet, view, notes)
    _put_cards_to_come(sheet, view, notes, outlook)
    _put_own_hand(sheet, view, notes, outlook)
    _put_partners_hand(sheet, view, notes, outlook)
    _put_partners_beliefs(sheet, view, notes, outlook, notes.beliefs[PARTNER])


@kernel
def _put_clocks(sheet: Sheet, view: View, notes: Notes) -> None:
    needed = cards_needed(notes.tally)
    spare_draws = view.stock + view.last_turns - needed
    put(sheet, view.stock / 20 - 1)
    put(sheet, needed / 12 - 1)
    put(sheet, min(max(spare_draws, -3), 12) / 5 - 1)
    put(sheet, view.hints / 4 - 1)
    put(sheet, view.last_turns == 1)
    for limit in (0, 1, 2, 4, 8):
        put(sheet, view.stock <= limit)
    for limit in (0, 1, 2, 4):
        put(sheet, spare_draws <= limit)
    for tokens in (0, 1, 2, 7, 8):
        put(sheet, view.hints == tokens)
    put(sheet, view.lives == 1)
    put(sheet, view.lives == 2)


@kernel
def _put_cards_to_come(sheet: Sheet, view: View, notes: Notes, outlook: Outlook) -> None:
    """Of the needed cards that the partner does not hold. A last copy may lie too deep for those above it."""
    tally, missing, playable, lowest_firework = notes.tally, 0, 0, RANKS
    for card in range(CARDS):
        copies = OF_CARD[card]
        if not copies & (tally.dead | outlook.in_sight):
            missing += 1
            playable += copies & tally.playable != 0
    for color in range(COLORS):
        lowest_firework = min(lowest_firework, view.fireworks[color])
    put(sheet, missing / 10 - 1)
    put(sheet, min(missing / max(view.stock, 1), 2.0))
    put(sheet, playable / 3)
    put(sheet, lowest_firework / 2 - 1)
    for rank in range(1, RANKS):
        put(sheet, count(outlook.unseen & tally.critical & OF_RANKS[bit(rank)]) / 2)


@kernel
def _put_own_hand(sheet: Sheet, view: View, notes: Notes, outlook: Outlook) -> None:
    tally, playable, dead, critical, plays, known, least_loss = notes.tally, 0.0, 0.0, 0.0, 0, 0, 2.0
    for place in range(view.held[0]):
        options = own_options(notes, outlook, place)
        playable += chance(options, tally.playable)
        dead += chance(options, tally.dead)
        critical += chance(options, tally.critical)
        plays += surely(options, tally.playable)
        known += is_one_card(options) and not options & (tally.dead | tally.playable)
        least_loss = min(least_loss, discard_loss(notes, outlook, place))
    put(sheet, playable / 2)
    put(sheet, dead / 2)
    put(sheet, critical / 2)
    put(sheet, plays / 2)
    put(sheet, plays > 0)
    put(sheet, known / 2)
    put(sheet, np.sqrt(least_loss))
    put(sheet, chop(tally, notes.beliefs[0], view.held[0]) == NONE)


@kernel
def _put_partners_hand(sheet: Sheet, view: View, notes: Notes, outlook: Outlook) -> None:
    tally, seen, needed, playable, critical, following, worth = notes.tally, 0, 0, 0, 0, 0, 0.0
    for place in range(view.held[PARTNER]):
        card = view.hands[0, place]
        if not OF_CARD[card] & (tally.dead | seen):
            seen |= OF_CARD[card]
            needed += 1
            playable += OF_CARD[card] & tally.playable != 0
            critical += OF_CARD[card] & tally.critical != 0
            following += RANK[card] > 0 and OF_CARD[card - 1] & tally.playable != 0
            worth += (RANKS - 1 - RANK[card]) * (OF_CARD[card] & tally.playable == 0)
    put(sheet, needed / 3)
    put(sheet, playable / 2)
    put(sheet, critical / 2)
    put(sheet, following / 2)
    put(sheet, worth / 5)


@kernel
def _put_partners_beliefs(sheet: Sheet, view: View, notes: Notes, outlook: Outlook, hand: Array) -> None:
    """How well they serve it, given the cards that it really holds."""
    tally, claimed, plays, misplays, errors, known, kept = notes.tally, 0, 0, 0, 0, 0, 0
    has_discard, doubt, hope = False, 0.0, 0.0
    for place in range(view.held[PARTNER]):
        truth, belief = OF_CARD[view.hands[0, place]], hand[place]
        errors += not belief & truth
        has_discard |= surely(belief, tally.dead)
        if surely(belief, tally.playable):
            misplays += not truth & tally.playable
            plays += truth & tally.playable & ~claimed != 0
            claimed |= truth
        elif not truth & tally.dead:
            known += is_one_card(belief)
            kept += surely(belief, ~tally.dead)
            doubt += 1 - np.sqrt(chance(belief, truth))
            hope += chance(belief, tally.playable) * (truth & tally.playable != 0)
    put(sheet, plays / 2)
    put(sheet, plays > 0)
    put(sheet, misplays)
    put(sheet, errors)
    put(sheet, has_discard)
    put(sheet, known / 2)
    put(sheet, kept / 2)
    put(sheet, doubt / 2)
    put(sheet, hope)
    at_risk = chop(tally, hand, view.held[PARTNER])
    card = view.hands[0, max(at_risk, 0)]
    truth = 0 if at_risk == NONE else OF_CARD[card]
    is_only_one_held = count(truth & outlook.in_sight) == 1
    put(sheet, is_only_one_held * min(outlook.losses[card], 0.6) * 2)
    put(sheet, truth & tally.critical != 0)
    put(sheet, truth & tally.playable != 0)


@kernel
def put_move(sheet: Sheet, view: View, notes: Notes, outlook: Outlook, action: int, shortfall: float) -> None:
    """`shortfall` is how much less `heuristic` makes of the move than of its best."""
    tally, hand = notes.tally, local_array(np.int64, PLACES)
    kind, _, which = meaning(view.rules, action)
    copy_items(hand, notes.beliefs[PARTNER])
    options = touched = 0
    if kind in (DISCARD, PLAY):
        options = own_options(notes, outlook, which)
        read_silence(notes, view.rules, kind, hand)
    else:
        touched = touched_by(view.hands[0], view.held[PARTNER], kind, which)
        read_hint(tally, hand, view.held[PARTNER], kind, which, touched)
    put(sheet, shortfall)
    put(sheet, np.exp(-5 * shortfall))
    for each in (DISCARD, PLAY, COLOR_HINT):
        put(sheet, kind == each)
    put(sheet, count(touched) / 2)
    put(sheet, kind == DISCARD and which == chop(tally, notes.beliefs[0], view.held[0]))
    put(sheet, min(2 * discard_loss(notes, outlook, which), 3.0) if kind == DISCARD else 0.0)
    put(sheet, 2 * np.sqrt(1 - chance(options, tally.playable)) if kind == PLAY else 0.0)
    _put_card(sheet, view, notes, outlook, options)
    _put_partners_beliefs(sheet, view, notes, outlook, hand)


@kernel
def _put_card(sheet: Sheet, view: View, notes: Notes, outlook: Outlook, options: int) -> None:
    """The chances of a card that leaves the hand."""
    tally, held_too, awaited, leading_on_here = notes.tally, 0, 0, 0
    for place in range(view.held[PARTNER]):
        card = view.hands[0, place]
        held_too |= OF_CARD[card] & ~tally.dead
        if RANK[card] and is_one_card(notes.beliefs[PARTNER, place]):
            awaited |= OF_CARD[card - 1]
    for place in range(view.held[0]):
        other = own_options(notes, outlook, place)
        if is_one_card(other) and RANK[CARD_OF[lowest(other)]]:
            leading_on_here |= OF_CARD[CARD_OF[lowest(other)] - 1]
    for kind in (
        tally.playable,
        tally.dead,
        tally.critical,
        held_too,
        outlook.leading_on,
        awaited,
        leading_on_here,
    ):
        put(sheet, chance(options, kind))
    for rank in range(RANKS):
        put(sheet, chance(options, OF_RANKS[bit(rank)] & ~tally.dead))
