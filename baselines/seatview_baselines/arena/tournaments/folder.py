"""A tournament's folder: each chunk of deals as soon as it is played, and the reports at the end."""

import hashlib
import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from seatview._support.files import check_format
from seatview._support.naming import shown
from seatview.engine.game import Game, load_game
from seatview.errors import InvalidInput
from seatview_baselines.arena.conduct import Conduct
from seatview_baselines.arena.folders import HeldFolder, read_object, write_text
from seatview_baselines.arena.games import Contest
from seatview_baselines.arena.journal import Journal
from seatview_baselines.arena.seatings import OPPONENT, PARTNER, POLICY
from seatview_baselines.arena.terms import USUAL, Terms
from seatview_baselines.arena.tournaments.entrants import Entrant
from seatview_baselines.arena.tournaments.pairings import Played
from seatview_baselines.arena.tournaments.result import CrossPlay, Tournament

FORMAT = 1
SETTINGS = "tournament.json"
_PLAY_VERSION = "0.1.0"  # the last version in which a seed came to give other games in the arena


class Folder(HeldFolder):
    """A chunk's file is named by a hash of all that decides its games, so stale work is never reused.

    Args:
        path: The folder.
        game: The game.
        seed: The seed.
        all_in_equity: Whether all-ins are settled by equity.
        terms: The terms.
        partner: The partner, if there is one.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        game: Game,
        seed: int,
        all_in_equity: bool = False,
        terms: Terms = USUAL,
        partner: Entrant | None = None,
    ) -> None:
        super().__init__(path, "tournament")
        # The usual terms add nothing to a name, as in the folders that were made before there were others.
        further = [terms.timeout, partner.fingerprint if partner else None]
        self._terms = ["all_in_equity"] * all_in_equity + [further] * any(further)
        self._forfeits = ["forfeit"] * (terms.on_illegal == "forfeit")
        self._settings = {"game_id": game.id, "rules": game.rules.to_dict(), "seed": seed}
        self._game = str(game)
        self._defaults = load_game(game.spec).rules.to_dict()
        with self:  # a folder exists, and is checked, from the start
            pass

    def _prepare(self) -> None:
        if (file := self.path / SETTINGS).exists():
            self._check(file)
        else:
            write_text(file, json.dumps({"format": FORMAT, "game": self._game, **self._settings}, indent=2))
        (self.path / "chunks").mkdir(exist_ok=True)

    def _check(self, file: Path) -> None:
        stored = read_object(file)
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
        return self.path / "chunks" / f"{self._key(one, other, *self._forfeits)}-{deals[0]}-{deals[-1]}.json"

    def journal(self, one: Entrant, other: Entrant, contest: Contest) -> Journal:
        """For a pairing with a language model or a program, which is saved game by game."""
        (self.path / "games").mkdir(exist_ok=True)
        key = self._key(one, other)
        return Journal(self.path / "games" / f"{key}.jsonl", key, contest)

    def _key(self, one: Entrant, other: Entrant, *more: str) -> str:
        decisive = [_PLAY_VERSION, self._settings, one.fingerprint, other.fingerprint, *self._terms, *more]
        return hashlib.sha256(json.dumps(decisive, sort_keys=True).encode()).hexdigest()[:20]

    def save_reports(self, result: Tournament | CrossPlay) -> None:
        write_text(self.path / "results.json", json.dumps(result.to_dict(), indent=2))
        write_text(self.path / "results.csv", result.to_csv())
        write_text(self.path / "pairs.csv", result.pairs_to_csv())
        write_text(self.path / "results.html", result.to_html())


def save_chunk(file: Path, chunk: Played) -> None:
    arrays = {name: getattr(chunk, name).tolist() for name in ("wins", "points", "effort")}
    arrays |= {name: values.tolist() for name, values in chunk.further.items()}
    if chunk.conduct:
        arrays["conduct"] = {role: asdict(conduct) for role, conduct in chunk.conduct.items()}
    write_text(file, json.dumps({"format": FORMAT, "alike": chunk.alike, **arrays}))


def saved_chunk(file: Path, deals: int, further: Sequence[str] = ()) -> Played | None:
    """None if there is none with these `further` figures that can be used, so that it is played again."""
    if not file.exists():
        return None
    try:
        stored = read_object(file)
        check_format("It", stored.get("format"), FORMAT)
        wins, points, effort = (np.array(stored[name], float) for name in ("wins", "points", "effort"))
        others = {name: np.array(stored[name], float) for name in further}
        conduct = {role: Conduct.from_dict(counts) for role, counts in stored.get("conduct", {}).items()}
        by_deal, shares = [wins, points, *others.values()], [wins, others.get("lost", wins)]
        if (
            ({each.shape for each in by_deal}, effort.shape) != ({(deals,)}, (2, 2))
            or not all(np.isfinite(each).all() for each in (*by_deal, effort))
            or not (np.min(shares) >= 0 and np.max(shares) <= 1 and effort.min() >= 0)
            or not isinstance(stored["alike"], bool)
            or not conduct.keys() <= {POLICY, OPPONENT, PARTNER}
        ):
            raise ValueError("Its figures are impossible.")
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        warnings.warn(f"{file} cannot be used, so its deals are played again. {error}", stacklevel=1)
        return None
    return Played(wins, points, stored["alike"], effort, others, conduct)
