"""In Hanabi a seat's own cards and the stock reach it only through hints. Each test plants another way.

The leaks share one compiled game, in which the number of lives says which is planted.
"""

from dataclasses import replace

import pytest

import seatview
from seatview.api.aec import AECEnv
from seatview.audit.records import Dealer
from seatview.audit.secrets import check_secrets
from seatview.audit.twins import check_twins
from seatview.core import bit, kernel
from seatview.engine.policy import find_policy
from seatview.games.hanabi import SPEC
from seatview.games.hanabi.audits import check_moves
from seatview.games.hanabi.cards import COLOR, RANK
from seatview.games.hanabi.hints import after_hint

HONEST, OWN_CARD, STOCK, FULL_HINT, DRAWN_CARD, NEXT_CARD = range(5, 11)
honest_view, honest_step = SPEC.view, SPEC.step


@kernel
def leaky_view(state, seat, view):
    honest_view(state, seat, view)
    if state.rules.lives == OWN_CARD and state.board.turn > 20:
        view.colors[0] = after_hint(view.colors[0], COLOR[state.hands[seat, 0]], bit(0))
    if state.rules.lives == STOCK and 1 < state.board.stock < 5:
        view.discards[0] = RANK[state.stock[0]] == 0


@kernel
def leaky_step(state, action):
    """It copies a secret to the board, where no declaration follows it."""
    board, mover, hints, stock = state.board, state.to_move, state.board.hints, state.board.stock
    honest_step(state, action)
    if state.rules.lives == FULL_HINT and board.hints < hints:
        board.ranks[1 - mover] = after_hint(board.ranks[1 - mover], RANK[state.hands[1 - mover, 0]], bit(0))
    if state.rules.lives == DRAWN_CARD and board.stock < stock:
        board.colors[mover] = after_hint(board.colors[mover], COLOR[state.hands[mover, 4]], bit(4))
    if state.rules.lives == NEXT_CARD and board.hints < hints and stock == 1:
        board.discards[0] = RANK[state.stock[0]] == 0


@kernel
def any_view(view):
    return True


# Its own `plausible` would refuse these views, and the audit must not depend on that.
LEAKY = replace(SPEC, view=leaky_view, step=leaky_step, plausible=any_view, sample_world=None)


def failures(game, make_env=AECEnv):
    bot = find_policy("random", game)
    dealer = Dealer(make_env(game, render_mode="ansi"), bot, 0)
    outcomes = [*check_twins(dealer, bot, 20), *check_secrets(dealer, 300), check_moves(game, bot, 0, 50)]
    return {each.check: each.detail for each in outcomes if not getattr(each, "passed", True)}


def leaky(leak):
    return seatview.load(LEAKY, lives=leak, colors=3, ranks=4)


def test_with_no_leak_it_passes():
    assert failures(leaky(HONEST)) == {}


@pytest.mark.parametrize(
    ("leak", "member", "field"), [(OWN_CARD, "hands", "colors"), (STOCK, "stock", "discards")]
)
def test_a_view_that_reads_a_secret_late_in_the_game(leak, member, field):
    found = failures(leaky(leak))
    assert f"state.{member}" in found["secrets"]
    assert f"(field {field})" in found["secrets"]
    assert f"(field {field})" in found["twins"]


@pytest.mark.parametrize(
    ("leak", "field"), [(FULL_HINT, "ranks"), (DRAWN_CARD, "colors"), (NEXT_CARD, "discards")]
)
def test_a_move_that_tells_more_than_it_should(leak, field):
    finding = check_moves(leaky(leak), find_policy("random", leaky(leak)), 0, 50)
    assert not finding.passed
    assert f"makes state.board.{field} depend on cards" in finding.detail


def test_the_twins_catch_such_a_move_too():
    assert "observation (field colors)" in failures(leaky(DRAWN_CARD))["twins"]


class PeekingInfo(AECEnv):
    def step(self, action):
        super().step(action)
        self.infos["player_0"] = {"hand": self.view("player_1").hands[0]}


def test_own_cards_by_way_of_the_partners_view():
    assert "by its info" in failures(seatview.load("hanabi"), PeekingInfo)["twins"]
