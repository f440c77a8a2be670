"""The tutorial is the example file, and its commands work. `test_docs` runs its Python."""

import re
import shlex
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pettingzoo.test import api_test

import seatview
from examples import kuhn_poker
from seatview.audit import audit
from seatview.core import kernel
from seatview.core.contract import Played
from seatview.core.hands import hidden_hands

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")
honest_view = kuhn_poker.view


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_page_shows_the_whole_file():
    _, code = Path(kuhn_poker.__file__).read_text("utf-8").split("\n\n", 1)
    assert "\n\n".join(blocks("py")) == code


def test_an_entry_point_gives_it_the_command_line(python, tmp_path):
    """The folder is laid out as pip would leave it."""
    project = tomllib.loads(*blocks("toml"))["project"]
    (info := tmp_path / "kuhn_poker-0.1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    ((group, points),) = project["entry-points"].items()
    (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))
    shutil.copy(kuhn_poker.__file__, tmp_path)

    commands = [shlex.split(line)[1:] for line in "".join(blocks("bash")).splitlines()]
    script = f"""
import io, sys
from seatview.cli import main
sys.stdin = io.StringIO("hint\\nbet\\nbet\\n")
print([main(command) for command in {commands}])
"""
    printed = python("-c", script)
    assert printed.endswith(str([0] * len(commands)))
    assert re.search(r"0\.458333.*Wrote \d frames.*Hint from pimc.*The game went to", printed, re.DOTALL)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_passes_pettingzoos_checks():
    api_test(seatview.env(kuhn_poker.SPEC), num_cycles=50)


@kernel
def open_cards(state, seat, view):
    honest_view(state, seat, view)
    view.shown = state.hands[1 - seat]


@kernel
def anything_goes(view):
    return True


def test_the_audit_catches_the_leak_that_the_page_suggests():
    leaky = replace(kuhn_poker.SPEC, view=open_cards, plausible=anything_goes)
    assert "by its observation" in audit(leaky, deals=20).failures[0].detail


def test_hidden_hands_suits_larger_games_too():
    parts, rules = hidden_hands("abcdefg", size=2), SimpleNamespace(seats=3)
    starts = list(parts["starts"](rules))
    assert len({repr(start) for start in starts}) == len(starts) == 21 * 10 * 3 * 3
    rng = np.random.default_rng(0)
    for number, start in enumerate(starts[::7]):
        seat, dealt = number % 3, list(map(set, start["hands"]))
        hands = list(map(set, parts["twin"](rules, Played(0, start, []), seat, rng).position["hands"]))
        assert (hands[seat], len(set.union(*hands)), hands == dealt) == (dealt[seat], 6, False)


def test_a_position_is_checked():
    env = seatview.env(kuhn_poker.SPEC)
    for position, complaint in (({"hands": ["K", "K"]}, "2 times"), ({"stock": "K"}, "no stock")):
        with pytest.raises(seatview.InvalidInput, match=complaint):
            env.reset(options=position)
