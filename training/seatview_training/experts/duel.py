"""Duel's policies, by optimistic policy gradients in self-play, with a critic that sees both teams.

A turn has at most 16 outcomes, so each is played and valued, and only the positions are sampled. They come
from play, so the mean gradient at a view weighs the foe's possible teams as Bayes' rule does.

Plain gradients circle round a mixed equilibrium. So the network also predicts each move's advantage, and
the policy leans toward those predictions at once, which damps the circling.
"""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import seatview
from seatview.core import Array, driver, kernel, local, local_array
from seatview.core import copy as copy_record
from seatview.core.base import WIN
from seatview.engine.tables import Tables
from seatview.games.duel.rules import SEATS, State
from seatview_baselines.bots.duel.expert import CHOICES, FILE, HIDDEN, NO_ACTION, action_of
from seatview_baselines.bots.duel.expert_features import INPUTS, Hints, describe, play_and_note
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.perceptron import LANES, flattened, forward
from seatview_training.experts._perceptrons import layers_of, perceptron
from seatview_training.torch_state import own_torch

SEED = 0
UPDATES = {"win": 14_000, "points": 1000}  # the second goes on from the first
TABLES = 256
SHORT_TABLES = 16  # of those, with a turn limit from 1 to 16
LEARNING_RATE = 0.003
AVERAGING = 0.005  # the rate of a trailing mean of the weights, which is what ships
OPTIMISM = 8.0  # times the predicted advantages is part of the logits
ENTROPY_START, ENTROPY_END = 0.04, 0.009
REVIVAL, RARE = 0.03, 1e-3  # a move learns as if it were this much likelier, unless it is rare and poor
# One seat at every other table makes this share of its moves as a best response might, and a few at random.
# With more, the other seat would learn to draw the wrong conclusions from moves.
PROBING, PROBE_TEMPERATURE, PROBE_NOISE = 0.5, 0.04, 0.1
A_POINT_TO_WIN, A_POINT_ALONE = 0.02, 0.15  # with none beside a win, it throws health away once it is behind

_CELLS = CHOICES**2
_ACTIVATIONS = _CELLS * (INPUTS + 2 * HIDDEN + 1)


def make(folder: Path, effort: float) -> None:
    networks = {}
    with own_torch(SEED, 1, torch.device("cpu")):
        policy, critic = perceptron(INPUTS, HIDDEN, 2 * CHOICES), perceptron(INPUTS, HIDDEN, 1)
        for reward, updates in UPDATES.items():
            policy = _train(Duels(reward), policy, critic, max(round(updates * effort), 1))
            *hidden, last = layers_of(policy)
            matrix, bias = (_as_logits(part) for part in last)
            networks[reward] = flattened([*hidden, (matrix, bias)]).astype(np.float16)
    save_arrays(folder / FILE, networks)


def _as_logits(part: Array) -> Array:
    """The last layer's matrix or bias with the optimism folded in, and filled up to a whole vector."""
    folded = np.zeros((*part.shape[:-1], LANES))
    folded[..., :CHOICES] = part[..., :CHOICES] + OPTIMISM * part[..., CHOICES:]
    return folded


class Duels:
    """Games in progress, and the networks' inputs for them."""

    def __init__(self, reward: str) -> None:
        self.tables, self.hints = Tables(seatview.load("duel", reward=reward), TABLES), Hints.zeros(TABLES)
        self.tables.states["rules"]["turns"][:SHORT_TABLES] = 1 + np.arange(SHORT_TABLES)
        self.tables.reset(SEED, None)
        self.seen, self.truth = torch.zeros(2, SEATS, TABLES, INPUTS)
        self.legal = torch.zeros(SEATS, TABLES, CHOICES, dtype=torch.bool)

    def look(self, critic: nn.Sequential) -> Tensor:
        """Fill in the inputs, and return seat 0's payoffs by table and by each seat's choice."""
        payoffs = torch.zeros(TABLES, CHOICES, CHOICES)
        arrays = (each.numpy() for each in (self.seen, self.truth, self.legal, payoffs))
        _look(self.tables.states, self.hints, flattened(layers_of(critic)), *arrays)
        return payoffs

    def softmax(self, logits: Tensor) -> Tensor:
        """As logarithms, over the legal choices."""
        return logits.masked_fill(~self.legal, -1e4).log_softmax(-1)

    def play(self, probs: Tensor, advantages: Tensor) -> None:
        probs, at_random = probs.clone(), self.legal / self.legal.sum(-1, keepdim=True)
        probe = self.softmax(advantages / PROBE_TEMPERATURE).exp().lerp(at_random, PROBE_NOISE)
        probs[0, ::2].lerp_(probe[0, ::2], PROBING)
        choices = torch.multinomial(probs.flatten(0, 1), 1).view(SEATS, TABLES)
        _play(self.tables.states, self.hints, choices.numpy())
        over = np.flatnonzero(self.tables.states["deal_over"])
        self.tables.begin(over)
        self.hints["made"][over] = 0


