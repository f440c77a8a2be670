"""A contest's games on disk, a JSON line for each as soon as it ends, with its transcript.

Games that are played together, as those of ordinary policies are, share a line.
"""

import json
import threading
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support.files import check_format
from seatview._support.naming import is_whole
from seatview.errors import InvalidInput
from seatview_baselines.arena.conduct import Conduct
from seatview_baselines.arena.games import Contest, Games

FORMAT = 1
_BY_SIDE = "wins", "scores", "last_rewards", "expected"


class Journal:
    """Threads may add to it at once. Whoever makes it holds its folder against other processes.

    Args:
        file: It need not exist.
        key: A hash of all that decides the contest's games, but for `on_illegal`. Every line has it.
        contest: The contest.
    """

    def __init__(self, file: Path, key: str, contest: Contest) -> None:
        self.file, self._key, self._contest = file, key, contest
        self._saved: dict[tuple[range, int], Games] = {}
        self._lock, self._is_closed = threading.Lock(), False
        try:
            if file.exists():
                self._read()
        except OSError as error:
            raise InvalidInput(f"Cannot use {file}: {error.strerror}.") from None

    def take(self, deals: range, seating: int) -> Games | None:
        """These games, if an earlier run saved all that is wanted of them, and they suit `on_illegal`."""
        games, contest = self._saved.pop((deals, seating), None), self._contest
        if not games or (contest.record and games.actions is None):
            return None
        return None if contest.on_illegal == "raise" and games.forfeits.any() else games

    def take_all(self, deals: range) -> list[Games] | None:
        """The same for every seating, or None if one is missing."""
        found = [self.take(deals, seating) for seating in range(len(self._contest.lineup.seatings))]
        return [games for games in found if games] if all(found) else None

    def add(self, games: Games) -> None:
        line = f"{json.dumps(self._written(games))}\n".encode()
        with self._lock:
            try:
                if not self._is_closed:
                    with self.file.open("ab") as file:
                        file.write(line)
            except OSError as error:
                self._is_closed = True  # so that a part of a line stays the last
                raise InvalidInput(f"Cannot write {self.file}: {error.strerror}.") from None

    def close(self) -> None:
        """Take no more. A game that ends after this may have been cut short."""
        with self._lock:
            self._is_closed = True

    def _written(self, games: Games) -> dict[str, Any]:
        names = self._contest.game.action_names
        return {
            "format": FORMAT,
            "contest": self._key,
            "deal": games.deals.start,
            "seating": games.seating,
            "players": self._contest.names(games.seating),
            **{name: array.tolist() for name in _BY_SIDE if (array := getattr(games, name)) is not None},
            "forfeits": games.forfeits.tolist(),
            "ending": games.ending,
            "effort": games.effort.tolist(),
            "conduct": {role: asdict(conduct) for role, conduct in games.conduct.items()},
            "moves": games.actions and [[names[action] for action in each] for each in games.actions],
            "transcript": games.transcript,
        }

    def _read(self) -> None:
        with self.file.open("r+b") as file:
            for number, line in enumerate(iter(file.readline, b""), 1):
                problem = self._restore(line, number) if line.strip() else None
                if not line.endswith(b"\n"):  # the last, as a crash or an editor leaves it
                    if problem:
                        file.truncate(file.seek(-len(line), 1))
                    else:
                        file.write(b"\n")
                elif problem:
                    lost = f"Line {number} of {self.file} cannot be used, so its games are played again."
                    warnings.warn(f"{lost} {problem}", stacklevel=1)

    def _restore(self, line: bytes, number: int) -> str | None:
        """Keep the line's games, or return why they cannot be used."""
        try:
            stored = json.loads(line)
            version, key = stored["format"], stored["contest"]
        except (ValueError, RecursionError, KeyError, TypeError):
            return "It is damaged."
        check_format(f"Line {number} of {self.file}", version, FORMAT)
        if key != self._key:
            raise InvalidInput(f"{self.file} holds the games of another contest. Choose a new folder.")
        try:
            games = self._games(stored)
            is_unanswered = any(each["reply"] is None for each in stored["transcript"])
            is_cut_off = is_unanswered and any(each.errors for each in games.conduct.values())
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
            return f"{type(error).__name__}: {error}"
        if not is_cut_off:  # an endpoint that was down says nothing of its model
            self._saved[games.deals, games.seating] = games
        return None

    def _games(self, stored: dict[str, Any]) -> Games:
        contest, game = self._contest, self._contest.game
        first, seating, forfeits = stored["deal"], stored["seating"], np.array(stored["forfeits"], np.int64)
        names = _BY_SIDE if contest.all_in_equity else _BY_SIDE[:-1]
        arrays, effort = [np.array(stored[name], float) for name in names], np.array(stored["effort"], float)
        moves = stored["moves"] and [[game.action_id(name) for name in each] for each in stored["moves"]]
        conduct = {role: Conduct.from_dict(counts) for role, counts in stored["conduct"].items()}
        if (
            not (is_whole(first) and is_whole(seating) and forfeits.ndim == 1)
            or {each.shape for each in arrays} != {(len(forfeits), game.num_sides)}
            or effort.shape != (len(contest.lineup.seatings[0]), 2)
            or not all(np.isfinite(each).all() for each in (*arrays, effort))
            or not (arrays[0].min() >= 0 and arrays[0].max() <= 1)
            or not conduct.keys() <= contest.policies.keys()
            or (moves is not None and len(moves) != len(forfeits))
        ):
            raise ValueError("Its figures are impossible.")
        (wins, scores, rewards), expected = arrays[:3], arrays[3] if contest.all_in_equity else None
        deals, ending = range(first, first + len(forfeits)), str(stored["ending"])
        return Games(
            deals, seating, wins, scores, rewards, expected, forfeits, ending, effort, conduct, moves
        )
