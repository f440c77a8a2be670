"""Leduc poker, version 0. `game` is the whole game, and this adds the optional parts."""

from dataclasses import replace

from seatview.games.leduc_poker import brief, game, text, worlds

SPEC = replace(
    game.SPEC,
    summary="Leduc poker: six cards, one each and one on the board, and two rounds of betting.",
    sample_world=worlds.sample_world,
    events=text.WORDING.events,
    describe=text.WORDING.describe,
    brief=brief.brief,
    reveal=text.WORDING.reveal,
    picture=f"{__name__}.picture:draw",
)
