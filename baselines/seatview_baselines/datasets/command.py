"""`seatview collect`."""

import sys
from pathlib import Path

from seatview._support.console import asides_to_stderr, print_report
from seatview._support.files import read_text, user_path
from seatview._support.interrupts import termination_interrupts
from seatview.errors import InvalidInput
from seatview_baselines.datasets.collecting import collect


def collect_command(
    game: str,
    *policies: str,
    deals: int = 1000,
    out: Path = Path("data.parquet"),
    seed: int = 0,
    rotate: bool = False,
    text: bool = False,
    prompt: Path | None = None,
    on_illegal: str = "raise",
    timeout: float | None = None,
    concurrency: int = 1,
    workers: int = 1,
    json: bool = False,
) -> None:
    """Play, and write a Parquet file with a row for each decision.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policies: One for every seat, or one for each seat or each side. Of two, the first has seat 0's side
            and the second all the others.
        deals: How many episodes: deals, or matches if the game has match=True.
        out: The file. An older dataset there is replaced once the new one is whole.
        seed: Decides the deals and the policies' random streams. The file does not hold it.
        rotate: Move every policy on by one seat with each episode.
        text: Add the prompt that a language model would get for each move.
        prompt: A file with a template for that prompt. It implies --text.
        on_illegal: What an illegal, late or failed move does: raise, or forfeit its episode.
        timeout: The most seconds for a move.
        concurrency: How many episodes a language model or a program plays at once.
        workers: Threads. They do not change the file.
        json: Print JSON.
    """
    if not policies:
        raise InvalidInput("Name the policies that play, as in: seatview collect dominoes heuristic random")
    template = read_text(user_path(prompt)) if prompt else None
    try:
        with asides_to_stderr(), termination_interrupts():
            dataset = collect(
                game,
                policies,
                deals,
                out,
                seed,
                rotate=rotate,
                text=text,
                prompt=template,
                on_illegal=on_illegal,
                timeout=timeout,
                concurrency=concurrency,
                workers=workers,
                progress=True,
            )
    except BaseException as error:
        for note in getattr(error, "__notes__", ()):
            print(note, file=sys.stderr)
        raise
    print_report(dataset, json)
