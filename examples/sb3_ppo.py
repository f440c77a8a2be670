"""sb3-contrib's MaskablePPO on the batched `VecEnv`: `python examples/sb3_ppo.py --help`."""

from typing import Any

import cyclopts
import torch
from sb3_contrib import MaskablePPO

import seatview_baselines as baselines
from seatview.api.sb3 import SeatVecEnv


def main(
    game: str = "dominoes", opponent: str = "random", steps: int = 200_000, seed: int = 0, deals: int = 2000
) -> baselines.Result:
    """Train for `steps` moves against `opponent`, then score the agent against it."""
    model = MaskablePPO(
        "MlpPolicy",
        SeatVecEnv(game, num_envs=128, opponent=opponent),
        n_steps=32,
        batch_size=512,
        n_epochs=3,
        learning_rate=1e-3,
        gamma=1.0,
        gae_lambda=0.9,
        ent_coef=0.02,
        policy_kwargs={"net_arch": [128, 64], "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )
    model.learn(steps)

    def logits(obs: dict[str, Any]) -> torch.Tensor:
        choice: Any = model.policy.get_distribution(torch.as_tensor(obs["observation"]))
        return choice.distribution.logits

    agent = baselines.from_logits(game, logits, name="MaskablePPO")
    return baselines.evaluate(game, agent, opponent, deals, seed + 1)


if __name__ == "__main__":
    cyclopts.run(main, result_action=print)
