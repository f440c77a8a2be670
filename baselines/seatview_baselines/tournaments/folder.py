"""A tournament's folder: each chunk of deals as soon as it is played, and the reports at the end."""

import hashlib
import json
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

import seatview
from seatview.core.files import check_format, read_text, user_path, write_whole
from seatview.core.game import Game
from seatview.core.naming import shown
from seatview.errors import InvalidInput
from seatview_baselines.tournaments.entrants import Entrant
from seatview_baselines.tournaments.page import page
from seatview_baselines.tournaments.pairings import Played
from seatview_baselines.tournaments.sheets import pairs_sheet, standings_sheet
from seatview_baselines.tournaments.standings import Tournament

FORMAT = 1
SETTINGS = "tournament.json"


class Folder:
    """A chunk's file is named after all that decides it, so saved work serves only where it is valid."""

    def __init__(self, path: str | os.PathLike[str], game: Game, seed: int) -> None:
        self.path = user_path(path)
        self._settings = {"game_id": game.id, "rules": game.rules.to_dict(), "seed": seed}
        file = self.path / SETTINGS
        try:
            if file.exists():
                self._check(file)
            elif self.path.exists() and any(not each.name.startswith(".") for each in self.path.iterdir()):
                raise InvalidInput(f"{self.path} holds other files, and no tournament. Choose a new folder.")
            else:
                self.path.mkdir(parents=True, exist_ok=True)
                write_text(
                    file, json.dumps({"format": FORMAT, "game": str(game), **self._settings}, indent=2)
                )
            (self.path / "chunks").mkdir(exist_ok=True)
        except OSError as error:
            raise InvalidInput(f"Cannot keep a tournament in {self.path}: {error.strerror}.") from None

    def _check(self, file: Path) -> None:
        stored = _read_object(file)
        check_format(str(file), stored.get("format"), FORMAT)
        if any(stored.get(key) != value for key, value in json.loads(json.dumps(self._settings)).items()):
            raise InvalidInput(
                f"{self.path} holds a tournament of {shown(stored.get('game'))} with seed "
                f"{shown(stored.get('seed'))}. Give the same game and seed to resume it, or a new folder."
            )

    def chunk_file(self, one: Entrant, other: Entrant, deals: range) -> Path:
        decisive = [seatview.__version__, self._settings, one.fingerprint, other.fingerprint]
        pair = hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest()[:20]
        return self.path / "chunks" / f"{pair}-{deals[0]}-{deals[-1]}.json"

    def save_reports(self, result: Tournament) -> None:
        write_text(self.path / "results.json", json.dumps(result.to_dict(), indent=2))
        write_text(self.path / "results.csv", standings_sheet(result))
        write_text(self.path / "pairs.csv", pairs_sheet(result))
        write_text(self.path / "results.html", page(result))


def save_chunk(file: Path, chunk: Played) -> None:
    arrays = {name: getattr(chunk, name).tolist() for name in ("wins", "points", "effort")}
    write_text(file, json.dumps({"format": FORMAT, "alike": chunk.alike, **arrays}))


def saved_chunk(file: Path, deals: int) -> Played | None:
    """None if there is none that can be used, so that it is played again."""
    if not file.exists():
        return None
    try:
        stored = _read_object(file)
        check_format("It", stored.get("format"), FORMAT)
        wins, points, effort = (np.array(stored[name], float) for name in ("wins", "points", "effort"))
        if (
            (wins.shape, points.shape, effort.shape) != ((deals,), (deals,), (2, 2))
            or not all(np.isfinite(each).all() for each in (wins, points, effort))
            or not (wins.min() >= 0 and wins.max() <= 1 and effort.min() >= 0)
            or not isinstance(stored["alike"], bool)
        ):
            raise ValueError("Its figures are impossible.")
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        warnings.warn(f"{file} cannot be used, so its deals are played again. {error}", stacklevel=1)
        return None
    return Played(wins, points, stored["alike"], effort)


def write_text(file: Path, text: str) -> None:
    try:
        write_whole(file, (text if text.endswith("\n") else f"{text}\n").encode())
    except OSError as error:
        raise InvalidInput(f"Cannot write {file}: {error.strerror}.") from None


def _read_object(file: Path) -> dict[str, Any]:
    text = read_text(file)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict):
        raise InvalidInput(f"{file} is damaged: it holds no JSON object.")
    return stored
