"""`collect`: from policies to a file of their play."""

import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import Any

import numpy as np

from seatview._support.console import progress_bar
from seatview.api.batch import MAX_THREADS
from seatview.core import Array
from seatview.core.options import Switch
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike
from seatview.engine.policy import Policy, policy_name
from seatview.errors import InvalidInput, PolicyError
from seatview.language import Prompter, Template
from seatview_baselines.arena.duplicate import check_effort
from seatview_baselines.arena.games import agents_of
from seatview_baselines.arena.terms import Terms, read_terms
from seatview_baselines.arena.workers import Workers
from seatview_baselines.datasets.columns import metadata, size_of
from seatview_baselines.datasets.dataset import Dataset, load_dataset
from seatview_baselines.datasets.output import Output
from seatview_baselines.datasets.pages import pages
from seatview_baselines.datasets.playing import Source, Trajectories, play
from seatview_baselines.loading import load
from seatview_baselines.outside.agent import Agent, Host

# The policies' random streams are per chunk, so other numbers give other play.
_FIRST_CHUNK, _LARGEST_CHUNK = 8, 2048  # episodes
_CHUNK_BYTES = 2**25


def collect(
    game: GameLike,
    policies: Any,
    deals: int = 1000,
    out: str | os.PathLike[str] = "data.parquet",
    seed: int | None = 0,
    *,
    rotate: bool = False,
    text: bool = False,
    prompt: Template | None = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
    workers: int = 1,
    progress: bool = False,
    **options: Any,
) -> Dataset:
    """Play, and stream a row for each decision to a Parquet file, in constant memory.

    If it fails or is interrupted, the rows so far are kept in `NAME.partial.parquet`.

    Args:
        game: A name, with options if you like, or a loaded game.
        policies: Whatever `load` takes, for every seat. Or a list with one for each seat or each side. Or
            two, of which the first has seat 0's side and the second all the others.
        deals: How many episodes: deals, or matches if the game has `match=True`.
        out: The file. An older dataset there is replaced once the new one is whole.
        seed: Decides the deals and the policies' random streams. The file does not hold it.
        rotate: Move every policy on by one seat with each episode.
        text: Add the column `text`, with the prompt that a language model would get for the move.
        prompt: A template for that column, as `text_env` takes. It implies `text`.
        on_illegal: What an illegal, late or failed move does: "raise", or "forfeit" its episode.
        timeout: The most seconds for a move.
        concurrency: How many episodes a language model or a program plays at once.
        workers: Threads. They do not change the file.
        progress: Show a bar.
        **options: The game's options.
    """
    loaded, terms = read_terms(game, options, Terms(None, on_illegal, timeout, concurrency))
    (deals, workers), switch = check_effort(deals, workers), Switch(False, "")
    given = list(policies) if isinstance(policies, list | tuple) else [policies]
    seating = _roles(loaded, len(given)), switch.check("rotate", rotate), check_seed(seed)
    playing = [load(policy, loaded) for policy in given]
    prompter = Prompter(loaded, prompt) if switch.check("text", text) or prompt is not None else None
    forfeits, first_foul = 0, ""
    with (
        Output(out, metadata(loaded, list(map(policy_name, playing)))) as output,
        progress_bar(f"Collecting {loaded}", progress) as report,
        _hosts(playing, terms.concurrency) as hosts,
        Workers(max(workers, min(terms.concurrency, deals, MAX_THREADS)) if hosts else workers) as crew,
    ):
        source = Source(loaded, playing, *seating, terms, hosts)
        for played in _chunks(source, deals, crew):
            for rows in pages(source, played, prompter):
                output.add(rows)
                report(rows["episode"][-1] / deals, f"{output.decisions:,} decisions")
            forfeits, first_foul = (
                forfeits + len(played.fouls),
                first_foul or min(played.fouls.values(), default=""),
            )
        if not output.decisions:
            raise PolicyError(f"Every episode was forfeited before its first move. {first_foul}")
        report(1.0, f"{output.decisions:,} decisions")
    if forfeits:
        warnings.warn(f"{forfeits:,} of {deals:,} episodes were forfeited. {first_foul}", stacklevel=2)
    return load_dataset(output.path, loaded)


def _roles(game: Game, count: int) -> Array:
    """Which of so many policies has each seat."""
    seats = np.arange(game.num_seats)
    sides = seats if game.traits.cooperative else game.side_of(seats)
    if count == len(seats):
        return seats
    if count not in (counts := {1, 2, int(sides.max()) + 1}):
        *fewer, most = sorted(counts | {len(seats)})
        raise InvalidInput(
            f"{game} has {len(seats)} seats, so it takes {', '.join(map(str, fewer))} or {most} policies, "
            f"not {count}."
        )
    return np.minimum(sides, count - 1)


@contextmanager
def _hosts(policies: Sequence[Policy], concurrency: int) -> Iterator[dict[Agent, Host]]:
    """Leaving it ends every program."""
    requests = threading.Semaphore(concurrency)
    with ExitStack() as closing_all:
        yield {
            agent: closing_all.enter_context(closing(agent.host(requests))) for agent in agents_of(policies)
        }


def _chunks(source: Source, deals: int, crew: Workers) -> Iterator[Trajectories]:
    begun, size = 0, 1
    if not source.hosts:  # a few episodes tell how many fit in the memory that a chunk may have
        yield (played := play(source, range(begun := min(_FIRST_CHUNK, deals))))
        size = min(max(_CHUNK_BYTES * begun // size_of(played.moves), 1), _LARGEST_CHUNK)
    spans = (range(first, min(first + size, deals)) for first in range(begun, deals, size))
    for _, played in crew.run((span, partial(play, source, span)) for span in spans):
        yield played
