"""Tianshou's DQN on the Gymnasium seat: `python examples/tianshou_dqn.py --help`."""

from typing import Any

import cyclopts
import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import seatview
import seatview_baselines as baselines
from seatview.api.seat import SeatEnv

NUM_ENVS = 16


def masked_seat(game: str, opponent: str) -> gymnasium.Env[Any, Any]:
    """Tianshou's Q-learning looks in the observation for `obs` and `mask`."""
    seat = SeatEnv(game, opponent=opponent, on_illegal="raise")
    mask = gymnasium.spaces.MultiBinary(seat.game.num_actions)
    space = gymnasium.spaces.Dict(obs=seat.observation_space, mask=mask)
    return TransformObservation(seat, lambda obs: {"obs": obs, "mask": seat.action_masks()}, space)


def main(
    game: str = "liars_dice", opponent: str = "random", steps: int = 10_000, seed: int = 0, deals: int = 2000
) -> baselines.Result:
    """Train for `steps` moves against `opponent`, then score the agent against it."""
    torch.manual_seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (Tianshou explores with NumPy's global generator)
    loaded = seatview.load(game)
    envs = DummyVectorEnv([lambda: masked_seat(game, opponent)] * NUM_ENVS)
    envs.seed(seed * NUM_ENVS)  # each game adds its own number

    network = Net(
        state_shape=loaded.observation_size, action_shape=loaded.num_actions, hidden_sizes=[128, 64]
    )
    policy = DiscreteQLearningPolicy(model=network, action_space=envs.action_space[0], eps_training=0.2)
    dqn = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), gamma=1.0, target_update_freq=100)
    collector = Collector(dqn, envs, VectorReplayBuffer(50_000, NUM_ENVS), exploration_noise=True)
    dqn.run_training(
        OffPolicyTrainerParams(
            training_collector=collector,
            max_epochs=1,
            epoch_num_steps=steps,
            collection_step_num_env_steps=8 * NUM_ENVS,
            batch_size=128,
            update_step_num_gradient_steps_per_sample=0.1,
            verbose=False,
            show_progress=False,
        )
    )

    agent = baselines.from_logits(game, lambda obs: network(obs["observation"])[0], name="Tianshou DQN")
    return baselines.evaluate(game, agent, opponent, deals, seed + 1)


if __name__ == "__main__":
    cyclopts.run(main, result_action=print)
