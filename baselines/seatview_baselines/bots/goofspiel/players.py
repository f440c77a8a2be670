"""Bots for goofspiel, and the worth of a position."""

from typing import Annotated

from seatview.core import Record, kernel
from seatview.core.base import Moves
from seatview.core.bits import count, first_few, members
from seatview.core.options import Real
from seatview.core.rng import Rng, uniform
from seatview.games.goofspiel.rules import NO_BID, State, face_value
from seatview.games.goofspiel.view import View
from seatview_baselines.bot import Baselines, BotSpec
from seatview_baselines.bots.goofspiel.expert import EXPERT
from seatview_baselines.bots.goofspiel.retrace import retrace


class Params(Record):
    overbid: Annotated[float, Real(0.75, 0.0, 1.0, "The chance that it bids the next card up.")]


@kernel
def bid_near_the_prize(view: View, moves: Moves, params: Params, rng: Rng) -> int:
    """The third lowest of the prizes left gets the third lowest of the cards left, or the fourth."""
    place = 0
    for prize in range(view.prize):
        place += view.bids[prize] == NO_BID
    if uniform(rng) < params.overbid:
        place = min(place + 1, moves.count - 1)
    return moves.actions[place]  # the moves are listed lowest first


@kernel
def evaluation(world: State) -> float:
    """Seat 0's lead, and what it would add if both seats bid their remaining cards at random."""
    lead, turns_left = world.totals[0] - world.totals[1], world.rules.cards - world.turn
    if turns_left == 0:
        return float(lead)
    at_stake = edge = 0
    for turn in range(world.turn, world.rules.cards):
        at_stake += face_value(world.stock[turn])
    for card in members(world.hands[0]):
        edge += count(world.hands[1] & first_few(card)) - count(world.hands[1] & ~first_few(card + 1))
    return lead + at_stake * edge / (turns_left * turns_left)


BASELINES = Baselines(
    bots={
        "heuristic": BotSpec("Bids a card that ranks about as the prize does.", bid_near_the_prize, Params)
    },
    evaluation=evaluation,
    expert=EXPERT,
    retrace=retrace,
    search_defaults={
        "pimc": {"samples": 100},
        "ismcts": {"simulations": 2000, "playout": "random"},
        "search": {"budget": 1000, "floor": 0.01, "margin": 2.0, "step": 2.0, "guesses": 1},
    },
)
