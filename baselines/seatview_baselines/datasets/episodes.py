"""Playing some episodes at once, and turning them into rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy, policy_name, policy_stream
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview.errors import PolicyError
from seatview.language import Prompter
from seatview.replays.history import History, follow
from seatview_baselines.arena.players import SeatFault
from seatview_baselines.datasets.columns import COLUMNS, MASK, PAGE_BYTES, Rows, joined
from seatview_baselines.datasets.movers import Mover

_TEXT_ROWS = 64  # in a page; late in a match, a prompt is long


@dataclass(frozen=True)
class Source:
    """All that decides the play."""

    game: Game
    policies: Sequence[Policy]
    roles: Array
    """[seat] The index of the policy that has it in episode 0."""
    rotate: bool
    seed: int

    def deal(self, episodes: range) -> Tables:
        """Episode n is the first in game n of a batch with this seed."""
        tables = Tables(self.game, len(episodes))
        tables.seed(self.seed, episodes.start)
        tables.begin(tables.rows)
        return tables

    def roles_in(self, episodes: Array, seat: int) -> Array:
        return self.roles[(seat - episodes * self.rotate) % len(self.roles)]


def play(source: Source, episodes: range) -> "Played":
    game, tables, seats = source.game, source.deal(episodes), range(source.game.num_seats)
    movers = [[Mover(game, policy) for policy in source.policies] for _ in seats]
    streams = [policy_stream(source.seed, "dataset", episodes.start, seat) for seat in seats]
    roles = [source.roles_in(episodes.start + tables.rows, seat) for seat in seats]
    places = [(seat, role, roles[seat] == role) for seat in seats for role in np.unique(roles[seat]).tolist()]
    done, to_move, paid = (tables.states[name] for name in ("done", "to_move", "rewards"))
    whole = tables.states.view(f"V{tables.states.itemsize}")  # so that NumPy copies bytes, not members
    moves: list[Rows] = []
    while not done.all():
        for seat, role, has_it in places:
            if not len(rows := np.flatnonzero((to_move == seat) & ~done & has_it)):
                continue
            try:
                actions, probabilities = movers[seat][role].move(tables, rows, seat, streams[seat])
            except SeatFault as fault:
                where = "" if fault.row is None else f", episode {episodes[fault.row]}"
                raise PolicyError(f"{fault} ({game}, seed {source.seed}{where})") from fault.__cause__
            move = {"row": rows, "role": np.full(len(rows), role), "state": whole[rows]}
            tables.play(rows, actions)
            moves.append(move | {"action": actions, "probability": probabilities, "paid": paid[rows]})
    return Played(source, episodes, joined(moves))


class Played:
    """Finished episodes. It keeps the state before each move, and observes it only when a page is made."""

    def __init__(self, source: Source, episodes: range, moves: Rows) -> None:
        self._source, self.episodes, game = source, episodes, source.game
        self._before = Tables(game, 1)
        self._before.states = moves.pop("state").view(self._before.states.dtype)
        self._order = moves["row"].argsort(kind="stable")
        moves = {name: column[self._order] for name, column in moves.items()}
        seats = self._before.to_move(self._order)
        self._starts = np.searchsorted(moves["row"], np.arange(len(episodes) + 1))
        self._narrow = _credit(moves["row"], seats, moves["paid"], self._starts) | {
            "episode": episodes.start + moves["row"],
            "seat": seats,
            "policy": np.array(list(map(policy_name, source.policies)), object)[moves["role"]],
            "action": moves["action"],
            "action_name": np.array(game.action_names, object)[moves["action"]],
            "probability": moves["probability"],
        }

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        return self._before.states.nbytes

    def pages(self, prompter: Prompter | None) -> Iterator[Rows]:
        """The rows by episode, and within one in the order of play."""
        game, prompts = self._source.game, prompter and self._prompts(prompter)
        size = _TEXT_ROWS if prompts else PAGE_BYTES // (4 * game.observation_size + game.num_actions)
        for first in range(0, len(self._order), size):
            rows = {name: column[first : first + size] for name, column in self._narrow.items()}
            rows |= self._before.observe(self._order[first : first + size], rows["seat"])
            is_forced = rows[MASK].sum(axis=1, dtype=np.int16) == 1
            rows["probability"] = np.where(is_forced, 1.0, rows["probability"])
            if prompts:
                rows["text"] = np.array(list(islice(prompts, size)), object)
            yield {name: rows[name].astype(COLUMNS[name], copy=False) for name in COLUMNS if name in rows}

    def _prompts(self, prompter: Prompter) -> Iterator[str]:
        """Each episode is played again, for the seats' histories."""
        moves = np.stack([self._narrow["seat"], self._narrow["action"]], axis=1)
        for episode, own in zip(self.episodes, np.split(moves, self._starts[1:-1]), strict=True):
            world = World(self._source.deal(range(episode, episode + 1)))
            histories = {seat: History() for seat in range(world.game.num_seats)}
            for seat, history in histories.items():
                history.see(world.view(seat))
            for seat, action in own.tolist():
                yield prompter(world.view(seat), histories[seat].lines)
                follow(world, action, histories)


def _credit(episodes: Array, seats: Array, paid: Array, starts: Array) -> Rows:
    """Each move's step, reward and return, from what it paid every seat, and where each episode starts.

    A reward runs up to the seat's next move, and its first also has what came before.
    """
    steps, (rewards, returns) = np.zeros(len(seats), np.int64), np.zeros((2, len(seats)))
    for seat in np.flatnonzero(np.bincount(seats)).tolist():
        moves = np.flatnonzero(seats == seat)
        own, before = episodes[moves], np.append(0.0, paid[:, seat].cumsum(dtype=np.float64))
        steps[moves] = step = np.arange(len(moves)) - np.searchsorted(own, own)
        begins = np.where(step == 0, starts[own], moves)
        ends = np.minimum(np.append(moves[1:], len(seats)), starts[own + 1])
        rewards[moves] = before[ends] - before[begins]
        returns[moves] = before[starts[own + 1]] - before[starts[own]]
    return {"step": steps, "reward": rewards, "return": returns}
