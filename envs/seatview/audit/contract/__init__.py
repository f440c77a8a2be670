"""The contract that every game keeps, as one function for a game's own tests. It needs no test framework."""

import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from seatview._support.naming import describe_failure
from seatview.audit.contract import episodes, interfaces, observations
from seatview.audit.contract.playing import Breach
from seatview.audit.report import Outcome, Unchecked, sort_out
from seatview.core import Finding
from seatview.core.rng import check_seed
from seatview.engine.game import Game, GameLike, load_game
from seatview.errors import KernelError, Unsupported

CHECKS: dict[str, Callable[[Game, int], None]] = {
    "masks": episodes.check_masks,
    "rewards": episodes.check_rewards,
    "seeds": episodes.check_seeds,
    "copies": episodes.check_copies,
    "pickles": episodes.check_pickles,
    "histories": episodes.check_histories,
    "replays": episodes.check_replays,
    "replay files": episodes.check_replay_files,
    "positions": episodes.check_positions,
    "observations": observations.check_observations,
    "sampled worlds": observations.check_worlds,
    "damaged observations": observations.check_damaged,
    "PettingZoo": interfaces.check_pettingzoo,
    "Parallel": interfaces.check_parallel,
    "batch": interfaces.check_batch,
    "tree": interfaces.check_tree,
}


@dataclass(frozen=True)
class ContractReport:
    """What `check_game` found. Its text lists the checks that failed or were skipped."""

    findings: tuple[Finding, ...]
    """The checks that were made. Each detail begins with the variant's name."""
    unchecked: tuple[Unchecked, ...]
    """Those that were skipped, each with the reason."""

    @property
    def failures(self) -> list[Finding]:
        """The checks that failed."""
        return [finding for finding in self.findings if not finding.passed]

    def __str__(self) -> str:
        return "\n".join(
            [
                f"{len(self.failures) or 'None'} of {len(self.findings)} checks of the contract failed.",
                *(f"FAIL {each.check}: {each.detail}" for each in self.failures),
                *(f"not checked, {each.check}: {each.reason}" for each in self.unchecked),
            ]
        )


class BrokenContract(AssertionError):
    """A game has failed `check_game`. Its text lists every check that failed.

    Args:
        report: All the checks. It is kept under the same name.
    """

    def __init__(self, report: ContractReport) -> None:
        super().__init__(report)
        self.report = report


def check_game(game: GameLike, *, seed: int = 0, variants: bool = True, **options: Any) -> ContractReport:
    """Run the contract tests on a game. The audit is separate: see `audit`.

    Args:
        game: A `GameSpec`, a `Game` or a name.
        seed: Decides the deals and the moves.
        variants: Whether to test each of the spec's `variants` too, with its options on top of the game's.
        **options: The game's options.

    Returns:
        The checks that passed, and those that were skipped because the game lacks a part.

    Raises:
        BrokenContract: If any check fails. It is an AssertionError.
    """
    first, seed = load_game(game, **options), check_seed(seed)
    games = [first, *(load_game(first, **variant) for variant in first.spec.variants if variants)]
    outcomes = (_outcome(name, each, seed) for each in dict.fromkeys(games) for name in CHECKS)
    report = ContractReport(*sort_out(outcomes))
    if report.failures:
        raise BrokenContract(report)
    return report


def _outcome(name: str, game: Game, seed: int) -> Outcome:
    try:
        # PettingZoo advises against dict observations and the like, and steps without the mask.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            CHECKS[name](game, seed)
    except KernelError:
        raise  # it names the author's line, and every other check would meet it again
    except Unsupported as lack:
        return Unchecked(name, str(lack))
    except Breach as breach:
        return Finding(name, False, f"{game}: {breach}")
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Finding(name, False, f"{game}: {describe_failure(error)} ({place.filename}:{place.lineno})")
    return Finding(name, True, f"{game} keeps it.")
