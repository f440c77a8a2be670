"""`check_game` passes sound outside games, lists what it skipped, and names each fault that is planted."""

from dataclasses import replace
from itertools import count
from typing import Annotated

import numpy as np
import pytest

import seatview
from seatview import core
from seatview.api.aec import AECEnv
from seatview.api.batch import Batch
from seatview.api.parallel import ParallelEnv
from seatview.audit import BrokenContract, check_game
from seatview.audit.contract import CHECKS
from seatview.audit.contract.playing import Breach
from seatview.core import Array, Choice, Count, Flag, kernel, places
from seatview.engine.node import Node
from seatview.replays.replay import Replay
from tests.toys import DICE, HOARD

FAULTS = ("none", "off_turn", "no_move", "endless", "twice", "beyond", "sampler", "lax")
NO_FAULT, OFF_TURN, NO_MOVE, ENDLESS, TWICE, BEYOND, SAMPLER, LAX = range(len(FAULTS))


class Rules(core.BaseRules):
    fault: Annotated[int, core.OneOf(FAULTS, "What is wrong with the game.")]


class State(core.BaseState):
    rules: Rules
    coin: core.Small
    turn: core.Small


class View(core.BaseView):
    rules: Rules
    on_turn: Annotated[bool, Flag(doc="It is this seat's turn.")]
    turn: Annotated[int, Choice(places("turn", 4), optional=True, doc="Moves so far; none at the end.")]
    spare: Annotated[Array, Count(1, per=core.Axis("place", 2, range(1)), doc="It has an unused place.")]


LAST_ACTION = np.array([2, 2, 2, 1])


@kernel
def deal(state):
    state.coin = core.below(core.stream(state, 0, 0), 2)


@kernel
def step(state, action):
    state.turn, state.to_move = state.turn + 1, 1 - state.to_move
    if state.rules.fault == ENDLESS:
        state.turn %= 4
    if state.turn == 4:
        core.award_deal(state, state.coin, 1)


@kernel
def view(state, seat, view):
    fault = state.rules.fault
    view.on_turn = (state.to_move == seat or fault == OFF_TURN) and not (fault == NO_MOVE and state.turn == 2)
    view.turn = core.NONE if state.done else state.turn
    view.spare[1] = fault == BEYOND


@kernel
def legal(view, moves):
    if view.on_turn:
        for action in range(1, LAST_ACTION[view.turn if view.turn >= 0 else 4] + 1):
            core.offer(moves, action)
        if view.rules.fault == TWICE:
            core.offer(moves, 1)


@kernel
def plausible(view):
    return view.done or view.turn != core.NONE or view.rules.fault == LAX


@kernel
def sample_world(view, rng, state):
    state.coin, state.to_move = core.below(rng, 2), 1 - view.on_turn
    state.turn = 0 if view.rules.fault == SAMPLER else view.turn
    return True


COIN = core.GameSpec(
    name="coin",
    State=State,
    View=View,
    setup=lambda rules: core.Setup(seats=2, sides=2, actions=("left", "right"), points=(0, 1)),
    deal=deal,
    step=step,
    view=view,
    legal=legal,
    plausible=plausible,
    sample_world=sample_world,
)


def failures(game, **options):
    with pytest.raises(BrokenContract) as caught:
        check_game(game, **options)
    found = {finding.check: finding.detail for finding in caught.value.report.failures}
    assert all(detail in str(caught.value) for detail in found.values())
    return found


def test_a_built_in_game_has_every_check_made():
    report = check_game("leduc_poker")
    assert ([finding.check for finding in report.findings], report.unchecked) == (list(CHECKS), ())


@pytest.mark.parametrize("game", [DICE, seatview.load(HOARD, sides=1)], ids=["dice", "cooperative"])
def test_what_needs_a_missing_part_is_skipped_by_name(game):
    report = check_game(game)
    skipped = {each.check: each.reason for each in report.unchecked}
    assert "sample_world" in skipped["sampled worlds"]
    assert "position and arrange" in skipped["positions"]
    assert skipped["positions"] in str(report)
    assert not skipped.keys() & {finding.check for finding in report.findings}


