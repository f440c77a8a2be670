"""Games in which one seat belongs to the caller and policies play the rest."""

import copy
import os
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from seatview._support.locks import Lock
from seatview._support.naming import shown
from seatview.api.streams import KeysAhead, RowStreams, Streams, one_key_each
from seatview.core import Array
from seatview.core.base import WAIT
from seatview.core.options import check_whole
from seatview.core.rng import check_seed, derive
from seatview.engine.actions import Referee
from seatview.engine.drivers import add_rewards, keep_others_turns
from seatview.engine.game import Game
from seatview.engine.policy import Player, find_policy
from seatview.engine.tables import Observation, Tables
from seatview.errors import InvalidInput, OutOfOrder
from seatview.replays.log import Log

UNKNOWN_SEED = -1  # as Gymnasium has it
_MAX_WEIGHT = 1e18

Seeds = int | list[int | None] | None


def read_pool(opponent: Any) -> tuple[list[Any], Array]:
    """The policies and probabilities in one policy, a list, (policy, weight) pairs or a dict of weights."""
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
    """Between calls, each game is over or waits for the caller's seat.

    The environment lets one thread at a time play or copy. Any thread may read while it holds `lock`, which
    is free while a policy thinks: a policy may be slow, or wait for a person who is looking at the table.
    """

    _keys_ahead: KeysAhead | None = None  # for games with streams of their own, if only bots draw from them

    def __init__(
        self, game: Game, count: int, opponent: Any, partner: Any, seat: int | None, referee: Referee
    ) -> None:
        self.lock = Lock()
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
        self._first_seed = check_seed(None)  # drawn now, since Gymnasium may ask for it before any reset
        self.seed: int | tuple[int, ...] = self._first_seed
        """What `reset` takes to play again all the episodes since the games were last seeded."""
        self._seed_given = np.zeros(count, bool)
        self._seeded_in: int | None = os.getpid()  # None in a copy
        self._shared_streams = Streams(self._first_seed, game.num_seats)
        self._own_streams: dict[int, Streams] = {}  # by row, of the games that were seeded singly

    def __getstate__(self) -> dict[str, Any]:
        with self.lock:
            changing = ("tables", "seats", "_opponents", "_owed", "_seed_given", "_own_streams")
            members = vars(self) | {name: vars(self)[name].copy() for name in changing}
            members["_keys_ahead"] = copy.copy(self._keys_ahead)
            members["_seeded_in"], members["_players"] = None, list(map(copy.copy, self._players))
            if self._logged and self._begun:
                members["log"] = self.log.copy_for(members["tables"], list(self.log.actions))
            return members

    def reset(self, seed: Any, options: Any, rows: Array | None = None) -> int | None:
        """Start an episode in these games, or in all. If the seed or position is refused, the games stand.

        It returns the one seed from which all games have just begun, if there is such a seed.
        """
        if rows is None or len(rows) == len(self.seats):
            rows = self.tables.rows
        else:
            self._check_ready()
        given = self._check_seeds(seed)
        seeds = self._fill_in(given, rows)
        with self.lock:
            if not (isinstance(seeds, int) and rows is self.tables.rows):
                self._part_from_copies()
            self.tables.reset(seeds, options, rows)
            self._seed_streams(seeds, rows)
            if isinstance(given, list):
                self._seed_given[[row for row in rows if given[row] is not None]] = True
            elif given is not None:
                self._seed_given[rows] = True
            self._begun, self._seeded_in = True, os.getpid()
            self._take_seats(rows)
        self._let_others_move(rows)
        return seeds if isinstance(seeds, int) and rows is self.tables.rows else None

    def restart(self, rows: Array) -> None:
        """Start the next episode in these games."""
        if not len(rows):
            return
        with self.lock:
            self._part_from_copies()
            self.tables.begin(rows)
            self._take_seats(rows)
        self._let_others_move(rows)

    def step(self, rows: Array, actions: Array) -> None:
        """Play the caller's actions in these games, then the others' replies."""
        self._check_ready()
        over = self.tables.states["done"][rows]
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
        with self.lock:
            return self.tables.observe(self.tables.rows, self.seats)

    def state(self) -> Array:
        self.check_begun()
        with self.lock:
            return self.tables.privileged(self.tables.rows)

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

    def _check_seeds(self, seed: Any) -> Seeds:
        if not isinstance(seed, list | tuple):
            return None if seed is None else check_seed(seed)
        if len(seed) != len(self.seats):
            raise InvalidInput(
                f"A list of seeds has one for each of {len(self.seats)} games, not {len(seed)}."
            )
        seeds = [None if each is None else check_seed(each) for each in seed]
        return seeds if any(each is not None for each in seeds) else None

    def _fill_in(self, given: Seeds, rows: Array) -> Seeds:
        """Draw the seeds that are missing where there is no stream to go on with."""
        if isinstance(given, list) and not self._begun:
            return [check_seed(each) for each in given]
        if given is None and rows is self.tables.rows and not self._seed_given.any():
            if self._seeded_in != os.getpid():
                return check_seed(None)
            if not self._begun:
                return self._first_seed
        return given

    def _part_from_copies(self) -> None:
        """Give the unseeded games of a copy or a fork later deals of their own."""
        if self._seeded_in != os.getpid():
            self._seeded_in, self._first_seed = os.getpid(), check_seed(None)
            if not self._seed_given.all():
                self.tables.seed_afresh(np.flatnonzero(~self._seed_given))
                self.seed = UNKNOWN_SEED

    def _seed_streams(self, seeds: Seeds, rows: Array) -> None:
        """One seed for all games gives them streams to share. Any other seed leaves the shared ones alone."""
        seats = self.game.num_seats
        if isinstance(seeds, list):
            own = {row: seed for row in rows.tolist() if (seed := seeds[row]) is not None}
        elif seeds is None:
            return
        elif rows is self.tables.rows:
            self.seed, self._shared_streams, self._own_streams = seeds, Streams(seeds, seats), {}
            return
        else:
            own = {row: derive(seeds, "game", row) for row in rows.tolist()}
        self._own_streams |= {row: Streams(seed, seats) for row, seed in own.items()}
        if own and all(player.by_keys for player in self._players):
            self._keys_ahead = self._keys_ahead or KeysAhead(len(self.seats), seats)
            self._keys_ahead.discard(list(own))
        if own:
            self.seed = tuple(own.values()) if len(own) == len(self.seats) else UNKNOWN_SEED

    def _split(self, rows: Array) -> tuple[Array, list[int]]:
        """The games that share streams, and those that have their own."""
        if not self._own_streams:
            return rows, []
        if len(self._own_streams) == len(self.seats):
            return rows[:0], rows.tolist()
        own = np.array([row in self._own_streams for row in rows.tolist()], bool)
        return rows[~own], rows[own].tolist()

    def _take_seats(self, rows: Array) -> None:
        shared, own = self._split(rows)
        seats, draws = self.game.num_seats, np.empty(len(self.seats))
        self.seats[shared] = self._shared_streams.seating.integers(seats, size=len(shared))
        draws[shared] = self._shared_streams.seating.random(len(shared))
        for row in own:
            seating = self._own_streams[row].seating
            self.seats[row], draws[row] = seating.integers(seats), seating.random()
        if self._fixed_seat is not None:
            self.seats[rows] = self._fixed_seat
        below = self._chances.cumsum()  # as `Generator.choice` does it, which is slow for one game
        self._opponents[rows] = (below / below[-1]).searchsorted(draws[rows], side="right")
        self._owed[rows] = 0.0
        if self._logged and len(rows):
            self.log = Log(self.tables, [])
        for player in self._players:
            player.forget(rows)

    def _play(self, rows: Array, actions: Array) -> None:
        with self.lock:
            self.tables.take_turns(rows, actions)
            if self._logged and len(rows) and (action := actions.item()) > 0:  # a forfeit shows in the state
                self.log.actions.append(action)
        add_rewards(self.tables.states["rewards"], self.seats, rows, self._owed)

    def _let_others_move(self, rows: Array) -> None:
        done, to_move = self.tables.states["done"], self.tables.states["to_move"]
        self._interrupted = True  # if a policy raises, the caller must not get to move in its place
        turns = np.empty((2, len(rows)), np.int64)
        while count := keep_others_turns(done, to_move, self.seats, rows, turns):
            rows = turns[0, :count].copy()
            for player, games, movers in self._by_player(rows, turns[1, :count]):
                if player.by_keys:  # its rows cannot affect each other, so one call serves all seats
                    keys = self._keys(games, movers)
                    self._play(games, player.choose_by_keys(self.tables, games, movers, keys))
                    continue
                for seat in sorted(set(movers.tolist())):
                    in_batches = player.batched or player.recurrent
                    for group, rng in self._with_streams(games[movers == seat], seat, in_batches):
                        self._play(group, player.choose(self.tables, group, seat, rng))
        self._interrupted = False

    def _by_player(self, rows: Array, movers: Array) -> list[tuple[Player, Array, Array]]:
        """Each player that is to move in any of these games, with those games and its seats in them."""
        if len(self._players) == 1:
            return [(self._players[0], rows, movers)]
        players, side_of = self._opponents[rows], self.game.side_of
        if self._has_partner:
            players[side_of(movers) == side_of(self.seats[rows])] = len(self._players) - 1
        turns = ((index, players == index) for index in sorted(set(players.tolist())))
        return [(self._players[index], rows[its], movers[its]) for index, its in turns]

    def _keys(self, rows: Array, seats: Array) -> Array:
        """For each game, the key that a bot would draw if it were asked seat by seat."""
        if len(self._own_streams) == len(self.seats):
            return self._own_keys(rows, seats)
        keys, places = np.empty(len(rows), np.int64), np.arange(len(rows))
        if self._own_streams:
            own = np.array([row in self._own_streams for row in rows.tolist()], bool)
            keys[own] = self._own_keys(rows[own], seats[own])
            places, seats = places[~own], seats[~own]
        counts = enumerate(np.bincount(seats).tolist())
        if drawn := [self._shared_streams.keys(seat, count) for seat, count in counts if count]:
            keys[places[seats.astype(np.int8).argsort(kind="stable")]] = np.concatenate(drawn)
        return keys

    def _own_keys(self, rows: Array, seats: Array) -> Array:
        if self._keys_ahead:
            return self._keys_ahead.take(self._own_streams, rows, seats)
        turns = zip(rows.tolist(), seats.tolist(), strict=True)
        return one_key_each(self._own_streams[row].moves[seat] for row, seat in turns)

    def _with_streams(
        self, rows: Array, seat: int, batched: bool
    ) -> Iterator[tuple[Array, np.random.Generator]]:
        """These games in as few groups as can each be given one generator."""
        shared, own = self._split(rows)
        if len(shared):
            yield shared, self._shared_streams.moves[seat]
        if batched and len(own) > 1:
            yield np.array(own), RowStreams([self._own_streams[row].moves[seat] for row in own])
        else:
            for row in own:
                yield np.array([row]), self._own_streams[row].moves[seat]
