"""RLlib's PPO with its masking module, on the Gymnasium seat: `python examples/rllib_ppo.py --help`.

One env runner and one learner take turns in this process, so Ray starts no cluster.
"""

from typing import Any

import cyclopts
import gymnasium
import torch
from gymnasium.wrappers import TransformObservation
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import DEFAULT_MODULE_ID, Columns
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule

import seatview_baselines as baselines
from seatview.api.seat import SeatEnv

ROLLOUT, EPOCHS, MINIBATCH = 1024, 4, 128


def masked_seat(settings: dict[str, Any]) -> gymnasium.Env[Any, Any]:
    """The masking module looks in the observation for `observations` and a float `action_mask`."""
    seat = SeatEnv(**settings)
    mask = gymnasium.spaces.Box(0.0, 1.0, (seat.game.num_actions,))
    space = gymnasium.spaces.Dict(observations=seat.observation_space, action_mask=mask)
    return TransformObservation(
        seat, lambda obs: {"observations": obs, "action_mask": seat.action_masks().astype("float32")}, space
    )


def main(
    game: str = "liars_dice", opponent: str = "random", steps: int = 10_000, seed: int = 0, deals: int = 2000
) -> baselines.Result:
    """Train for `steps` moves against `opponent`, then score the agent against it."""
    module = RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [128, 64]})
    config = (
        PPOConfig()
        .environment(masked_seat, env_config={"game": game, "opponent": opponent, "on_illegal": "raise"})
        .env_runners(num_env_runners=0, num_envs_per_env_runner=16)
        .rl_module(rl_module_spec=module)
        .training(lr=1e-3, gamma=1.0, lambda_=0.9, entropy_coeff=0.02, use_kl_loss=False)
        .debugging(seed=seed)
    )
    runner = SingleAgentEnvRunner(config=config)
    learner = config.build_learner(spaces=runner.get_spaces())
    network = learner.module[DEFAULT_MODULE_ID]

    for _ in range(0, steps, ROLLOUT):
        runner.module.set_state(network.get_state(inference_only=True))
        episodes = runner.sample(num_timesteps=ROLLOUT)
        learner.update(
            episodes=episodes, num_epochs=EPOCHS, minibatch_size=MINIBATCH, shuffle_batch_per_epoch=True
        )
    runner.stop()

    def logits(obs: dict[str, Any]) -> torch.Tensor:
        observations, masks = torch.as_tensor(obs["observation"]), torch.as_tensor(obs["action_mask"])
        batch = {Columns.OBS: {"observations": observations, "action_mask": masks.float()}}
        return network.forward_inference(batch)[Columns.ACTION_DIST_INPUTS]

    agent = baselines.from_logits(game, logits, name="RLlib PPO")
    return baselines.evaluate(game, agent, opponent, deals, seed + 1)


if __name__ == "__main__":
    cyclopts.run(main, result_action=print)