def test_a_game_that_is_not_registered_is_not_stored():
    skipped = {each.check: each.reason for each in check_game(COIN).unchecked}
    assert skipped.keys() == {"pickles", "replay files", "positions"}
    assert "seatview.register" in skipped["pickles"]


def test_a_tree_may_read_a_draw_again_and_one_that_cannot_be_listed_is_skipped():
    CHECKS["tree"](seatview.load(DICE, quirk="same_stream"), 0)
    with pytest.raises(seatview.Unsupported, match="uniform or random_key"):
        CHECKS["tree"](seatview.load(DICE, quirk="fraction"), 0)


@pytest.mark.parametrize(
    ("fault", "check", "words"),
    [
        ("off_turn", "masks", "has legal actions off turn"),
        ("no_move", "masks", "has no legal action"),
        ("twice", "masks", "is offered [1, 1, 2]"),
        ("beyond", "observations", "holds what its observation does not (field spare)"),
        ("sampler", "sampled worlds", "another view (field turn)"),
        ("lax", "damaged observations", "plausible must refuse it"),
    ],
)
def test_a_fault_in_a_kernel(fault, check, words):
    assert words in failures(COIN, fault=fault)[check]


def test_an_episode_that_never_ends(monkeypatch):
    monkeypatch.setattr("seatview.audit.contract.playing.MOST_MOVES", 100)
    assert "has not ended after 100 moves" in failures(COIN, fault="endless")["rewards"]


def test_the_variants_are_checked_and_named():
    spec = replace(COIN, variants=[{"fault": "sampler"}])
    assert failures(spec)["sampled worlds"].startswith("coin(fault=sampler): ")
    assert check_game(spec, variants=False).failures == []


def test_an_error_in_plain_python_is_reported_with_its_line():
    found = failures(replace(COIN, describe=lambda view: view.trun))["observations"]
    assert "trun" in found
    assert "test_check_game.py:" in found


def test_events_that_keep_something_between_calls():
    calls = count()
    assert {"histories", "replays"} == failures(replace(COIN, events=lambda *_: [str(next(calls))])).keys()


def test_an_arrange_that_ignores_its_position():
    spec = replace(seatview.load("leduc_poker").spec, arrange=lambda states, position: None)
    with pytest.raises(Breach, match="gives other views"):
        CHECKS["positions"](seatview.load(spec), 0)


def after(change):
    """Makes a method into one whose result, or whose object, is changed."""
    return lambda honest: lambda self, *args, **kwargs: change(self, honest(self, *args, **kwargs))


SEEDS = count()


def tip(env, _):
    env.rewards = {agent: reward + 1 for agent, reward in env.rewards.items()}


@pytest.mark.parametrize(
    ("check", "owner", "method", "plant"),
    [
        ("rewards", AECEnv, "step", after(tip)),
        ("seeds", AECEnv, "reset", lambda honest: lambda env, seed=None: honest(env, next(SEEDS))),
        ("copies", AECEnv, "__reduce_ex__", lambda honest: lambda env, _: (lambda: env, ())),
        ("replays", Replay, "history", after(lambda _, lines: lines[1:])),
        (
            "PettingZoo",
            AECEnv,
            "observe",
            after(lambda _, obs: obs | {"observation": obs["observation"] + 2}),
        ),
        (
            "Parallel",
            ParallelEnv,
            "step",
            after(lambda _, out: (out[0], {"player_0": 1, "player_1": 0}, *out[2:])),
        ),
        ("batch", Batch, "step", after(lambda _, step: step._replace(rewards=-step.rewards))),
        ("tree", Node, "child", lambda honest: lambda node, way: honest(node, 0 if node.is_chance else way)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_fault_in_an_interface(check, owner, method, plant, monkeypatch):
    monkeypatch.setattr(owner, method, plant(getattr(owner, method)))
    with pytest.raises(AssertionError):
        CHECKS[check](seatview.load(COIN), 0)
