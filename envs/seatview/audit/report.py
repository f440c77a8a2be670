"""What an audit found, and what it could not check."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from seatview._support import notebook
from seatview.core.contract import Finding
from seatview.engine.game import Game


@dataclass(frozen=True)
class Unchecked:
    """A check that could not be made, or not in full. It has neither passed nor failed."""

    check: str
    """Its name."""
    reason: str
    """Why not, in a sentence."""


Outcome: TypeAlias = Finding | Unchecked


def for_lack_of(trait: str, game: Game, check: str) -> Unchecked:
    return Unchecked(check, f"The game {game.traits.lacking(trait)}.")


def sort_out(outcomes: Iterable[Outcome]) -> tuple[tuple[Finding, ...], tuple[Unchecked, ...]]:
    """The checks that were made, and the rest."""
    every = list(outcomes)
    return (
        tuple(each for each in every if isinstance(each, Finding)),
        tuple(each for each in every if isinstance(each, Unchecked)),
    )


@dataclass(frozen=True)
class AuditReport:
    """What `audit` found. It is true if no check failed, and a notebook shows it as a table."""

    game: str
    """Its name, with the options that differ from their defaults."""
    policy: str
    """The name of the policy under test."""
    seed: int
    """With it, `audit` gives this report again."""
    deals: int
    """How many were played and twinned."""
    findings: tuple[Finding, ...]
    """The checks that were made."""
    unchecked: tuple[Unchecked, ...] = ()
    """Those that could not be made, each with the reason."""

    @property
    def passed(self) -> bool:
        """Whether no check failed. `complete` says whether all were made."""
        return not self.failures

    @property
    def complete(self) -> bool:
        """Whether every check could be made."""
        return not self.unchecked

    @property
    def failures(self) -> list[Finding]:
        """The checks that failed."""
        return [finding for finding in self.findings if not finding.passed]

    @property
    def verdict(self) -> str:
        """The outcome in a line."""
        made = len(self.findings)
        if self.passed and self.complete:
            return "All checks passed."
        outcome = f"{len(self.failures) or 'None'} of {made} checks failed."
        return outcome if self.complete else f"{outcome} {len(self.unchecked)} more could not be made."

    def to_dict(self) -> dict[str, Any]:
        """The report, ready for JSON, as `seatview audit --json` prints it."""
        return {
            "format": 1,
            "passed": self.passed,
            "complete": self.complete,
            **asdict(self),
            "findings": list(map(asdict, self.findings)),
            "unchecked": list(map(asdict, self.unchecked)),
        }

    def rows(self) -> list[tuple[str, str, str]]:
        """Each check with its result and its detail, for a table."""
        made = [(each.check, "pass" if each.passed else "FAIL", each.detail) for each in self.findings]
        return made + [(each.check, "not checked", each.reason) for each in self.unchecked]

    def _repr_html_(self) -> str:
        checks = notebook.table(("Check", "Result", "Detail"), self.rows())
        return notebook.panel(f"Audit of {self.game} with {self.policy}", checks, self.verdict)

    def __bool__(self) -> bool:
        return self.passed
