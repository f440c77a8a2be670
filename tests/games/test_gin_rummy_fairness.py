"""The audit's checks at each level, and the faults that they must catch."""

from dataclasses import replace

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview.api.aec import AECEnv
from seatview.audit.chance import check_matches
from seatview.audit.records import Dealer
from seatview.audit.twins import check_twins
from seatview.core import kernel
from seatview.core.bits import bit, lowest
from seatview.core.contract import Played
from seatview.games.gin_rummy import SPEC, rules
from seatview.games.gin_rummy.actions import KNOCK
from seatview.games.gin_rummy.audits import check_knocks
from seatview.games.gin_rummy.melds import deadwood
from tests.table import Table, legal_ids

GAME = seatview.load("gin_rummy")
honest_view, honest_step = SPEC.view, SPEC.step


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "pimc(samples=4)"])
def test_redealing_the_other_hand_and_the_stock_changes_no_move_in_sixty_games(level):
    dealer = Dealer(AECEnv(GAME, render_mode="ansi"), baselines.load("hard", GAME), 0)
    findings = list(check_twins(dealer, baselines.load(level, GAME), 60))
    assert [finding.passed for finding in findings] == [True, True], findings


@pytest.mark.parametrize("peek", ["the other hand", "the stock"])
def test_a_planted_peeker_fails(peek):
    env = AECEnv(GAME, render_mode="ansi")

    class Peeker:
        def act(self, obs, rng):
            *hands, stock = env.render(reveal=True).splitlines()[-3:]
            other = hands[env.agent_selection == "player_0"]
            return legal_ids(obs)[-("KS" in other if peek == "the other hand" else stock[19] in "SH")]

    (finding,) = check_twins(Dealer(env, baselines.load("hard", GAME), 0), Peeker(), 60)
    assert "by its policy's move" in finding.detail


def test_a_twin_redeals_every_hidden_card_but_the_pickups():
    position = {"hands": ["AS 2S 3S 4H 5H 6H 9C 9D 9S 5D", "TS JS QS 7C 7D 7S KH KD KC 5C"], "first": 0}
    table = Table(GAME, {**position, "stock": "2H QD"})
    start = SPEC.position(SPEC.State.read(table.env._world.tables.states[0]))
    moves = [(0, "pass"), (1, "take"), (1, "discard 5C"), (0, "draw"), (0, "discard QD"), (1, "draw")]
    rng, hands = np.random.default_rng(0), []
    for _ in range(60):
        twin = SPEC.twin(GAME.rules_record, Played(0, start, moves), 0, rng)
        hands.append(set(Table(GAME, twin.position).play(*(move for _, move in moves)).view(1).hand))
    assert (set.intersection(*hands), len(set.union(*hands))) == ({"2H"}, 52 - 10 - 2)


def test_the_knock_and_its_scoring_show_nothing_early():
    finding = check_knocks(GAME, None, 0, 60)
    assert finding.passed, finding.detail


@kernel
def view_that_melds_early(state, seat, seen):
    honest_view(state, seat, seen)
    if not state.done and state.turns > 0:
        seen.knocker, seen.shown[0], seen.shown[1] = 0, 1023, 1023 << 10


@kernel
def step_with_the_knock_card_face_up(state, action):
    honest_step(state, action)
    if action >= KNOCK:
        state.declined[0] |= bit(action - KNOCK) & ~state.declined[1]


@kernel
def step_that_melds_against_the_defender(state, action):
    honest_step(state, action)
    if action >= KNOCK and lowest(state.hands[1 - state.knocker]) % 2:
        state.shown_runs = 0


@kernel
def deal_stacked_for_seat_0(state):
    rules.deal(state)
    if deadwood(state.hands[0]) > deadwood(state.hands[1]):
        state.hands[0], state.hands[1] = state.hands[1], state.hands[0]


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ({"view": view_that_melds_early}, "changes before the knock"),
        ({"step": step_with_the_knock_card_face_up}, "can tell the knock card"),
        ({"step": step_that_melds_against_the_defender}, "depend on the defender's hand"),
    ],
    ids=["early", "face up", "melds"],
)
def test_a_planted_leak_at_the_knock_fails(part, fault):
    assert fault in check_knocks(seatview.load(replace(SPEC, **part)), None, 0, 20).detail


def test_hard_against_itself_wins_about_half_of_the_matches_from_each_seat():
    finding = check_matches(GAME, 0, 400)
    assert finding.passed, finding.detail
    assert "400 times" in finding.detail


def test_a_stacked_deal_fails_that():
    stacked = seatview.load(replace(SPEC, deal=deal_stacked_for_seat_0))
    assert not check_matches(stacked, 0, 400).passed
