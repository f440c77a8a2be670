"""Duel's policies, by magnetic mirror descent in self-play, with a critic that sees both teams.

A turn has at most 16 outcomes, so each is played and valued, and only the positions are sampled. They come
from play, so the mean gradient at a view weighs the foe's possible teams as Bayes' rule does.
"""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import seatview
from seatview.core import Array, driver, local
from seatview.core import copy as copy_record
from seatview.core.base import WIN
from seatview.engine.tables import Tables
from seatview.games.duel.rules import SEATS, State
from seatview_baselines.bots.duel.expert import CHOICES, FILE, HIDDEN, NO_ACTION, action_of
from seatview_baselines.bots.duel.inputs import INPUTS, Hints, describe, play_and_note
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.perceptron import LANES, flattened
from seatview_training.experts._perceptrons import layers_of, perceptron
from seatview_training.torch_state import own_torch

SEED = 0
UPDATES = {"win": 10_000, "points": 2000}  # the second goes on from the first
TABLES = 256
SHORT_TABLES = 32  # of those, with a turn limit from 1 to 16
LEARNING_RATE = 0.003
MAGNET, MAGNET_RATE = 0.1, 0.01  # the weight of the KL to a trailing mean of the policy, which is what ships
ENTROPY_START, ENTROPY_END = 0.05, 0.005
EXPLORATION = 0.2  # the chance of a random move, for one seat at every other table
A_POINT_TO_WIN, A_POINT_ALONE = 0.02, 0.15  # with none beside a win, it throws health away once it is behind


def make(folder: Path, effort: float) -> None:
    networks = {}
    with own_torch(SEED, 1, torch.device("cpu")):
        policy, critic = perceptron(INPUTS, HIDDEN, LANES), perceptron(INPUTS, HIDDEN, 1)
        for reward, updates in UPDATES.items():
            policy = _train(Duels(reward), policy, critic, max(round(updates * effort), 1))
            networks[reward] = flattened(layers_of(policy)).astype(np.float16)
    save_arrays(folder / FILE, networks)


class Duels:
    """Games in progress, and the networks' inputs for them."""

    def __init__(self, reward: str) -> None:
        self.tables, self.hints = Tables(seatview.load("duel", reward=reward), TABLES), Hints.zeros(TABLES)
        self.tables.states["rules"]["turns"][:SHORT_TABLES] = 1 + np.arange(SHORT_TABLES) // 2
        self.tables.reset(SEED, None)
        self.seen, self.truth = torch.zeros(2, SEATS, TABLES, INPUTS)
        self.legal = torch.zeros(SEATS, TABLES, CHOICES, dtype=torch.bool)
        self._after = torch.zeros(TABLES * CHOICES**2, INPUTS)
        self._cells = torch.zeros(TABLES * CHOICES**2, dtype=torch.int64)

    def look(self, critic: nn.Module) -> Tensor:
        """Fill in the inputs, and return seat 0's payoffs by table and by each seat's choice."""
        payoffs = torch.zeros(TABLES * CHOICES**2)
        arrays = self.seen, self.truth, self.legal, self._after, self._cells, payoffs
        rows = _look(self.tables.states, self.hints, *(each.numpy() for each in arrays))
        with torch.no_grad():
            payoffs[self._cells[:rows]] = critic(self._after[:rows]).squeeze(1)
        return payoffs.view(TABLES, CHOICES, CHOICES)

    def log_probs(self, policy: nn.Module) -> Tensor:
        logits: Tensor = policy(self.seen)[..., :CHOICES]
        return logits.masked_fill(~self.legal, -1e4).log_softmax(-1)

    def play(self, probs: Tensor) -> None:
        probs, at_random = probs.clone(), self.legal[0, ::2] / self.legal[0, ::2].sum(-1, keepdim=True)
        probs[0, ::2] = probs[0, ::2].lerp(at_random, EXPLORATION)
        choices = torch.multinomial(probs.flatten(0, 1), 1).view(SEATS, TABLES)
        _play(self.tables.states, self.hints, choices.numpy())
        over = np.flatnonzero(self.tables.states["deal_over"])
        self.tables.begin(over)
        self.hints["passed_over"][over] = 0


def _train(duels: Duels, policy: nn.Sequential, critic: nn.Sequential, updates: int) -> nn.Sequential:
    magnet = copy.deepcopy(policy).requires_grad_(False)
    optimiser = torch.optim.Adam([*policy.parameters(), *critic.parameters()], betas=(0.5, 0.99), fused=True)
    for update in range(updates):
        left = 1 - update / updates
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * left
        entropy = ENTROPY_END + (ENTROPY_START - ENTROPY_END) * left**2

        payoffs, log_probs = duels.look(critic), duels.log_probs(policy)
        probs = log_probs.detach().exp()
        q = torch.stack([(payoffs * probs[1, :, None]).sum(2), -(payoffs * probs[0, ..., None]).sum(1)])
        penalty = entropy * log_probs + MAGNET * (log_probs - duels.log_probs(magnet))
        policy_loss = (log_probs.exp() * (penalty - q)).sum(-1).mean()
        critic_loss = nn.functional.mse_loss(critic(duels.truth).squeeze(-1), (probs * q).sum(-1))

        optimiser.zero_grad()
        (policy_loss + critic_loss).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        for trailing, leading in zip(magnet.parameters(), policy.parameters(), strict=True):
            trailing.lerp_(leading.detach(), MAGNET_RATE)
        duels.play(probs)
    return magnet.requires_grad_()


@driver
def _look(
    states: Array,
    hints: Array,
    seen: Array,
    truth: Array,
    legal: Array,
    after: Array,
    cells: Array,
    payoffs: Array,
) -> int:
    """An outcome that ends the deal gets its payoff. Any other gets a row of `after`; it returns how many."""
    outcome, noted, rows = local(State), local(Hints), 0
    for table in range(len(states)):
        state = states[table]
        for seat in range(SEATS):
            describe(state, hints[table], seat, False, seen[seat, table])
            describe(state, hints[table], seat, True, truth[seat, table])
            for choice in range(CHOICES):
                legal[seat, table, choice] = action_of(state, seat, choice) != NO_ACTION
        for pair in range(CHOICES**2):
            own, foes = divmod(pair, CHOICES)
            if not (legal[0, table, own] and legal[1, table, foes]):
                continue
            copy_record(outcome, state)
            copy_record(noted, hints[table])
            play_and_note(outcome, noted, action_of(state, 0, own), action_of(state, 1, foes))
            cell, lead = table * CHOICES**2 + pair, outcome.points[0] - outcome.points[1]
            if not outcome.deal_over:
                describe(outcome, noted, 0, True, after[rows])
                cells[rows] = cell
                rows += 1
            elif state.rules.reward == WIN:
                payoffs[cell] = np.sign(lead) + A_POINT_TO_WIN * lead
            else:
                payoffs[cell] = A_POINT_ALONE * lead
    return rows


@driver
def _play(states: Array, hints: Array, choices: Array) -> None:
    for table in range(len(states)):
        state = states[table]
        own, foes = action_of(state, 0, choices[0, table]), action_of(state, 1, choices[1, table])
        play_and_note(state, hints[table], own, foes)
