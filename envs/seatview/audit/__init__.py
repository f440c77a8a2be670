"""Checks that nothing hidden reaches a seat and that the deal is fair. docs/fairness.md explains each."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from seatview._support.console import progress_bar
from seatview._support.interrupts import beside
from seatview.api.aec import AECEnv
from seatview.api.batch import MAX_THREADS
from seatview.audit.chance import check_deals, check_matches, check_seats
from seatview.audit.contract import BrokenContract, ContractReport, check_game
from seatview.audit.face_up import check_face_up
from seatview.audit.histories import check_histories
from seatview.audit.memory import CHECKS as CHECKS_OF_MEMORY
from seatview.audit.memory import check_memory
from seatview.audit.pending import check_pending
from seatview.audit.pictures import check_pictures
from seatview.audit.records import Dealer, house_bot
from seatview.audit.report import AuditReport, Outcome, Unchecked, sort_out
from seatview.audit.rows import check_rows
from seatview.audit.secrets import check_secrets
from seatview.audit.twins import check_twins
from seatview.audit.views import check_fields, check_views
from seatview.core.contract import Finding
from seatview.core.options import check_whole
from seatview.core.rng import check_seed
from seatview.engine.game import GameLike, load_game
from seatview.engine.policy import find_policy, is_recurrent, policy_name

__all__ = ["AuditReport", "BrokenContract", "ContractReport", "Finding", "Unchecked", "audit", "check_game"]

_CHECKS_OF_VIEWS = 12  # about how many outcomes they give, for the progress bar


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
    """Check that nothing hidden reaches a seat or its policy, and that the deal is fair.

    Args:
        game: A name such as "dominoes(seats=4)", a `Game` or a `GameSpec`.
        policy: The policy under test, or its name. By default the game's `heuristic`, or else `random`.
        deals: How many are played and twinned, from 20 to 10,000. Ten times as many test the seats, and 100
            times as many the shuffle.
        seed: Decides the deals and the moves.
        make_env: Called as `make_env(game, render_mode=...)`, it builds the AEC environment under test, such
            as a subclass.
        workers: With more than one, the checks of chance run beside the others. The report is the same.
        progress: Whether to show a progress bar on standard error.
        **options: The game's options.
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

    of_chance: list[Callable[[], Outcome]] = [
        partial(check_deals, loaded, seed, 100 * deals),
        partial(check_seats, loaded, house, seed, 10 * deals),
    ]
    if loaded.spec.match_winners and not loaded.rules.match:
        of_chance.append(partial(check_matches, loaded, seed, 10 * deals))

    def run(awaited: list[Callable[[], Outcome]]) -> Iterator[Outcome]:
        yield check_fields(loaded)
        yield from check_memory(loaded, suspect, seed)  # first, before the policy can have kept anything
        yield from check_twins(dealer, suspect, deals)
        yield from check_secrets(dealer, 10 * deals)
        yield check_face_up(dealer)
        yield check_pending(dealer, suspect, deals // 10)
        yield check_pictures(Dealer(make_env(loaded, render_mode="rgb_array"), house, seed), deals // 4)
        yield check_rows(dealer, suspect)
        yield from check_views(dealer, deals // 10)
        yield check_histories(dealer, deals // 10)
        yield from (check() for check in awaited)
        for check in loaded.spec.audits:
            yield check(loaded, suspect, seed, deals)

    outcomes: list[Outcome] = []
    checks = _CHECKS_OF_VIEWS + len(of_chance) + len(loaded.spec.audits)
    checks += len(CHECKS_OF_MEMORY) * is_recurrent(suspect)
    with (
        progress_bar(f"Auditing {loaded}", progress) as report,
        beside(min(workers - 1, len(of_chance))) as start,
    ):
        for outcome in run(list(map(start, of_chance)) if workers > 1 else of_chance):
            outcomes.append(outcome)
            report(min(len(outcomes) / checks, 1), outcome.check)
    return AuditReport(str(loaded), policy_name(suspect), seed, deals, *sort_out(outcomes))
