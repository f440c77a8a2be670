"""What the rows of `scores.jsonl` measure, and which measure tells the most in a game."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from seatview.engine.game import Game

WIN_SHARE, POINTS, EXPLOITABILITY = MEASURES = "win_share", "points", "exploitability"
_LARGEST = 1e18  # beyond any count of steps


class Reading(NamedTuple):
    """One figure of a periodic score."""

    steps: int
    measure: str
    opponent: str
    """In a cooperative game, the partner. Exploitability has none."""
    value: float
    low: float
    high: float
    """The ends of the 95% interval over deals. An exact figure is its own interval."""


def readings(rows: Iterable[Mapping[str, Any]]) -> Iterator[Reading]:
    """The figures in these rows. A row may have been edited, and a figure that is not whole is left out."""
    for row in rows:
        steps, opponent = row["steps"], row.get("opponent")
        if are_figures([steps, exact := row.get(EXPLOITABILITY, "")]):
            yield Reading(steps, EXPLOITABILITY, "", exact, exact, exact)
        for measure in WIN_SHARE, POINTS:
            match opponent, row.get(measure, ""), row.get(f"{measure}_ci"):
                case str(name), value, [low, high] if are_figures([steps, value, low, high]):
                    yield Reading(steps, measure, name, value, low, high)


def are_figures(values: Iterable[Any]) -> bool:
    return all(isinstance(value, int | float) and abs(value) < _LARGEST for value in values)


def usual_measure(game: Game) -> str:
    """That for which the agent is paid. A poker player can win most hands and still lose chips."""
    return POINTS if game.rules.reward == "points" else WIN_SHARE


def measure_name(game: Game, measure: str) -> str:
    if measure == POINTS:
        return "Mean score" if game.traits.cooperative else "Points"
    return measure.replace("_", " ").capitalize()


def company(game: Game, opponent: str) -> str:
    """Who else was at the table, as words to follow a figure."""
    if game.traits.cooperative:
        return "in self-play" if opponent == "self" else f"with {opponent}"
    return f"against {opponent}"


def in_words(game: Game, reading: Reading) -> str:
    if reading.measure == EXPLOITABILITY:
        return f"exploitability {reading.value:.3g}"
    if reading.measure == WIN_SHARE:
        return f"{reading.value:.0%} {company(game, reading.opponent)}"
    sign = "" if game.traits.cooperative else "+"
    return f"{reading.value:{sign}.2f} points {company(game, reading.opponent)}"
