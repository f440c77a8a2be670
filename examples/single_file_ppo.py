"""Masked PPO in one file, in the manner of CleanRL: `python examples/single_file_ppo.py --help`."""

import cyclopts
import gymnasium
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

import seatview
import seatview_baselines as baselines

NUM_ENVS, HORIZON = 128, 32  # each update learns from this many games, for this many moves
EPOCHS, MINIBATCH, LEARNING_RATE = 3, 512, 1e-3
GAE_LAMBDA = 0.9  # episodes are short, so there is no discount
CLIP, VALUE_WEIGHT, ENTROPY_WEIGHT, MAX_GRADIENT = 0.2, 0.5, 0.02, 0.5


def mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, outputs)
    )


def masked(logits: Tensor, legal: Tensor) -> Categorical:
    return Categorical(logits=logits.masked_fill(~legal, -1e9), validate_args=False)


def main(
    game: str = "dominoes", opponent: str = "random", steps: int = 200_000, seed: int = 0, deals: int = 2000
) -> baselines.Result:
    """Train for `steps` moves against `opponent`, then score the agent against it."""
    torch.manual_seed(seed)
    loaded = seatview.load(game)
    # With SameStep a finished game restarts at once, so every step is a real move.
    envs = gymnasium.make_vec(
        f"seatview/{loaded.id}", NUM_ENVS, opponent=opponent, autoreset_mode="SameStep", **loaded.rules
    )
    actor, critic = mlp(loaded.observation_size, loaded.num_actions), mlp(loaded.observation_size, 1)
    parameters = [*actor.parameters(), *critic.parameters()]
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE)

    observations = torch.zeros(HORIZON, NUM_ENVS, loaded.observation_size)
    legal = torch.zeros(HORIZON, NUM_ENVS, loaded.num_actions, dtype=torch.bool)
    actions = torch.zeros(HORIZON, NUM_ENVS, dtype=torch.long)
    log_probs, rewards, alive, advantages = torch.zeros(4, HORIZON, NUM_ENVS)

    obs, info = envs.reset(seed=seed)
    for _ in range(0, steps, HORIZON * NUM_ENVS):
        with torch.no_grad():
            for t in range(HORIZON):
                observations[t], legal[t] = torch.as_tensor(obs), torch.as_tensor(info["action_mask"])
                choice = masked(actor(observations[t]), legal[t])
                actions[t] = choice.sample()
                log_probs[t] = choice.log_prob(actions[t])
                obs, reward, terminated, _, info = envs.step(actions[t].numpy())
                rewards[t], alive[t] = torch.as_tensor(reward), torch.as_tensor(~terminated)

            values = critic(torch.cat([observations, torch.as_tensor(obs)[None]])).squeeze(-1)
            advantage = torch.zeros(NUM_ENVS)
            for t in reversed(range(HORIZON)):
                ahead = values[t + 1] + GAE_LAMBDA * advantage
                advantages[t] = advantage = rewards[t] + alive[t] * ahead - values[t]
            returns = advantages + values[:-1]

        rollout = [x.flatten(0, 1) for x in (observations, legal, actions, log_probs, advantages, returns)]
        for _ in range(EPOCHS):
            for rows in torch.randperm(HORIZON * NUM_ENVS).split(MINIBATCH):
                seen, allowed, action, old_log_prob, gain, target = (x[rows] for x in rollout)
                choice = masked(actor(seen), allowed)
                ratio = (choice.log_prob(action) - old_log_prob).exp()
                gain = (gain - gain.mean()) / (gain.std() + 1e-8)
                policy_loss = -torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
                value_loss = (critic(seen).squeeze(-1) - target).square().mean()
                loss = policy_loss + VALUE_WEIGHT * value_loss - ENTROPY_WEIGHT * choice.entropy().mean()
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT)
                optimizer.step()

    agent = baselines.from_logits(game, lambda obs: actor(torch.as_tensor(obs["observation"])), name="PPO")
    return baselines.evaluate(game, agent, opponent, deals, seed + 1)


if __name__ == "__main__":
    cyclopts.run(main, result_action=print)
