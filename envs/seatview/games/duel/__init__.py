"""Duel, version 0."""

from seatview.core.contract import GameSpec
from seatview.games.duel import brief, events, positions, rules, text, twin, view, worlds

SPEC = GameSpec(
    name="duel",
    version=0,
    summary="A battle of three creatures a side, in which both seats strike, ambush or switch at once.",
    variants=({"health": 9, "strong": 5, "weak": 0, "turns": 8, "match": True, "reward": "points"},),
    Rules=rules.Rules,
    State=rules.State,
    View=view.View,
    fields=("hand", "revealed", "health", "active", "turn", "pending", "moves"),
    setup=rules.setup,
    deal=rules.deal,
    step=rules.step,
    view=view.view,
    legal=view.legal,
    plausible=view.plausible,
    sample_world=worlds.sample_world,
    rewind=view.rewind,
    events=events.events,
    describe=text.describe,
    brief=brief.brief,
    reveal=text.reveal,
    picture=f"{__name__}.picture:draw",
    position=positions.position,
    arrange=positions.arrange,
    pack=lambda _: rules.ELEMENT_LABELS,
    twin=twin.twin,
)
