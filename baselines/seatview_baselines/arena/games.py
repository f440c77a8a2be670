"""Some deals under one seating: the unit in which the arena plays, and saves its work."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from seatview.core import Array
from seatview.core.rng import derive
from seatview.engine.game import Game
from seatview.engine.policy import Policy, play_to_the_end, policy_name, policy_stream, win_shares
from seatview.engine.policy_mixture import Draws, Mixture
from seatview.engine.tables import Tables
from seatview.errors import PolicyError
from seatview.replays.log import Log
from seatview.replays.replay import Replay
from seatview_baselines.arena.conduct import Conduct, add_conduct
from seatview_baselines.arena.equity import expected_points
from seatview_baselines.arena.players import ArenaPlayer, SeatFault
from seatview_baselines.arena.recording import RecordedTables
from seatview_baselines.arena.referees import AgentPlayer, Chooser, MixedPlayer, OnFoul, RefereedPlayer
from seatview_baselines.arena.seatings import Lineup
from seatview_baselines.mixtures import members_of
from seatview_baselines.outside.agent import Agent, FoulKind, Host

_ADVICE = "With on_illegal set to forfeit, it would lose only this game."


def agents_of(policies: Iterable[Policy]) -> list[Agent]:
    """The language models and programs among them, and among the members of mixtures."""
    members = (member for policy in policies for member, _ in members_of(policy))
    return list(dict.fromkeys(each for each in members if isinstance(each, Agent)))


@dataclass(frozen=True)
class Contest:
    """All that decides the games, and what is kept of them."""

    game: Game
    policies: Mapping[str, Policy]
    """By role."""
    lineup: Lineup
    seed: int
    on_illegal: str = "raise"
    timeout: float | None = None
    all_in_equity: bool = False
    record: bool = False
    warm_up: bool = False
    """Keeps compiling out of the times."""

    def agents(self) -> list[Agent]:
        return agents_of(self.policies.values())

    def role(self, seating: int, seat: int) -> str:
        roles = self.lineup.seatings[seating]
        return roles[seat % len(roles)]

    def names(self, seating: int) -> tuple[str, ...]:
        """By seat."""
        return tuple(policy_name(self.policies[self.role(seating, n)]) for n in range(self.game.num_seats))

    def deal(self, tables: Tables, first: int) -> None:
        """Begin this deal in the first row, and so on."""
        tables.seed(derive(self.seed, "arena"), first)  # apart from the deals of any environment's seed
        tables.begin(tables.rows)


@dataclass(frozen=True)
class Games:
    """The arrays are [deal, side]."""

    deals: range
    seating: int
    wins: Array
    scores: Array
    last_rewards: Array
    expected: Array | None
    """The scores with all-ins settled by equity, if they were asked for."""
    forfeits: Array
    """[deal] The set of sides that forfeited."""
    ending: str
    """A hash of the final states."""
    effort: Array
    """[place]: the seconds that the policy took, and its moves."""
    conduct: Mapping[str, Conduct]
    """By role, of those that have anything to count."""
    actions: Sequence[Sequence[int]] | None
    """[deal], if they were recorded."""
    transcript: Sequence[Mapping[str, Any]] = field(default=(), repr=False)
    """The requests to language models, seat by seat."""

    def replays(self, contest: Contest) -> list[Replay]:
        contest.deal(tables := Tables(contest.game, len(self.deals)), self.deals.start)
        return [
            Replay.of(contest.game, tables.states[row : row + 1], actions, int(self.forfeits[row]))
            for row, actions in enumerate(self.actions or ())
        ]


class DealFault(PolicyError):
    """A policy's fault, with its place."""

    seating: int
    side: int
    """The policy's place in the seating."""
    deal: int | None
    """None if `act_batch` failed on several deals together, and on none of them alone."""


def play_seatings(contest: Contest, deals: range) -> list[Games]:
    return [play_seating(contest, seating, deals) for seating in range(len(contest.lineup.seatings))]


def play_seating(contest: Contest, seating: int, deals: range, hosts: Mapping[Agent, Host] = {}) -> Games:
    """Play these deals at once. With `hosts` for the contest's agents, it must be one deal."""
    with ExitStack() as leaving:
        return _Play(contest, seating, deals, hosts, leaving.callback).run()


