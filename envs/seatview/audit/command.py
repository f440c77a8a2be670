"""`seatview audit`."""

import sys

from seatview._support.console import asides_to_stderr, print_json, print_table
from seatview.audit import audit
from seatview.engine.game import load_game
from seatview.registry import is_built_in


def audit_command(
    game: str,
    *,
    policy: str | None = None,
    deals: int = 200,
    seed: int = 0,
    workers: int = 1,
    json: bool = False,
) -> int:
    """Check that nothing hidden leaks and the deal is fair. The exit status is 1 if a check fails.

    Args:
        game: A name, with options if you like: "dominoes(seats=4)".
        policy: A baseline, a checkpoint folder or module:attribute. By default, the game's heuristic.
        deals: How many deals are twinned. The other checks grow in proportion.
        seed: Decides the deals.
        workers: Threads. They do not change the report.
        json: Print JSON.
    """
    with asides_to_stderr():
        loaded = load_game(game)
        report = audit(loaded, policy, deals=deals, seed=seed, workers=workers, progress=True)
    if json:
        print_json(report.to_dict())
    else:
        print_table(
            f"Audit of {report.game} with {report.policy}", ("check", "result", "detail"), report.rows()
        )
        print(report.verdict)
        if not is_built_in(loaded.spec):
            print("To test the rest of the game's contract, call seatview.audit.check_game.", file=sys.stderr)
    return 0 if report.passed else 1
