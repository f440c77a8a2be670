"""The sampler against the definition: shuffle the unseen tiles, and keep what allows the same play."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

import seatview
from seatview.games.dominoes.tiles import LABELS
from tests.table import Table, deal, playing

SAMPLES = 3000
FITS = np.array([[str(number) in label for number in range(7)] for label in LABELS])
RANK = np.array([100 * (t[0] == t[2]) + 7 * (int(t[0]) + int(t[2])) + int(t[2]) for t in LABELS])


def hands_by_rejection(game, hand, moves, first, rng, shuffles):
    """For each kept shuffle, the tiles that seat 1 now holds, as a row of flags. Seat 0 is the viewer."""
    seats, mine = game.num_seats, [LABELS.index(tile) for tile in hand]
    own_draws = [LABELS.index(move[1]) for move in moves if move[0] == "drew"]
    unseen = np.setdiff1d(np.arange(28), mine + own_draws)
    order = rng.permuted(np.tile(unseen, (shuffles, 1)), axis=1)
    rows, held, kept = (
        np.arange(shuffles)[:, None],
        np.zeros((seats, shuffles, 28), bool),
        np.ones(shuffles, bool),
    )
    held[0][:, mine] = True
    for seat in range(1, seats):
        held[seat][rows, order[:, 7 * seat - 7 : 7 * seat]] = True
    if game.rules.opening == "highest":
        tops = (held * RANK).max(axis=2)
        kept &= tops.argmax(axis=0) == first
        if moves:
            kept &= tops[first] == RANK[LABELS.index(moves[0][2])]
    top = 7
    for kind, *details in moves:
        if kind == "stuck":
            seat, ends, draws = details
            kept &= ~held[seat][:, FITS[:, ends].any(axis=1)].any(axis=1)
            if draws:
                held[seat][rows[:, 0], order[:, top]] = True
                top += 1
        elif kind == "laid":
            kept &= held[details[0]][:, LABELS.index(details[1])]
            held[details[0]][:, LABELS.index(details[1])] = False
    return held[1][kept]


def follow(table, names):
    moves = []
    for name in names:
        seat, ends, before = table.to_move, table.view(0).ends, set(table.view(0).hand)
        table.play(name)
        if name not in ("pass", "draw"):
            moves.append(("laid", seat, name.split()[1]) if seat or not moves else ("mine",))
        elif seat:
            moves.append(("stuck", seat, ends, name == "draw"))
        elif name == "draw":
            moves.append(("drew", *set(table.view(0).hand) - before))
    return moves


POSITIONS = {
    "a pass": (
        "dominoes",
        ["6-6 5-6 4-6 3-6 2-6 5-5 4-5", "0-0 0-1 0-2 1-1 1-2 2-2 2-3"],
        None,
        0,
        ["open 6-6", "pass"],
    ),
    "four seats": (
        "dominoes(seats=4)",
        ["6-6 5-6 4-6 3-6 2-6 5-5 4-5", "0-0 0-1 0-2 1-1 1-2 2-2 2-3", "1-6 0-6"],
        None,
        0,
        ["open 6-6", "pass", "play 1-6 on 6"],
    ),
    "two runs of draws, with a tile laid between": (
        "dominoes(draw=True)",
        ["6-6 5-6 4-6 3-6 5-5 4-5 2-5", "0-0 0-1 0-2 1-1 1-2 2-2 2-3"],
        "0-3 2-6 0-4 3-3",
        0,
        [
            "open 6-6",
            "draw",
            "draw",
            "play 2-6 on 6",
            "play 5-6 on 6",
            "play 2-2 on 2",
            "play 2-5 on 2",
            "draw",
            "draw",
        ],
    ),
    "the opener is known but has not opened": (
        "dominoes(opening=highest)",
        ["4-4 5-6 4-6 3-6 2-6 1-5 4-5", "5-5"],
        None,
        1,
        [],
    ),
    "a forced opening": (
        "dominoes(opening=highest)",
        ["0-0 5-6 4-6 3-6 2-6 1-5 4-5", "3-3 0-1 0-2 0-3 0-4 0-5 0-6"],
        None,
        1,
        ["open 3-3"],
    ),
}


@pytest.mark.parametrize(("game", "hands", "stock", "first", "names"), POSITIONS.values(), ids=POSITIONS)
def test_worlds_are_uniform_among_the_shuffles_that_fit(game, hands, stock, first, names):
    table, rng = Table(game, {"hands": hands, "stock": stock, "first": first}), np.random.default_rng(0)
    moves = follow(table, names)
    shuffles = 1_500_000 if stock else 40_000
    expected = np.concatenate(
        [
            hands_by_rejection(table.game, hands[0].split(), moves, first, rng, shuffles // 10)
            for _ in range(10)
        ]
    )
    view = table.view(0)
    sampled = Counter(
        tile for _ in range(SAMPLES) for tile in table.game.sample_world(view, rng).view(1).hand
    )
    assert len(expected) > 1000
    for tile, label in enumerate(LABELS):
        times = sampled[label], expected[:, tile].sum()
        if times[1] in (0, len(expected)):
            assert times[0] == SAMPLES * bool(times[1]), label
        else:
            assert chi2_contingency([times, (SAMPLES - times[0], len(expected) - times[1])]).pvalue > 1e-4, (
                label
            )


@pytest.mark.parametrize("game", ["dominoes", "dominoes(seats=4)"])
def test_no_world_gives_a_seat_a_number_that_it_passed_on(game):
    env, rng, passes = seatview.env(game), np.random.default_rng(0), 0
    for seed in range(40):
        for agent, _, _ in playing(env, seed):
            view = env.view(agent)
            world = env.game.sample_world(view, rng)
            for seat, numbers in enumerate(view.stuck_on):
                passes += len(numbers)
                assert not any(str(number) in tile for number in numbers for tile in world.view(seat).hand)
    assert passes > 100


def test_the_stock_of_a_world_is_shuffled():
    table, rng = (
        deal("dominoes(draw=True)", "0-0 0-1 0-2 1-1 1-2 2-2 2-3", "6-6", first=1),
        np.random.default_rng(0),
    )
    drawn = set()
    for _ in range(300):
        world = table.game.sample_world(
            table.view(0) if table.view(0).played else table.play("open 6-6").view(0), rng
        )
        world.step(table.game.action_id("draw"))
        drawn.update(world.view(0).drawn)
    assert len(drawn) == 20
