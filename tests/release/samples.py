"""What is read out of the stored samples: once by the release, and then by every later version."""

import json
from pathlib import Path

import numpy as np

import seatview
import seatview_baselines as baselines
from tests.release.program import decisions, digest

STORED = Path(__file__).with_name("stored")
RUN_GAME = "goofspiel(cards=3)"


def stored(name):
    return json.loads((STORED / f"{name}.json").read_text("utf-8"))


def opinions(checkpoint, game):
    """The probability of the likeliest move, in a dozen positions."""
    chances = baselines.load(checkpoint, game, greedy=False).probabilities(decisions(game, 12))
    return [round(float(chance), 6) for chance in chances.max(axis=1)]


def last_sight(file):
    replay = seatview.load_replay(file)
    *_, world = replay.worlds()
    return digest(*(world.observe(seat)["observation"] for seat in range(replay.game.num_seats)))


def league(out):
    return baselines.tournament(
        "dominoes", ["random", "heaviest", "pimc(samples=2)"], deals=8, seed=4, out=out
    )


def _moves(bot):
    return [bot.name, bot.act_batch(decisions("dominoes", 12), np.random.default_rng(0)).tolist()]


# How each is made, and how it is then used. By the release's docs, environments are not for storage.
PICKLED = {
    "game": (lambda: seatview.load("dominoes", seats=4), lambda game: [str(game), game.observation_size]),
    "bot": (lambda: baselines.load("pimc(samples=3)", "dominoes"), _moves),
    "random": (lambda: baselines.load("random", "dominoes"), _moves),
    "result": (
        lambda: baselines.evaluate("dominoes", "heaviest", "random", 8),
        lambda result: result.win_share,
    ),
}
