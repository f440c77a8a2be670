"""The network, from self-play on single deals at the tables that matches pass through."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import seatview
from seatview.core import MAX_SEATS, Moves, Rng, below, kernel, stream, uniform
from seatview.games.liars_dice import SPEC, rules, view
from seatview.games.liars_dice.bids import BID, FACES, LIAR, MAX_DICE
from seatview_baselines.bots.liars_dice.expert import actions_in_reach
from seatview_baselines.bots.liars_dice.expert_features import FEATURES
from seatview_training.experts.checkpoints import train_checkpoint

STEPS = 8_000_000
TABLE, ACCIDENT = rules.ROLL + 1, rules.ROLL + 2  # the purposes of random streams
PLAYING = np.array([2, 3, 3, 3, 4, 4, 4, 5, 5, 6])  # one of each list is drawn for a deal
MOST_HELD = np.array([1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 6])
EVEN_ONE_IN = 4  # deals, every seat holds the most
BLIND_ONE_IN = 3
ACCIDENTS = 0.1  # their probability, for each seat beyond two

_actions_in_reach = kernel(actions_in_reach)


@kernel
def _deal(state: rules.State) -> None:
    rules.deal(state)
    rng = stream(state, TABLE, 0)
    playing, most = PLAYING[below(rng, len(PLAYING))], MOST_HELD[below(rng, len(MOST_HELD))]
    is_even = below(rng, EVEN_ONE_IN) == 0
    for seat in range(MAX_SEATS):
        state.dice_held[seat] = 0 if seat >= playing else most if is_even else 1 + below(rng, most)
        rules.roll(rng, state.dice_held[seat], state.cups[seat], state.rules.faces)
    state.opener = state.to_move = below(rng, playing)
    if below(rng, BLIND_ONE_IN) == 0:
        _bid_blindly(state, rng)


@kernel
def _bid_blindly(state: rules.State, rng: Rng) -> None:
    """Open with small raises that say nothing, as far as the mean at most.

    Self-play alone has short auctions, and would take every bid of a long one for a signal.
    """
    end, stride = below(rng, 2 * rules.dice_in_play(state.dice_held) + FACES // 2), 2 + below(rng, FACES)
    rung = below(rng, stride)
    while rung <= end:
        rules.step(state, BID + rung)
        rung += 1 + below(rng, stride)


@kernel
def _step(state: rules.State, action: int) -> None:
    """At a larger table, a bid above the mean may be called by accident.

    Otherwise copies of the network learn to pass a false bid on, which fails against anyone who calls it.
    """
    rules.step(state, action)
    counting, playing = 1 + rules.ones_count_as(state.rules, state.face), 0
    for seat in range(MAX_SEATS):
        playing += state.dice_held[seat] > 0
    is_bold = action != LIAR and state.quantity * FACES > counting * rules.dice_in_play(state.dice_held)
    if is_bold and uniform(stream(state, ACCIDENT, action)) < ACCIDENTS * (playing - 2):
        rules.step(state, LIAR)


@kernel
def _legal(seen: view.View, moves: Moves) -> None:
    view.legal(seen, moves)
    end = _actions_in_reach(rules.dice_in_play(seen.dice_held), seen.quantity)
    while moves.count and moves.actions[moves.count - 1] >= end:
        moves.count -= 1


@kernel
def _plausible(seen: view.View) -> bool:
    """The dice do not fit the score here, and every view is the engine's own."""
    return True


def make_network(folder: Path, effort: float) -> None:
    drill = replace(SPEC, deal=_deal, step=_step, legal=_legal, plausible=_plausible)
    train_checkpoint(
        seatview.load(drill, seats=MAX_SEATS, dice=MAX_DICE, reward="points"),
        folder,
        STEPS * effort,
        features=FEATURES.version,
        opponents="self",
        clone=None,
        entropy=0.08,
        entropy_end=0.01,
    )
