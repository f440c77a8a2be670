"""What a game supplies. With this it gets every environment, the audit, search and training."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from seatview._compiler.record import Array
from seatview.core.base import BaseRules, BaseState, BaseView
from seatview.core.text import describe_fields, describe_members

Position: TypeAlias = Mapping[str, Any]
"""The start of a deal, as `reset(options=...)` takes it."""


@dataclass(frozen=True)
class Setup:
    """What follows from a game's options. None of it may depend on `match` or `reward`."""

    seats: int
    """From 2 to `MAX_SEATS`."""
    sides: int
    """Partners sit alternately. With one side the game is cooperative, and otherwise zero-sum."""
    actions: Sequence[str]
    """The names of actions 1, 2, ...; action 0 is always `wait`."""
    points: tuple[int, int]
    """The least and the most that a side can score in one deal."""
    scores: tuple[int, int] | None = None
    """The same for a match. A game without `match_winners` may leave it out."""
    net_points: bool = False
    """The points are gains and losses that sum to zero, such as chips, and so are paid as they are.
    Otherwise a side is paid its points less the mean of the other sides'."""
    resolved: Mapping[str, Any] = field(default_factory=dict)
    """For options that can say one thing in two ways, what they come to. Policies go by these values."""


@dataclass(frozen=True)
class Played:
    """A deal as far as it has been played: where it started, and each move as (seat, action name)."""

    seed: int
    """What `reset` takes for its episode."""
    position: Position
    """The deal before any move."""
    moves: Sequence[tuple[int, str]]
    """Each move so far."""
    deal: int = 0
    """How many deals of the match came before it."""


@dataclass(frozen=True)
class Finding:
    """The outcome of one check of the audit."""

    check: str
    """Its name."""
    passed: bool
    """Whether it found no fault."""
    detail: str
    """What was tried, or what went wrong, in a sentence."""


@dataclass(frozen=True)
class Hands:
    """For a two-seat game in which the hands are the only secret, and never change, as in liar's dice.

    Chance deals the hands, may choose which seat opens, and does nothing else. Both seats see every move.
    Whose turn it is, which moves are legal and when the deal ends do not depend on the hands.
    """

    member: str
    """The member of `State` that holds them, with a row for each seat."""
    listed: Callable[[Any], tuple[Any, Any]]
    """(rules) Every value of such a row, and the probabilities: one for each hand if the seats' hands are
    independent, and otherwise a matrix by the opener's hand and the other's."""
    showdown: Sequence[str] = ()
    """The members of a finished `State` that, with the hands, decide the result. Endings that agree in them
    are scored once for all pairs of hands. By default every ending is scored by itself, which is slower."""
    closing: Sequence[str] = ()
    """The actions that bring a deal to its end soonest. Where a search stops, it plays the first of them that
    is legal, or else the lowest legal action."""


def tidy(text: str) -> str:
    """Text without case or spaces, but for a space between two digits, so that typed forms compare equal.

    Args:
        text: An action's name or a label, as it was typed.
    """
    spaced = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)


