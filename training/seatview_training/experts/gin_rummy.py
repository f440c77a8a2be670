"""Gin rummy's expert: one network for all rules and scores, from self-play."""

from pathlib import Path

import numpy as np

import seatview
from seatview.core import Array
from seatview.core.base import POINTS, WIN
from seatview.games.gin_rummy import SPEC
from seatview.games.gin_rummy.rules import MAX_KNOCK, SEATS, State
from seatview_baselines.bots.gin_rummy.expert import AFTERSTATES, MOST_BONUS
from seatview_baselines.bots.gin_rummy.payoffs import FAR
from seatview_training.experts._temporal_difference import Course, learn_values


def tables(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Most have the default rules. At some, one seat plays for the deal and the other for the match, so
    that each meets opponents who knock early and opponents who play on."""
    states = State.zeros(count)
    states["rules"] = seatview.load(SPEC.name, match=True, target=FAR).compiled_rules
    rules = states["rules"]
    rules["oklahoma"] = rng.random(count) < 0.15
    for option, most in ("knock", MAX_KNOCK), ("gin_bonus", MOST_BONUS), ("undercut_bonus", MOST_BONUS):
        rules[option] = np.where(rng.random(count) < 0.1, rng.integers(most + 1, size=count), rules[option])
    states["first"] = rng.integers(SEATS, size=count)
    states["scores"][:, :SEATS] = rng.integers(FAR, size=(count, SEATS))

    shown = np.repeat(rules[:, np.newaxis], SEATS, axis=1)
    shown["match"] = rng.random((count, 1)) + rng.uniform(-0.3, 0.3, shown.shape) < 0.4
    shown["reward"] = np.where(rng.random(shown.shape) < 0.1, POINTS, WIN)
    return states, shown


COURSE = Course(
    SPEC,
    AFTERSTATES,
    tables,
    3_000_000,
    learning_rate=2e-3,
    td_lambda=0.75,
    temperature=(0.02, 0.01),
    windfalls=False,
)


def make(folder: Path, effort: float) -> None:
    learn_values(COURSE, folder, effort)
