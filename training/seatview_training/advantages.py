"""Generalised advantage estimates for each seat, when the seats' decisions are interleaved."""

from typing import NamedTuple

import numpy as np

from seatview.core import Array


class Credit(NamedTuple):
    """Each array is [time, game]."""

    advantages: Array
    settled: Array
    """Whether the seat's next decision, or the end of the episode, has been seen."""
    earned: Array
    """The seat's rewards from this decision until then, or until now."""


def credit_seats(
    seats: Array,
    decided: Array,
    values: Array,
    rewards: Array,
    done: Array,
    discount: float,
    gae_lambda: float,
) -> Credit:
    """Credit each decision with all that its seat gets until that seat next decides, whoever's move pays it.

    `rewards` is [time, game, seat] and `done` [time, game]. `seats`, `decided` and `values` have one
    more time: the turn that comes next. A turn that is not `decided`, such as a forced move, earns no credit.
    """
    times, games, _ = rewards.shape
    owed, next_value, next_advantage = np.zeros((3, *rewards.shape[1:]), np.float32)
    known = np.zeros(rewards.shape[1:], bool)
    game = np.flatnonzero(decided[times])
    known[game, seats[times, game]], next_value[game, seats[times, game]] = True, values[times, game]

    credit = Credit(*(np.zeros((times, games), dtype) for dtype in (np.float32, bool, np.float32)))
    for time in reversed(range(times)):
        over, game = done[time], np.flatnonzero(decided[time])
        now, mover = (time, game), (game, seats[time, game])
        owed[over] = next_value[over] = next_advantage[over] = 0.0
        known[over] = True
        owed += rewards[time]

        ahead = next_value[mover] + gae_lambda * next_advantage[mover]
        credit.advantages[now] = (owed[mover] + discount * ahead - values[now]) * known[mover]
        credit.settled[now], credit.earned[now] = known[mover], owed[mover]
        owed[mover], known[mover] = 0.0, True
        next_value[mover], next_advantage[mover] = values[now], credit.advantages[now]
    return credit