@dataclass(frozen=True, kw_only=True, eq=False)
class GameSpec:
    """One version of one game. Eight parts are required; docs/adding-a-game.md says what each must do."""

    name: str
    """Lower-case letters, digits and `_`."""
    State: type[BaseState]
    """The record of the true game."""
    View: type[BaseView]
    """The record of what one seat knows, whose fields make the observation."""
    setup: Callable[[Any], Setup]
    """(rules) Raises InvalidInput for options that cannot go together."""
    deal: Callable[[Any], None]
    """A kernel, (state). Start deal number `state.deals`. For the first, the game's members are all zero."""
    step: Callable[[Any, int], None]
    """A kernel, (state, action). Apply a legal action; call `finish_deal` if it ends the deal."""
    view: Callable[[Any, int, Any], None]
    """A kernel, (state, seat, view). Fill the game's fields of a blank view."""
    legal: Callable[[Any, Any], None]
    """A kernel, (view, moves). `offer` each legal action; none if the viewer has nothing to decide."""

    version: int = 0
    """Changed rules, action ids or observations make a new one."""
    summary: str = ""
    """The game in a line, for `seatview list`."""
    Rules: type[BaseRules] = BaseRules
    """By default, the type of `State.rules`."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """In place of those that `Rules` declares or inherits, such as that of `reward`."""
    variants: Sequence[Mapping[str, Any]] = ()
    """Options, other than the defaults, under which the contract tests run as well."""
    fields: Sequence[str] | None = None
    """The names of the game's own view fields, written out again, so that a new field is a deliberate act."""

    # Traits.
    fixed_seats: bool = False
    """Seats have roles that no draw shares out, such as moving first, so they need not win alike."""
    simultaneous: bool = False
    """Several seats choose at once. `rewind` implies it."""
    perfect_recall: bool = True
    """A view holds all that its seat has seen and done in the deal."""

    # Optional kernels.
    match_winners: Callable[[Any], int] | None = None
    """(state) After a deal, the set of sides that have won the match. None if a match is one deal."""
    points_so_far: Callable[[Any, int], int] | None = None
    """(state, side) A side's points in a deal that is not over. Each step then pays the change in them."""
    plausible: Callable[[Any], bool] | None = None
    """(view) Whether the fields agree well enough for every kernel to be safe on this view. Without it, the
    game's kernels check their bounds, which is slower."""
    sample_world: Callable[[Any, Any, Any], bool] | None = None
    """(view, rng, state) Fill the game's members of a blank state; False if no world fits."""
    rewind: Callable[[Any, int, Any], int] | None = None
    """(view, turn, past) For a game in which all seats choose at once. Make `past` the view that this seat
    had before anyone chose on that turn, and return its move then; `WAIT` if the turn is not over yet."""

    # Optional plain Python. States and views arrive as copies that hold ints and lists.
    events: Callable[[Any, Any], Iterable[str]] | None = None
    """(before, after) What happened between two views of a seat. `before` is None as a deal begins."""
    describe: Callable[[Any], str] = field(default=describe_fields)
    """(view) The view as text. By default, a line for each field."""
    reveal: Callable[[Any], str] = field(default=describe_members)
    """(state) Everything hidden, as text. By default, a line for each member."""
    picture: str | Callable[[Any, Sequence[Any]], Any] | None = None
    """(view, revealed) A Pillow image whose size follows from the rules. `revealed` is empty, or every seat's
    view in turn from the viewer's. As `module:function` it is imported on first use. None draws the text."""
    tidy: Callable[[str], str] = field(default=tidy)
    """(text) A form that is equal for all the ways to type an action or a label."""
    position: Callable[[Any], Position] | None = None
    """(state) A deal that nobody has moved in, as `arrange` takes it."""
    arrange: Callable[[Array, Position], None] | None = None
    """(states, position) Overwrite the one freshly dealt state in this array, in any deal of a match."""
    pack: Callable[[Any], Sequence[str]] = field(default=lambda rules: ())
    """(rules) The labels that `position` can hold, all equally likely in each hand and place of the stock."""
    twin: Callable[[Any, Played, int, np.random.Generator], Played] | None = None
    """(rules, played, seat, rng) The same deal to this seat, with other hidden cards and private moves."""
    starts: Callable[[Any], Iterable[Position]] | None = None
    """(rules) Every first deal, lazily, all equally likely. It serves exact methods where `deal` draws far
    more than matters, as when it shuffles a pack of which most stays out of play."""
    hands: Hands | None = None
    """It lets a best response search over all hands at once, in a game too large for exact methods."""
    audits: Sequence[Callable[..., Finding]] = ()
    """(game, policy, seed, deals) Further checks that suit this game alone."""

    # What the game offers the other packages. As `module:attribute`, each is imported on first use.
    baselines: Any = None
    """A `seatview_baselines.Baselines`: its bots, and what it offers the search, such as a solver."""
    preset: Any = None
    """A `seatview_baselines.Preset`: the settings that suit it, and its features for networks."""

    # For games of stakes, whose results are noisy.
    expected_points: Callable[[Any, Array], None] | None = None
    """A kernel, (state, points). For a finished deal, write each side's points as float64, averaged without
    bias over the chance that came after the last decision, as when poker settles an all-in by equity."""
    stake: Callable[[Any], tuple[str, int]] | None = None
    """(rules) The name and size of the unit in which results are published, such as `("big blind", 2)`.
    Reports give thousandths of it a deal as well."""

    # For players who read.
    brief: Callable[[Any], Iterable[str]] | None = None
    """(rules) The rules under these options, enough to play from, as a few sentences to a point. Prompts add
    the seats and the reward. By default they give the summary, the options and the fields of the view."""
    closing_views: bool = False
    """With `match` off, a move has the same effect, and the last view shows nothing that later deals must
    keep hidden. Histories then tell how each deal of a match ended from that view, not the next deal's."""

    def __post_init__(self) -> None:
        if self.Rules is BaseRules:
            object.__setattr__(self, "Rules", getattr(self.State, "members", {}).get("rules", BaseRules))

    @property
    def id(self) -> str:
        """The name with the version, such as `dominoes-v0`."""
        return f"{self.name}-v{self.version}"
