"""What a game can offer `pimc`, shown on dominoes."""

from dataclasses import replace

import numpy as np

import seatview
from seatview.core import kernel
from seatview_baselines.bot import Bot
from seatview_baselines.bots.dominoes import BASELINES
from seatview_baselines.search.pimc import pimc
from tests.table import legal_ids, stacked, turns

GAME = seatview.load("dominoes")


@kernel
def only_the_highest_id(view, moves, rng):
    for index in range(moves.count):
        moves.actions[0] = max(moves.actions[0], moves.actions[index])
    moves.count = 1


def moves_of(spec, seen, **options):
    return Bot(GAME, "pimc", spec, options).act_batch(stacked(seen), np.random.default_rng(0)).tolist()


def test_it_chooses_from_the_shortlist_unless_told_not_to():
    seen = [obs for obs in turns(GAME, 100) if len(legal_ids(obs)) > 1]
    spec = pimc(GAME.spec, replace(BASELINES, shortlist=only_the_highest_id))
    highest = [legal_ids(obs)[-1] for obs in seen]
    assert moves_of(spec, seen, samples=4) == highest != moves_of(spec, seen, samples=4, shortlist=False)


def test_only_moves_that_are_far_enough_behind_are_dropped():
    seen = [obs for obs in turns(GAME, 200) if len(legal_ids(obs)) > 1 and len(GAME.decode(obs).played) > 2]
    spec = pimc(GAME.spec, BASELINES)
    full = np.array(moves_of(spec, seen, samples=256))
    careful, rash = (np.mean(moves_of(spec, seen, samples=256, drop=drop) == full) for drop in (3.0, 0.01))
    assert rash < 0.9 < careful
