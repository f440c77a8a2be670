"""The recipe of Hanabi's expert with two seats: policy iteration in self-play, from `heuristic`.

At a close decision the other move is tried too, with the same cards. A critic that sees both hands values the
two lines a few turns on, and the ranker learns their difference. That is far less noisy than final scores.
"""

from collections import deque
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

import seatview
from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.engine.tables import Tables
from seatview_baselines.bots.hanabi.expert import WEIGHTS
from seatview_baselines.bots.hanabi.expert_features import FIGURES, HIDDEN
from seatview_baselines.bots.hanabi.lines import CRITIC_FIGURES, Networks
from seatview_baselines.experts.arrays import save_arrays
from seatview_baselines.experts.perceptron import flattened
from seatview_training.experts._perceptrons import layers_of, perceptron
from seatview_training.experts.hanabi_lines import Examples, collect

ROUNDS, GAMES = 80, 1000  # at effort 1, and in a round
_CRITIC_ALONE, _HEURISTIC_PLAYS = 0.1, 0.25  # shares of the rounds
_REMEMBERED = 2  # rounds
_BATCH, _LEARNING_RATE, _AVERAGING = 1024, 2e-3, 0.995


class _Learner:
    """A network, and the moving average of its weights that plays."""

    def __init__(self, inputs: int) -> None:
        self.module = perceptron(inputs, HIDDEN, 1)
        for last in self.module[-1].parameters():
            nn.init.zeros_(last)
        self._average = AveragedModel(self.module, multi_avg_fn=get_ema_multi_avg_fn(_AVERAGING))
        self._optimizer = torch.optim.Adam(self.module.parameters(), fused=True)

    def weights(self) -> Array:
        return flattened(layers_of(cast(nn.Sequential, self._average.module)))

    def learn(self, figures: Tensor, targets: Tensor, rate: float) -> None:
        """One pass. Where the figures come in pairs, the target is the second's output less the first's."""
        self._optimizer.param_groups[0]["lr"] = rate
        for rows in torch.randperm(len(targets)).split(_BATCH) if len(targets) else ():
            outputs = self.module(figures[rows])[..., 0]
            loss = nn.functional.mse_loss(
                outputs.diff()[:, 0] if outputs.ndim > 1 else outputs, targets[rows]
            )
            self._optimizer.zero_grad()
            loss.backward()
            self._optimizer.step()
            self._average.update_parameters(self.module)


def make(folder: Path, effort: float) -> None:
    with torch.random.fork_rng(), progress_bar("hanabi") as report:
        torch.manual_seed(0)
        rounds = max(round(ROUNDS * effort), 2)
        games = max(round(ROUNDS * GAMES * effort / rounds), 1)
        ranker, critic = _Learner(FIGURES), _Learner(CRITIC_FIGURES)
        playing, recent = ranker.weights(), deque[Examples](maxlen=_REMEMBERED)
        table = Tables(seatview.load("hanabi"), 1).states
        for number in range(rounds):
            done = number / rounds
            if done >= _HEURISTIC_PLAYS:
                playing = ranker.weights()
            examples, score = collect(
                table, Networks(playing, critic.weights()), games, done >= _CRITIC_ALONE, number
            )
            recent.append(examples)
            joined = Examples(*(torch.from_numpy(np.concatenate(part)) for part in zip(*recent, strict=True)))
            rate = _LEARNING_RATE * (1 - done)
            critic.learn(joined.positions, joined.returns, rate)
            ranker.learn(joined.pairs, joined.gains, rate)
            report((number + 1) / rounds, f"score {score:.2f}")
    save_arrays(folder / WEIGHTS, Networks(ranker.weights(), critic.weights())._asdict())
