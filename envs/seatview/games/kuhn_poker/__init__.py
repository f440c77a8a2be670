"""Kuhn poker, version 0. `game` is the whole game, and this adds the optional parts."""

from dataclasses import replace

from seatview.games.kuhn_poker import brief, game, text, worlds

SPEC = replace(
    game.SPEC,
    summary="Kuhn poker: three cards, one each, and one round of betting.",
    sample_world=worlds.sample_world,
    events=text.WORDING.events,
    describe=text.WORDING.describe,
    brief=brief.brief,
    reveal=text.WORDING.reveal,
    picture=f"{__name__}.picture:draw",
)