def _train(duels: Duels, policy: nn.Sequential, critic: nn.Sequential, updates: int) -> nn.Sequential:
    average = copy.deepcopy(policy).requires_grad_(False)
    optimiser = torch.optim.Adam([*policy.parameters(), *critic.parameters()], betas=(0.8, 0.99), fused=True)
    for update in range(updates):
        left = 1 - update / updates
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
        entropy = ENTROPY_END + (ENTROPY_START - ENTROPY_END) * left**2

        payoffs = duels.look(critic)
        logits, predicted = policy(duels.seen).split(CHOICES, -1)
        log_probs = duels.softmax(logits + OPTIMISM * predicted.detach())
        with torch.no_grad():
            probs = log_probs.exp()
            q = torch.stack([(payoffs * probs[1, :, None]).sum(2), -(payoffs * probs[0, ..., None]).sum(1)])
            values, soft_q = (probs * q).sum(-1, keepdim=True), q - entropy * log_probs
            pace = (probs + REVIVAL * ((probs > RARE) | (predicted > 0))) * duels.legal
            push = pace * (soft_q - (probs * soft_q).sum(-1, keepdim=True))
        policy_loss = -(push * log_probs).sum(-1).mean()
        errors = (predicted - (q - values)).square() * (probs + REVIVAL) * duels.legal
        critic_loss = nn.functional.mse_loss(critic(duels.truth), values)

        optimiser.zero_grad()
        (policy_loss + errors.sum(-1).mean() + critic_loss).backward()
        optimiser.step()
        for trailing, leading in zip(average.parameters(), policy.parameters(), strict=True):
            trailing.lerp_(leading.detach(), max(AVERAGING, 1 / (update + 1)))
        duels.play(probs, predicted.detach())
    return average.requires_grad_()


@driver
def _look(
    states: Array, hints: Array, critic: Array, seen: Array, truth: Array, legal: Array, payoffs: Array
) -> None:
    for table in range(len(states)):
        state = states[table]
        for seat in range(SEATS):
            describe(state, hints[table], seat, False, seen[seat, table])
            describe(state, hints[table], seat, True, truth[seat, table])
            for choice in range(CHOICES):
                legal[seat, table, choice] = action_of(state, seat, choice) != NO_ACTION
        _fill_matrix(state, hints[table], critic, payoffs[table])


@kernel
def _fill_matrix(state: State, hints: Hints, critic: Array, matrix: Array) -> None:
    """An outcome that ends the deal gets its payoff, and any other the critic's value."""
    outcome, noted, rows = local(State), local(Hints), 0
    activations, cells = local_array(np.float32, _ACTIVATIONS), local_array(np.int64, _CELLS)
    for cell in range(_CELLS):
        own, foes = divmod(cell, CHOICES)
        move, answer = action_of(state, 0, own), action_of(state, 1, foes)
        if NO_ACTION in (move, answer):
            continue
        copy_record(outcome, state)
        copy_record(noted, hints)
        play_and_note(outcome, noted, move, answer)
        lead = outcome.points[0] - outcome.points[1]
        if not outcome.deal_over:
            describe(outcome, noted, 0, True, activations[rows * INPUTS :])
            cells[rows] = cell
            rows += 1
        elif state.rules.reward == WIN:
            matrix[own, foes] = np.sign(lead) + A_POINT_TO_WIN * lead
        else:
            matrix[own, foes] = A_POINT_ALONE * lead
    output = forward(critic, INPUTS, HIDDEN, 1, activations, rows)
    for row in range(rows):
        matrix[divmod(cells[row], CHOICES)] = activations[output + row]


@driver
def _play(states: Array, hints: Array, choices: Array) -> None:
    for table in range(len(states)):
        state = states[table]
        own, foes = action_of(state, 0, choices[0, table]), action_of(state, 1, choices[1, table])
        play_and_note(state, hints[table], own, foes)
