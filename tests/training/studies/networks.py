"""Networks that end their process in training, for as long as the environment says so."""

import os
import signal

from torch import nn


class Doomed(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.layer = nn.Linear(game.observation_size, game.num_actions + 1)

    def forward(self, observations):
        if self.training and os.environ.get("DOOM"):
            self.fail()
        both = self.layer(observations)
        return both[:, 1:], both[:, 0]

    def fail(self):
        os.kill(os.getpid(), signal.SIGKILL)


class Faulty(Doomed):
    def fail(self):
        print("What a run prints is no news.")
        raise ZeroDivisionError("on purpose")
