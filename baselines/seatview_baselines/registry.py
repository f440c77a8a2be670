"""Which policies each game has by name: its own bots, the general ones, and those of other packages."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from seatview._support.naming import format_call, plain, unknown
from seatview.core.contract import GameSpec
from seatview.core.options import Settings
from seatview.engine.game import Game, GameLike, load_game
from seatview.engine.policy import Policy
from seatview_baselines.bot import Bot, BotSpec, baselines_of
from seatview_baselines.experts import load_expert
from seatview_baselines.networks import learned
from seatview_baselines.policies import RandomPolicy
from seatview_baselines.search.improvement.policy import Search
from seatview_baselines.search.ismcts import ismcts
from seatview_baselines.search.pimc import pimc
from seatview_baselines.search.prediction.bots import predictors

LATER_NAMES = {"expert", "search", "challenge"}
"""The baselines that version 0.1.0 did not have in its games."""
_SEARCHES = {"pimc": pimc, "ismcts": ismcts}
_SEARCH = "Improves a policy, by default expert, by playouts in worlds that suit the moves so far."
_LEARNED = "The shipped network. With greedy=True it plays its likeliest move, with False it samples."

Factory = Callable[..., Policy]


@dataclass(frozen=True)
class Entry:
    doc: str
    make: Factory
    """(game, **options)"""
    plays: Callable[[Game], bool] = lambda game: True


_registered: dict[tuple[str | None, str], Entry] = {}


def register(name: str, factory: Factory, game: str | None = None) -> None:
    """Give a policy a name that `load` and the commands take.

    Args:
        name: The name. A shipped baseline keeps its own, apart from `expert`, `search` and `challenge`.
        factory: `factory(game, **options)` makes the policy. The first line of its docstring describes it.
        game: The name of the one game that it plays. By default it is offered in all.
    """
    doc = (factory.__doc__ or "").strip().partition("\n")[0]
    _registered[game and plain(game), plain(name)] = Entry(doc, factory)


def available(game: GameLike) -> dict[str, str]:
    """The names that `load` takes for this game under its options, each with a line about it.

    Args:
        game: A name, with options if you like, or a loaded game.
    """
    loaded = load_game(game)
    return {name: entry.doc for name, entry in entries(loaded).items() if entry.plays(loaded)}


def entries(game: Game) -> dict[str, Entry]:
    """A shipped name means the shipped policy, so that published results stay comparable.

    Those in `LATER_NAMES` give way to a user's, which may be older than they are.
    """
    shipped = {"random": Entry("Every legal action alike.", _random)}
    shipped |= {name: _bot_entry(name, spec) for name, spec in bot_specs(game.spec).items()}
    shipped["learned"] = Entry(_LEARNED, learned.learned, learned.can_play)
    if expert := baselines_of(game.spec).expert:
        shipped["expert"] = Entry(expert.doc, load_expert, lambda game: not expert.cannot_play(game))
    shipped["search"] = Entry(_SEARCH, Search, _has_expert_to_improve)
    added = (_installed() | _registered).items()
    reserved = shipped.keys() - LATER_NAMES
    return shipped | {
        name: entry for (owner, name), entry in added if owner in (None, game.name) and name not in reserved
    }


@cache
def bot_specs(game: GameSpec) -> dict[str, BotSpec]:
    """The game's compiled bots."""
    by_points = {"objective": "points"} if game.defaults.get("reward") == "points" else {}
    own = baselines_of(game)
    if by_points:
        suited = {name: {**by_points, **own.search_defaults.get(name, {})} for name in _SEARCHES}
        own = replace(own, search_defaults={**own.search_defaults, **suited})
    general = predictors(game, own) | {name: build(game, own) for name, build in _SEARCHES.items()}
    if game.sample_world is None:
        general = {name: replace(spec, cannot_play=_needs_a_sampler) for name, spec in general.items()}
    return {**own.bots, **{name: spec for name, spec in general.items() if name not in own.bots}}


def _has_expert_to_improve(game: Game) -> bool:
    """Without one, `search` still takes any other policy."""
    expert = baselines_of(game.spec).expert
    return bool(game.spec.sample_world and expert and not expert.cannot_play(game))


def _needs_a_sampler(game: Game) -> str:
    return f"it searches sampled worlds, and the game {game.traits.lacking('sampler')}."


def _random(game: Game, /, **options: Any) -> Policy:
    if options:
        raise unknown("random option", next(iter(options)), [])
    return RandomPolicy(game, "random")


def _bot_entry(name: str, spec: BotSpec) -> Entry:
    defaults = Settings(spec.Params, name, {}, spec.defaults)
    return Entry(
        f"{spec.doc} Defaults: {format_call(name, defaults)}" if defaults else spec.doc,
        lambda game, /, **options: (spec.policy or Bot)(game, name, spec, options),
        lambda game: not spec.cannot_play(game),
    )


@cache
def _installed() -> dict[tuple[str | None, str], Entry]:
    """Entry points are named `policy` or `game.policy`."""
    found = {}
    for point in entry_points(group="seatview.policies"):
        game, _, name = point.name.rpartition(".")
        found[plain(game) or None, plain(name)] = Entry(
            f"From {point.module}.", partial(_call_entry_point, point)
        )
    return found


def _call_entry_point(point: EntryPoint, game: Game, /, **options: Any) -> Policy:
    return point.load()(game, **options)
