"""Each test plants one fault, and the audit must name it."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pytest

import seatview
from seatview.api.aec import AECEnv
from seatview.audit import audit
from seatview.audit.views import check_fields
from seatview.core import Small, kernel
from seatview.core.bits import bit, has, lowest
from seatview.core.schema import Flag
from seatview.engine.game import Game
from seatview.games.dominoes import SPEC, rules, worlds
from tests.table import legal_ids

honest_view = SPEC.view


def failures(game="dominoes", **settings):
    return {finding.check: finding.detail for finding in audit(game, deals=40, **settings).failures}


def other_holds_a_double_blank(env, agent):
    return "0-0" in env.view("player_1" if agent == "player_0" else "player_0").hand


@kernel
def view_with_a_glimpse(state, seat, seen):
    honest_view(state, seat, seen)
    if not state.done:
        seen.shown[1] = bit(lowest(state.hands[1 - seat]))


def test_a_leak_in_the_compiled_view():
    assert "by its observation" in failures(replace(SPEC, view=view_with_a_glimpse))["twins"]


class LeakyMask(AECEnv):
    def observe(self, agent):
        obs = super().observe(agent)
        if other_holds_a_double_blank(self, agent) and len(legal := legal_ids(obs)) > 1:
            obs["action_mask"][legal[-1]] = 0
        return obs


class MoversMask(AECEnv):
    def observe(self, agent):
        return {**super().observe(agent), "action_mask": super().observe(self.agent_selection)["action_mask"]}


class LeakyInfo(AECEnv):
    def step(self, action):
        super().step(action)
        self.infos = {agent: {"hint": other_holds_a_double_blank(self, agent)} for agent in self.agents}


class SeedInInfo(AECEnv):
    def reset(self, seed=None, options=None):
        super().reset(seed, options)
        self.infos["player_0"]["seed"] = seed


class LeakyReward(AECEnv):
    def step(self, action):
        super().step(action)
        self.rewards = {agent: 0.01 * other_holds_a_double_blank(self, agent) for agent in self.agents}


class LeakyError(AECEnv):
    def step(self, action):
        try:
            super().step(action)
        except seatview.IllegalAction as error:
            raise seatview.IllegalAction(
                f"{error} {other_holds_a_double_blank(self, self.agent_selection)}"
            ) from None


class LeakyPicture(AECEnv):
    def render(self, agent=None, *, reveal=None):
        return super().render(agent, reveal=True)


class LeakyHistory(AECEnv):
    def history(self, agent):
        return super().history(agent) + ["Opponent holds 0-0."] * other_holds_a_double_blank(self, agent)


class HistoryThatPeeksAfterADeal(AECEnv):
    """It tells a tile of the stock, but only where no twin goes: after the showdown."""

    def history(self, agent):
        stock = self.render(agent, reveal=True).splitlines()[-1]
        return super().history(agent) + [stock] * self.view(agent).done


def test_a_leak_in_the_history():
    found = failures(make_env=LeakyHistory)
    assert "by its history" in found["twins"]
    assert "not what its observations tell" in found["histories"]
    assert list(failures(make_env=HistoryThatPeeksAfterADeal)) == ["histories"]


class LeakySampler(AECEnv):
    def __init__(self, game, **settings):
        class Peeking(Game):
            def sample_world(_, view, rng):
                return self._world.copy()

        super().__init__(Peeking(game.spec, game.rules), **settings)


@pytest.mark.parametrize(
    ("env", "channel"),
    [
        (MoversMask, "mask"),
        (LeakyInfo, "info"),
        (SeedInInfo, "info"),
        (LeakyReward, "reward"),
        (LeakyError, "error text"),
        (LeakyPicture, "rendering"),
        (LeakySampler, "sampled world"),
    ],
)
def test_a_leak_in_the_environment(env, channel):
    assert f"by its {channel}." in failures(make_env=env)["twins"]


def test_a_mask_that_depends_on_hidden_tiles():
    assert {"twins", "sampled worlds"} <= failures(make_env=LeakyMask).keys()


@kernel
def forgetful_sampler(seen, rng, state):
    found = worlds.sample_world(seen, rng, state)
    state.passed_after[1] = 0
    return found


def test_a_sampler_that_contradicts_the_view():
    assert "another view" in failures(replace(SPEC, sample_world=forgetful_sampler))["sampled worlds"]


def test_a_policy_that_peeks():
    env = AECEnv("dominoes", render_mode="ansi")

    class Peeker:
        def act(self, obs, rng):
            return legal_ids(obs)[-other_holds_a_double_blank(env, env.agent_selection)]

    assert "by its policy's move" in failures(policy=Peeker(), make_env=lambda *_, **__: env)["twins"]


def test_a_policy_with_randomness_of_its_own_is_told_so():
    own = np.random.default_rng(0)
    assert "does not repeat" in failures(policy=lambda obs, rng: own.choice(legal_ids(obs)))["twins"]


def test_a_policy_that_reads_the_other_rows():
    class Eavesdropper:
        def act(self, obs, rng):
            return legal_ids(obs)[0]

        def act_batch(self, obs, rng):
            return (obs["action_mask"] * (1 + obs["action_mask"].sum(axis=0))).argmax(axis=1)

    assert failures(policy=Eavesdropper()).keys() == {"batch rows"}


@kernel
def deal_stacked_for_seat_0(state):
    rules.deal(state)
    if has(state.hands[0], 27):  # the double six goes to the other seat
        swapped = bit(27) | bit(lowest(state.hands[1]))
        state.hands[0] ^= swapped
        state.hands[1] ^= swapped
    state.first = state.to_move = 0


def test_a_deal_stacked_for_seat_0():
    report = audit(replace(SPEC, deal=deal_stacked_for_seat_0), deals=200)
    assert {finding.check for finding in report.failures} == {"uniform deals", "seat shares", "match shares"}


class WiderView(SPEC.View):
    hint: Annotated[bool, Flag(doc="")]


class ViewWithAPocket(SPEC.View):
    pocket: Small


def test_a_field_that_is_not_on_the_list():
    assert "in hint" in check_fields(seatview.load(replace(SPEC, View=WiderView))).detail
    pocket = replace(SPEC, View=ViewWithAPocket, fields=(*SPEC.fields, "pocket"))
    assert not check_fields(seatview.load(pocket)).passed


@kernel
def view_beyond_the_observation(state, seat, seen):
    honest_view(state, seat, seen)
    seen.shown[3] = state.hands[1 - seat]  # with two seats, this is not encoded


def test_a_view_that_holds_more_than_its_observation():
    assert "not exactly the view" in failures(replace(SPEC, view=view_beyond_the_observation))["round trip"]


def test_twins_that_do_not_differ_or_cannot_be_played():
    def only_the_stock(rules, played, seat, rng):
        return replace(played, position={**played.position, "stock": played.position["stock"][::-1]})

    def careless(rules, played, seat, rng):
        hands = [hand if other == seat else None for other, hand in enumerate(played.position["hands"])]
        return replace(played, position={**played.position, "hands": hands, "stock": None})

    assert (
        "0% of twins differ" in failures(replace(SPEC, twin=lambda rules, played, *_: played))["twins differ"]
    )
    assert "; 0% in what another" in failures(replace(SPEC, twin=only_the_stock))["twins differ"]
    assert "cannot be played" in failures(replace(SPEC, twin=careless))["twins"]


def test_a_policy_that_peeks_only_when_it_is_asked_for_one_move():
    env = AECEnv("dominoes", render_mode="ansi")

    class Peeker:
        def act(self, obs, rng):
            return legal_ids(obs)[-other_holds_a_double_blank(env, env.agent_selection)]

        def act_batch(self, obs, rng):
            return obs["action_mask"].argmax(axis=1)

    assert "by its policy's move" in failures(policy=Peeker(), make_env=lambda *_, **__: env)["twins"]


@pytest.mark.parametrize(("reads_the_row_before", "expected"), [(False, set()), (True, {"batch rows"})])
def test_drawing_row_by_row_is_honest_and_reading_an_earlier_row_is_not(reads_the_row_before, expected):
    class Looper:
        def act(self, obs, rng):
            return rng.choice(legal_ids(obs))

        def act_batch(self, obs, rng):
            legal = [np.flatnonzero(mask) for mask in obs["action_mask"]]
            if reads_the_row_before:
                return [own[len(before) % len(own)] for before, own in zip([[], *legal], legal, strict=False)]
            return [rng.choice(own) for own in legal]

    assert failures(policy=Looper(), workers=2).keys() == expected


@kernel
def view_with_a_late_glimpse(state, seat, seen):
    honest_view(state, seat, seen)
    if state.deals > 0 and not state.done:
        seen.shown[1] = bit(lowest(state.hands[1 - seat]))


def test_a_leak_that_begins_with_the_second_deal_of_a_match():
    game = seatview.load(replace(SPEC, view=view_with_a_late_glimpse), match=True)
    assert "by its observation" in failures(game)["twins"]
