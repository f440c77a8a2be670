"""What `evaluate` and `compare` share: the playing of one contest, and the folder that keeps it."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from seatview._support.console import progress_bar
from seatview._support.files import check_format
from seatview._support.naming import shown
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.engine.game import Game, load_game
from seatview.engine.policy import policy_name
from seatview.errors import InvalidInput
from seatview_baselines.arena.conduct import Conduct
from seatview_baselines.arena.duplicate import MAX_DEALS, Outcomes, play_deals
from seatview_baselines.arena.fingerprints import fingerprint
from seatview_baselines.arena.folders import HeldFolder, read_object, write_text
from seatview_baselines.arena.games import Contest
from seatview_baselines.arena.journal import Journal
from seatview_baselines.arena.report import Report
from seatview_baselines.arena.seatings import PARTNER
from seatview_baselines.arena.terms import Terms
from seatview_baselines.arena.workers import Workers

FORMAT = 1

Reported = TypeVar("Reported", bound=Report)
Summary = tuple[Mapping[str, Array], Mapping[str, Array]]
"""Of a chunk: the figures of each deal, and a result's `outcomes`."""


@dataclass(frozen=True)
class Finished:
    """A contest that has been played."""

    figures: Mapping[str, Array]
    outcomes: Mapping[str, Array]
    alike: bool
    terms: Mapping[str, Any]
    """The fields of a `Report` that follow `seed`."""


class ContestRun:
    """Inside its `with` block it holds the folder `terms.out`, if there is one.

    Args:
        contest: What is played, apart from the terms.
        given: By role: how each policy was named.
        terms: The terms.
        deals: How many.
    """

    def __init__(self, contest: Contest, given: Mapping[str, Any], terms: Terms, deals: int) -> None:
        self._contest = replace(contest, on_illegal=terms.on_illegal, timeout=terms.timeout)
        self._given, self._terms = given, terms
        self._deals = check_whole("deals", deals, 1, MAX_DEALS)
        self._folder = None if terms.out is None else _Folder(terms.out, self._contest, given)
        self._exit = ExitStack()

    def __enter__(self) -> Self:
        if self._folder:
            self._exit.enter_context(self._folder)
        return self

    def __exit__(self, *error: object) -> None:
        self._exit.close()

    @property
    def is_resumed(self) -> bool:
        return bool(self._folder and self._folder.is_resumed)

    def play(
        self, summarise: Callable[[Outcomes], Summary], crew: Workers, title: str, progress: bool
    ) -> Finished:
        contest = self._contest

        def by_part(chunk: Outcomes) -> dict[tuple[int, str], Array]:
            figures, outcomes = summarise(chunk)
            if contest.on_illegal == "forfeit" and chunk.forfeits is not None:
                outcomes = {**outcomes, "forfeited": chunk.forfeits}
            return {
                (part, name): each[name] for part, each in enumerate((figures, outcomes)) for name in each
            }

        journal = self._folder.journal() if self._folder else None
        with progress_bar(title, progress) as report:
            totals = play_deals(
                contest, by_part, self._deals, crew, report, self._given, self._terms.concurrency, journal
            )
        figures, outcomes = (
            {name: values for (part, name), values in totals.figures.items() if part == kept}
            for kept in (0, 1)
        )
        conduct = {role: totals.conduct.get(role, Conduct()) for role in contest.policies}
        partner = policy_name(contest.policies[PARTNER]) if PARTNER in contest.policies else None
        fields = self._terms.reported(partner, conduct, bool(contest.agents()))
        return Finished(figures, outcomes, totals.alike, fields)

    def keep(self, result: Reported, finished: Finished) -> Reported:
        """Save the result, and return it with its outcomes."""
        if self._folder:
            write_text(self._folder.path / "result.json", json.dumps(result.to_dict(), indent=2))
        return result.with_outcomes(finished.outcomes)


class _Folder(HeldFolder):
    """It holds one contest, of any number of deals. The names that it stores are only ever compared."""

    def __init__(self, path: str | os.PathLike[str], contest: Contest, given: Mapping[str, Any]) -> None:
        super().__init__(path, "contest")
        self._contest, self.is_resumed = contest, False
        names = {role: policy_name(policy) for role, policy in contest.policies.items()}
        self._settings = {
            "game": contest.game.id,
            "rules": contest.game.rules.to_dict(),
            "seed": contest.seed,
            "policies": names,
            "timeout": contest.timeout,
            "all_in_equity": contest.all_in_equity,
            "fingerprints": {
                role: fingerprint(name, given[role], contest.policies[role]) for role, name in names.items()
            },
        }

    def journal(self) -> Journal:
        key = hashlib.sha256(json.dumps(self._settings, sort_keys=True).encode()).hexdigest()[:20]
        return Journal(self.path / "games.jsonl", key, self._contest)

    def _prepare(self) -> None:
        games = self.path / "games.jsonl"
        if self._description.exists():
            stored = read_object(self._description)
            check_format(str(self._description), stored.get("format"), FORMAT)
            # With no game saved there is nothing to lose, as when a first try has failed on a mistake.
            self.is_resumed = games.exists()
        if self.is_resumed:
            self._check(stored, self._contest.game)
        else:
            write_text(self._description, json.dumps({"format": FORMAT, **self._settings}, indent=2))

    def _check(self, stored: Mapping[str, Any], game: Game) -> None:
        # An option that the game has gained since was played at its default.
        rules = stored.get("rules")
        if (
            isinstance(rules, dict)
            and load_game(game.spec).rules.to_dict() | rules == self._settings["rules"]
        ):
            self._settings["rules"] = rules
        for name, now in json.loads(json.dumps(self._settings)).items():
            if (then := stored.get(name)) != now:
                raise InvalidInput(
                    f"{self.path} holds another contest: {_difference(name, then, now)}. "
                    "Give the same to resume it, or a new folder."
                )


def _difference(name: str, then: Any, now: Any) -> str:
    if isinstance(then, dict) and isinstance(now, dict):
        key = next(key for key in then | now if key not in then or key not in now or then[key] != now[key])
        if name == "fingerprints":
            return f"the code, files or options of its {key} have changed"
        name, then, now = key, then.get(key), now.get(key)
    return f"its {name} is {shown(then)}, not {shown(now)}"
