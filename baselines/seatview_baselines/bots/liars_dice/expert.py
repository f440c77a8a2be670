"""The `expert` of liar's dice: a book where two seats hold dice, and a network elsewhere."""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from seatview.core import Array, driver, kernel
from seatview.engine.game import Game
from seatview.games.liars_dice.bids import BID, FACES, MAX_DICE
from seatview.games.liars_dice.rules import next_with_dice
from seatview.games.liars_dice.view import View
from seatview_baselines.bot import Expert
from seatview_baselines.bots.liars_dice.book import BOOKS, Book, look_up, open_book
from seatview_baselines.experts.lookup import checked_views
from seatview_baselines.networks.checkpoint import load_network
from seatview_baselines.networks.policy import NetworkPolicy
from seatview_baselines.policies import MixedPolicy
from seatview_baselines.solvers.table_policy import in_proportion

NETWORK = "network"
_NO_BOOK = -1
_SHELF = np.full((MAX_DICE + 1, MAX_DICE + 1), _NO_BOOK)  # by each role's dice, the place in BOOKS
_SHELF[tuple(np.transpose(BOOKS))] = range(len(BOOKS))


def actions_in_reach(in_play: Any, quantity: Any) -> Any:
    """The network keeps to the ids below this: one more of any face, or up to two above the mean."""
    return BID + FACES * np.maximum(quantity + 1, in_play // 3 + 2)


class DicePolicy(MixedPolicy):
    """A book is opened when it is first needed. It lacks the auctions that its own bids rule out."""

    def __init__(self, game: Game, folder: Path) -> None:
        super().__init__(game, "expert")
        self.network = NetworkPolicy(game, load_network(folder / NETWORK, game), False, "expert")
        self._book = cache(partial(open_book, folder.absolute()))

    def _chances(self, observations: Array, masks: Array) -> Array:
        views, weights = checked_views(self.game, observations, masks), np.zeros(masks.shape)
        _find_books(views, places := np.empty(len(views), np.int64))
        for place in set(places.tolist()) - {_NO_BOOK}:
            _look_up_all(self._book(BOOKS[place]), views, np.flatnonzero(places == place), weights)
        if len(rest := np.flatnonzero(~weights.any(axis=1))):
            ends = actions_in_reach(views["dice_held"][rest].sum(axis=1), views["quantity"][rest])
            in_reach = np.arange(masks.shape[1]) < ends[:, np.newaxis]
            weights[rest] = self.network._chances(observations[rest], masks[rest]) * in_reach
        return in_proportion(weights, masks)


@kernel
def _place_of_book(view: View) -> int:
    held = view.dice_held
    other = next_with_dice(view.rules, held, 0)
    if view.to_move != 0 or next_with_dice(view.rules, held, other) != 0:
        return _NO_BOOK
    return int(_SHELF[held[view.opener], held[other - view.opener]])


@driver
def _find_books(views: Array, places: Array) -> None:
    for row in range(len(views)):
        places[row] = _place_of_book(views[row])


@driver
def _look_up_all(book: Book, views: Array, rows: Array, weights: Array) -> None:
    for index in range(len(rows)):
        look_up(book, views[rows[index]], weights[rows[index]])


def _cannot_play(game: Game) -> str | None:
    if game.rules.ones != "top" or game.rules.faces != FACES:
        return "it plays any number of seats and dice, but only with six faces and ones=top."
    return None


EXPERT = Expert(
    "A solver's book where two seats hold dice, and a network from self-play elsewhere.",
    DicePolicy,
    _cannot_play,
)
