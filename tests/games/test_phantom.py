"""The rules of phantom tic-tac-toe and dark hex, what they keep from a seat, and their sampled worlds."""

from collections import Counter
from math import factorial

import numpy as np
import pytest

import seatview
from seatview._compiler.cache import fingerprint
from seatview._compiler.interpreter import INTERPRETING
from tests.table import Table, playing

VARIANTS = [f"{name}(abrupt={abrupt})" for name in ("phantom_ttt", "dark_hex") for abrupt in (False, True)]


def after(game, cells):
    return Table(game, None).play(*(f"place {cell}" for cell in cells.split()))


def test_a_try_that_fails_is_followed_by_another_or_loses_the_turn():
    classical, abrupt = after("phantom_ttt", "B2 B2"), after("phantom_ttt(abrupt=True)", "B2 B2")
    assert (classical.to_move, abrupt.to_move) == (1, 0)
    assert "place B2" not in classical.legal
    assert (classical.view(1).tries, classical.view(1).found, classical.view(1).placed) == (
        ["B2"],
        ["B2"],
        [],
    )
    assert abrupt.env.history("player_1") == [
        "You are o, and move second: get three in a line.",
        "Opponent took a turn.",
        "You tried B2, which is taken, and lost your turn.",
    ]


@pytest.mark.parametrize(
    ("game", "cells", "rewards"),
    [
        ("phantom_ttt", "A1 B1 B2 C1 C3", (1, -1)),
        ("phantom_ttt", "A1 B1 C1 B2 A2 C2 B3 A3 C3", (0, 0)),
        ("dark_hex", "C1 A1 B2 B1 A3", (1, -1)),
        ("dark_hex", "A1 A3 B1 B2 C3 C1", (-1, 1)),
        ("dark_hex", "A1 B1 B2 C1 C3", None),  # B2 touches neither
        ("dark_hex", "A2 A1 B2 B1 C2", None),  # a row is the other seat's way to win
    ],
)
def test_what_wins(game, cells, rewards):
    table = after(game, cells)
    assert (table.rewards if table.done else None) == rewards


def witnessed(game, cells):
    """All that seat 0 is shown after each try, on turn or off, with repeats left out."""
    table, seen = Table(game, None), []
    for cell in cells.split():
        env = table.play(f"place {cell}").env
        obs, view = env.observe("player_0"), env.view("player_0")
        world = table.game.sample_world(view, np.random.default_rng(0))
        shown = (
            [array.tobytes() for array in (*obs.values(), world.tables.states)],
            (env.history("player_0"), env.render("player_0"), env.infos["player_0"], env.rewards["player_0"]),
            table.game.picture(view).tobytes(),
        )
        seen += [shown] * (shown not in seen[-1:])
    return seen


@pytest.mark.parametrize(
    ("game", "with_failures", "without"),
    [
        ("phantom_ttt", "A1 A1 B1 A2 A2 B2 A3", "A1 B1 A2 B2 A3"),
        ("dark_hex", "A1 A1 A3 B1 B2 C3 B1 C3 C1", "A1 A3 B1 B2 C3 C1"),
        ("phantom_ttt(abrupt=True)", "A1 A1 A2 A2 A3", "A1 B1 A2 B2 A3"),
        ("dark_hex(abrupt=True)", "A1 A1 B1 A3 C3 B2 B3 C1", "A1 A2 B1 A3 C3 B2 B3 C1"),
    ],
)
def test_nothing_shows_that_the_other_seat_failed_not_even_the_end(game, with_failures, without):
    one, other = after(game, with_failures), after(game, without)
    assert (one.done, other.done) == (True, True)
    assert (bool(one.view(1).found), bool(other.view(1).found)) == (True, False)
    assert witnessed(game, with_failures) == witnessed(game, without)


def tries(world):
    return tuple(world.view(1).tries)


def histories_like(table, seat):
    """By brute force: the other's tries in every deal that gives this seat its view."""
    game, own = table.game, [table.game.action_id(f"place {cell}") for cell in table.view(seat).tries]
    found, stack, wanted = [], [(game.root(), 0)], table.view(seat)
    while stack:
        node, played = stack.pop()
        if played == len(own) and node.view(seat) == wanted:
            found.append(tuple(node.view(1 - seat).tries))
        if node.to_move == 1 - seat:
            stack += [(node.child(action), played) for action in node.legal_actions()]
        elif node.to_move == seat and played < len(own):
            stack.append((node.child(own[played]), played + 1))
    return found


@pytest.mark.parametrize(
    ("game", "cells", "seat"),
    [
        ("phantom_ttt", "B2 A1 A1 C3 C1", 0),  # on turn
        ("phantom_ttt", "B2 B2 A1", 0),
        ("dark_hex", "B2 A1 A1 C3", 0),  # off turn, where the other may be in the middle of its own
        ("dark_hex", "C1 A1 B2 B2 B1 A3", 1),  # lost
        ("phantom_ttt(abrupt=True)", "B2 A1 C3 C3 A2", 1),
        ("dark_hex(abrupt=True)", "C1 A1 B2 B1 A3", 0),  # won
    ],
)
def test_a_sampled_world_is_as_likely_as_against_random_play(game, cells, seat):
    table, rng, draws = after(game, cells), np.random.default_rng(0), 1500
    orders = {history: factorial(9 - len(history)) for history in histories_like(table, seat)}
    view = table.view(seat)
    counts = Counter(tries(table.game.sample_world(view, rng)) for _ in range(draws))
    assert counts.keys() <= orders.keys()
    expected = draws * np.array(list(orders.values())) / sum(orders.values())
    chi_square = ((np.array([counts[history] for history in orders]) - expected) ** 2 / expected).sum()
    assert chi_square < len(orders) + 4 * np.sqrt(2 * len(orders) + (1 / expected).sum())


@pytest.mark.parametrize("name", VARIANTS)
def test_every_view_has_a_world_on_turn_or_off_at_the_end_and_after_a_forfeit(name):
    env, rng = seatview.env(name), np.random.default_rng(0)

    def check(world):
        for view in map(world.view, range(2)):
            assert env.game.sample_world(view, rng).view(0) == view

    for seed in range(60):
        for _ in playing(env, seed):
            check(env._world)
            forfeited = env._world.copy()
            forfeited.forfeit(1 + seed % 3)
            check(forfeited)
        check(env._world)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_view_that_no_deal_gives_has_no_world(name):
    """The second seat cannot have found two stones in its first turn, nor lost before it."""
    table = after(name, "B2 B2")
    twice, lost = table.view(1), after(name, "B2").view(1)
    twice.stored["tries"][0, 1], twice.stored["found"] = 1, 0b10001
    lost.stored["on_turn"], lost.stored["done"], lost.stored["winners"] = 0, 1, 0b10
    for view in [lost] if table.game.rules.abrupt else [lost, twice]:
        with pytest.raises(seatview.InvalidInput, match="No deal fits"):
            table.game.sample_world(view, np.random.default_rng(0))


@pytest.mark.skipif(INTERPRETING, reason="nothing is compiled")
def test_the_two_games_share_their_compiled_code():
    cycles = [seatview.load(name).drivers.cycle for name in ("phantom_ttt", "dark_hex", "duel")]
    one, other, unlike = (fingerprint(cycle, ()) for cycle in cycles)
    assert one == other != unlike
