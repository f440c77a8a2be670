"""What a game supplies. With this it gets every environment, the audit, search and training."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from seatview.core.record import Array
from seatview.core.table import BaseRules, BaseState, BaseView
from seatview.core.text import describe_fields

Position: TypeAlias = Mapping[str, Any]
"""The start of a deal, as `reset(options=...)` takes it."""


@dataclass(frozen=True)
class Setup:
    """What follows from a game's options. None of it may depend on `match` or `reward`."""

    seats: int
    sides: int
    actions: Sequence[str]
    """The names of actions 1, 2, ...; action 0 is always `wait`."""
    points: tuple[int, int]
    """The least and the most that a side can score in one deal."""
    scores: tuple[int, int]
    """The same for a match."""


@dataclass(frozen=True)
class Played:
    """A deal as far as it has been played: where it started, and each move as (seat, action name)."""

    seed: int
    position: Position
    moves: Sequence[tuple[int, str]]
    deal: int = 0
    """How many deals of the match came before it."""


@dataclass(frozen=True)
class Finding:
    """The outcome of one check of the audit."""

    check: str
    passed: bool
    detail: str


def tidy(text: str) -> str:
    """Text without case or spaces, but for a space between two digits, so that typed forms compare equal."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSpec:
    """One version of one game. docs/adding-a-game.md says what each part must guarantee."""

    name: str
    version: int
    summary: str
    variants: Sequence[Mapping[str, Any]] = ()
    """Options, other than the defaults, under which the contract tests run as well."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """In place of those that `Rules` declares or inherits, such as that of `reward`."""

    Rules: type[BaseRules]
    State: type[BaseState]
    View: type[BaseView]
    fields: Sequence[str]
    """The names of the game's own view fields, written out again, so that a new field is a deliberate act."""
    setup: Callable[[Any], Setup]
    """(rules) Raises InvalidInput for options that cannot go together."""

    # Kernels.
    deal: Callable[[Any], None]
    """(state) Start deal number `state.deals`. For the first, the game's members are all zero."""
    step: Callable[[Any, int], None]
    """(state, action) Apply a legal action of the seat to move; call `finish_deal` if it ends the deal."""
    match_winners: Callable[[Any], int] | None = None
    """(state) After a deal, the set of sides that have won the match. None if a match is one deal."""
    view: Callable[[Any, int, Any], None]
    """(state, seat, view) Fill the game's fields of a blank view."""
    legal: Callable[[Any, Any], None]
    """(view, moves) `offer` each legal action; none if the viewer has nothing to decide."""
    plausible: Callable[[Any], bool]
    """(view) Whether the fields agree well enough for every kernel to be safe on this view."""
    sample_world: Callable[[Any, Any, Any], bool]
    """(view, rng, state) Fill the game's members of a blank state; False if no world fits."""
    rewind: Callable[[Any, int, Any], int] | None = None
    """(view, turn, past) For a game in which all seats choose at once. Make `past` the view that this seat
    had before anyone chose on that turn, and return its move then; `WAIT` if the turn is not over yet."""

    # Plain Python. States and views arrive as copies that hold ints and lists.
    events: Callable[[Any, Any], Iterable[str]] | None = None
    """(before, after) What happened between two views of a seat. `before` is None as a deal begins."""
    describe: Callable[[Any], str] = field(default=describe_fields)
    """(view) The view as text. By default, a line for each field."""
    reveal: Callable[[Any], str]
    """(state) Everything hidden, as text."""
    picture: str | Callable[[Any, Sequence[Any]], Any] | None = None
    """(view, revealed) A Pillow image whose size follows from the rules. `revealed` is empty, or every seat's
    view in turn from the viewer's. As `module:function` it is imported on first use. None draws the text."""
    tidy: Callable[[str], str] = field(default=tidy)
    """(text) A form that is equal for all the ways to type an action or a label."""
    position: Callable[[Any], Position]
    """(state) A deal that nobody has moved in, as `arrange` takes it."""
    arrange: Callable[[Array, Position], None]
    """(states, position) Overwrite the one freshly dealt state in this array, in any deal of a match."""
    pack: Callable[[Any], Sequence[str]]
    """(rules) The labels that `position` can hold, all equally likely in each hand and place of the stock."""
    twin: Callable[[Any, Played, int, np.random.Generator], Played]
    """(rules, played, seat, rng) The same deal to this seat, with other hidden cards and private moves."""
    starts: Callable[[Any], Iterable[Position]] | None = None
    """(rules) Every first deal, lazily, all equally likely. Each must leave nothing to chance."""
    audits: Sequence[Callable[..., Finding]] = ()
    """(game, policy, seed, deals) Further checks that suit this game alone."""

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"
