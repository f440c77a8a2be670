"""Games in which one seat belongs to the caller and policies play the rest."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from seatview.core.actions import Referee
from seatview.core.game import Game
from seatview.core.log import Log
from seatview.core.naming import shown
from seatview.core.options import check_whole
from seatview.core.policy import Player, find_policy, policy_stream
from seatview.core.record import Array
from seatview.core.rng import check_seed, derive
from seatview.core.table import WAIT
from seatview.core.tables import Observation, Tables
from seatview.errors import InvalidInput, OutOfOrder

_MAX_WEIGHT = 1e18


def read_pool(opponent: Any) -> tuple[list[Any], Array]:
    """The policies and chances of one policy, a list, a list of (policy, weight) or a dict of weights."""
    if isinstance(opponent, Mapping):
        opponent = list(opponent.items())
    entries = opponent if isinstance(opponent, list | tuple) else [opponent]
    pairs = [
        entry if isinstance(entry, list | tuple) and len(entry) == 2 else (entry, 1) for entry in entries
    ]
    for policy, weight in pairs:
        if not isinstance(weight, Real) or weight < 0 or not weight <= _MAX_WEIGHT:
            raise InvalidInput(
                f"The weight of {shown(policy)} must be from 0 to {_MAX_WEIGHT:g}, not {shown(weight)}."
            )
    weights = np.array([weight for _, weight in pairs], float)
    if not weights.any():
        raise InvalidInput("An opponent pool needs at least one policy with a weight above 0.")
    return [policy for policy, _ in pairs], weights / weights.sum()


class SeatedGames:
    """Between calls, each game is over or waits for the caller's seat."""

    def __init__(
        self, game: Game, count: int, opponent: Any, partner: Any, seat: int | None, referee: Referee
    ) -> None:
        self.game = game
        self.tables = Tables(game, count)
        self.seats = np.zeros(count, np.int64)
        self._fixed_seat = None if seat is None else check_whole("seat", seat, 0, game.num_seats - 1)
        self._referee = referee
        if partner is not None and game.num_sides == game.num_seats:
            raise InvalidInput(f"{game} has no teams, so there is no partner to choose.")
        policies, self._chances = read_pool(opponent)
        self._has_partner = partner is not None
        self._players = [Player(find_policy(p, game), game) for p in policies + [partner] * self._has_partner]
        self._opponents = np.zeros(count, np.int64)
        self._owed = np.zeros(count)
        self._logged = count == 1
        self._begun = self._interrupted = False

    def reset(self, seed: Any, options: Any, rows: Array | None = None) -> None:
        """Start an episode in these games, or in all. If the seed or position is refused, the games stand."""
        if rows is not None:
            self._check_ready()
        if isinstance(seed, list | tuple):
            if len(seed) != len(self.seats):
                raise InvalidInput(
                    f"A list of seeds has one for each of {len(self.seats)} games, not {len(seed)}."
                )
            seed = [check_seed(each) for each in seed]
        elif seed is not None or not self._begun:
            seed = check_seed(seed)
        self.tables.reset(seed, options, rows)
        if seed is not None:  # the games share these streams
            shared = derive(0, *seed) if isinstance(seed, list) else seed
            self._seating = np.random.default_rng(derive(shared, "seating"))
            self._streams = [policy_stream(shared, seat) for seat in range(self.game.num_seats)]
        self._begun = True
        self._take_seats(self.tables.rows if rows is None else rows)

    def restart(self, rows: Array) -> None:
        """Start the next episode in these games."""
        self.tables.begin(rows)
        self._take_seats(rows)

    def step(self, rows: Array, actions: Array) -> None:
        """Play the caller's actions in these games, then the others' replies."""
        self._check_ready()
        over = self.done[rows]
        if over.any():  # it ended before the caller's first turn, and its result stands whatever is played
            for row, action in zip(rows[over], actions[over], strict=True):
                if action != WAIT and self._referee.raises:
                    raise self.game.illegal(self.seats[row], action, [WAIT])
            rows, actions = rows[~over], actions[~over]
        self.tables.judge(rows, actions, self._referee)
        self._play(rows, actions)
        self._let_others_move(rows)

    def collect(self, rows: Array) -> Array:
        """The caller's rewards in these games since they were last collected."""
        rewards, self._owed[rows] = self._owed[rows], 0.0
        return rewards

    def observe(self) -> Observation:
        self.check_begun()
        return self.tables.observe(self.tables.rows, self.seats)

    @property
    def done(self) -> Array:
        return self.tables.states["done"].copy()

    @property
    def forfeited(self) -> Array:
        return self.tables.states["forfeit"] != 0

    def check_begun(self) -> None:
        if not self._begun:
            raise OutOfOrder("No game has begun. Call reset() first.")

    def _check_ready(self) -> None:
        self.check_begun()
        if self._interrupted:
            raise OutOfOrder("An opponent failed to move, so play cannot go on. Call reset().")

    def _take_seats(self, rows: Array) -> None:
        seats = self.game.num_seats
        drawn = self._seating.integers(seats, size=len(rows))
        self.seats[rows] = drawn if self._fixed_seat is None else self._fixed_seat
        self._opponents[rows] = self._seating.choice(len(self._chances), len(rows), p=self._chances)
        self._owed[rows] = 0.0
        if self._logged and len(rows):
            self.log = Log(self.tables, [])
        for player in self._players:
            player.forget(rows)
        self._let_others_move(rows)

    def _play(self, rows: Array, actions: Array) -> None:
        self.tables.play(rows, actions)
        if self._logged and len(rows) and (action := actions.item()) > 0:  # a forfeit shows in the state
            self.log.actions.append(action)
        self._owed[rows] += self.tables.states["rewards"][rows, self.seats[rows]]

    def _let_others_move(self, rows: Array) -> None:
        seats = self.game.num_seats
        self._interrupted = True  # if a policy raises, the caller must not get to move in its place
        while True:
            movers = self.tables.to_move(rows)
            others = (movers != self.seats[rows]) & ~self.tables.states["done"][rows]
            rows, movers = rows[others], movers[others]
            if not len(rows):
                self._interrupted = False
                return
            players = self._opponents[rows]
            if self._has_partner:
                players[(movers - self.seats[rows]) % self.game.num_sides == 0] = len(self._players) - 1
            calls = players * seats + movers
            for call in sorted(set(calls.tolist())):
                (player, seat), group = divmod(call, seats), rows[calls == call]
                self._play(group, self._players[player].choose(self.tables, group, seat, self._streams[seat]))
