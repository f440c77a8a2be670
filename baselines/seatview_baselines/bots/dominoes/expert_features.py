"""Version 2 of the features of dominoes, which `expert` reads: beliefs, and a look at the next reply."""

from typing import Annotated

import numpy as np

from seatview.core import (
    NONE,
    Array,
    Moves,
    Record,
    bit,
    clear,
    copy,
    count,
    has,
    kernel,
    local,
    local_array,
    members,
    set_of,
    without,
)
from seatview.games.dominoes.actions import END_OF, PLAY, TILE_OF
from seatview.games.dominoes.rules import MAX_DRAWS, MAX_SEATS, RESERVE
from seatview.games.dominoes.tiles import HIGH, LOW, NUMBERS, PIPS, SHOWING, TILES, pips_in, showing_any
from seatview.games.dominoes.view import View
from seatview_baselines.bots.dominoes.beliefs import THE_STOCK, Beliefs, form_beliefs, holds_none
from seatview_baselines.networks.features import Features, Figure, figures

NEXT = 1
OTHERS = MAX_SEATS - 1
DOUBLES = set_of(tile for tile in range(TILES) if LOW[tile] == HIGH[tile])


class Context(Record):
    tiles_held: Annotated[Array, figures(MAX_SEATS)]
    one_to_go: Annotated[Array, figures(MAX_SEATS)]
    is_ahead: Annotated[Array, figures(OTHERS)]  # the seat would go out first, if nobody got stuck
    pips: Annotated[Array, figures(MAX_SEATS)]  # expected
    lacks: Annotated[Array, figures(OTHERS)]  # the expected count of numbers
    to_draw: Figure
    can_draw: Figure
    pip_lead: Figure
    opening: Figure
    doubles: Figure
    numbers_held: Figure
    longest: Figure
    cover: Figure  # of the numbers on unseen tiles, the share that the hand can follow
    choices: Figure
    best_pass: Figure  # the best of its moves' figures
    least_stuck: Figure


class End(Record):
    """An open end after the move."""

    own: Figure
    none_own: Figure
    own_double: Figure
    unseen: Figure
    is_private: Figure  # only this seat can follow it
    double_unseen: Figure
    lacks: Annotated[Array, figures(OTHERS)]  # the probability, by other seat
    opened: Annotated[Array, figures(OTHERS)]
    declined: Figure  # by the next seat


class Move(Record):
    pips: Figure
    double: Figure
    ends_alike: Figure
    numbers_left: Figure
    longest_left: Figure
    cover: Figure
    own_replies: Figure
    run: Figure  # the share of the hand that links to the ends by its own tiles
    pairs: Figure  # of tiles in the hand that share a number
    hard: Figure  # tiles that few others lead to
    dead: Figure  # and that none does
    passes: Annotated[Array, figures(OTHERS)]  # the probability, if the ends stay as they are
    draws: Figure  # expected of the next seat
    blocks: Figure
    lead_if_blocked: Figure
    stuck: Figure  # the probability that this seat cannot follow a random reply of the next
    may_be_stuck: Figure  # that the next seat holds such a reply
    replies_after: Figure
    own_of_covered: Figure
    unseen_of_covered: Figure
    covered_lacks: Annotated[Array, figures(OTHERS)]
    covered_opened: Annotated[Array, figures(OTHERS)]
    made: End
    kept: End


@kernel
def _describe_number(view: View, beliefs: Beliefs, number: int, end: End) -> None:
    """What does not depend on the move."""
    unseen = beliefs.unseen & SHOWING[number]
    end.unseen, end.double_unseen = count(unseen) / 3 - 1, unseen & DOUBLES != 0
    end.declined = beliefs.declined[NEXT, number] / 2
    for seat in range(1, view.rules.seats):
        end.lacks[seat - 1] = holds_none(beliefs, seat, unseen)
        end.opened[seat - 1] = beliefs.opened[seat, number] / 2


@kernel
def _describe_end(known: End, number: int, hand: int, unseen: int, end: End) -> None:
    copy(end, known)
    own = hand & SHOWING[number]
    end.own, end.none_own, end.own_double = count(own) / 2, own == 0, own & DOUBLES != 0
    end.is_private = own != 0 and not unseen & SHOWING[number]


@kernel
def _shape_of(hand: int, unseen: int) -> tuple[float, float, float, float]:
    """Its numbers, its longest, its cover and its pairs."""
    numbers = longest = covered = pairs = 0
    for number in range(NUMBERS):
        held = count(hand & SHOWING[number])
        numbers, longest, pairs = numbers + (held > 0), max(longest, held), pairs + held * (held - 1) // 2
        covered += count(unseen & SHOWING[number]) * (held > 0)
    return (
        numbers / 3 - 1,
        longest / 2 - 1,
        covered / max(count(unseen), 1) - 1,
        pairs / max(count(hand), 1) - 0.5,
    )


