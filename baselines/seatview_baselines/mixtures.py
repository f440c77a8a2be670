"""Weighted mixtures of policies: how they are written, and what their members' probabilities say."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from seatview._support.naming import MAX_TEXT, shown
from seatview.api.opponents import read_pool
from seatview.core import Array
from seatview.engine.game import Game
from seatview.engine.policy import Policy, find_policy, policy_name
from seatview.engine.policy_mixture import Mixture
from seatview.engine.tables import Observation
from seatview.errors import InvalidInput, Unsupported
from seatview_baselines.bot import Ask
from seatview_baselines.probabilities import Asker
from seatview_baselines.unseated import Unseated

_TYPED = re.compile(r"\s*mixture\s*(?:\((.*)\)\s*|\(.*)?", re.IGNORECASE | re.DOTALL)
_WEIGHTED = re.compile(r"(.+)=\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)", re.IGNORECASE | re.DOTALL)
_PIECES = re.compile(r"""(?<!\w)"[^"]*"|(?<!\w)'[^']*'|.""", re.DOTALL)
_MAX_DEPTH = 20  # of brackets
_FORM = "Write it as mixture(policy=weight, ...), such as mixture(heuristic=3, random=1)."


def mixture(members: Mapping[Any, float] | Sequence[Any], *, name: str | None = None) -> Unseated:
    """A policy that draws one of these for each game, and lets it play all of that game.

    Args:
        members: A dict from policies to weights, a list of (policy, weight), or a list of policies that are
            equally likely. Each policy is anything that `load` takes. The weights need not add up to 1.
        name: Its name in reports. By default it lists the members.
    """
    try:
        policies, weights = read_pool(members)
    except InvalidInput as error:
        raise InvalidInput(str(error).replace("An opponent pool", "A mixture")) from None
    return Unseated(name or "mixture", partial(_seated, policies, weights, name))


def _seated(policies: Sequence[Any], weights: Array, name: str | None, game: Game) -> Mixture:
    loaded = [find_policy(each, game) for each in policies]  # with no weight too, so that a typo shows
    parts = [
        (member, weight * share)
        for policy, weight in zip(loaded, weights.tolist(), strict=True)
        if weight
        for member, share in members_of(policy)
    ]
    listed = ", ".join(f"{policy_name(member)}={share:.4g}" for member, share in parts)
    members, shares = zip(*parts, strict=True)
    return Mixture(game, name or f"mixture({listed})", members, np.array(shares))


def members_of(policy: Policy) -> list[tuple[Policy, float]]:
    """Those of a mixture, each with its probability. Any other policy is its own only member."""
    if isinstance(policy, Mixture):
        return list(zip(policy.members, policy.weights.tolist(), strict=True))
    return [(policy, 1.0)]


def is_typed_mixture(text: str) -> bool:
    return bool(_TYPED.fullmatch(text))


def read_mixture(text: str) -> Unseated:
    """From `mixture(pimc(samples=5)=3, runs/mine, "cmd:bot --a,b"=0.5)`. A weight is 1 unless it is given."""
    found = _TYPED.fullmatch(text) if len(text) <= MAX_TEXT else None
    if not found or not (items := list(_items(found[1] or "", text))):
        raise InvalidInput(f"Cannot read {shown(text)}. {_FORM}")
    members = []
    for item in items:
        weighted = _WEIGHTED.fullmatch(item)
        policy, weight = (weighted[1].strip(), float(weighted[2])) if weighted else (item, 1.0)
        if re.fullmatch(r"[\w-]+\s*=[^/\\]*", policy):
            raise InvalidInput(f"The weight in {shown(item)} is not a number. {_FORM}")
        # Quotes take no escapes here, so whatever a member names can be read in the text as it stands.
        members.append((policy[1:-1] if len(_PIECES.findall(policy)) == 1 < len(policy) else policy, weight))
    return mixture(members)


def _items(inside: str, text: str) -> Iterator[str]:
    """What stands between the commas that are outside all quotes and brackets."""
    item, depth = "", 0
    for piece in _PIECES.findall(f"{inside},"):
        depth += (piece in "([{") - (piece in ")]}")
        if not 0 <= depth <= _MAX_DEPTH:
            break
        if piece != "," or depth:
            item += piece
        elif item := item.strip():
            yield item
            item = ""
    if depth:
        raise InvalidInput(f"Cannot read the brackets of {shown(text)}. {_FORM}")


class MixtureAsker:
    """Stands for an `Ask` before a game's own exact method, which finds the members by `askers_of`."""

    def __init__(self, game: Game, policy: Mixture) -> None:
        self.game = game
        self.members = [(Asker(game, member), weight) for member, weight in members_of(policy)]

    @property
    def seconds(self) -> float:
        return sum(ask.seconds for ask, _ in self.members)

    def __call__(self, obs: Observation) -> Array:
        raise Unsupported(
            f"The exact method of {self.game} takes no mixture, whose probabilities depend on its earlier "
            "moves. For a lower bound from a trained best response, give a budget: --minutes M or --steps N."
        )


def askers_of(ask: Ask) -> Sequence[tuple[Ask, float]]:
    """One for each member, with its weight. A mixture's realization plan is the weighted sum of theirs."""
    return ask.members if isinstance(ask, MixtureAsker) else [(ask, 1.0)]
