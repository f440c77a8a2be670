"""Every variant is drawn, at one size, with nothing cut off and no words on top of others."""

from itertools import combinations

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as checks

import seatview
from seatview.drawing.canvas import Canvas
from seatview.drawing.frame import Frame
from tests.table import legal_ids, playing

FRAMES = 6  # of an episode, besides its end
BUILT_IN = list(seatview.registry.BUILT_IN)


def overlap(one, other):
    return all(max(one[axis], other[axis]) < min(one[axis + 2], other[axis + 2]) for axis in (0, 1))


@pytest.fixture
def render(monkeypatch):
    """`env.render`, which fails if ink leaves the picture, or if words meet a piece or other words."""
    stamps, words, pieces = [], [], []

    def stamp(frame, paint, mask, x, y):
        left, top, right, bottom = mask.getbbox()
        stamps.append((x + left, y + top, x + right, y + bottom))
        Canvas.stamp(frame, paint, mask, x, y)

    def text(frame, x, y, written, *args, **settings):
        width = Canvas.text(frame, x, y, written, *args, **settings)
        if written:
            assert written.isascii()  # the font has little else
            words.append((written, stamps[-1]))
        return width

    def place(frame, piece, x, y):
        Canvas.place(frame, piece, x, y)
        pieces.append(stamps[-1])

    for method in (stamp, text, place):
        monkeypatch.setattr(Frame, method.__name__, method)

    def checked(env, agent, reveal):
        for boxes in (stamps, words, pieces):
            boxes.clear()
        picture = env.render(agent, reveal=reveal)
        height, width, _ = picture.shape
        assert words
        assert [box for box in stamps if min(box) < 0 or box[2] > width or box[3] > height] == []
        assert [(a, b) for (a, one), (b, other) in combinations(words, 2) if overlap(one, other)] == []
        assert [word for word, box in words if any(overlap(box, piece) for piece in pieces)] == []
        return picture

    return checked


def sampled(env, seed, policy, frames=FRAMES):
    """Stop at steps spread over an episode, and at its end."""
    length = sum(1 for _ in playing(env, seed, policy))
    for step, _ in enumerate(playing(env, seed, policy)):
        if step % -(-length // frames) == 0:
            yield
    yield


def test_every_variant_is_drawn_at_one_size(game, render):
    env, shapes, revealed_more = seatview.env(game, render_mode="rgb_array"), set(), False
    for frame, _ in enumerate(sampled(env, 0, "heuristic")):
        agent = env.possible_agents[frame % game.num_seats]
        plain, revealed = render(env, agent, False), render(env, agent, True)
        assert np.array_equal(plain, game.picture(game.decode(env.observe(agent))))
        shapes |= {(picture.shape, picture.dtype.name) for picture in (plain, revealed)}
        revealed_more |= (plain != revealed)[:-30].any()  # above the key
    assert len(shapes) == 1
    assert revealed_more or "goofspiel" in game.id  # with bids shown, only a pending one is ever hidden


@pytest.mark.parametrize(
    "name",
    [
        "battleship(size=1, ships=(1,))",
        "battleship(ships=(10, 2, 2, 2, 1, 1, 1, 1, 1, 1), placement=random)",
        "contract_rummy(seats=5, round=7, buys=10)",
        "duel(health=30, strong=1, even=1, turns=60)",
        "gin_rummy",
        "hanabi(seats=3, hints=15, lives=10)",
        "hanabi(seats=4, hand_size=5, lives=10)",
        "holdem(seats=6, betting=no_limit, blinds=(50000, 100000), stack=1000000)",
        "liars_dice(seats=6, dice=6, ones=perudo, match=True)",
        "liars_dice(seats=6, dice=6, ones=perudo, faces=5, match=True)",
    ],
)
def test_the_extremes_fit(name, render):
    env = seatview.env(name, render_mode="rgb_array")
    assert len({render(env, "player_0", True).shape for _ in sampled(env, 0, "random")}) == 1


def test_a_forfeit_is_drawn(game, render):
    env = seatview.env(game, render_mode="rgb_array", on_illegal="forfeit")
    env.reset(seed=0)
    legal = legal_ids(env.observe(env.agent_selection))
    env.step(next(action for action in legal if game.action_name(action) != "fold"))
    before = render(env, "player_1", False)
    env.step(0)
    assert not np.array_equal(render(env, "player_1", False), before)


def test_the_layout_check_can_fail(render, monkeypatch):
    env = seatview.env("hokm", render_mode="rgb_array")
    env.reset(seed=0)
    monkeypatch.setattr("seatview.games.hokm.picture._LABELS", (500, 256, 78, 256))
    with pytest.raises(AssertionError, match="You"):
        render(env, "player_0", False)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game_id", BUILT_IN)
def test_the_render_checks_of_pettingzoo_and_gymnasium(game_id):
    checks.render_test(lambda render_mode: seatview.env(game_id, render_mode=render_mode))
    check_env(gymnasium.make(f"seatview/{game_id}", render_mode="rgb_array").unwrapped)
