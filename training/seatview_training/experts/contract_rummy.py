"""Contract rummy's expert: one network for every round, number of seats and score, from self-play."""

from pathlib import Path

import numpy as np

import seatview
from seatview.core import Array
from seatview.core.base import POINTS, WIN
from seatview.games.contract_rummy import SPEC
from seatview.games.contract_rummy.groups import ROUNDS
from seatview.games.contract_rummy.rules import MAX_BUYS, MAX_SEATS, State
from seatview_baselines.bots.contract_rummy.expert import AFTERSTATES
from seatview_training.experts._temporal_difference import Course, learn_values

_SEATS = {3: 0.7, 4: 0.18, 5: 0.12}
_ROUNDS = (
    np.array([8, 3, 2, 3, 2, 2, 2]) / 22
)  # the first is the default game, and the later ones last longer
_ROUND_MEAN, _ROUND_SPREAD = 35, 35  # of the count that a seat is left with


def tables(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Most have the default rules. Each seat has its own end: the deal, the match or points."""
    states, by_seats = State.zeros(count), [seatview.load(SPEC.name, seats=n).compiled_rules for n in _SEATS]
    states["rules"] = np.concatenate(by_seats)[rng.choice(len(_SEATS), count, p=list(_SEATS.values()))]
    rules, played = states["rules"], rng.choice(ROUNDS, count, p=_ROUNDS)
    rules["round"], rules["buy_ahead"] = played + 1, rng.random(count) < 0.15
    rules["buys"] = np.where(rng.random(count) < 0.1, rng.integers(MAX_BUYS + 1, size=count), rules["buys"])
    so_far = played[:, np.newaxis]
    states["scores"][:, :MAX_SEATS] = -rng.normal(
        _ROUND_MEAN * so_far, _ROUND_SPREAD * np.sqrt(so_far), (count, MAX_SEATS)
    )

    shown = np.repeat(rules[:, np.newaxis], MAX_SEATS, axis=1)
    shown["match"] = rng.random(shown.shape) < np.where(so_far, 0.65, 0.35)
    shown["reward"] = np.where(rng.random(shown.shape) < 0.15, POINTS, WIN)
    return states, shown


COURSE = Course(
    SPEC,
    AFTERSTATES,
    tables,
    25_000_000,
    learning_rate=1e-3,
    td_lambda=0.8,
    temperature=(0.01, 0.005),
    windfalls=True,
)


def make(folder: Path, effort: float) -> None:
    learn_values(COURSE, folder, effort)
