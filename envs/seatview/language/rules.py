"""The rules in brief: the game's own words, and what all games share, such as the seats and the reward."""

from collections.abc import Iterator

from seatview.core.base import BaseView
from seatview.core.options import options_of
from seatview.core.text import seat_name
from seatview.engine.compiled_game import CompiledGame


def rules_in_brief(game: CompiledGame) -> str:
    """The rules under the game's options, enough to play from. They are the same for every seat.

    Args:
        game: A game that `seatview.load` made.
    """
    points = game.spec.brief(game.rules_record) if game.spec.brief else _declared(game)
    lines = [f"- {point}" for point in (_seats(game), *points, _aim(game))]
    return "\n".join([f"You are playing {game.name.replace('_', ' ')}. The rules:", *lines])


def _declared(game: CompiledGame) -> Iterator[str]:
    """For a game without a `brief`, all that it says of itself."""
    if game.spec.summary:
        yield game.spec.summary
    for name, option in options_of(game.spec.Rules).items():
        if name != "reward" and (name != "match" or game.spec.match_winners):
            yield f"The option {name} is {game.rules[name]}. {option.doc}".strip()
    for name, field in game.layout.fields.items():
        if name not in BaseView.members and field.doc:
            yield f"In your view, {name.replace('_', ' ')}: {field.doc}"


def _seats(game: CompiledGame) -> str:
    names = ", ".join(seat_name(game.rules_record, seat) for seat in range(game.num_seats))
    if game.num_sides == 1:
        sides = "All play as one team."
    elif game.num_sides == game.num_seats:
        sides = "Each plays for itself."
    else:
        sides = f"They form {game.num_sides} teams, and partners sit alternately."
    return f"The {game.num_seats} seats, in order round the table, are called: {names}. {sides}"


def _aim(game: CompiledGame) -> str:
    is_match = game.rules.match and game.spec.match_winners
    if game.rules.reward == "win":
        return f"Your aim is to win the {'match' if is_match else 'game'}. The margin does not matter."
    over = " over the whole match" if is_match else ""
    if game.num_sides == 1 or game.rules_record.net_points:
        return f"Your aim is to end with as many points as you can{over}."
    others = "the other side's" if game.num_sides == 2 else "the mean of the others'"
    return f"Your aim is to make your points, less {others}, as high as you can{over}."
