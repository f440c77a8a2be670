"""The deals from which a whole tree is walked."""

from itertools import islice

import numpy as np

from seatview.core.rng import derive
from seatview.engine.branching import NoTree
from seatview.engine.frontier import Frontier
from seatview.engine.game import Game
from seatview.engine.tables import Tables

MAX_STARTS = 10_000


def every_deal(game: Game, merge: bool) -> Frontier:
    """All that the root's draws lead to.

    They are in the order of the game's `starts`, if it has any: that order decides which sampled moves a seed
    gives each state, and so the estimates that have been published.
    """
    deals = Frontier.below(game.root(), merge)
    if len(deals) > MAX_STARTS:
        raise _too_many_deals(game)
    if game.spec.starts is None:
        return deals
    listed = listed_deals(game, seed=0).stored
    places = {listed[place].tobytes(): place for place in reversed(range(len(listed)))}
    order = [places.get(deal.tobytes(), len(listed)) for deal in deals.stored]
    return deals.take(np.argsort(order, kind="stable"))


def listed_deals(game: Game, seed: int) -> Frontier:
    """The game's `starts`. The seed decides whatever they leave open."""
    starts = list(islice(game.spec.starts(game.rules_record), MAX_STARTS + 1)) if game.spec.starts else []
    if len(starts) > MAX_STARTS:
        raise _too_many_deals(game)
    tables = Tables(game, len(starts))
    tables.reset(derive(seed, "starts"), None)
    for row, start in enumerate(starts):
        tables.arrange(np.array([row]), start)
    return Frontier.dealt(game, tables.states)


def _too_many_deals(game: Game) -> NoTree:
    return NoTree(game, f"it has more than {MAX_STARTS:,} deals")
