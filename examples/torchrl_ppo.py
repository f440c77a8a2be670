"""TorchRL's PPO in self-play, on the Parallel environment: `python examples/torchrl_ppo.py --help`."""

import cyclopts
import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import ExplorationType, PettingZooWrapper, set_exploration_type
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import seatview
import seatview_baselines as baselines

ROLLOUT, EPOCHS, MINIBATCH = 512, 4, 128
SEATS = "player"  # TorchRL stacks player_0, player_1, ... under this key
OBSERVATION = (SEATS, "observation", "observation")


def main(
    game: str = "liars_dice", opponent: str = "random", steps: int = 10_000, seed: int = 0, deals: int = 2000
) -> baselines.Result:
    """Train one network for all seats for `steps` turns, then score it against `opponent`."""
    torch.manual_seed(seed)
    loaded = seatview.load(game)
    env = PettingZooWrapper(seatview.parallel_env(game, on_illegal="raise"), use_mask=True)
    env.set_seed(seed)

    network = MLP(loaded.observation_size, loaded.num_actions, num_cells=[128, 64])
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], [(SEATS, "logits")]),
        in_keys={"logits": (SEATS, "logits"), "mask": (SEATS, "action_mask")},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    value = MLP(loaded.observation_size, 1, num_cells=[128, 64])
    loss = ClipPPOLoss(actor, TensorDictModule(value, [OBSERVATION], [(SEATS, "value")]))
    loss.set_keys(
        action=env.action_key,
        reward=env.reward_key,
        value=(SEATS, "value"),
        done=(SEATS, "done"),
        terminated=(SEATS, "terminated"),
    )
    loss.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.9)
    optimizer = torch.optim.Adam(loss.parameters(), 1e-3)

    for _ in range(0, steps, ROLLOUT):
        with torch.no_grad(), set_exploration_type(ExplorationType.RANDOM):
            rollout = env.rollout(ROLLOUT, actor, break_when_any_done=False)
            loss.value_estimator(rollout, params=loss.critic_network_params)
        for _ in range(EPOCHS):
            for rows in torch.randperm(ROLLOUT).split(MINIBATCH):
                terms = loss(rollout[rows])
                optimizer.zero_grad()
                (terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]).backward()
                optimizer.step()

    agent = baselines.from_logits(
        game, lambda obs: network(torch.as_tensor(obs["observation"])), name="TorchRL PPO"
    )
    return baselines.evaluate(game, agent, opponent, deals, seed + 1)


if __name__ == "__main__":
    cyclopts.run(main, result_action=print)
