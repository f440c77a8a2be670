"""Generalised advantage estimates for each seat, when the seats' decisions are interleaved."""

from typing import NamedTuple

import numpy as np

from seatview.core.record import Array


class Credit(NamedTuple):
    """Each array is [time, game]."""

    advantages: Array
    settled: Array
    """Whether the seat's next decision, or the end of the episode, has been seen."""
    earned: Array
    """The seat's rewards from this decision until then, or until now."""


def credit_seats(
    seats: Array, values: Array, rewards: Array, done: Array, discount: float, gae_lambda: float
) -> Credit:
    """Credit each decision with all that its seat gets until that seat next decides, whoever's move pays it.

    `rewards` is [time, game, seat] and `done` [time, game]. `seats` and `values` have one more time: the
    decision that comes next.
    """
    times, games, _ = rewards.shape
    game = np.arange(games)
    owed, next_value, next_advantage = np.zeros((3, *rewards.shape[1:]), np.float32)
    known = np.zeros(rewards.shape[1:], bool)
    known[game, seats[times]], next_value[game, seats[times]] = True, values[times]

    credit = Credit(np.empty((times, games), np.float32), np.empty((times, games), bool), np.empty((times, games), np.float32))
    for time in reversed(range(times)):
        over, mover = done[time], (game, seats[time])
        owed[over] = next_value[over] = next_advantage[over] = 0.0
        known[over] = True
        owed += rewards[time]

        ahead = next_value[mover] + gae_lambda * next_advantage[mover]
        credit.advantages[time] = (owed[mover] + discount * ahead - values[time]) * known[mover]
        credit.settled[time], credit.earned[time] = known[mover], owed[mover]
        owed[mover], known[mover] = 0.0, True
        next_value[mover], next_advantage[mover] = values[time], credit.advantages[time]
    return credit
