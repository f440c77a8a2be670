"""Texas hold'em, version 0."""

from seatview.core import GameSpec, cards, stock_positions
from seatview.games.holdem import all_ins, brief, options, rules, text, view, worlds

SPEC = GameSpec(
    name="holdem",
    version=0,
    summary="Texas hold'em for two to six seats, with a limit or without.",
    defaults={"reward": "points"},
    variants=(
        {"betting": "no_limit", "blinds": (50, 100), "stack": 20_000},
        {"seats": 6, "betting": "no_limit", "stack": (40, 200, 7, 90, 200, 25), "raises": (25, 100)},
        {"seats": 3, "stack": (30, 9, 200)},
    ),
    fixed_seats=True,
    State=rules.State,
    View=view.View,
    fields=(
        *("hand", "board", "shown", "first", "to_move", "round", "folded", "to_call", "least_raise"),
        *("stacks", "stakes", "bets", "raises", "raisers", "betting"),
    ),
    setup=options.setup,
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
    tidy=options.tidy,
    expected_points=all_ins.expected_points,
    stake=options.stake,
    **stock_positions(cards.LABELS, rules.HOLE_CARDS),
)
