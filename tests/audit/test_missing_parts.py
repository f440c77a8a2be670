"""The audit runs on a game that lacks any optional part, and says what it could not check."""

import json
from dataclasses import replace

import pytest

import seatview
from seatview.audit import audit
from seatview.games.dominoes import SPEC as DOMINOES
from seatview.games.goofspiel import SPEC as GOOFSPIEL
from tests.toys import HOARD


def unchecked(game):
    report = audit(game, deals=20)
    assert report.failures == []
    assert not report.complete
    return {each.check: each.reason for each in report.unchecked}


def test_a_cooperative_game_with_the_required_parts_alone():
    found = unchecked(seatview.load(HOARD, sides=1))
    assert {"fields", "twins", "pictures", "sampled worlds", "uniform deals"} < found.keys()
    assert "one side" in found["seat shares"]
    assert "sample_world" in found["sampled worlds"]


@pytest.mark.parametrize(("part", "check"), [("fields", "fields"), ("pack", "uniform deals")])
def test_one_missing_part_leaves_its_check_unmade(part, check):
    lacking = {"fields": None} if part == "fields" else {"pack": lambda rules: (), "fixed_seats": True}
    assert part in unchecked(replace(DOMINOES, **lacking))[check]


def test_pending_moves_are_checked_without_rewind():
    spec = replace(GOOFSPIEL, rewind=None, simultaneous=True)
    details = {each.check: each.detail for each in audit(seatview.load(spec, cards=4), deals=20).findings}
    assert "No seat could tell apart" in details["pending moves"]
    found = audit(replace(HOARD, simultaneous=True, fixed_seats=True), deals=20).failures
    assert [each.check for each in found] == ["pending moves"]


def test_the_command_lists_what_it_could_not_check(cli):
    status, out, _ = cli("audit", "leduc_poker", "--deals", 20)
    assert (status, "not checked" in out, "All checks passed" in out) == (0, True, False)
    assert "more could not be made." in out
    report = json.loads(cli("audit", "leduc_poker", "--deals", 20, "--json")[1])
    assert (report["passed"], report["complete"]) == (True, False)
    assert "seat shares" in {each["check"] for each in report["unchecked"]}
    assert "seat shares" not in {each["check"] for each in report["findings"]}
