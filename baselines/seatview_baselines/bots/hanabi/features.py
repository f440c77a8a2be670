"""Training on Hanabi. The features are facts and card counts: any convention is the network's to find."""

from typing import Annotated

from seatview.core import (
    NONE,
    Array,
    Moves,
    Record,
    Small,
    bit,
    count,
    has,
    highest,
    kernel,
    length,
    local,
    lowest,
)
from seatview.games.hanabi.actions import COLOR_HINT, DISCARD, MISPLAYED, PLAY, TOUCHED, meaning
from seatview.games.hanabi.board import closed_up
from seatview.games.hanabi.cards import OF_CARD, RANK
from seatview.games.hanabi.options import PLACES
from seatview.games.hanabi.rules import touched_by
from seatview.games.hanabi.view import View
from seatview_baselines.bots.hanabi.counting import (
    Tally,
    cards_needed,
    chance,
    count_cards,
    hinted,
    named_by,
    surely,
    told,
    unseen_copies,
)
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import Preset


class Context(Record):
    hints: Figure
    no_hints: Figure
    one_hint: Figure
    lives: Figure
    last_life: Figure
    stock: Figure
    last_round: Figure
    built: Figure
    needed: Figure
    spare_draws: Figure  # discards that the team can afford and still play all that it needs
    own_playable: Figure  # the best chance in the hand
    own_dead: Figure
    own_told: Figure
    just_hinted: Annotated[Array, figures(2)]  # since its last turn, by colour or by rank
    playable_held: Figure  # by the others
    playable_untold: Figure
    next_sure_play: Figure
    next_oldest_critical: Figure  # of its cards that no hint has touched
    last_misplayed: Figure


class Move(Record):
    """A play or a discard has the figures of its card. A hint has those of the newest that it touches."""

    kind: Annotated[Array, figures(4)]
    seat: Figure
    age: Figure
    told: Figure
    oldest_untold: Figure
    # Chances, as the card's holder can count them after the move.
    playable: Figure
    sure_play: Figure
    dead: Figure
    critical: Figure
    # What the last hint to the viewer did to this card of its own.
    hinted: Annotated[Array, figures(2)]  # by colour or by rank, if the viewer has not moved since
    hinted_newest: Figure  # the same, if it was the newest card touched
    hinted_earlier: Figure  # it was the newest, and the viewer has moved since
    hinted_alone: Figure
    # What a hint would touch and tell.
    is_playable: Figure
    is_dead: Figure
    is_critical: Figure
    rank: Figure
    touched: Figure
    touched_playable: Figure
    touched_dead: Figure
    touched_critical: Figure  # that no hint has touched before
    sure_plays: Figure  # that it makes
    sure_discards: Figure
    ruled_out: Figure
    touches_oldest_untold: Figure
    likeliest_is_playable: Figure  # of the touched cards, the one that will seem likeliest to be


class LastHint(Record):
    """The last one given to the viewer, by the places that its cards have now."""

    kind: Small
    touched: Small
    newest: Small  # a set of one place, or none if that card has left
    is_fresh: Small


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    tally, last = local(Tally), local(LastHint)
    count_cards(view, tally)
    _find_last_hint(view, last)
    unseen = unseen_copies(view, tally)
    _describe_position(view, tally, last, context)
    for index in range(moves.count):
        kind, seat, which = meaning(view.rules, moves.actions[index])
        move: Move = rows[index]
        move.kind[kind], move.seat = 1, max(seat - 1, 0) / 2
        if kind in (DISCARD, PLAY):
            _describe_card(view, tally, 0, which, hinted(view, 0, which) & unseen, move)
            _describe_last_hint(last, which, move)
            context.own_playable = max(context.own_playable, move.playable)
            context.own_dead = max(context.own_dead, move.dead)
        else:
            _describe_hint(view, tally, seat, kind, which, move)


@kernel
def _find_last_hint(view: View, last: LastHint) -> None:
    seats, turns = view.rules.seats, length(view.moves)
    mover = 0  # the viewer is to move
    for turn in range(turns - 1, -1, -1):
        mover = mover - 1 if mover else seats - 1
        kind, steps, _ = meaning(view.rules, view.moves[turn])
        if mover + steps != seats:
            continue
        last.kind, last.touched, last.is_fresh = kind, view.results[turn] - TOUCHED, turns - turn < seats
        last.newest = bit(highest(last.touched))
        for own_turn in range(turn + steps, turns, seats):
            kind, _, place = meaning(view.rules, view.moves[own_turn])
            if kind in (DISCARD, PLAY):
                last.touched, last.newest = closed_up(last.touched, place), closed_up(last.newest, place)
        return


