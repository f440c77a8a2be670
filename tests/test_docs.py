"""The docs' examples run, and each game's page has the tables that its code generates.

To print those tables: `python -m tests.test_docs GAME`.
"""

import re
import sys
from pathlib import Path

import pytest

import seatview
from seatview import catalog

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
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {"__name__": "example"})
    assert [
        link for link in re.findall(r"\]\(([^)#:]+)[)#]", text) if not (page.parent / link).exists()
    ] == []


if __name__ == "__main__":
    print(*tables(sys.argv[1]), sep="\n\n")
