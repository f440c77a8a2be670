"""Duel's heuristic, and the evaluation that its predicting bots look ahead to."""

import numpy as np

from seatview.core import kernel, local_array
from seatview.core.base import Moves
from seatview.core.rng import Rng
from seatview.games.duel.rules import STRIKE, SWITCH, TEAM, Rules, State, strike_damage, total_health
from seatview.games.duel.view import View
from seatview_baselines.bot import Baselines, BotSpec, NoParams, best_index
from seatview_baselines.bots.duel.expert import EXPERT
from seatview_baselines.bots.duel.retrace import retrace

# The evaluation's terms, in points of health.
VICTORY = 10.0
CREATURE = 1.5  # one that is alive strikes at full strength, however hurt
MATCH_UP = 0.3  # for each point that a turn of strikes gains
MATCH_UP_A_TURN = 0.2  # and this much more for each turn that it would last, since the foe may switch out


@kernel
def _edge(rules: Rules, own: int, foe: int) -> int:
    """What one element gains on another when both strike."""
    return strike_damage(rules, own, foe) - strike_damage(rules, foe, own)


@kernel
def heuristic(view: View, moves: Moves, params: NoParams, rng: Rng) -> int:
    rules, foe = view.rules, view.revealed[1, view.active[1]]
    now = _edge(rules, view.hand[view.active[0]], foe)
    if now >= 0:
        return STRIKE
    edges = local_array(np.int64, TEAM)
    for slot in range(TEAM):
        own = view.hand[slot]
        survives = view.health[0, slot] > strike_damage(rules, foe, own)
        edges[slot] = _edge(rules, own, foe) if survives else now
    best = best_index(edges, TEAM, rng)
    return SWITCH + best if edges[best] > now else STRIKE


@kernel
def _match_up(world: State) -> float:
    own, foe = world.elements[0, world.active[0]], world.elements[1, world.active[1]]
    dealt, taken = strike_damage(world.rules, own, foe), strike_damage(world.rules, foe, own)
    own_turns = world.health[0, world.active[0]] / max(taken, 1)
    foe_turns = world.health[1, world.active[1]] / max(dealt, 1)
    return (dealt - taken) * (MATCH_UP + MATCH_UP_A_TURN * min(own_turns, foe_turns))


@kernel
def evaluation(world: State) -> float:
    """The lead in health and in living creatures, and the match-up on the field."""
    lead = total_health(world.health, 0) - total_health(world.health, 1)
    if world.deal_over:
        return lead + VICTORY * np.sign(lead)
    creatures = 0
    for slot in range(TEAM):
        creatures += int(world.health[0, slot] > 0) - int(world.health[1, slot] > 0)
    return lead + CREATURE * creatures + _match_up(world)


BASELINES = Baselines(
    bots={"heuristic": BotSpec("Strikes, but switches out of a bad match-up.", heuristic)},
    evaluation=evaluation,
    expert=EXPERT,
    retrace=retrace,
    search_defaults={"search": {"budget": 4000, "floor": 0.01, "margin": 2.0, "step": 2.0}},
)
