"""Generalised advantage estimates for each seat, when the seats' decisions are interleaved."""

from typing import NamedTuple

import numpy as np

from seatview.core import Array, driver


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
    credit = Credit(*(np.zeros(done.shape, dtype) for dtype in (np.float32, bool, np.float32)))
    owed, next_value, next_advantage = np.zeros((3, *rewards.shape[1:]), np.float32)
    ahead = owed, next_value, next_advantage, np.zeros(rewards.shape[1:], bool)
    _credit(seats, decided, values, rewards, done, float(discount), float(gae_lambda), *ahead, credit)
    return credit


@driver
def _credit(
    seats: Array,
    decided: Array,
    values: Array,
    rewards: Array,
    done: Array,
    discount: float,
    gae_lambda: float,
    owed: Array,
    next_value: Array,
    next_advantage: Array,
    known: Array,
    credit: Credit,
) -> None:
    """Go back in time. The four arrays before `credit` are [game, seat], and tell what lies ahead of each."""
    times, games, num_seats = rewards.shape
    for game in range(games):
        if decided[times, game]:
            known[game, seats[times, game]], next_value[game, seats[times, game]] = True, values[times, game]
    for time in range(times - 1, -1, -1):
        for game in range(games):
            for seat in range(num_seats):
                if done[time, game]:
                    owed[game, seat] = next_value[game, seat] = next_advantage[game, seat] = 0.0
                    known[game, seat] = True
                owed[game, seat] += rewards[time, game, seat]
            if decided[time, game]:
                now, mover = (time, game), (game, seats[time, game])
                ahead = next_value[mover] + gae_lambda * next_advantage[mover]
                credit.advantages[now] = (owed[mover] + discount * ahead - values[now]) * known[mover]
                credit.settled[now], credit.earned[now] = known[mover], owed[mover]
                owed[mover], known[mover] = 0.0, True
                next_value[mover], next_advantage[mover] = values[now], credit.advantages[now]
