"""Training on duel."""

from typing import Annotated

from seatview.core import Array, Record, kernel
from seatview.core.base import Moves
from seatview.core.schema import NONE
from seatview.games.duel.rules import ELEMENTS, SEATS, STRIKE, SWITCH, TEAM, beats, strike_damage
from seatview.games.duel.view import View
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import MIXED, Preset

KINDS = 3  # strike, ambush and switch
SAME, BETTER, WORSE = range(ELEMENTS)
FEW = 4  # strikes that a creature can take are told apart up to this


class Creature(Record):
    """Against the other seat's active one. All is 0 once it has fallen."""

    health: Figure
    match_up: Annotated[Array, figures(ELEMENTS)]  # none while it is hidden
    lasts: Annotated[Array, figures(FEW)]
    falls_to_ambush: Figure


class Side(Record):
    active: Creature
    next_in: Creature
    last_in: Creature
    last_move: Annotated[Array, figures(KINDS)]
    habits: Annotated[Array, figures(KINDS)]  # shares of its moves so far


class Context(Record):
    turn: Figure
    turns_left: Figure
    lead: Figure
    own: Side
    foe: Side


class Move(Record):
    kind: Annotated[Array, figures(KINDS)]
    fights: Creature  # the one on the field after the move


@kernel
def _describe_creature(view: View, seat: int, slot: int, creature: Creature) -> None:
    rules, health = view.rules, view.health[seat, slot]
    if health == 0:
        return
    element = view.revealed[1, slot] if seat else view.hand[slot]
    other = view.revealed[1 - seat, view.active[1 - seat]]
    creature.health, creature.falls_to_ambush = health / rules.health, health <= rules.ambush
    if element != NONE:
        creature.match_up[SAME if element == other else BETTER if beats(element, other) else WORSE] = 1
        creature.lasts[min((health - 1) // max(strike_damage(rules, other, element), 1), FEW - 1)] = 1


@kernel
def _kind(action: int) -> int:
    return min(action, SWITCH) - STRIKE


@kernel
def _describe_side(view: View, seat: int, side: Side) -> None:
    _describe_creature(view, seat, view.active[seat], side.active)
    benched = 0
    for slot in range(TEAM):
        if slot != view.active[seat] and view.health[seat, slot]:
            _describe_creature(view, seat, slot, side.last_in if benched else side.next_in)
            benched += 1
    for turn in range(view.turn):
        side.habits[_kind(view.moves[seat, turn])] += 1 / (view.turn + 1)
    if view.turn:
        side.last_move[_kind(view.moves[seat, view.turn - 1])] = 1


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    context.turn, context.turns_left = view.turn / view.rules.turns, 1 / (view.rules.turns - view.turn)
    for seat in range(SEATS):
        for slot in range(TEAM):
            context.lead += (1 - 2 * seat) * view.health[seat, slot] / view.rules.health
    _describe_side(view, 0, context.own)
    _describe_side(view, 1, context.foe)
    for index in range(moves.count):
        action = moves.actions[index]
        rows[index].kind[_kind(action)] = 1
        slot = action - SWITCH if action >= SWITCH else view.active[0]
        _describe_creature(view, 0, slot, rows[index].fights)


PRESET = Preset(
    MIXED | {"network": "moves", "hidden": (64, 64), "move_hidden": (32, 16), "magnet_rate": 0.05},
    Features(1, Context, Move, describe),
)
