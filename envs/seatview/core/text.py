"""Wording that the text of every game shares. Seats are named as the viewer sees them."""

from collections.abc import Iterable
from typing import Any

from seatview._compiler.record import Record
from seatview.core.base import SEAT, BaseRules, BaseState, BaseView
from seatview.core.bits import count, members
from seatview.core.schema import NONE, Choice, fields_of, under


def is_ally(rules: BaseRules, seat: int) -> bool:
    """Whether a seat, as the viewer numbers it, is on the viewer's side."""
    return seat % rules.sides == 0


def seat_name(rules: BaseRules, seat: int) -> str:
    """`you`, `opponent`, `partner`, `next`, `previous`, or `seat +2` for one further round the table.

    Args:
        rules: The game's rules.
        seat: As the viewer numbers it.
    """
    if seat == 0:
        return "you"
    if rules.seats == 2:
        return "partner" if is_ally(rules, seat) else "opponent"
    if is_ally(rules, seat) and rules.sides > 1:  # with one side, the word would not tell the seats apart
        return "partner"
    return {1: "next", rules.seats - 1: "previous"}.get(seat, f"seat +{seat}")


def side_name(rules: BaseRules, side: int) -> str:
    """`your team`, `the other team` or `team +2`; in a game without partners, the `seat_name`.

    Args:
        rules: The game's rules.
        side: As the viewer numbers it.
    """
    if rules.sides == rules.seats:
        return seat_name(rules, side)
    if side == 0:
        return "your team"
    return "the other team" if rules.sides == 2 else f"team +{side}"


def sides_named(rules: BaseRules, sides: int) -> str:
    """A set of sides, such as `you and next`."""
    return " and ".join(side_name(rules, side) for side in members(sides))


def listed(labels: Iterable[str]) -> str:
    """Labels with spaces between, or `none` if there are none.

    Args:
        labels: In the order to show them.
    """
    return " ".join(labels) or "none"


def plural(number: int, thing: str) -> str:
    """A number with its noun: `1 card`, `2 cards`.

    Args:
        number: How many.
        thing: The singular, to which the plural adds an s.
    """
    return f"{number} {thing}{'s' * (number != 1)}"


def by_side(rules: BaseRules, figures: Iterable[int]) -> str:
    """A figure for each side, such as `you 12, opponent 7`.

    Args:
        rules: The game's rules.
        figures: From the viewer's own side on, as a view has them. Any beyond the last side are left out.
    """
    return ", ".join(
        f"{side_name(rules, side)} {n}" for side, n in zip(range(rules.sides), figures, strict=False)
    )


def field_lines(view: BaseView) -> list[str]:
    """`name: value` for each of the game's own fields."""
    lines = []
    for name, field in fields_of(type(view)).items():
        if name not in BaseView.members and under(view.rules, field.when):
            value = getattr(view, name)
            is_seat = isinstance(field, Choice) and field.of is SEAT and not field.per and value != NONE
            text = seat_name(view.rules, value) if is_seat else _worded(field.export(value, view.rules))
            lines.append(f"{name.replace('_', ' ').capitalize()}: {text}")
    return lines


def describe_fields(view: BaseView) -> str:
    return "\n".join(field_lines(view))


def describe_members(state: BaseState) -> str:
    """`name: value` for each of the game's own members, as it is stored."""
    own = {name: value for name, value in vars(state).items() if name not in BaseState.members}
    return "\n".join(
        f"{name}: {vars(value) if isinstance(value, Record) else value}" for name, value in own.items()
    )


def _worded(value: Any, nested: bool = False) -> str:
    if isinstance(value, dict):
        text = ", ".join(f"{label} {_worded(item, True)}" for label, item in value.items()) or "none"
    elif isinstance(value, list):
        text = listed(_worded(item, True) for item in value)
    elif isinstance(value, bool):
        return "yes" if value else "no"
    else:
        return "none" if value is None else str(value)
    return f"[{text}]" if nested else text


def score_lines(view: BaseView) -> list[str]:
    """The points, the match score and the outcome, as far as there are any."""
    return point_lines(view) + outcome_lines(view)


def point_lines(view: BaseView) -> list[str]:
    rules, lines = view.rules, []
    if view.deals:
        lines.append(f"{'Last deal' if rules.match else 'Points'}: {by_side(rules, view.points)}")
    if rules.match:
        lines.append(f"Score after {plural(view.deals, 'deal')}: {by_side(rules, view.scores)}")
    return lines


def outcome_lines(view: BaseView) -> list[str]:
    rules, lines = view.rules, []
    if view.forfeit:
        lines.append(f"Forfeited by {sides_named(rules, view.forfeit)}.")
    if view.done and rules.sides > 1:
        is_draw = count(view.winners) == rules.sides
        lines.append("A draw." if is_draw else f"Won by {sides_named(rules, view.winners)}.")
    return lines


def agent_name(seat: int) -> str:
    return f"player_{seat}"
