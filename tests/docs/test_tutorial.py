"""The tutorial shows Leduc's real file, and all that it says to type works on the files that it shows."""

import json
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from seatview.games.leduc_poker import game
from tests.test_docs import ROOT, scaled_down

PAGE = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
RUN = """
import io, json, sys
from seatview.cli import main
sys.stdin = io.StringIO("call\\n" * 4)
print([main(command) for command in json.loads(sys.argv[1])])
"""


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def patched(source, diff):
    before, after = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != left_out)
        for left_out in "+-"
    )
    assert source.count(before) == 1
    return source.replace(before, after)


*PARTS, BOTS = blocks("py")
SOURCE = "\n\n".join(PARTS)
LEAK, OFFER = blocks("diff")
COMMANDS = [shlex.split(line) for line in re.findall(r"\bseatview (.*)", "".join(blocks("bash")))]


@pytest.fixture
def run(python, tmp_path):
    """As plain Python, since the built-in game has the same kernels and compiles them already."""

    def in_the_folder(source, commands):
        (tmp_path / "my_leduc.py").write_text(source)
        (tmp_path / "my_bots.py").write_text(BOTS)
        return python("-c", RUN, json.dumps(list(map(scaled_down, commands))), SEATVIEW_INTERPRET="1")

    return in_the_folder


def test_the_page_shows_the_whole_file():
    _, code = Path(game.__file__).read_text("utf-8").split("\n\n", 1)
    assert code.replace('"leduc_poker"', '"my_leduc"') == SOURCE


def test_the_tree_is_as_it_says(cli):
    """On the built-in game, which is compiled: a whole tree takes minutes in plain Python."""
    exec("".join(blocks("python")).replace("my_leduc:SPEC", "leduc_poker"), {})
    [(command, _, policy)] = [words for words in COMMANDS if words[0] == "exploit"]
    assert re.search(r"The last prints ([\d.]+),", PAGE)[1] in cli(command, "leduc_poker", policy)[1]


def test_its_other_commands_work(run, tmp_path):
    """The folder has the entry point as pip would leave it. The contract tests audit the honest game."""
    project = tomllib.loads(*blocks("toml"))["project"]
    (info := tmp_path / "my_leduc-0.1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    ((group, points),) = project["entry-points"].items()
    (info / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))

    commands = [words for words in COMMANDS if words[0] not in ("exploit", "audit")]
    assert run(patched(SOURCE, OFFER), commands).endswith(str([0] * len(commands)))
    assert tomllib.loads((tmp_path / "runs/leduc/settings.toml").read_text())["magnet"] == 0.3


def test_the_audit_names_the_leak_that_the_page_plants(run):
    printed = run(patched(SOURCE, LEAK), [command for command in COMMANDS if command[0] == "audit"])
    assert printed.endswith("[1]")
    assert re.search(r"FAIL.*\bshown\b", printed, re.DOTALL)
