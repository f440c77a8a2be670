"""The features of the expert's network, which mean the same at a table of any size."""

from typing import Annotated

import numpy as np

from seatview.core import MAX_SEATS, Array, Moves, Record, array, count, kernel, local
from seatview.games.liars_dice.bids import BID, FACES, LIAR, ONE, WORDS
from seatview.games.liars_dice.rules import bid_at, dice_in_play, matching, ones_count_as
from seatview.games.liars_dice.view import View
from seatview_baselines.bots.liars_dice.levels import Odds, chance_true, reckon
from seatview_baselines.networks.features import Features, Figure, figures

LISTEN = 1.5  # half as much as `hard` does, since good players bluff


class Claim(Record):
    is_one: Figure
    number: Figure
    own: Figure
    needed: Figure  # from the other cups
    boldness: Figure  # how far it is above the mean of all the dice
    chance: Figure  # by the seat's own dice alone
    heard: Annotated[Array, figures(3)]  # and by the bids too, for one less, itself and one more
    backing: Annotated[Array, figures(3)]  # by the bids of this seat, the next and the one before


class Context(Record):
    playing: Annotated[Array, figures(MAX_SEATS - 1)]
    dice: Annotated[Array, figures(3)]  # of the same three seats
    all_dice: Figure
    own_ones: Figure
    most_alike: Figure
    opens: Figure
    has_opened: Figure
    rounds: Figure  # of bids so far
    crawl: Figure  # the share of the rungs so far that have been bid
    standing: Claim


class Move(Record):
    calls: Figure
    raises_by: Annotated[Array, figures(3)]
    same_face: Figure
    best_face: Figure
    claim: Claim


class Reckoning(Record):
    deaf: Odds
    heard: Odds
    seats: Annotated[Array, array(np.int16, 3)]  # this seat, the next and the one before


@kernel
def _describe_claim(view: View, table: Reckoning, quantity: int, face: int, claim: Claim) -> None:
    in_play, own = dice_in_play(view.dice_held), matching(view.rules, view.hand, face)
    expected = in_play * (1 + ones_count_as(view.rules, face)) / FACES
    claim.is_one, claim.number, claim.own = face == ONE, face / FACES, own / 2
    claim.needed = max(min(2 * (quantity - own) / (in_play - view.dice_held[0]), 2), -1)
    claim.boldness = max(min((quantity - expected) / expected**0.5, 4), -4) / 2
    claim.chance = chance_true(view, table.deaf, quantity, face)
    for index in range(3):
        seat = table.seats[index]
        claim.heard[index] = chance_true(view, table.heard, quantity - 1 + index, face)
        claim.backing[index] = 4 * (table.heard.per_die[face, seat] - table.deaf.per_die[face, seat])


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    table, playing, most_alike = local(Reckoning), 0, 0
    reckon(view, 0.0, table.deaf)
    reckon(view, LISTEN, table.heard)
    table.seats[1] = table.deaf.next_seat
    for seat in range(view.rules.seats):
        if view.dice_held[seat]:
            table.seats[2], playing = seat, playing + 1
    for index in range(3):
        context.dice[index] = view.dice_held[table.seats[index]] / 4
    for face in range(FACES):
        most_alike = max(most_alike, matching(view.rules, view.hand, face))
    context.playing[playing - 2], context.all_dice = 1, (dice_in_play(view.dice_held) / 12) ** 0.5
    context.own_ones, context.most_alike = view.hand[ONE] / 2, most_alike / 2
    context.opens, context.has_opened = view.quantity == 0, view.opener == 0
    if view.quantity:
        made = 0
        for word in range(WORDS):
            made += count(view.bids[word])
        context.rounds, context.crawl = min(made / playing, 4) / 2, 2 * made / (FACES * view.quantity)
        _describe_claim(view, table, view.quantity, view.face, context.standing)
    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        quantity, face = (view.quantity, view.face) if action == LIAR else bid_at(view.rules, action - BID)
        _describe_claim(view, table, quantity, face, move.claim)
        move.calls, move.best_face = action == LIAR, matching(view.rules, view.hand, face) == most_alike
        if action != LIAR:
            move.raises_by[max(min(quantity - view.quantity, 2), 0)] = 1
            move.same_face = face == view.face


FEATURES = Features(2, Context, Move, describe)