@kernel
def _oldest_untold(view: View, seat: int) -> int:
    place = lowest(~told(view, seat))
    return place if place < view.held[seat] else NONE


@kernel
def _describe_position(view: View, tally: Tally, last: LastHint, context: Context) -> None:
    rules, needed, turns = view.rules, cards_needed(tally), length(view.moves)
    context.hints, context.no_hints, context.one_hint = view.hints / 8, view.hints == 0, view.hints == 1
    context.lives, context.last_life = view.lives / 3, view.lives == 1
    context.stock, context.last_round = view.stock / 40, view.stock == 0
    context.needed, context.spare_draws = needed / 25, min(view.stock + rules.seats - needed, 12) / 8
    for color in range(rules.colors):
        context.built += view.fireworks[color] / 25
    context.own_told = count(told(view, 0)) / PLACES
    if last.is_fresh:
        context.just_hinted[last.kind - COLOR_HINT] = 1
    context.last_misplayed = turns > 0 and MISPLAYED <= view.results[turns - 1] <= TOUCHED
    for seat in range(1, rules.seats):
        for place in range(view.held[seat]):
            if OF_CARD[view.hands[seat - 1, place]] & tally.playable:
                context.playable_held += 1 / 3
                context.playable_untold += (not has(told(view, seat), place)) / 3
                if seat == 1 and surely(hinted(view, seat, place) & tally.left, tally.playable):
                    context.next_sure_play = 1
    oldest = _oldest_untold(view, 1)
    if oldest != NONE:
        context.next_oldest_critical = OF_CARD[view.hands[0, oldest]] & tally.critical != 0


@kernel
def _describe_card(view: View, tally: Tally, seat: int, place: int, options: int, move: Move) -> None:
    move.age = (view.held[seat] - 1 - place) / 4
    move.told, move.oldest_untold = has(told(view, seat), place), place == _oldest_untold(view, seat)
    move.playable, move.sure_play = chance(options, tally.playable), surely(options, tally.playable)
    move.dead, move.critical = chance(options, tally.dead), chance(options, tally.critical)


@kernel
def _describe_last_hint(last: LastHint, place: int, move: Move) -> None:
    if not has(last.touched, place):
        return
    move.hinted_alone = count(last.touched) == 1
    if last.is_fresh:
        move.hinted[last.kind - COLOR_HINT], move.hinted_newest = 1, has(last.newest, place)
    else:
        move.hinted_earlier = has(last.newest, place)


@kernel
def _describe_hint(view: View, tally: Tally, seat: int, kind: int, value: int, move: Move) -> None:
    touched = touched_by(view.hands[seat - 1], view.held[seat], kind, value)
    named, likeliest = named_by(kind, value), 0.0
    for place in range(view.held[seat]):
        card, before = view.hands[seat - 1, place], hinted(view, seat, place) & tally.left
        truth, after = OF_CARD[card], before & (named if has(touched, place) else ~named)
        move.ruled_out += count(before & ~after) / (2 * count(before))
        move.sure_plays += surely(after, tally.playable) and not surely(before, tally.playable)
        move.sure_discards += (surely(after, tally.dead) and not surely(before, tally.dead)) / 2
        if not has(touched, place):
            continue
        is_playable, is_dead = truth & tally.playable != 0, truth & tally.dead != 0
        is_critical = truth & tally.critical != 0
        move.touched += 1 / 3
        move.touched_playable += is_playable / 2
        move.touched_dead += is_dead / 2
        move.touched_critical += is_critical and not has(told(view, seat), place)
        move.touches_oldest_untold += place == _oldest_untold(view, seat)
        if chance(after, tally.playable) >= likeliest:
            likeliest, move.likeliest_is_playable = chance(after, tally.playable), is_playable
        if place == highest(touched):
            _describe_card(view, tally, seat, place, after, move)
            move.is_playable, move.is_dead, move.is_critical = is_playable, is_dead, is_critical
            move.rank = RANK[card] / 4


PRESET = Preset(
    {
        "network": "moves",
        "hidden": (64, 32),
        "move_hidden": (48, 32),
        "greedy": True,
        "learning_rate": 3e-3,
        "entropy": 0.03,
        "discount": 0.95,
        "gae_lambda": 0.8,
    },
    Features(1, Context, Move, describe),
)
