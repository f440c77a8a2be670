"""Each test lets a pending move slip out in one way, and the audit must name it."""

from dataclasses import replace

import pytest

import seatview
from seatview.api.aec import AECEnv
from seatview.api.batch import Batch
from seatview.audit import audit
from seatview.core import kernel
from seatview.engine.game import Game
from seatview.games import duel
from seatview.games.duel.rules import SWITCH
from seatview.games.goofspiel import SPEC, worlds
from tests.table import legal_ids

honest_view, honest_duel_view = SPEC.view, duel.SPEC.view
CHECK = "pending moves"


def failures(spec=SPEC, **settings):
    report = audit(seatview.load(spec, cards=4), deals=20, **settings)
    return {finding.check: finding.detail for finding in report.failures}


def secret(env):
    return env._world.tables.states["pending"][0, 0].item()


class LeakyObservation(AECEnv):
    def observe(self, agent):
        obs = super().observe(agent)
        return {**obs, "hint": secret(self)}


class LeakyMask(AECEnv):
    """It takes the tying bid away."""

    def observe(self, agent):
        obs = super().observe(agent)
        if agent == "player_1" and secret(self) and len(legal_ids(obs)) > 1:
            obs["action_mask"][secret(self)] = 0
        return obs

    def step(self, action):
        super().step(action if action in legal_ids(self.observe(self.agent_selection)) else 0)


class LastMoveInInfo(AECEnv):
    def step(self, action):
        super().step(action)
        self.infos = {agent: {"last_action": action} for agent in self.agents}


class LeakyPicture(AECEnv):
    def render(self, agent=None, *, reveal=None):
        shown = super().render(agent, reveal=reveal)
        return shown[::-1] if secret(self) == 1 else shown


class LeakySampler(AECEnv):
    """The true pending bid decides the world's chance, where no seat's view of that world shows it."""

    def __init__(self, game, **settings):
        class Peeking(Game):
            def sample_world(peeking, view, rng):
                world = Game.sample_world(peeking, view, rng)
                world.tables.states["key"] = secret(self)
                return world

        super().__init__(Peeking(game.spec, game.rules), **settings)


@pytest.mark.parametrize(
    ("env", "channel"),
    [
        (LeakyObservation, "observation"),
        (LeakyMask, "mask"),
        (LastMoveInInfo, "info"),
        (LeakyPicture, "rendering"),
        (LeakySampler, "sampled world"),
    ],
)
def test_a_leak_in_the_environment(env, channel):
    without_bots = replace(SPEC, name="auction")  # the heuristic would refuse a wrong mask before the check
    found = failures(without_bots, make_env=env)
    assert f"seat 1 can tell the pending move of seat 0 by its {channel}." in found[CHECK]


@kernel
def view_with_a_glimpse(state, seat, seen):
    honest_view(state, seat, seen)
    if state.pending[1 - seat] and seen.prize >= 0:
        seen.opponent_bids[seen.prize] = state.pending[1 - seat]


@kernel
def anything_goes(seen):
    return True


def test_a_leak_in_the_compiled_view():
    found = failures(replace(SPEC, view=view_with_a_glimpse, plausible=anything_goes))
    assert "by its observation" in found[CHECK]
    assert "by its observation" in found["twins"]


@kernel
def view_in_which_a_switch_shows_early(state, seat, seen):
    honest_duel_view(state, seat, seen)
    if seat == 1 and state.pending >= SWITCH:
        seen.active[1] = state.pending - SWITCH


def test_a_pending_switch_that_shows_in_a_duel():
    spec = replace(duel.SPEC, view=view_in_which_a_switch_shows_early, plausible=anything_goes)
    found = audit(seatview.load(spec), "random", deals=20).failures
    assert "by its observation" in {finding.check: finding.detail for finding in found}[CHECK]


def test_a_leak_in_the_batch_alone(monkeypatch):
    honest_step = Batch.step

    def step(batch, actions):
        result = honest_step(batch, actions)
        result.observation[:, 1] = batch._tables.states["pending"][:, 0] / 100
        return result

    monkeypatch.setattr(Batch, "step", step)
    found = failures()
    assert found.keys() == {CHECK}
    assert "by its observation in the batch (field deals)" in found[CHECK]


def test_a_policy_that_peeks():
    env = AECEnv("goofspiel(cards=4)", render_mode="ansi")

    def outbid(obs, rng):
        return secret(env) + 1 if secret(env) + 1 in legal_ids(obs) else legal_ids(obs)[0]

    assert "by its policy's move" in failures(policy=outbid, make_env=lambda *_, **__: env)[CHECK]


def test_an_observation_that_shows_whose_turn_it_is():
    class ShowsTheTurn(AECEnv):
        def observe(self, agent):
            return {**super().observe(agent), "to_move": self.agent_selection == agent}

    assert "observation of seat 1 changes before all have chosen" in failures(make_env=ShowsTheTurn)[CHECK]


def test_a_second_seat_that_has_no_moves_until_it_is_asked():
    class TakesTurns(AECEnv):
        def observe(self, agent):
            obs = super().observe(agent)
            if agent != self.agent_selection:
                obs["action_mask"][:] = [1, 0, 0, 0, 0]
            return obs

    assert "no two had moves at one time" in failures(make_env=TakesTurns)[CHECK]


@kernel
def sampler_that_bids_for_the_opponent(seen, rng, state):
    found = worlds.sample_world(seen, rng, state)
    state.pending[1] = 4 * (state.turn == 0)
    return found


def test_a_sampled_world_in_which_the_opponent_has_chosen():
    spec = replace(SPEC, sample_world=sampler_that_bids_for_the_opponent)
    assert "seat 0 has already chosen in a world" in failures(spec)[CHECK]


def test_a_twin_that_keeps_the_pending_move_does_not_differ_enough():
    def timid(rules, played, seat, rng):
        return replace(SPEC.twin(rules, played, seat, rng), moves=played.moves)

    assert "; 0% in what another" in failures(replace(SPEC, twin=timid))["twins differ"]
