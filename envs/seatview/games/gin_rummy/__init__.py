"""Gin rummy, version 0."""

from seatview.core import cards
from seatview.core.contract import GameSpec
from seatview.games.gin_rummy import audits, positions, rules, text, twin, view, worlds

SPEC = GameSpec(
    name="gin_rummy",
    version=0,
    summary="Gin rummy for two, with layoffs, undercuts and the Oklahoma variant.",
    variants=(
        {"oklahoma": True, "gin_bonus": 20, "undercut_bonus": 10},
        {"knock": 9, "match": True, "target": 15, "reward": "points"},
    ),
    Rules=rules.Rules,
    State=rules.State,
    View=view.View,
    fields=(
        "hand",
        "to_move",
        "first",
        "phase",
        "knock_limit",
        "stock_count",
        "turns",
        "upcard",
        "just_taken",
        "pile",
        "discarded_by",
        "picked_up",
        "declined",
        "knocker",
        "shown",
        "shown_sets",
        "shown_runs",
        "laid_off",
    ),
    setup=rules.setup,
    deal=rules.deal,
    step=rules.step,
    match_winners=rules.match_winners,
    view=view.view,
    legal=view.legal,
    plausible=view.plausible,
    sample_world=worlds.sample_world,
    describe=text.describe,
    reveal=text.reveal,
    tidy=cards.tidy,
    position=positions.position,
    arrange=positions.arrange,
    pack=lambda _: cards.LABELS,
    twin=twin.twin,
    audits=(audits.check_knocks,),
)
