"""Training on goofspiel."""

from typing import Annotated

from seatview.core import Array, Record, kernel
from seatview.core.base import Moves
from seatview.core.bits import count, first_few, has
from seatview.games.goofspiel.rules import NO_BID, SHOWN, card_of, face_value, worth
from seatview.games.goofspiel.view import View
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import MIXED, Preset

NEAR = 3  # a card's place is told apart up to this far from the prize's


class Context(Record):
    turns_left: Figure
    prize: Figure
    prize_place: Figure  # among those left
    prize_share: Figure
    lead: Figure  # against the points left, as is the next
    lead_if_won: Figure
    strength: Annotated[Array, figures(2)]  # by seat
    foe_overbids: Figure  # on average, against the prize


class Move(Record):
    card: Figure
    over_prize: Figure
    place: Figure
    from_prize_place: Annotated[Array, figures(2 * NEAR + 1)]
    is_lowest: Figure
    is_highest: Figure
    beats: Figure  # the share of the foe's cards
    ties: Figure
    from_foes_match: Annotated[Array, figures(2 * NEAR + 1)]  # the foe's card that ranks as the prize does


@kernel
def _near(distance: int) -> int:
    return max(min(distance, NEAR), -NEAR) + NEAR


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    cards, turns, place, at_stake = view.rules.cards, moves.count, 0, 0
    for prize in range(cards):
        if view.bids[prize] == NO_BID:
            place, at_stake = place + (prize < view.prize), at_stake + face_value(prize)
        elif view.rules.bids == SHOWN:
            context.foe_overbids += (view.opponent_bids[prize] - face_value(prize)) / (cards - turns) / 4
    value, lead = face_value(view.prize), view.totals[0] - view.totals[1]
    context.turns_left, context.prize = 2 * turns / cards - 1, 2 * value / cards - 1
    context.prize_place, context.prize_share = 2 * place / (turns - 1) - 1, value / at_stake
    context.lead = max(min(2 * lead / at_stake, 2), -2)
    context.lead_if_won = max(min(2 * (lead + value) / max(at_stake - value, 1), 2), -2)
    foes = view.opponent_hand if view.rules.bids == SHOWN else view.hand
    usual = turns * (cards + 1) / 2
    context.strength[0], context.strength[1] = 2 * worth(view.hand) / usual - 2, 2 * worth(foes) / usual - 2

    for index in range(turns):
        card = card_of(moves.actions[index])
        move, beaten = rows[index], count(foes & first_few(card))
        move.card, move.over_prize = 2 * face_value(card) / cards - 1, (card - view.prize) / 4
        move.place, move.from_prize_place[_near(index - place)] = 2 * index / (turns - 1) - 1, 1
        move.is_lowest, move.is_highest = index == 0, index == turns - 1
        move.beats, move.ties = 2 * beaten / turns - 1, has(foes, card)
        move.from_foes_match[_near(beaten - place)] = 1


PRESET = Preset(
    MIXED
    | {
        "network": "moves",
        "hidden": (64, 32),
        "move_hidden": (32, 16),
        "magnet_rate": 0.05,
        "opponents": {"self": 7, "heuristic": 1},
    },
    Features(1, Context, Move, describe),
)
