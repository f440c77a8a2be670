"""Redraw docs/pictures/, and time the drawing: `python -m benchmarks.pictures [GAME...]`.

The montage of all games is drawn only when none is named.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import seatview
import seatview_baselines as baselines
from benchmarks.plan import machine, print_table
from seatview.drawing.frame import HEIGHT, WIDTH
from seatview.drawing.palette import RULE
from seatview.engine.game import Game
from seatview.engine.picture import draw
from seatview.engine.seat_view import SeatView

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SEEDS = range(9)
MOMENT = 0.6  # of the way through a deal, when there is much on the table
SHORT = 5  # moves: a deal no longer than this is drawn before its last
COLUMNS, TILE, GAP = 4, (WIDTH // 2, HEIGHT // 2), 8  # of the montage


def decisions(game: Game, seed: int) -> list[SeatView]:
    """The view of the seat to move, at each step of a deal between heuristics."""
    env, bot, rng = seatview.env(game), baselines.load("heuristic", game), np.random.default_rng(seed)
    env.reset(seed=seed)
    views = []
    while not env.terminations[env.agent_selection]:
        views.append(env.view(env.agent_selection))
        env.step(bot.act(env.observe(env.agent_selection), rng))
    return views


def milliseconds(view: SeatView) -> float:
    began = time.perf_counter()
    draw(view)
    return 1000 * (time.perf_counter() - began)


def montage(pictures: list[Image.Image]) -> Image.Image:
    across, down = (side + 2 + GAP for side in TILE)
    sheet = Image.new("RGB", (COLUMNS * across - GAP, -(-len(pictures) // COLUMNS) * down - GAP), "white")
    for place, picture in enumerate(pictures):
        tile = ImageOps.pad(picture, TILE, Image.Resampling.LANCZOS, "white")
        sheet.paste(ImageOps.expand(tile, 1, RULE), (place % COLUMNS * across, place // COLUMNS * down))
    return sheet


def save(picture: Image.Image, name: str) -> None:
    """With a palette, which takes a third of the bytes."""
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    pictures, rows = [], []
    for game in map(seatview.load, sys.argv[1:] or seatview.registry.BUILT_IN):
        views = sorted((decisions(game, seed) for seed in SEEDS), key=len)[-2]  # long, but not the oddest
        times = list(map(milliseconds, views))
        pictures.append(game.picture(views[-1 if len(views) <= SHORT else int(MOMENT * len(views))]))
        save(pictures[-1], game.name)
        rows.append([game.name, str(len(times)), f"{statistics.median(times):.1f}", f"{max(times):.0f}"])
    if not sys.argv[1:]:
        save(montage(pictures), "games")
    print(f"{machine()}. Each step of one deal, with the first picture, which makes the pieces.")
    print_table(("Game", "Pictures", "Median ms", "Slowest ms"), rows)
