"""The rules of the duel in brief, for prompts."""

from collections.abc import Iterator

from seatview.games.duel.rules import TEAM, Rules


def brief(rules: Rules) -> Iterator[str]:
    yield (
        f"Each seat has {TEAM} creatures, each fire, water or grass at random, with {rules.health} health. "
        "One is active. The element of a creature on the bench is hidden until it has come in."
    )
    yield "Both seats choose at once. Switches come first, and then both blows land on the active creatures."
    yield (
        f'"strike" deals {rules.strong} damage with the better element, {rules.even} with the same and '
        f"{rules.weak} with the worse. Water beats fire, fire beats grass, and grass beats water."
    )
    yield f'"ambush" deals {rules.ambush} damage if the opponent switches on this turn, and otherwise none.'
    yield '"switch 2" brings in your creature 2 from the bench, and deals no damage.'
    yield "The first living creature replaces a fallen one at once, which is no switch."
    yield (
        f"The game ends when a team has fallen, or after {rules.turns} turns. A seat's points are its total "
        "health. More points win, and equal points draw."
    )
