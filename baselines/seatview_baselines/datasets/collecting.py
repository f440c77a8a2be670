"""`collect`: from policies to a file of their play."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from seatview._support.console import progress_bar
from seatview.core import Array
from seatview.core.options import Switch
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.policy import policy_name
from seatview.errors import InvalidInput
from seatview.language import Prompter, Template
from seatview_baselines.arena.duplicate import check_effort
from seatview_baselines.arena.workers import Workers
from seatview_baselines.datasets.columns import metadata
from seatview_baselines.datasets.dataset import Dataset, load_dataset
from seatview_baselines.datasets.episodes import Played, Source, play
from seatview_baselines.datasets.output import Output
from seatview_baselines.loading import load

# The policies' random streams are per chunk, so other numbers give other play.
_FIRST_CHUNK, _LARGEST_CHUNK = 8, 2048  # episodes
_CHUNK_BYTES = 2**24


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
    workers: int = 1,
    progress: bool = False,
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
        workers: Threads. They do not change the file.
        progress: Show a bar.
    """
    loaded, (deals, workers) = load_game(game), check_effort(deals, workers)
    given = list(policies) if isinstance(policies, list | tuple) else [policies]
    roles, switch = _roles(loaded, len(given)), Switch(False, "")
    playing = [load(policy, loaded) for policy in given]
    source = Source(loaded, playing, roles, switch.check("rotate", rotate), check_seed(seed))
    prompter = Prompter(loaded, prompt) if switch.check("text", text) or prompt is not None else None
    with (
        Output(out, metadata(loaded, list(map(policy_name, playing)))) as output,
        progress_bar(f"Collecting {loaded}", progress) as report,
        Workers(workers) as crew,
    ):
        for chunk in _chunks(source, deals, crew):
            for rows in chunk.pages(prompter):
                output.add(rows)
                done = int(rows["episode"][-1]) + 1
                report(done / deals, f"{done:,} episodes")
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


def _chunks(source: Source, deals: int, crew: Workers) -> Iterator[Played]:
    """A few episodes first, which tell how many fit in the memory that a chunk may have."""
    begun = min(_FIRST_CHUNK, deals)
    yield (chunk := play(source, range(begun)))
    size = min(max(_CHUNK_BYTES * begun // chunk.size, 1), _LARGEST_CHUNK)
    spans = (range(first, min(first + size, deals)) for first in range(begun, deals, size))
    for _, chunk in crew.run((span, partial(play, source, span)) for span in spans):
        yield chunk