@kernel
def _describe_links(hand: int, unseen: int, ends: int, move: Move) -> None:
    linked, reached = 0, hand & showing_any(ends)
    while reached != linked:
        fresh, linked = reached & ~linked, reached
        for tile in members(fresh):
            reached |= hand & (SHOWING[LOW[tile]] | SHOWING[HIGH[tile]])
    move.run = count(linked) / max(count(hand), 1)
    for tile in members(hand & ~showing_any(ends)):
        leading_to = count(without(hand | unseen, tile) & (SHOWING[LOW[tile]] | SHOWING[HIGH[tile]]))
        move.hard += 1 / (leading_to + 1)
        move.dead += leading_to == 0


@kernel
def _describe_replies(beliefs: Beliefs, hand: int, made: int, kept: int, move: Move) -> None:
    total, stuck, replies, harmless = 1e-9, 0.0, 0.0, 1.0
    for side in range(1 if made == kept else 2):
        end, other = (kept, made) if side else (made, kept)
        for tile in members(beliefs.unseen & SHOWING[end]):
            chance = beliefs.holds[NEXT, tile]
            fitting = count(hand & (SHOWING[other] | SHOWING[PIPS[tile] - end]))
            total, replies = total + chance, replies + chance * fitting
            if fitting == 0:
                stuck, harmless = stuck + chance, harmless * (1 - chance)
    move.stuck, move.may_be_stuck, move.replies_after = stuck / total, 1 - harmless, replies / total / 2


@kernel
def _describe_position(view: View, beliefs: Beliefs, numbers: Array, context: Context) -> float:
    """Return the expected pips of the other side, less those of this one."""
    lead = 0.0
    for seat in range(view.rules.seats):
        pips = 0.0 if seat else float(pips_in(view.hand))
        if seat:
            for tile in members(beliefs.unseen):
                pips += beliefs.holds[seat, tile] * PIPS[tile]
            for number in range(NUMBERS):
                context.lacks[seat - 1] += numbers[number].lacks[seat - 1] / 3
            context.is_ahead[seat - 1] = view.tiles_held[0] <= view.tiles_held[seat]
        context.tiles_held[seat], context.pips[seat] = view.tiles_held[seat] / 4 - 1, pips / 20 - 1
        context.one_to_go[seat] = view.tiles_held[seat] == 1
        lead += pips if seat % 2 else -pips
    to_draw = (view.stock_count - RESERVE) * view.rules.draw
    context.to_draw, context.can_draw = to_draw / MAX_DRAWS, to_draw > 0
    context.pip_lead, context.opening = lead / 20, view.ends[0] == NONE
    context.doubles = count(view.hand & DOUBLES) / 2
    context.numbers_held, context.longest, context.cover, _ = _shape_of(view.hand, beliefs.unseen)
    return lead


@kernel
def _expected_draws(view: View, beliefs: Beliefs, fitting: int) -> float:
    """Of a seat that is stuck."""
    in_stock = 0.0
    for tile in members(beliefs.unseen & fitting):
        in_stock += beliefs.holds[THE_STOCK, tile]
    return min((view.stock_count + 1) / (in_stock + 1), view.stock_count - RESERVE)


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    beliefs, numbers = local(Beliefs), local_array(End, NUMBERS)
    form_beliefs(view, beliefs)
    for number in range(NUMBERS):
        clear(numbers[number])
        _describe_number(view, beliefs, number, numbers[number])
    lead, unseen = _describe_position(view, beliefs, numbers, context), beliefs.unseen
    context.choices, context.least_stuck = moves.count / 4, 1

    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        tile = TILE_OF[action]
        hand, covered, made, kept = without(view.hand, tile), HIGH[tile], LOW[tile], HIGH[tile]
        if action >= PLAY:
            covered = END_OF[action]
            made, kept = PIPS[tile] - covered, view.ends[0] + view.ends[1] - covered
        fitting = SHOWING[made] | SHOWING[kept]
        move.pips, move.double, move.ends_alike = PIPS[tile] / 6 - 1, has(DOUBLES, tile), made == kept
        move.numbers_left, move.longest_left, move.cover, move.pairs = _shape_of(hand, unseen)
        move.own_replies, move.blocks = count(hand & fitting) / 2, (unseen | hand) & fitting == 0
        move.own_of_covered = count(hand & SHOWING[covered]) / 2
        move.unseen_of_covered = numbers[covered].unseen
        nobody_follows = 0.0 if hand & fitting else 1.0
        for seat in range(1, view.rules.seats):
            move.passes[seat - 1] = holds_none(beliefs, seat, fitting)
            move.covered_lacks[seat - 1] = numbers[covered].lacks[seat - 1]
            move.covered_opened[seat - 1] = numbers[covered].opened[seat - 1]
            nobody_follows *= move.passes[seat - 1]
        move.lead_if_blocked = nobody_follows * np.tanh((lead + PIPS[tile]) / 8)
        if view.rules.draw:
            move.draws = move.passes[0] * _expected_draws(view, beliefs, fitting) / 4
        _describe_links(hand, unseen, bit(made) | bit(kept), move)
        _describe_replies(beliefs, hand, made, kept, move)
        _describe_end(numbers[made], made, hand, unseen, move.made)
        _describe_end(numbers[kept], kept, hand, unseen, move.kept)
        context.best_pass = max(context.best_pass, move.passes[0])
        context.least_stuck = min(context.least_stuck, move.may_be_stuck)


FEATURES = Features(2, Context, Move, describe)
