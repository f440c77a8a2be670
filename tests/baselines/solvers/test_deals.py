"""A game whose deal draws too much to list may list its own deals, and is then held to them."""

from dataclasses import replace
from itertools import islice

import pytest

import seatview
from seatview.core import award_deal, below, bit, kernel, stream, uniform
from seatview.core.rng import mix
from seatview_baselines import exploitability
from seatview_baselines.solvers import deals
from tests.release import kuhn_poker as kuhn

deal, step = kuhn.deal, kuhn.step


@kernel
def deal_with_idle_draws(state):
    deal(state)
    below(stream(state, 1, 0), 60_000)


@kernel
def step_by_an_unlisted_draw(state, action):
    """The cards change hands in deals that `starts` does not tell apart."""
    if state.line == 0 and below(stream(state, 1, 0), 60_000) % 2:
        state.hands[0], state.hands[1] = state.hands[1], bit(0)
    step(state, action)


def test_the_listed_deals_stand_in_for_too_many_draws():
    spec = replace(kuhn.SPEC, deal=deal_with_idle_draws)
    assert exploitability(spec, "random").exploitability == pytest.approx(11 / 24)
    with pytest.raises(seatview.Unsupported, match="more than 200,000 ways"):
        exploitability(replace(spec, starts=None), "random")


def test_a_list_that_leaves_some_of_the_deal_to_chance_is_refused():
    spec = replace(kuhn.SPEC, deal=deal_with_idle_draws, starts=lambda rules: [{"first": 0}] * 6)
    with pytest.raises(seatview.Unsupported, match="leave some of the deal to chance"):
        exploitability(spec, "random")


def test_a_wrong_list_is_not_used_where_the_draws_can_be_listed():
    spec = replace(kuhn.SPEC, starts=lambda rules: [{"hands": ["J", "K"], "first": 0}])
    assert exploitability(spec, "random").exploitability == pytest.approx(11 / 24)


def test_a_draw_that_the_list_passes_over_cannot_be_read_again():
    spec = replace(kuhn.SPEC, deal=deal_with_idle_draws, step=step_by_an_unlisted_draw)
    with pytest.raises(seatview.Unsupported, match="reads a stream again"):
        exploitability(spec, "random")


@kernel
def deal_by_a_fraction(state):
    deal(state)
    state.first = state.to_move = int(uniform(stream(state, 1, 0)) < 0.5)


@kernel
def step_by_the_seed(state, action):
    step(state, action)
    if state.deal_over and mix(state.seed, state.episode) % 4 == 0:
        award_deal(state, 0, 2)


def test_the_listed_deals_stand_in_for_a_deal_that_the_tree_cannot_follow():
    spec = replace(kuhn.SPEC, deal=deal_by_a_fraction)
    assert exploitability(spec, "random").exploitability == pytest.approx(11 / 24)


def test_the_listed_deals_stand_in_for_too_many_states(monkeypatch):
    monkeypatch.setattr(deals, "MAX_STARTS", 6)
    spec = replace(kuhn.SPEC, starts=lambda rules: islice(kuhn.SPEC.starts(rules), 0, None, 2))
    assert exploitability(spec, "random").exploitability == pytest.approx(11 / 24)


def test_chance_from_the_engines_seed_is_never_called_exact():
    with pytest.raises(seatview.Unsupported, match="does not come from a stream"):
        exploitability(replace(kuhn.SPEC, step=step_by_the_seed), "random")
