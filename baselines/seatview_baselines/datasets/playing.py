"""Playing some episodes at once, and noting every move."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy, policy_name, policy_stream
from seatview.engine.policy_mixture import Draws
from seatview.engine.tables import Tables
from seatview.errors import PolicyError
from seatview.replays.log import Log
from seatview_baselines.arena.players import SeatFault
from seatview_baselines.arena.referees import AgentPlayer, RefereedPlayer
from seatview_baselines.arena.terms import Terms
from seatview_baselines.datasets.columns import Rows, joined
from seatview_baselines.datasets.movers import Mover
from seatview_baselines.mixtures import members_of
from seatview_baselines.outside.agent import Agent, FoulKind, Host


@dataclass(frozen=True)
class Source:
    """All that decides the play."""

    game: Game
    policies: Sequence[Policy]
    roles: Array
    """[seat] The index of the policy that has it in episode 0."""
    rotate: bool
    seed: int
    terms: Terms
    hosts: Mapping[Agent, Host]
    """Those of language models and programs, with which episodes are played singly."""

    def deal(self, episodes: range) -> Tables:
        """Episode n is the first in game n of a batch with this seed."""
        tables = Tables(self.game, len(episodes))
        tables.seed(self.seed, episodes.start)
        tables.begin(tables.rows)
        return tables


@dataclass(frozen=True)
class Trajectories:
    """The moves of some finished episodes, as they came. An action below 0 is a forfeit."""

    episodes: range
    moves: Rows
    """The `row` of its episode, the `state` before it, `policy`, `action`, `probability` and `paid`."""
    fouls: Mapping[int, str]
    """By episode, why it was forfeited."""


def play(source: Source, episodes: range) -> Trajectories:
    with ExitStack() as leaving:
        return _Play(source, episodes, leaving).run()


class _Play:
    def __init__(self, source: Source, episodes: range, leaving: ExitStack) -> None:
        self._source, self._episodes, self._leaving = source, episodes, leaving
        self._tables = source.deal(episodes)
        self._log = Log(self._tables, []) if source.hosts else None
        self._fouls: dict[int, str] = {}

    def run(self) -> Trajectories:
        source, tables, moves = self._source, self._tables, []
        streams = [self._stream(seat) for seat in range(source.game.num_seats)]
        places = [(seat, self._mover(policy, seat), policy, own) for seat, policy, own in self._places()]
        done, to_move, paid = (tables.states[name] for name in ("done", "to_move", "rewards"))
        whole = tables.states.view(f"V{tables.states.itemsize}")  # so that NumPy copies bytes, not members
        while not done.all():
            for seat, mover, policy, own in places:
                if not len(rows := np.flatnonzero((to_move == seat) & ~done & own)):
                    continue
                try:
                    actions, probabilities = mover.move(tables, rows, seat, streams[seat])
                except SeatFault as fault:
                    raise PolicyError(self._located(str(fault), fault.row)) from fault.__cause__
                names = np.array([policy_name(policy)], object).repeat(len(rows))
                move = {"row": rows, "state": whole[rows], "policy": names, "action": actions}
                tables.take_turns(rows, actions)
                moves.append(move | {"probability": probabilities, "paid": paid[rows]})
                if self._log:
                    self._log.actions.append(int(actions[0]))
        return Trajectories(self._episodes, joined(moves), self._fouls)

    def _places(self) -> Iterator[tuple[int, Policy, Array]]:
        """Each seat with each policy that has it, and in which games. A mixture draws once for a game."""
        source, rows = self._source, self._tables.rows
        shifts, seats = (self._episodes.start + rows) * source.rotate, len(source.roles)
        for role, policy in enumerate(source.policies):
            members, weights = zip(*members_of(policy), strict=True)
            shares: Iterable[tuple[int, Array]] = [(0, rows)]
            if len(members) > 1:
                (draws := Draws(np.array(weights))).draw(rows, self._stream("mixture", role))
                shares = draws.split(rows)
            for member, drawn in shares:
                for seat in range(seats):
                    own = np.zeros(len(rows), bool)
                    own[drawn] = source.roles[(seat - shifts[drawn]) % seats] == role
                    if own.any():
                        yield seat, members[member], own

    def _mover(self, policy: Policy, seat: int) -> Mover:
        game, terms, on_foul = self._source.game, self._source.terms, partial(self._on_foul, seat)
        if isinstance(policy, Agent) and self._log:
            self._leaving.callback((taken := self._source.hosts[policy].seat(self._episodes.start)).leave)
            return Mover(game, policy, AgentPlayer(policy.name, taken, self._log, terms.timeout, on_foul))
        if terms.on_illegal == "raise" and terms.timeout is None:
            return Mover(game, policy)
        return Mover(game, policy, RefereedPlayer(policy, game, False, terms.timeout, on_foul))

    def _on_foul(self, seat: int, kind: FoulKind, text: str, row: int, cause: BaseException | None) -> int:
        if self._source.terms.on_illegal == "raise":
            raise SeatFault(text, row) from cause
        self._fouls[self._episodes[row]] = self._located(text, row)
        return -(1 << self._source.game.side_of(seat))

    def _stream(self, *owner: str | int) -> np.random.Generator:
        return policy_stream(self._source.seed, "dataset", self._episodes.start, *owner)

    def _located(self, text: str, row: int | None) -> str:
        where = "" if row is None else f", episode {self._episodes[row]}"
        return f"{text} ({self._source.game}, seed {self._source.seed}{where})"
