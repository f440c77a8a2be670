"""Recurrent policies whose memory can be read at a glance."""

import numpy as np

from seatview_baselines.policies import RecurrentPolicy


def digest(observations):
    return (observations.astype(float) @ np.arange(1, observations.shape[1] + 1)).round() % 1009


class Counter:
    """The bare protocol. It remembers how often it has moved, and a hash of all that it has seen."""

    memory_size = 2

    def act_with_memory(self, obs, memory, rng):
        memory = np.stack([memory[:, 0] + 1, (7 * memory[:, 1] + digest(obs["observation"])) % 1009], axis=1)
        return self.choose(obs["action_mask"], memory[:, 1], rng), memory

    def choose(self, masks, hashes, rng):
        return (masks.cumsum(axis=1) > (hashes % masks.sum(axis=1))[:, np.newaxis]).argmax(axis=1)


class CopiedCounter:
    """The same moves, from a policy that keeps its own memory and so is copied for each game and seat."""

    def reset(self):
        self.memory = np.zeros((1, 2), np.float32)

    def act(self, obs, rng):
        batch = {key: value[np.newaxis] for key, value in obs.items()}
        actions, self.memory = Counter().act_with_memory(batch, self.memory, rng)
        return actions[0]


class Elman(RecurrentPolicy):
    """A small network with random weights."""

    def __init__(self, game):
        super().__init__(game, "elman", 8)
        rng = np.random.default_rng(0)
        self.inward = rng.normal(0, 0.3, (game.observation_size + 8, 8)).astype(np.float32)
        self.outward = rng.normal(0, 1, (8, game.num_actions)).astype(np.float32)

    def step(self, observations, masks, memory):
        memory = np.tanh(np.hstack([observations, memory]) @ self.inward)
        return np.exp(memory @ self.outward), memory