class _Play:
    def __init__(
        self,
        contest: Contest,
        seating: int,
        deals: range,
        hosts: Mapping[Agent, Host],
        at_the_end: Callable[[Callable[[], None]], object],
    ) -> None:
        self.contest, self.game, self.seating, self.deals = contest, contest.game, seating, deals
        self.hosts, self.at_the_end = hosts, at_the_end
        self.places = len(contest.lineup.seatings[seating])
        self.tables = (RecordedTables if contest.record or hosts else Tables)(self.game, len(deals))
        contest.deal(self.tables, deals.start)
        self.conduct: dict[str, Conduct] = {}
        self.draws: dict[str, Draws] = {}
        self.agents: list[tuple[int, AgentPlayer]] = []

    def run(self) -> Games:
        seats = range(self.game.num_seats)
        players: list[Any] = [self._player(seat) for seat in seats]
        try:
            play_to_the_end(self.tables, players, [self._stream(seat) for seat in seats])
        except SeatFault as fault:
            error = DealFault(self._located(str(fault), fault.row))
            error.seating, error.side = self.seating, fault.seat % self.places
            error.deal = None if fault.row is None else self.deals[fault.row]
            raise error from fault.__cause__
        effort = np.zeros((self.places, 2))
        for seat, player in enumerate(players):
            effort[seat % self.places] += player.seconds, player.moves
        return self._games(effort)

    def _stream(self, seat: int, *purpose: str) -> np.random.Generator:
        group = self.contest.lineup.group(self.seating)
        owner = self.seating if seat % self.places in group else str(group)
        return policy_stream(self.contest.seed, self.deals.start, owner, seat, *purpose)

    def _player(self, seat: int) -> Chooser:
        policy = self.contest.policies[role := self.contest.role(self.seating, seat)]
        if not isinstance(policy, Mixture):
            return self._member(policy, seat)
        if role not in self.draws:
            self.draws[role] = Draws(policy.weights)
            self.draws[role].draw(self.tables.rows, self._stream(seat, "mixture"))
        return MixedPlayer([self._member(each, seat) for each in policy.members], self.draws[role])

    def _member(self, policy: Policy, seat: int) -> Chooser:
        contest, tables = self.contest, self.tables
        on_foul: OnFoul = partial(self._on_foul, seat)
        if isinstance(policy, Agent) and isinstance(tables, RecordedTables) and self.hosts:
            taken, log = self.hosts[policy].seat(self.deals.start), Log(tables, tables.actions[0])
            self.at_the_end(taken.leave)
            self.agents.append((seat, AgentPlayer(policy.name, taken, log, contest.timeout, on_foul)))
            return self.agents[-1][1]
        if contest.on_illegal == "raise" and contest.timeout is None:
            return ArenaPlayer(policy, self.game, contest.warm_up)
        return RefereedPlayer(policy, self.game, contest.warm_up, contest.timeout, on_foul)

    def _on_foul(self, seat: int, kind: FoulKind, text: str, row: int, cause: BaseException | None) -> int:
        if self.contest.on_illegal == "raise":
            fault = SeatFault(f"{text.removesuffix('.')}. {_ADVICE}", row)
            fault.seat = seat
            raise fault from cause
        self._count(seat, Conduct.of_forfeit(kind, self._located(text, row)))
        return -(1 << self.game.side_of(seat))

    def _count(self, seat: int, conduct: Conduct) -> None:
        add_conduct(self.conduct, {self.contest.role(self.seating, seat): conduct})

    def _located(self, text: str, row: int | None) -> str:
        deals = self.deals
        where = f"deals {deals[0]} to {deals[-1]}" if row is None else f"deal {deals[row]}"
        return f"{text} ({self.game}, seed {self.contest.seed}, {where})"

    def _games(self, effort: Array) -> Games:
        tables, sides, transcript = self.tables, self.game.num_sides, []
        for seat, agent in self.agents:
            replies = [each for each in agent.seat.exchanges if each.reply is not None]
            invalid = sum(each.refusal is not None for each in replies)
            if replies:
                self._count(seat, Conduct(replies=len(replies), invalid_replies=invalid))
            transcript += [
                {"seat": seat, "policy": agent.name, **vars(each)} for each in agent.seat.exchanges
            ]
        states, forfeits = tables.states, tables.states["forfeit"].astype(np.int64)
        games = Games(
            self.deals,
            self.seating,
            win_shares(tables),
            states["scores"][:, :sides].astype(float),
            states["rewards"][:, :sides].copy(),
            expected_points(tables) if self.contest.all_in_equity else None,
            forfeits,
            hashlib.sha256(states.view(np.uint8).data).hexdigest()[:32],
            effort,
            self.conduct,
            tables.actions if isinstance(tables, RecordedTables) else None,
            transcript,
        )
        return _with_forfeits_scored(self.game, games) if forfeits.any() else games


def _with_forfeits_scored(game: Game, games: Games) -> Games:
    """A forfeit costs the most that the rules allow, as in an environment, so that it never saves points."""
    rules = game.rules_record
    least = float(rules.least_score if rules.match else rules.least_points)
    most = float(rules.most_score if rules.match else rules.most_points)
    forfeits = games.forfeits[:, np.newaxis]
    to_others = -least / max(game.num_sides - 1, 1) if rules.net_points else most
    penalty = np.where(forfeits >> np.arange(game.num_sides) & 1, least, to_others)
    return replace(
        games,
        scores=np.where(forfeits, penalty, games.scores),
        expected=None if games.expected is None else np.where(forfeits, penalty, games.expected),
    )
