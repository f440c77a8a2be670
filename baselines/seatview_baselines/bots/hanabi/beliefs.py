"""Hands for the viewer that fit what the expert in the other seats has told it, on purpose or not."""

from typing import Annotated

import numpy as np

from seatview.core import (
    Array,
    Bits,
    Moves,
    Record,
    Rng,
    array,
    bit,
    copy,
    copy_items,
    count,
    driver,
    kernel,
    length,
    local,
    pick,
    uniform,
)
from seatview.games.hanabi.board import allowed
from seatview.games.hanabi.cards import CARD_OF
from seatview.games.hanabi.options import PLACES
from seatview.games.hanabi.rules import State, shuffle_stock
from seatview.games.hanabi.view import View, legal, show_board
from seatview_baselines.bots.hanabi import hats
from seatview_baselines.bots.hanabi.conventions import Notes, begin_notes, note_move, take_notes
from seatview_baselines.bots.hanabi.counting import unseen_copies
from seatview_baselines.bots.hanabi.lines import swap_seats
from seatview_baselines.bots.hanabi.ranking import Candidates, rank_moves
from seatview_baselines.bots.hanabi.retrace import STILL_HELD, Hands, follow_turn, recall_deal


class Guess(Record):
    hand: Annotated[Array, array(np.int8, PLACES)]
    copies: Bits  # of the oldest cards, as far as they have been guessed
    weight: Annotated[float, array(np.float64)]


class Model(Record):
    """How the other seat's moves are read."""

    recall: Annotated[int, array(np.int64)]  # how many of the latest moves count
    doubt: Annotated[float, array(np.float64)]  # the likelihood of any move, beside 1 for the expert's own
    slack: Annotated[float, array(np.float64)]  # points by which a move trails, for a factor of e in that
    unconventional: Annotated[float, array(np.float64)]  # the weight of a card that the conventions rule out


@kernel
def _extend(guess: Guess, cards: int, now: Notes, unseen: int, unconventional: float, rng: Rng) -> None:
    """Guess the oldest so many cards, where that has not been done."""
    for place in range(count(guess.copies), cards):
        fitting = allowed(now.board, 0, place) & unseen & ~guess.copies
        likely = fitting & now.beliefs[0, place]
        total = count(likely) + unconventional * count(fitting & ~likely)
        guess.weight *= total
        if not total:
            return
        chosen = pick(rng, likely if uniform(rng) * total < count(likely) else fitting & ~likely)
        guess.hand[place], guess.copies = CARD_OF[chosen], guess.copies | bit(chosen)


@kernel
def _resample(guesses: Array, kept: Array, rng: Rng) -> bool:
    """Systematic resampling, which leaves equal guesses side by side. False if all are impossible."""
    total, last = 0.0, 0
    for index in range(len(guesses)):
        total += guesses[index].weight
        last = index if guesses[index].weight else last
    source, reached, offset = 0, guesses[0].weight, uniform(rng)
    for index in range(len(kept)):
        while source < last and reached <= (index + offset) * total / len(kept):
            source += 1
            reached += guesses[source].weight
        copy(kept[index], guesses[source])
        kept[index].weight = 1.0
    return total > 0


@kernel
def _give_hand(world: State, guess: Guess, unseen: int, rng: Rng) -> None:
    copy_items(world.hands[0], guess.hand)
    shuffle_stock(world, unseen & ~guess.copies, rng)


@kernel
def _likelihood(theirs: View, notes: Notes, action: int, ranker: Array, model: Model) -> float:
    moves, candidates = local(Moves), local(Candidates)
    legal(theirs, moves)
    best = rank_moves(theirs, notes, moves, ranker, candidates)
    for index in range(candidates.count):
        if candidates.actions[index] == action:
            return model.doubt + np.exp((candidates.scores[index] - candidates.scores[best]) / model.slack)
    return model.doubt


@driver
def suit_to_ranker(
    views: Array, ranker: Array, models: Array, key: int, guesses: Array, spare: Array, worlds: Array
) -> int:
    """Give sampled worlds other hands, by a particle filter that follows the partner's moves in order.

    A card is guessed when it is drawn. Return how often the ranker was asked. `guesses` are blank, and at
    least as many as the worlds. If none of them is possible, the worlds stay as they are.
    """
    view: View = views[0]
    model: Model = models[0]
    now, notes, hands, theirs, rng = local(Notes), local(Notes), local(Hands), local(View), local(Rng)
    take_notes(view, now)
    begin_notes(view, notes)
    recall_deal(view, hands)
    copy(theirs, view)
    unseen, turns, asked, rng.position = unseen_copies(view, now.tally), length(view.moves), 0, key
    for index in range(len(guesses)):
        guesses[index].weight = 1.0
    for turn in range(turns):
        unknown = 0
        for place in range(PLACES):
            unknown += hands.cards[0, place] >= STILL_HELD
        if notes.board.mover and unknown and turns - turn <= model.recall:
            swap_seats(notes)
            show_board(notes.board, 0, theirs)
            likelihood, is_new = 0.0, True
            for index in range(len(guesses)):
                guess: Guess = guesses[index]
                _extend(guess, unknown, now, unseen, model.unconventional, rng)
                for place in range(PLACES):
                    card = hands.cards[0, place]
                    card = card if card < STILL_HELD else guess.hand[card - STILL_HELD]
                    is_new |= theirs.hands[0, place] != card
                    theirs.hands[0, place] = card
                if is_new and guess.weight:
                    likelihood, is_new = _likelihood(theirs, notes, view.moves[turn], ranker, model), False
                    asked += 1
                guess.weight *= likelihood
            swap_seats(notes)
            if not _resample(guesses, spare, rng):
                return asked
            guesses, spare = spare, guesses
        note_move(notes, view.rules, view.moves[turn], view.results[turn])
        follow_turn(view, hands, turn)
    _finish(view, now, model.unconventional, guesses, spare, worlds, rng)
    return asked


@driver
def suit_to_hats(views: Array, key: int, guesses: Array, spare: Array, worlds: Array) -> None:
    """The same with more seats, where the code says all that there is to know."""
    now, rng = local(Notes), local(Rng)
    hats.take_notes(views[0], now)
    rng.position = key
    for index in range(len(guesses)):
        guesses[index].weight = 1.0
    _finish(views[0], now, 0.0, guesses, spare, worlds, rng)


@kernel
def _finish(
    view: View, now: Notes, unconventional: float, guesses: Array, spare: Array, worlds: Array, rng: Rng
) -> None:
    unseen = unseen_copies(view, now.tally)
    for index in range(len(guesses)):
        _extend(guesses[index], view.held[0], now, unseen, unconventional, rng)
    if _resample(guesses, spare[: len(worlds)], rng):
        for index in range(len(worlds)):
            _give_hand(worlds[index], spare[index], unseen, rng)
