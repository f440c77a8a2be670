"""Battleship, version 0."""

from seatview.core.contract import GameSpec
from seatview.games.battleship import audits, brief, events, grid, positions, rules, text, twin, view, worlds

SPEC = GameSpec(
    name="battleship",
    version=0,
    summary="Two seats hide fleets on a grid, and take turns to fire until one fleet is sunk.",
    variants=(
        {"size": 6, "ships": (4, 3, 3, 2), "placement": "random", "on_sink": "kind"},
        {"size": 5, "ships": (3, 2, 2, 1), "on_sink": "flag", "match": True, "reward": "points"},
    ),
    Rules=rules.Rules,
    State=rules.State,
    View=view.View,
    fields=("hand", "first", "to_move", "placed", "shots", "answers", "sunk_lengths", "afloat", "wrecks"),
    setup=rules.setup,
    deal=rules.deal,
    step=rules.step,
    view=view.view,
    legal=view.legal,
    plausible=view.plausible,
    sample_world=worlds.sample_world,
    events=events.events,
    describe=text.describe,
    brief=brief.brief,
    reveal=text.reveal,
    picture=f"{__name__}.picture:draw",
    tidy=grid.tidy,
    position=positions.position,
    arrange=positions.arrange,
    pack=lambda _: (),
    twin=twin.twin,
    audits=(audits.check_same_shots, audits.check_hit_rate),
)
