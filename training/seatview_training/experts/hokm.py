"""Hokm's expert: its two networks that play, and the one that deals the worlds of its search."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from seatview.core import NONE, Array, driver
from seatview.core.cards import CARDS
from seatview.engine.game import load_game
from seatview.engine.kernels import kernels
from seatview.engine.tables import Tables, states_at
from seatview.games.hokm import SPEC
from seatview.games.hokm.rules import SEATS, TRICKS_TO_WIN
from seatview.games.hokm.view import View
from seatview_baselines.bots.hokm import holders
from seatview_baselines.bots.hokm.expert import LINES, tricks_ahead
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.lines import new_trace, play_lines
from seatview_baselines.experts.objectives import OBJECTIVES
from seatview_baselines.experts.perceptron import flattened
from seatview_baselines.networks.checkpoint import load_network
from seatview_training.experts._perceptrons import layers_of, perceptron
from seatview_training.experts.stages import train_stage
from seatview_training.torch_state import own_torch

_NETWORK = {"features": 2, "hidden": (48, 32), "move_hidden": (64, 64)}
_SETTINGS = _NETWORK | {"num_envs": 256, "minibatch": 1024}
_DEALS, _DEALS_FOR_POINTS = 270_000, 20_000
_HOLDER_BATCHES, _HOLDER_DEALS, _HOLDER_POSITIONS = 1000, 32, 64
_look = kernels(SPEC).look


def make(folder: Path, effort: float) -> None:
    """At first every trick counts, even in a deal that is decided. The points start from the win."""
    win, points = (folder / objective for objective in OBJECTIVES)
    settings: dict[str, Any] = _SETTINGS | {"entropy": 0.25, "entropy_end": 0.015, "learning_rate": 3e-3}
    train_stage("hokm", LINES, win, _DEALS * effort, shaping=(tricks_ahead, 0.8), **settings)
    settings = _SETTINGS | {"entropy": 0.04, "entropy_end": 0.015, "learning_rate": 3e-4}
    train_stage(
        "hokm(reward=points)", LINES, points, _DEALS_FOR_POINTS * effort, win, (tricks_ahead, 0.1), **settings
    )
    fit_holders(folder, effort)


def fit_holders(folder: Path, effort: float) -> None:
    """Learn who holds each card from the self-play of the network for the win."""
    game, batches = load_game("hokm"), max(round(_HOLDER_BATCHES * effort), 1)
    network, tables = load_network(folder / OBJECTIVES[0], game), Tables(game, _HOLDER_DEALS)
    trace, rng = new_trace(network, LINES, _HOLDER_DEALS), np.random.default_rng(0)
    tables.seed(1)
    with own_torch(0, 1, torch.device("cpu")):
        classifier = perceptron(holders.INPUTS, holders.HIDDEN, 1)
        optimiser = torch.optim.Adam(classifier.parameters())
        for batch in range(batches):
            tables.begin(tables.rows)
            count = play_lines(network, LINES, tables.states, np.full(_HOLDER_DEALS, NONE), trace)[1]
            undecided = np.flatnonzero(trace.states["tricks"][:count].max(axis=1) < TRICKS_TO_WIN)
            clues, seats = _examples(states_at(trace.states, rng.choice(undecided, _HOLDER_POSITIONS)))
            logits = classifier(torch.from_numpy(holders.as_floats(clues))).squeeze(2)
            logits = logits.masked_fill(torch.from_numpy(clues["rough"] == 0), -torch.inf)
            optimiser.zero_grad()
            cross_entropy(logits, torch.from_numpy(seats)).backward()
            optimiser.param_groups[0]["lr"] = 0.02 * (1 - batch / batches)
            optimiser.step()
    save_arrays(folder / holders.FILE, {"holders": flattened(layers_of(classifier))})


def _examples(states: Array) -> tuple[Array, Array]:
    """For each card that the seat to move has not seen: the three others' clues, and which holds it."""
    views = View.zeros(len(states))
    _look_all(states, views)
    clues = holders.read_clues(views)[:, 1:].transpose(0, 2, 1)
    others = (states["to_move"][:, np.newaxis] + np.arange(1, SEATS)) % SEATS
    hands = np.take_along_axis(states["hands"], others, axis=1)
    holds = hands[:, np.newaxis] >> np.arange(CARDS)[:, np.newaxis] & 1
    is_out = clues["rough"].max(axis=2) > 0
    return states_at(clues, is_out), holds[is_out].argmax(axis=1)


@driver
def _look_all(states: Array, views: Array) -> None:
    for row in range(len(states)):
        _look(states[row], states[row].to_move, views[row])
