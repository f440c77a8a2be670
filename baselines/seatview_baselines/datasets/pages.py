"""From finished episodes to a dataset's rows, which a state reaches only through the mover's view."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import itemgetter

import numpy as np

from seatview.core import Array
from seatview.engine.tables import Tables
from seatview.engine.world import World
from seatview.language import Prompter
from seatview.replays.history import History, follow
from seatview_baselines.datasets.columns import COLUMNS, MASK, PAGE_BYTES, Rows
from seatview_baselines.datasets.playing import Source, Trajectories

_TEXT_ROWS = 64  # in a page; late in a match, a prompt is long
_NOBODY = -1  # the seat of a forfeit, which pays but has no row


def pages(source: Source, played: Trajectories, prompter: Prompter | None) -> Iterator[Rows]:
    """By episode, and within one in the order of play. The wide columns are made a page at a time."""
    game, before = source.game, Tables(source.game, 1)
    before.states = played.moves["state"].view(before.states.dtype)
    order, narrow = _narrow_columns(source, played, before)
    prompts = prompter and _prompts(source, narrow, prompter)
    size = _TEXT_ROWS if prompts else PAGE_BYTES // (4 * game.observation_size + game.num_actions)
    for first in range(0, len(order), size):
        rows = {name: column[first : first + size] for name, column in narrow.items()}
        rows |= before.observe(order[first : first + size], rows["seat"])
        rows["probability"] = np.where(rows[MASK].sum(axis=1, dtype=np.int16) == 1, 1.0, rows["probability"])
        if prompts:
            rows["text"] = np.array(list(islice(prompts, size)), object)
        yield {name: rows[name].astype(COLUMNS[name], copy=False) for name in COLUMNS if name in rows}


def _narrow_columns(source: Source, played: Trajectories, before: Tables) -> tuple[Array, Rows]:
    """The moves that get a row, in order, and their columns of one value."""
    order = played.moves["row"].argsort(kind="stable")
    moves = {name: column[order] for name, column in played.moves.items() if name != "state"}
    seats = np.where(moves["action"] < 0, _NOBODY, before.to_move(order))
    rows = _credit(moves["row"], seats, moves["paid"]) | {
        **{name: moves[name] for name in ("policy", "action", "probability")},
        "episode": played.episodes.start + moves["row"],
        "seat": seats,
    }
    if played.fouls:
        order, rows = order[seats != _NOBODY], {name: each[seats != _NOBODY] for name, each in rows.items()}
    if source.terms.on_illegal == "forfeit":
        rows["forfeited"] = np.isin(rows["episode"], list(played.fouls))
    return order, rows | {"action_name": np.array(source.game.action_names, object)[rows["action"]]}


def _credit(episodes: Array, seats: Array, paid: Array) -> Rows:
    """Each move's step, reward and return, from what it paid every seat. The moves are in order.

    A reward runs up to the seat's next move, and its first also has what came before.
    """
    steps, (rewards, returns) = np.zeros(len(seats), np.int64), np.zeros((2, len(seats)))
    starts = np.searchsorted(episodes, np.arange(episodes[-1] + 2))
    for seat in range(seats.max() + 1):
        moves = np.flatnonzero(seats == seat)
        own, before = episodes[moves], np.append(0.0, paid[:, seat].cumsum(dtype=np.float64))
        steps[moves] = step = np.arange(len(moves)) - np.searchsorted(own, own)
        begins = np.where(step == 0, starts[own], moves)
        ends = np.minimum(np.append(moves, len(seats))[1:], starts[own + 1])
        rewards[moves] = before[ends] - before[begins]
        returns[moves] = before[starts[own + 1]] - before[starts[own]]
    return {"step": steps, "reward": rewards, "return": returns}


def _prompts(source: Source, rows: Rows, prompter: Prompter) -> Iterator[str]:
    """Each episode is played again, for the seats' histories."""
    moves = zip(*(rows[name].tolist() for name in ("episode", "seat", "action")), strict=True)
    for episode, own in groupby(moves, itemgetter(0)):
        world = World(source.deal(range(episode, episode + 1)))
        histories = {seat: History() for seat in range(source.game.num_seats)}
        for seat, history in histories.items():
            history.see(world.view(seat))
        for _, seat, action in own:
            yield prompter(world.view(seat), histories[seat].lines)
            follow(world, action, histories)
