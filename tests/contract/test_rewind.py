"""A game's `rewind` gives back the views that a seat really had, and its moves."""

from functools import cache

import numpy as np
import pytest

import seatview
from seatview.core import driver
from seatview.core.base import WAIT
from seatview.engine.seat_view import SeatView
from tests.table import every_variant, legal_ids

pytestmark = pytest.mark.parametrize(
    "game",
    [game for game in every_variant() if game.spec.rewind],
    ids=lambda game: str(game).replace(" ", ""),
)


@cache
def rewinder(spec):
    kernel = spec.rewind

    @driver
    def call(views, turn, pasts):
        return kernel(views[0], turn, pasts[0])

    return call


def rewind(view, turn):
    past = view.game.spec.View.zeros(1)
    past.view(np.uint8)[:] = 1  # a caller may use one record again and again
    move = rewinder(view.game.spec)(view.stored, turn, past)
    return SeatView(view.game, past), move


@pytest.mark.parametrize("seed", range(3))
def test_rewinding_gives_the_view_that_was_really_seen(game, seed):
    env, rng = seatview.env(game), np.random.default_rng(seed)
    env.reset(seed=seed)
    history = {agent: [] for agent in env.agents}

    def check(this_turn):
        for agent, turns in history.items():
            now = env.view(agent)
            assert [rewind(now, turn) for turn in range(len(turns))] == turns
            past, move = rewind(now, len(turns))
            assert move == rewind(now, len(turns) + 1)[1] == WAIT
            assert not this_turn or past == this_turn[agent]

    while not any(env.terminations.values()):
        views = {agent: env.view(agent) for agent in env.agents}
        moves = {agent: rng.choice(legal_ids(env.observe(agent))) for agent in env.agents}
        for agent in env.agents:
            check(views)
            env.step(moves[agent])
        for agent, turns in history.items():
            turns.append((views[agent], moves[agent]))
    check(None)


def test_a_forfeited_game_rewinds_too(game):
    env = seatview.env(game, on_illegal="forfeit")
    env.reset(seed=0)
    first = env.view("player_0")
    for _ in range(game.num_seats + 1):
        env.step(legal_ids(env.last()[0])[0])
    env.step(WAIT)
    assert rewind(env.view("player_0"), 0) == (first, first.legal_actions()[0])
    assert rewind(env.view("player_0"), 1)[1] == WAIT
