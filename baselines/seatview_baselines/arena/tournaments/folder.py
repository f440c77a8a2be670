"""A tournament's folder: each chunk of deals as soon as it is played, and the reports at the end."""

import hashlib
import json
import os
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import filelock
import numpy as np

from seatview._support.files import check_format, read_text, save_file, user_path
from seatview._support.naming import shown
from seatview.engine.game import Game, load_game
from seatview.errors import InvalidInput
from seatview_baselines.arena.tournaments.entrants import Entrant
from seatview_baselines.arena.tournaments.pairings import Played
from seatview_baselines.arena.tournaments.result import CrossPlay, Tournament

FORMAT = 1
SETTINGS = "tournament.json"
_PLAY_VERSION = "0.1.0"  # the last version in which a seed came to give other games in the arena
_LOCK = ".lock"


class Folder:
    """A chunk's file is named by a hash of all that decides its games, so stale work is never reused."""

    def __init__(
        self, path: str | os.PathLike[str], game: Game, seed: int, all_in_equity: bool = False
    ) -> None:
        self.path = user_path(path)
        self._estimate = ["all_in_equity"] * all_in_equity
        self._settings = {"game_id": game.id, "rules": game.rules.to_dict(), "seed": seed}
        self._game = str(game)
        self._defaults = load_game(game.spec).rules.to_dict()
        # The system holds the lock for the process, so a crash frees it.
        self._lock = filelock.FileLock(self.path / _LOCK, timeout=0)
        with self:  # a folder exists, and is checked, from the start
            pass

    def __enter__(self) -> Self:
        """Make the folder or check it, and hold it against all other tournaments."""
        try:
            if self.path.exists():
                names = {each.name for each in self.path.iterdir() if not each.name.startswith(".")}
                if names and SETTINGS not in names:
                    raise InvalidInput(
                        f"{self.path} holds other files, and no tournament. Choose a new folder."
                    )
            self.path.mkdir(parents=True, exist_ok=True)
            with ExitStack() as on_failure:
                on_failure.enter_context(self._lock)
                self._prepare()
                on_failure.pop_all()
        except filelock.Timeout:
            raise InvalidInput(
                f"Another tournament is running in {self.path}. Wait for it, or choose a new folder."
            ) from None
        except OSError as error:
            raise InvalidInput(f"Cannot keep a tournament in {self.path}: {error.strerror}.") from None
        return self

    def __exit__(self, *error: object) -> None:
        self._lock.release()

    def _prepare(self) -> None:
        if (file := self.path / SETTINGS).exists():
            self._check(file)
        else:
            write_text(file, json.dumps({"format": FORMAT, "game": self._game, **self._settings}, indent=2))
        (self.path / "chunks").mkdir(exist_ok=True)

    def _check(self, file: Path) -> None:
        stored = _read_object(file)
        check_format(str(file), stored.get("format"), FORMAT)
        # An option that the game has gained since was played at its default, and is in no chunk's name.
        rules = stored.get("rules")
        if isinstance(rules, dict) and self._defaults | rules == self._settings["rules"]:
            self._settings["rules"] = rules
        if any(stored.get(key) != value for key, value in json.loads(json.dumps(self._settings)).items()):
            raise InvalidInput(
                f"{self.path} holds a tournament of {shown(stored.get('game'))} with seed "
                f"{shown(stored.get('seed'))}. Give the same game and seed to resume it, or a new folder."
            )

    def chunk_file(self, one: Entrant, other: Entrant, deals: range) -> Path:
        decisive = [_PLAY_VERSION, self._settings, one.fingerprint, other.fingerprint, *self._estimate]
        pair = hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest()[:20]
        return self.path / "chunks" / f"{pair}-{deals[0]}-{deals[-1]}.json"

    def save_reports(self, result: Tournament | CrossPlay) -> None:
        write_text(self.path / "results.json", json.dumps(result.to_dict(), indent=2))
        write_text(self.path / "results.csv", result.to_csv())
        write_text(self.path / "pairs.csv", result.pairs_to_csv())
        write_text(self.path / "results.html", result.to_html())


def save_chunk(file: Path, chunk: Played) -> None:
    arrays = {name: getattr(chunk, name).tolist() for name in ("wins", "points", "effort")}
    arrays |= {name: values.tolist() for name, values in chunk.further.items()}
    write_text(file, json.dumps({"format": FORMAT, "alike": chunk.alike, **arrays}))


def saved_chunk(file: Path, deals: int, further: Sequence[str] = ()) -> Played | None:
    """None if there is none with these `further` figures that can be used, so that it is played again."""
    if not file.exists():
        return None
    try:
        stored = _read_object(file)
        check_format("It", stored.get("format"), FORMAT)
        wins, points, effort = (np.array(stored[name], float) for name in ("wins", "points", "effort"))
        others = {name: np.array(stored[name], float) for name in further}
        by_deal, shares = [wins, points, *others.values()], [wins, others.get("lost", wins)]
        if (
            ({each.shape for each in by_deal}, effort.shape) != ({(deals,)}, (2, 2))
            or not all(np.isfinite(each).all() for each in (*by_deal, effort))
            or not (np.min(shares) >= 0 and np.max(shares) <= 1 and effort.min() >= 0)
            or not isinstance(stored["alike"], bool)
        ):
            raise ValueError("Its figures are impossible.")
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        warnings.warn(f"{file} cannot be used, so its deals are played again. {error}", stacklevel=1)
        return None
    return Played(wins, points, stored["alike"], effort, others)


def write_text(file: Path, text: str) -> None:
    """`save_file`, in UTF-8 and with a line end after the last line."""
    save_file(file, (text.removesuffix("\n") + "\n").encode())


def _read_object(file: Path) -> dict[str, Any]:
    text = read_text(file)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict):
        raise InvalidInput(f"{file} is damaged: it holds no JSON object.")
    return stored
