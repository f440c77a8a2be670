"""Pictures through each interface, the text in place of a picture, and what the shared parts draw."""

from dataclasses import replace
from itertools import pairwise

import gymnasium
import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

import seatview
from seatview.core.cards import CARDS, LABELS
from seatview.drawing import hands, pieces
from seatview.engine.picture import TEXT_SIZE, draw_text
from seatview.games.dominoes import SPEC, picture
from tests.table import playing


def blots(image):
    """How many separate dark marks lie wholly inside an image."""
    labels, found = ndimage.label(np.array(image.convert("L")) < 150)
    return found - len({*labels[0], *labels[-1], *labels[:, 0], *labels[:, -1]} - {0})


def test_every_interface_draws_the_same_picture():
    aec, parallel = (make("hokm", render_mode="rgb_array") for make in (seatview.env, seatview.parallel_env))
    aec.reset(seed=3)
    parallel.reset(seed=3)
    assert np.array_equal(aec.render(), parallel.render())
    assert np.array_equal(aec.render(), aec.game.picture(aec.view(aec.agent_selection)))

    seat = gymnasium.make("seatview/hokm-v0", render_mode="rgb_array").unwrapped
    obs, _ = seat.reset(seed=3)
    assert np.array_equal(seat.render(), seat.game.picture(seat.game.decode(obs)))

    vector = gymnasium.make_vec("seatview/hokm-v0", 3, render_mode="rgb_array")
    rows, _ = vector.reset(seed=3)
    assert np.array_equal(vector.render(), [seat.game.picture(seat.game.decode(row)) for row in rows])
    for env in (aec, parallel, seat, vector):
        assert "rgb_array" in env.metadata["render_modes"]
        assert env.metadata["render_fps"] > 0


def test_gymnasium_collects_frames():
    env = gymnasium.make("seatview/duel-v0", render_mode="rgb_array_list")
    env.reset(seed=0)
    env.step(1)
    first, second = env.render()
    assert first.shape == second.shape == (640, 960, 3)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("game", ["dominoes", replace(SPEC, picture=None)], ids=["picture", "text"])
def test_only_reveal_shows_the_other_hand(game):
    def drawn(other_hand, **settings):
        env = seatview.env(game, render_mode="rgb_array", **settings)
        hands = [["0-0", "0-1", "0-2", "0-3", "0-4", "0-5", "0-6"], other_hand]
        env.reset(seed=0, options={"hands": hands, "first": 0})
        return env.render()

    one, other = ["1-1", "1-2", "1-3", "1-4", "1-5", "1-6", "2-2"], ["6-6"]
    assert np.array_equal(drawn(one), drawn(other))
    assert not np.array_equal(drawn(one, reveal=True), drawn(other, reveal=True))


def test_a_game_without_a_picture_has_its_text_drawn():
    env = seatview.env(replace(SPEC, picture=None), render_mode="rgb_array")
    frames = [env.render("player_0") for _ in playing(env, 0)]
    assert {frame.shape for frame in frames} == {(*TEXT_SIZE[::-1], 3)}
    assert len({frame.tobytes() for frame in frames}) == len(frames)


def test_text_of_any_length_and_script_is_drawn_to_its_end():
    long = "\u2660 \u0634 a line\n" * 500
    assert draw_text(long + "won") != draw_text(long + "lost")
    assert draw_text("\u0634") != draw_text("\u0633")


def test_a_picture_needs_a_view_of_the_game():
    env = seatview.env("hokm")
    env.reset(seed=0)
    with pytest.raises(seatview.InvalidInput, match="Expected a view"):
        env.game.picture(env.observe("player_0"))
    with pytest.raises(seatview.InvalidInput, match="a view of hokm"):
        seatview.load("duel").picture(env.view("player_0"))


def test_nothing_is_imported_for_pictures_until_one_is_drawn(python):
    script = "import sys, seatview; seatview.load('hokm'); print([m for m in sys.modules if 'picture' in m])"
    assert python("-c", script) == "[]"


@pytest.mark.parametrize(
    ("name", "public"),
    [
        ("hokm", lambda view: view.trick or view.played[-4:]),
        ("gin_rummy", lambda view: view.pile + view.picked_up[1]),
    ],
    ids=["hokm", "gin_rummy"],
)
def test_the_cards_drawn_face_up_are_those_of_the_view(name, public, monkeypatch):
    env, drawn = seatview.env(name, render_mode="rgb_array"), []
    monkeypatch.setattr(
        hands, "card", lambda card, *rest: drawn.append(LABELS[card]) or pieces.card(card, *rest)
    )
    for agent, _, _ in playing(env, 0, "heuristic"):
        view = env.view(agent)
        held = [card for other in env.possible_agents for card in env.view(other).hand]
        for reveal, seen in ((False, view.hand), (True, held)):
            drawn.clear()
            env.render(reveal=reveal)
            assert sorted(drawn) == sorted({*seen, *public(view)})


def test_a_winding_line_of_dominoes_stays_joined_and_on_the_table():
    rng = np.random.default_rng(0)
    for _ in range(100):
        steps = np.ones(29, int)
        steps[rng.choice(range(1, 29, 2), rng.integers(8), replace=False)] = 0  # a double
        numbers = np.cumsum(steps).tolist()  # so each number marks one joint
        squares, joints = [], []
        for x, y, halves, upright in picture._wind(list(pairwise(numbers)), 21):
            squares += [(x, y), (x + (not upright), y + upright)]
            joints += halves
        apart = np.abs(np.array(squares)[:, None] - squares)
        assert (apart.max(axis=2) + np.eye(len(squares)) >= 1).all()
        for number in set(numbers):
            alike = np.flatnonzero(np.array(joints) == number)
            assert connected_components(apart[np.ix_(alike, alike)].sum(axis=2) <= 1.5)[0] == 1
        assert (np.ptp(squares, axis=0) + 1 <= (21, 8)).all()


def test_cards_dice_and_tiles_have_their_pips():
    for suit in "SHDC":
        for pips, rank in enumerate("A23456789T", 1):
            face = pieces.card(LABELS.index(rank + suit), 200).image
            assert blots(face.crop((56, 10, 144, 270))) == pips
    for spots in range(1, 7):
        assert blots(pieces.die(spots, 60).image.crop((4, 4, 56, 56))) == spots
        lying = pieces.tile(spots, spots - 1, 60, upright=False).image
        assert [blots(lying.crop((x + 4, 4, x + 56, 56))) for x in (0, 60)] == [spots, spots - 1]


@pytest.mark.parametrize("width", [36, 52, 74])
def test_a_covered_card_can_be_told_by_its_index(width):
    strip = 0, 0, round(pieces.INDEX_WIDTH * width), pieces.card_height(width)
    assert len({pieces.card(card, width).image.crop(strip).tobytes() for card in range(CARDS)}) == CARDS


@pytest.mark.parametrize("sizes", [[1], [13], [33], [27, 0, 14, 14, 8]])
def test_a_row_of_cards_fits_and_hides_no_index(sizes):
    width, groups = hands.arrange(sizes, 24, 912, 72)
    lefts = np.concatenate(groups)
    assert len(lefts) == sum(sizes)
    assert 24 <= lefts[0] <= lefts[-1] + width <= 936.001
    assert (np.diff(lefts) >= pieces.INDEX_WIDTH * width).all()
