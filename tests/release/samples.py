"""What is read out of the stored samples: once by the release, and then by every later version."""

import json
from pathlib import Path

import gymnasium
import numpy as np

import seatview
import seatview_baselines as baselines
from tests.release.program import any_legal, decisions, digest, finish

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


def _aec_in_mid_game():
    env = seatview.env("dominoes")
    env.reset(seed=0)
    env.step(any_legal(env.last()[0]["action_mask"], np.random.default_rng(0)))
    return env


def _seat_in_mid_game():
    env = gymnasium.make("seatview/dominoes-v0", opponent="heuristic").unwrapped
    env.reset(seed=0)
    return env


def _batch_in_mid_game():
    games = seatview.batch("dominoes", 2, seed=0)
    games.reset()
    return games


def _moves(bot):
    return [bot.name, bot.act_batch(decisions("dominoes", 12), np.random.default_rng(0)).tolist()]


# How each is made, and how it is then used.
PICKLED = {
    "game": (lambda: seatview.load("dominoes", seats=4), lambda game: [str(game), game.observation_size]),
    "bot": (lambda: baselines.load("pimc(samples=3)", "dominoes"), _moves),
    "random": (lambda: baselines.load("random", "dominoes"), _moves),
    "result": (
        lambda: baselines.evaluate("dominoes", "heaviest", "random", 8),
        lambda result: result.win_share,
    ),
    "aec": (_aec_in_mid_game, lambda env: finish(env, np.random.default_rng(0))),
    "seat": (_seat_in_mid_game, lambda env: digest(env.step(env.action_masks().argmax())[0], env.reset()[0])),
    "batch": (_batch_in_mid_game, lambda games: digest(*games.step(games.random_actions()))),
}
