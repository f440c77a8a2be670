"""Hokm, version 0."""

from seatview.core import cards
from seatview.core.contract import GameSpec
from seatview.games.hokm import actions, brief, events, positions, rules, text, twin, view, worlds

SPEC = GameSpec(
    name="hokm",
    version=0,
    summary="The Persian trick-taking game for two teams: the Hakem names trump, and seven tricks win.",
    variants=({"reward": "points"}, {"match": True, "target": 2}),
    Rules=rules.Rules,
    State=rules.State,
    View=view.View,
    fields=(
        "hand",
        "first_five",
        "hakem",
        "trump",
        "to_move",
        "trick",
        "led",
        "tricks",
        "played",
        "played_by",
        "voids",
    ),
    setup=rules.setup,
    deal=rules.deal,
    step=rules.step,
    match_winners=rules.match_winners,
    view=view.view,
    legal=view.legal,
    plausible=view.plausible,
    sample_world=worlds.sample_world,
    events=events.events,
    describe=text.describe,
    brief=brief.brief,
    closing_views=True,
    reveal=text.reveal,
    picture=f"{__name__}.picture:draw",
    tidy=actions.tidy,
    position=positions.position,
    arrange=positions.arrange,
    pack=lambda _: cards.LABELS,
    twin=twin.twin,
)
