"""Training on liar's dice."""

from collections.abc import Mapping
from math import comb
from typing import Annotated, Any

import numpy as np

from seatview.core import Array, Record, clear, copy, kernel, local_array
from seatview.core.base import Moves
from seatview.games.liars_dice.bids import BID, FACES, FEWEST_FACES, LIAR, MAX_QUANTITY, ONE
from seatview.games.liars_dice.rules import (
    bid_at,
    dice_in_play,
    matching,
    next_with_dice,
    ones_count_as,
    rungs,
    was_bid,
)
from seatview.games.liars_dice.view import View
from seatview_baselines.bots.liars_dice import expert_features
from seatview_baselines.networks.features import Features, Figure, figures
from seatview_baselines.networks.presets import MIXED, Preset

FEW = 4  # bids are told apart up to this many


def _at_least(chance: float) -> Array:
    """By hidden dice and how many are needed: the chance that at least those count."""
    dice, hits = np.ogrid[: MAX_QUANTITY + 1, : MAX_QUANTITY + 2]
    exactly = (
        np.vectorize(comb, [float])(dice, hits) * chance**hits * (1 - chance) ** np.maximum(dice - hits, 0)
    )
    return exactly[:, ::-1].cumsum(axis=1)[:, ::-1]


# By the faces of a die, from the fewest, and whether ones are wild for the face in question.
AT_LEAST = np.array(
    [[_at_least(counting / faces) for counting in (1, 2)] for faces in range(FEWEST_FACES, FACES + 1)]
)


class Face(Record):
    is_one: Figure
    number: Figure
    own: Figure
    own_bids: Figure
    own_quantity: Figure  # of its latest bid on it
    others_bids: Figure
    others_quantity: Figure
    others_opened: Figure


class Claim(Record):
    face: Face
    quantity: Figure
    needed: Figure  # from the other cups
    chance: Figure
    chance_of_one_less: Figure
    chance_of_one_more: Figure


class Context(Record):
    bids: Annotated[Array, figures(FEW)]
    own_dice: Figure
    other_dice: Figure
    own_ones: Figure
    most_alike: Figure
    standing: Claim


class Move(Record):
    calls: Figure
    raises_by: Annotated[Array, figures(3)]
    same_face: Figure
    best_face: Figure
    claim: Claim


@kernel
def _describe_claim(view: View, faces: Array, quantity: int, face: int, claim: Claim) -> None:
    in_play = dice_in_play(view.dice_held)
    hidden, needed = in_play - view.dice_held[0], quantity - matching(view.rules, view.hand, face)
    chances = AT_LEAST[view.rules.faces - FEWEST_FACES, int(ones_count_as(view.rules, face)), hidden]
    copy(claim.face, faces[face])
    claim.quantity, claim.needed = 2 * quantity / in_play, max(min(2 * needed / hidden, 2), -2)
    claim.chance = chances[max(needed, 0)]
    claim.chance_of_one_less, claim.chance_of_one_more = (
        chances[max(needed - 1, 0)],
        chances[max(needed + 1, 0)],
    )


@kernel
def _describe_faces(view: View, faces: Array) -> int:
    """Return how many bids have been made."""
    rules, in_play, seat, made = view.rules, dice_in_play(view.dice_held), view.opener, 0
    for face in range(rules.faces):
        clear(faces[face])
        faces[face].is_one, faces[face].number = face == ONE, face / rules.faces
        faces[face].own = matching(rules, view.hand, face) / 2
    for rung in range(rungs(rules)):
        if was_bid(view.bids, rung):
            quantity, face = bid_at(rules, rung)
            if seat == 0:
                faces[face].own_bids += 0.5
                faces[face].own_quantity = 2 * quantity / in_play
            else:
                faces[face].others_bids += 0.5
                faces[face].others_quantity = 2 * quantity / in_play
                faces[face].others_opened += made == 0
            seat, made = next_with_dice(rules, view.dice_held, seat), made + 1
    return made


@kernel
def describe(view: View, moves: Moves, context: Context, rows: Array) -> None:
    faces = local_array(Face, FACES)
    context.bids[min(_describe_faces(view, faces), FEW - 1)] = 1
    context.own_dice, context.own_ones = view.dice_held[0] / 5, view.hand[ONE] / 2
    context.other_dice = ((dice_in_play(view.dice_held) - view.dice_held[0]) / 5) ** 0.5
    for face in range(view.rules.faces):
        context.most_alike = max(context.most_alike, faces[face].own)
    if view.quantity:
        _describe_claim(view, faces, view.quantity, view.face, context.standing)
    for index in range(moves.count):
        action, move = moves.actions[index], rows[index]
        quantity, face = (view.quantity, view.face) if action == LIAR else bid_at(view.rules, action - BID)
        _describe_claim(view, faces, quantity, face, move.claim)
        move.calls, move.best_face = action == LIAR, faces[face].own == context.most_alike
        if action != LIAR:
            move.raises_by[max(min(quantity - view.quantity, 2), 0)] = 1
            move.same_face = face == view.face


def _settings(rules: Any) -> Mapping[str, Any]:
    if rules.dice == 1 and rules.seats == 2:
        sizes = {"hidden": (128, 64), "minibatch": 1024, "learning_rate": 3e-3, "gae_lambda": 0.5}
        # Without a few stray opponents it forgets how to answer the bids that it has stopped making.
        mixing = {
            "entropy": 0.16,
            "magnet": 0.15,
            "magnet_rate": 0.01,
            "opponents": {"self": 98, "random": 2},
        }
        return sizes | mixing | {"average": 0.2}
    of_a_deal = MIXED | {
        "network": "moves",
        "hidden": (64, 32),
        "move_hidden": (32, 16),
        "magnet_rate": 0.05,
        "opponents": {"self": 15, "heuristic": 1},
    }
    # Random bids soon run far past the truth, so self-play alone is slow to learn the longer games.
    warm_start = {"clone": "heuristic", "clone_share": 0.2, "entropy": 0.03, "entropy_end": 0.01}
    return of_a_deal | warm_start if rules.match or rules.seats > 2 else of_a_deal


PRESET = Preset(_settings, Features(1, Context, Move, describe), [expert_features.FEATURES])
