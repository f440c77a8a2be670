"""A view that shows an undealt card fails the audit, which names its field. An honest upcard passes."""

from dataclasses import replace
from typing import Annotated, get_type_hints

import numpy as np
import pytest

import seatview
from seatview.api.aec import AECEnv
from seatview.audit import audit
from seatview.audit.face_up import check_face_up
from seatview.audit.records import Dealer, house_bot
from seatview.audit.secrets import check_secrets
from seatview.core import Hidden, HiddenFromOwner, Private, Public
from tests.audit.released_leduc import SPEC
from tests.table import legal_ids

NO_TWIN = replace(SPEC, twin=None)
BARE = replace(NO_TWIN, sample_world=None)
UNDECLARED = pytest.mark.parametrize("spec", [SPEC, NO_TWIN], ids=["twin keeps the stock", "no twin"])


def declared(spec, **notes):
    """The same game with these declarations in place of its own. It compiles to the same code."""
    hints = get_type_hints(spec.State, include_extras=True)
    plain = {
        name: Annotated[hints[name].__origin__, spec.State.members[name], *notes[name]] for name in notes
    }
    return replace(spec, State=type("State", (spec.State,), {"__annotations__": plain}))


HANDS = [Private(until=lambda state: state.round == 2)]
DECLARED = declared(BARE, hands=HANDS, board=[Hidden(until=lambda state: state.round > 0)])


def dealer(game, **options):
    env = seatview.env(game, render_mode="ansi", **options)
    return Dealer(env, house_bot(env.game), 0)


def failures(game, deals=20, **settings):
    return {finding.check: finding.detail for finding in audit(game, deals=deals, **settings).failures}


def secrets(game, **options):
    """Each outcome of the swaps that is no pass."""
    outcomes = check_secrets(dealer(game, **options), 200)
    return {
        each.check: getattr(each, "detail", None) or each.reason
        for each in outcomes
        if not getattr(each, "passed", False)
    }


@UNDECLARED
def test_an_honest_game_passes_with_its_undeclared_secrets_listed(spec):
    report = audit(spec, deals=20)
    assert report.passed
    assert [each.check for each in report.unchecked] == ["undeclared secrets"]
    assert "hands, board" in report.unchecked[0].reason


@UNDECLARED
@pytest.mark.parametrize(
    ("options", "check", "words"),
    [
        ({"leak": "board"}, "face-up cards", "(field board), yet the game's sampler deals it at random"),
        ({"leak": "board", "strict": True}, "face-up cards", "(field board), yet the game takes that view"),
        ({"leak": "extra"}, "face-up cards", "state.board in its first view (field extra)"),
        ({"leak": "pair"}, "face-up cards", "state.board in its first view (field extra)"),
        ({"leak": "early", "strict": True}, "round trip", "were blank (field board)"),
        ({"leak": "opponent"}, "face-up cards", "(fields hand, shown)"),
        ({"leak": "stream"}, "later chance", "(field extra) of seat 0 depends on state.key"),
    ],
    ids=str,
)
def test_a_leak_in_a_game_with_no_declarations(spec, options, check, words):
    assert words in failures(spec, **options)[check]


@pytest.mark.parametrize("leak", ["board", "extra", "pair", "opponent"])
def test_it_takes_neither_a_twin_nor_a_sampler(leak):
    finding = check_face_up(dealer(BARE, leak=leak))
    assert not finding.passed
    assert "declare it Public()" in finding.detail


@pytest.mark.parametrize("strict", [False, True])
def test_a_twin_names_the_field_even_of_a_view_that_is_refused(strict):
    assert "by its observation (field shown)" in failures(SPEC, leak="opponent", strict=strict)["twins"]


def test_an_upcard_passes_where_a_twin_or_a_declaration_vouches_for_it():
    report = audit(SPEC, deals=20, leak="upcard")
    assert report.passed
    assert "(field board)" in {each.check: each.reason for each in report.unchecked}["face-up cards"]
    assert not check_face_up(dealer(NO_TWIN, leak="upcard")).passed
    assert audit(declared(NO_TWIN, hands=HANDS, board=[Public()]), deals=20, leak="upcard").complete


@pytest.mark.parametrize(
    ("name", "members", "field"),
    [
        ("goofspiel", ["stock"], "prize"),
        ("duel", ["elements"], "revealed"),
        ("gin_rummy", ["upcard"], "upcard"),
    ],
)
def test_built_in_games_with_upcards_would_not_fail_without_their_declarations(name, members, field):
    outcome = check_face_up(dealer(declared(seatview.load(name).spec, **dict.fromkeys(members, ()))))
    assert field in outcome.reason


