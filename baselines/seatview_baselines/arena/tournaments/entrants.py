"""The policies of a tournament, each under a name of its own."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from seatview._support.naming import is_import, shown
from seatview.engine.game import Game
from seatview.engine.policy import Policy, policy_name
from seatview.errors import InvalidInput
from seatview_baselines.arena.fingerprints import fingerprint
from seatview_baselines.arena.sameness import is_same_policy
from seatview_baselines.loading import load

MAX_POLICIES = 64


@dataclass(frozen=True)
class Entrant:
    name: str
    given: Any
    policy: Policy
    fingerprint: str
    """Changes with its name, its options, its data, and the user's source files behind it."""


def enter(policies: Iterable[Any] | Mapping[str, Any], game: Game) -> list[Entrant]:
    """Load them all. A name that comes again gets a number: `random`, `random #2`."""
    if isinstance(policies, str) or not isinstance(policies, Iterable):
        raise InvalidInput(f"policies is a list, or a dict from names to policies, not {shown(policies)}.")
    listed = list(policies.items() if isinstance(policies, Mapping) else ((None, each) for each in policies))
    if not 2 <= len(listed) <= MAX_POLICIES:
        raise InvalidInput(f"A tournament takes 2 to {MAX_POLICIES} policies, not {len(listed)}.")
    entrants: dict[str, Entrant] = {}
    for label, given in listed:
        policy = load(given, game)
        name = _unique(_name(given, policy) if label is None else str(label), entrants)
        entrants[name] = Entrant(name, given, policy, fingerprint(name, given, policy))
    return list(entrants.values())


def enter_partner(given: Any, game: Game, entrants: Iterable[Entrant]) -> Entrant:
    """The entrant that it is already, or one with a name of its own."""
    policy, taken = load(given, game), {each.name: each for each in entrants}
    name = _name(given, policy)
    if name in taken and is_same_policy(taken[name].policy, policy):
        return taken[name]
    name = _unique(name, taken)
    return Entrant(name, given, policy, fingerprint(name, given, policy))


def _unique(stem: str, taken: Container[str]) -> str:
    name, copies = stem, 1
    while name in taken:
        name = f"{stem} #{(copies := copies + 1)}"
    return name


def _name(given: Any, policy: Policy) -> str:
    """`module:attribute` stands as typed, unless the policy has a name that says something else."""
    name = policy_name(policy)
    if isinstance(given, str) and is_import(typed := given.partition("(")[0].strip()):
        automatic = type(policy).__name__, typed.rpartition(":")[2], "<lambda>"
        return given.strip() if name in automatic else name
    return name
