"""OpenSpiel's NFSP (Heinrich and Silver, 2016) on a seatview game, scored here against its best response.

Needs the openspiel extra, torch and dm-tree. Run: python examples/openspiel_nfsp.py [GAME] [EPISODES]
"""

import sys
from typing import Any

from open_spiel.python import rl_environment
from open_spiel.python.pytorch import nfsp

import seatview_baselines as baselines
from seatview.api.openspiel import SpielGame, as_policy, load_game


def train(game: SpielGame, episodes: int, seed: int = 0) -> list[Any]:
    """One agent for each player, trained in OpenSpiel's own environment."""
    env = rl_environment.Environment(game)
    env.seed(seed)
    agents = [
        nfsp.NFSP(
            player,
            game.information_state_tensor_size(),
            game.num_distinct_actions(),
            hidden_layers_sizes=[64],
            reservoir_buffer_capacity=200_000,
            anticipatory_param=0.2,
            optimizer_str="adam",
            rl_learning_rate=0.003,
            sl_learning_rate=0.003,
            min_buffer_size_to_learn=200,
            epsilon_start=0.1,
            epsilon_end=0.02,
            seed=seed + 10 * player,
        )
        for player in range(game.num_players())
    ]
    for _ in range(episodes):
        step = env.reset()
        while not step.last():
            step = env.step([agents[step.current_player()].step(step).action])
        for agent in agents:
            agent.step(step)
    return agents


def main(name: str = "leduc_poker", episodes: str = "10000") -> None:
    game = load_game(name)
    policy = as_policy(game, train(game, int(episodes)))
    print(baselines.evaluate(name, policy, "random", deals=500))
    print(baselines.exploitability(name, policy))


if __name__ == "__main__":
    main(*sys.argv[1:])
