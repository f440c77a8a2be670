"""A program and two outside games that were written against the release still give its seeded results."""

import pytest

from tests.release.agreement import differences
from tests.release.program import PARTS
from tests.release.samples import stored

RELEASED = stored("program")


@pytest.mark.parametrize("part", RELEASED)
def test_a_part_gives_the_released_results(part):
    if part.startswith("learned"):
        pytest.importorskip("torch")
    assert differences(RELEASED[part], PARTS[part]()) == []


def test_a_changed_or_missing_figure_is_a_difference_and_a_new_one_is_not():
    released = {"share": 0.5, "moves": [1, 2], "interval": None}
    assert differences(released, released | {"interval": [0, 1], "new": 1}) == []
    assert len(differences(released, {"share": 0.5001, "moves": [1, 3]})) == 3
    assert len(differences(released, released | {"moves": [1, 2, 3]})) == 1
