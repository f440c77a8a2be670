"""What phantom tic-tac-toe and dark hex share: all but the shapes that win, and the look of the board."""

from seatview.core import GameSpec
from seatview.games._phantom import brief, rules, text, view, worlds


def phantom_game(name: str, summary: str, board_rules: type[rules.Rules]) -> GameSpec:
    """The two games have the same kernels, so whichever compiles first serves both."""
    return GameSpec(
        name=name,
        summary=summary,
        variants=({"abrupt": True},),
        fixed_seats=True,
        Rules=board_rules,
        State=rules.State,
        View=view.View,
        fields=("first", "on_turn", "placed", "found", "tries"),
        setup=rules.setup,
        deal=rules.deal,
        step=rules.step,
        view=view.view,
        legal=view.legal,
        plausible=view.plausible,
        sample_world=worlds.sample_world,
        events=text.events,
        describe=text.describe,
        brief=brief.brief,
        reveal=text.reveal,
        picture=f"{__name__}.picture:draw",
    )
