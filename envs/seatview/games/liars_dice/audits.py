"""The audit's check for liar's dice alone."""

import pkgutil
from dataclasses import replace

from seatview.core.contract import Finding
from seatview.core.game import Game, load_game
from seatview.core.policy import Policy, find_policy
from seatview.core.rng import derive


def check_match_seats(game: Game, policy: Policy, seed: int, deals: int) -> Finding:
    """No seat is favoured over whole matches, whose later rolls and openers a single deal never reaches."""
    check_seats = pkgutil.resolve_name("seatview.audit.chance:check_seats")  # the audit stands above games
    matches = load_game(game, match=True)
    found: Finding = check_seats(matches, find_policy("hard", matches), derive(seed, "matches"), 10 * deals)
    return replace(found, check="match seat shares", detail=f"hard, in whole matches. {found.detail}")
