"""Checks that nothing hidden reaches a seat and that the deal is fair. docs/fairness.md explains each."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from seatview._support.console import progress_bar
from seatview._support.interrupts import beside
from seatview.api.aec import AECEnv
from seatview.api.batch import MAX_THREADS
from seatview.audit.chance import check_deals, check_matches, check_seats
from seatview.audit.histories import check_histories
from seatview.audit.pending import check_pending
from seatview.audit.pictures import check_pictures
from seatview.audit.records import Dealer, house_bot
from seatview.audit.rows import check_rows
from seatview.audit.twins import check_twins
from seatview.audit.views import check_fields, check_views
from seatview.core.contract import Finding
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.engine.game import GameLike, load_game
from seatview.engine.policy import find_policy, policy_name

__all__ = ["AuditReport", "Finding", "audit"]

_CHECKS_OF_VIEWS = 9


@dataclass(frozen=True)
class AuditReport:
    game: str
    policy: str
    seed: int
    deals: int
    findings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.passed]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": 1,
            "passed": self.passed,
            **asdict(self),
            "findings": list(map(asdict, self.findings)),
        }

    def __bool__(self) -> bool:
        return self.passed


def audit(
    game: GameLike,
    policy: Any = None,
    *,
    deals: int = 200,
    seed: int = 0,
    make_env: Callable[..., AECEnv] = AECEnv,
    workers: int = 1,
    progress: bool = False,
    **options: Any,
) -> AuditReport:
    """Audit a game and a policy, by default the game's `heuristic`.

    `deals` deals are played and twinned; 10 times as many test the seats, and 100 times as many the
    shuffle. `make_env(game, render_mode=...)` builds the AEC environment under test, such as a subclass.
    With more than one of `workers`, the checks of chance run beside the others. Further keywords are the
    game's options.
    """
    loaded, seed, deals = (
        load_game(game, **options),
        check_seed(seed),
        check_whole("deals", deals, 20, 10_000),
    )
    house = house_bot(loaded)
    suspect = house if policy is None else find_policy(policy, loaded)
    dealer = Dealer(make_env(loaded, render_mode="ansi"), house, seed)

    workers = check_whole("workers", workers, 1, MAX_THREADS)

    of_chance: list[Callable[[], Finding]] = [
        partial(check_deals, loaded, seed, 100 * deals),
        partial(check_seats, loaded, house, seed, 10 * deals),
    ]
    if loaded.spec.match_winners and not loaded.rules.match:
        of_chance.append(partial(check_matches, loaded, seed, 10 * deals))

    def run(awaited: list[Callable[[], Finding]]) -> Iterator[Finding]:
        yield check_fields(loaded)
        yield from check_twins(dealer, suspect, deals)
        yield check_pending(dealer, suspect, deals // 10)
        yield check_pictures(Dealer(make_env(loaded, render_mode="rgb_array"), house, seed), deals // 4)
        yield check_rows(dealer, suspect)
        yield from check_views(dealer, deals // 10)
        yield check_histories(dealer, deals // 10)
        yield from (check() for check in awaited)
        for check in loaded.spec.audits:
            yield check(loaded, suspect, seed, deals)

    findings: list[Finding] = []
    checks = _CHECKS_OF_VIEWS + len(of_chance) + len(loaded.spec.audits)
    with (
        progress_bar(f"Auditing {loaded}", progress) as report,
        beside(min(workers - 1, len(of_chance))) as start,
    ):
        for finding in run(list(map(start, of_chance)) if workers > 1 else of_chance):
            findings.append(finding)
            report(len(findings) / checks, finding.check)
    return AuditReport(str(loaded), policy_name(suspect), seed, deals, tuple(findings))
