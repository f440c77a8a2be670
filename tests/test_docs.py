"""The docs' examples run, their links and commands hold, and each game's page has its generated tables.

To print those tables: `python -m tests.test_docs GAME`.
"""

import re
import shlex
import sys
from pathlib import Path

import pytest
from cyclopts import App

import seatview
from seatview import catalog
from seatview.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def markdown(rows):
    lines = [[name.capitalize() for name in rows[0]], ["---"] * len(rows[0])]
    lines += [[f"`{first}`", *map(str, rest)] for first, *rest in map(dict.values, rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tables(name):
    game = seatview.load(name)
    return [markdown(rows(game)) for rows in (catalog.option_rows, catalog.action_rows, catalog.view_rows)]


@pytest.mark.parametrize("game_id", seatview.registry.BUILT_IN)
def test_a_games_page_has_its_generated_tables(game_id):
    page = (ROOT / "docs" / "games" / f"{seatview.load(game_id).name}.md").read_text("utf-8")
    assert [table for table in tables(game_id) if table not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(example, {"__name__": "__main__"})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    def is_broken(file, anchor):
        target = page.parent / file if file else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    links = re.findall(r"\]\(([^)#:]*)#?([^)#:]*)\)", page.read_text("utf-8"))
    assert [link for link in links if is_broken(*link)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_command_lines_have_only_commands_and_flags_that_exist(page):
    app = App()
    for name, (function, _) in COMMANDS.items():
        app.command(function, name=name)
    for line in re.findall(r"^seatview (?!--)([^#|>\n]*)", page.read_text("utf-8"), re.MULTILINE):
        app.parse_args(shlex.split(line), print_error=False, exit_on_error=False)


if __name__ == "__main__":
    print(*tables(sys.argv[1]), sep="\n\n")