@pytest.mark.parametrize(
    ("leak", "field", "member"),
    [
        ("board", "board", "board"),
        ("early", "board", "board"),
        ("pair", "extra", "board"),
        ("opponent", "shown", "hands"),
    ],
)
def test_declarations_catch_each_leak(leak, field, member):
    found = secrets(DECLARED, leak=leak)["secrets"]
    assert f"(field {field})" in found
    assert f"state.{member} " in found


def test_declarations_pass_the_honest_view():
    assert secrets(DECLARED) == {}


@pytest.mark.parametrize(
    ("note", "fits"),
    [
        (Private(until=lambda state: state.round == 2, except_size=True), True),
        (Private(until=lambda state: [state.round == 2] * 2, owner=lambda state: [0, 1]), True),
        (Private(until=lambda state: state.round == 2, owner=lambda state: [1, 0]), False),
        (Private(except_size=True), False),
        (Private(except_first=lambda state: 2 * (state.round == 2)), True),
        (Private(except_first=lambda state: 1 * (state.round == 2)), False),
        (
            Private(except_size=True, except_for=lambda state: np.multiply(state.hands, state.round == 2)),
            True,
        ),
        (HiddenFromOwner(until=lambda state: state.round == 2, owner=lambda state: [1, 0]), True),
        (HiddenFromOwner(until=lambda state: state.round == 2), False),
    ],
)
def test_each_part_of_a_declaration_counts(note, fits):
    assert ("secrets" not in secrets(declared(DECLARED, hands=[note]))) == fits


def test_the_size_of_a_hand_is_secret_unless_it_is_declared_public():
    spec = declared(seatview.load("dominoes").spec, hands=[Private()])
    assert "(field tiles_held)" in secrets(spec)["secrets"]


@pytest.mark.parametrize(
    ("notes", "words"),
    [
        ({"board": [Private()]}, "State.board has no item for each seat"),
        ({"board": [Hidden]}, r"needs Hidden\(\), with the brackets"),
        ({"board": [Hidden(except_first=lambda state: 1)]}, "is no array"),
        ({"hands": [Hidden(until=lambda state: [True] * 3)]}, "but its until gives"),
        ({"hands": [Hidden(until=lambda state: None)]}, "but its until gives None"),
    ],
)
def test_a_declaration_that_does_not_fit_is_refused(notes, words):
    with pytest.raises(seatview.InvalidInput, match=words):
        secrets(declared(DECLARED, **notes))


def test_a_stock_is_always_hidden():
    class ShowsTheStack(AECEnv):
        """Only a fixed position stacks the stock, so no deal that is played shows this."""

        def render(self, agent=None, *, reveal=None):
            return super().render(agent) + str(self.snapshot().tables.states["stock"]["stacked"][0, 0])

    env = ShowsTheStack("leduc_poker", render_mode="ansi")
    found = next(check_secrets(Dealer(env, house_bot(env.game), 0), 200))
    assert (found.passed, "state.stock " in found.detail) == (False, True)


def board_is_low(env):
    return env.snapshot().tables.states["board"].item() < 8


class LeakyText(AECEnv):
    def render(self, agent=None, *, reveal=None):
        shown = super().render(agent, reveal=reveal)
        return shown[::-1] if board_is_low(self) else shown


class LeakyInfo(AECEnv):
    def step(self, action):
        super().step(action)
        self.infos = {agent: {"hint": board_is_low(self)} for agent in self.agents}


class LeakyHistory(AECEnv):
    def history(self, agent):
        return super().history(agent) + ["Low."] * board_is_low(self)


@pytest.mark.parametrize(
    "spec", [NO_TWIN, replace(DECLARED, plausible=None)], ids=["sampler", "declarations"]
)
def test_twins_are_made_for_a_game_that_has_none(spec):
    made = {finding.check: finding.passed for finding in audit(spec, deals=20).findings}
    assert made["twins"] is made["pictures"] is True
    assert "by its info" in failures(spec, make_env=LeakyInfo)["twins"]
    assert "by its history" in failures(spec, make_env=LeakyHistory)["twins"]
    found = failures(spec, 60, make_env=LeakyText)
    assert "by its rendering" in found["twins"]
    assert "by its picture" in found["pictures"]
    assert spec is NO_TWIN or "The rendering of seat" in found["secrets"]

    env = AECEnv(spec, render_mode="ansi")

    def peeker(obs, rng):
        return legal_ids(obs)[-board_is_low(env)]

    assert "by its policy's move" in failures(spec, policy=peeker, make_env=lambda *_, **__: env)["twins"]
