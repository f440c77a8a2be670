"""Goofspiel, version 0."""

from seatview.core.contract import GameSpec
from seatview.games.goofspiel import brief, events, positions, rules, text, twin, view, worlds

SPEC = GameSpec(
    name="goofspiel",
    version=0,
    summary="Goofspiel for two seats: both bid a card for each prize at once, and the higher bid takes it.",
    variants=(
        {"bids": "hidden"},
        {"cards": 3},
        {"cards": 5, "bids": "hidden", "match": True, "reward": "points"},
        {"cards": 4, "bids": "hidden", "prizes": "descending"},
    ),
    Rules=rules.Rules,
    State=rules.State,
    View=view.View,
    fields=("hand", "opponent_hand", "prize", "prizes", "bids", "opponent_bids", "pending", "won", "totals"),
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
    pack=positions.pack,
    twin=twin.twin,
    starts=positions.starts,
)
