"""Liar's dice, version 0."""

from seatview.core.contract import GameSpec
from seatview.games.liars_dice import bids, events, positions, rules, text, twin, view, worlds

SPEC = GameSpec(
    name="liars_dice",
    version=0,
    summary="Liar's dice for two to six seats: bid on all the hidden dice, or call the last bid a lie.",
    variants=(
        {"dice": 1},
        {"dice": 6, "seats": 6, "ones": "plain"},
        {"dice": 2, "seats": 3, "ones": "perudo", "match": True, "reward": "points"},
    ),
    Rules=rules.Rules,
    State=rules.State,
    View=view.View,
    fields=(
        "hand",
        "dice_held",
        "to_move",
        "opener",
        "bids",
        "quantity",
        "face",
        "shown",
        "called_quantity",
        "called_face",
        "caller",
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
    reveal=text.reveal,
    picture=f"{__name__}.picture:draw",
    tidy=bids.tidy,
    position=positions.position,
    arrange=positions.arrange,
    pack=lambda _: bids.FACE_LABELS,
    twin=twin.twin,
    starts=positions.starts,
)
