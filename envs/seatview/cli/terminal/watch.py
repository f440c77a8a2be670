"""`seatview replay`."""

import os
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from PIL import Image

from seatview._support.console import progress_bar
from seatview._support.files import check_savable, save_file, user_path
from seatview._support.naming import plain
from seatview.api.render import Renderer
from seatview.cli.terminal import screen
from seatview.cli.terminal.gif import encode_gif
from seatview.cli.terminal.wording import line_up, outcome
from seatview.core.options import check_whole
from seatview.core.text import agent_name, plural
from seatview.engine.game import load_game
from seatview.engine.world import World
from seatview.errors import InvalidInput
from seatview.replays.history import History, closing_view
from seatview.replays.reader import read_replay
from seatview.replays.replay import Replay

_KEYS = "Enter: next, b: back, a number: that step, q: quit> "


def replay_command(
    file: Path,
    *,
    seat: int = 0,
    reveal: bool = False,
    gif: Path | None = None,
    pace: float | None = None,
    game: str | None = None,
) -> None:
    """Step through a saved game as one seat saw it, or write it as a GIF.

    Args:
        file: A replay, from `seatview play --save`, `seatview eval --replays` or `env.replay().save`.
        seat: Whose view is shown, from 0.
        reveal: Show every hand and every private move as well.
        gif: Write the pictures to this file, in place of printing the text.
        pace: Seconds for each step. Without it a terminal waits for Enter, and a GIF takes 1.
        game: The module:attribute of the replay's game, if it is not installed.
    """
    if game is not None:
        load_game(game)
    replay = read_replay(file)
    seat = check_whole("seat", seat, 0, replay.game.num_seats - 1)
    pace = None if pace is None else screen.PACE.check("pace", pace)
    if gif is not None:
        check_savable(gif := user_path(gif))
        if os.path.exists(gif) and gif.samefile(user_path(file)):
            raise InvalidInput(f"The GIF would overwrite the replay {file}. Give it another name.")
        _write_gif(replay, seat, reveal, gif, screen.PACE.default if pace is None else pace)
        return

    print(line_up(replay.game, replay.players))
    renderer = Renderer("ansi", reveal)
    steps = [
        "\n".join([*news, "", renderer.render(world.tables, 0, seat, None)])
        for world, news in _steps(replay, seat, reveal)
    ]
    by_hand = pace is None and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    step: int | None = 0
    while step is not None and step < len(steps):
        print(f"\n--- Step {step} of {len(steps) - 1} ---\n{steps[step]}")
        if not by_hand and step + 1 < len(steps):
            screen.pause(pace or 0.0)
        step = _next_step(step, len(steps) - 1) if by_hand else step + 1
    if step is not None:
        print(f"\n{outcome(replay)}")


def _steps(replay: Replay, seat: int, reveal: bool) -> Iterator[tuple[World, list[str]]]:
    """Each position with what led to it. Unless all is revealed, one that looks no different is left out."""
    history, before = History(), None
    for world, action in zip_longest(replay.worlds(), (None, *replay.actions)):
        view = world.view(seat)
        if before is None or action is None:  # the start, or a forfeit
            news = history.see(view)
        else:
            news = history.see(view, closing_view(before, action, seat))
            if reveal:
                news.insert(0, f"{agent_name(before.to_move or 0)}: {replay.game.action_name(action)}")
        if reveal or before is None or view != before.view(seat):
            yield world, news
        before = world


def _next_step(step: int, last: int) -> int | None:
    while True:
        try:
            word = plain(screen.ask(_KEYS))
        except EOFError:
            return None
        if word in ("q", "quit", "exit"):
            return None
        if word in ("", "n", "next"):
            return step + 1
        if word in ("b", "back"):
            return max(step - 1, 0)
        if word.isdecimal() and int(word) <= last:
            return int(word)
        print(f"The steps run from 0 to {last}.")


def _write_gif(replay: Replay, seat: int, reveal: bool, path: Path, pace: float) -> None:
    renderer, total = Renderer("rgb_array", reveal), sum(1 for _ in _steps(replay, seat, reveal))

    def frames() -> Iterator[Image.Image]:
        with progress_bar(f"Drawing {path}", sys.stderr.isatty()) as report:
            for number, (world, _) in enumerate(_steps(replay, seat, reveal), 1):
                yield Image.fromarray(renderer.render(world.tables, 0, seat, None))
                report(number / total, "")

    save_file(path, encode_gif(frames(), pace))
    print(f"Wrote {plural(total, 'frame')} to {path}.")
