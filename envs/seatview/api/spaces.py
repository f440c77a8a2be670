"""A game's Gymnasium spaces. Each call makes a new one, since a space carries its own random state."""

import numpy as np
from gymnasium import spaces

from seatview.engine.game import Game


def flat_space(game: Game) -> spaces.Box:
    return spaces.Box(0.0, 1.0, (game.observation_size,), np.float32)


def observation_space(game: Game) -> spaces.Dict:
    mask = spaces.Box(0, 1, (game.num_actions,), np.int8)
    return spaces.Dict({"observation": flat_space(game), "action_mask": mask})


def state_space(game: Game) -> spaces.Box:
    return spaces.Box(0.0, 1.0, (game.num_seats * game.observation_size,), np.float32)
