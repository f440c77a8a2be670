"""Each game's `retrace` leads back to a position from which its moves give the sampled world again."""

import numpy as np
import pytest

import seatview
from seatview.core import Moves, Rng, driver
from seatview.engine.tables import Tables
from seatview_baselines.bot import baselines_of
from seatview_baselines.search.improvement.beliefs import sample_worlds
from tests.table import every_variant, playing

ONLY = np.zeros(1, np.int64)
GAMES = [game for game in every_variant() if baselines_of(game.spec).retrace]


def retracer(retrace):
    @driver
    def run(worlds, streams, pasts, moves):
        retrace(worlds[0], streams[0], pasts[0], moves[0])

    return run


def views(tables):
    seats = np.arange(tables.game.num_seats)
    seen = tables.observe(0 * seats, seats)["observation"]
    return [tables.game.decode(row).to_dict() for row in seen]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: str(game).replace(" ", ""))
def test_the_moves_lead_from_the_past_to_the_world(game):
    run, env, by_others = retracer(baselines_of(game.spec).retrace), seatview.env(game), 0
    for seed, policy in enumerate(["random", "heuristic", "heuristic", "heuristic"]):
        seen = [obs for _, obs, _ in playing(env, seed, policy)]
        for key, obs in enumerate(seen[:: len(seen) // 12 + 1]):
            now, past, moves = Tables(game, 1), Tables(game, 1), Moves.zeros(1)
            now.restore(sample_worlds(game, game.read_views(obs["observation"][None]), 1, key, infer=True))
            earlier = now.copy().states
            run(now.states, Rng.zeros(1), earlier, moves)
            past.restore(earlier)
            for action in moves["actions"][0, : moves["count"][0]].tolist():
                assert action in past.legal_actions(0)
                by_others += past.to_move(ONLY)[0] != 0
                views(past)  # a policy must accept what it is shown on the way
                past.play(ONLY, np.array([action]))
            assert views(past) == views(now)
    assert by_others
