"""Each test plants a leak that only the picture has, and the audit must name it."""

from dataclasses import replace

from seatview.api.aec import AECEnv
from seatview.audit import audit
from seatview.games.dominoes import SPEC, picture


def failures(game, **settings):
    return {finding.check: finding.detail for finding in audit(game, deals=40, **settings).failures}


class OnePixel(AECEnv):
    """The corner pixel tells how many pips the other seat holds."""

    def render(self, agent=None, *, reveal=None):
        shown = super().render(agent, reveal=reveal)
        if self.render_mode == "rgb_array":
            other = self.view("player_1" if (agent or self.agent_selection) == "player_0" else "player_0")
            shown[0, 0] = sum(int(pips) for tile in other.hand for pips in tile.split("-"))
        return shown


class AlwaysRevealed(AECEnv):
    def render(self, agent=None, *, reveal=None):
        return super().render(agent, reveal=reveal or self.render_mode == "rgb_array")


def test_a_leak_of_one_pixel():
    found = failures("dominoes", make_env=OnePixel)
    assert list(found) == ["pictures"]
    assert "can tell the twin by its picture" in found["pictures"]


def test_a_pending_bid_drawn_face_up():
    assert list(failures("goofspiel(cards=4)", make_env=AlwaysRevealed)) == ["pictures"]


def test_a_picture_that_remembers_what_was_revealed():
    kept = []

    def draw(view, revealed):
        kept[:] = revealed or kept
        return picture.draw(view, kept)

    assert list(failures(replace(SPEC, picture=draw))) == ["pictures"]
