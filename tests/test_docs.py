"""The docs' examples and commands run, their links hold, and each game's page has its generated tables.

To print those tables: `python -m tests.test_docs GAME`.
"""

import io
import re
import shlex
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import pytest

import seatview
from seatview.cli import catalogue as catalog
from seatview.cli.command import application

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

# What takes the place of a flag's value. None drops the flag.
SMALL = {"--deals": 2, "--steps": 64, "--iterations": 4, "--pace": 0, "--device": "cpu", "--cluster": None}
# By command: the budgets that are large even when a line does not state them.
DEFAULTS_TOO = {
    **{command: {"--deals": 2} for command in ("eval", "compare", "tournament", "exploit")},
    "audit": {"--deals": 20},
    "play": {"--pace": 0},
    "train": {"--steps": 64},
}
SMALL_RUN = ["--set", "num_envs=8", "--set", "score_deals=2"]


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


def examples(page):
    """Its (language, text) in order: Python and TOML blocks, and each whole `seatview` command."""
    found = []
    for language, block, inline in re.findall(
        r"```(\w*)\n(.*?)```|`([^`\n]*)`", page.read_text("utf-8"), re.DOTALL
    ):
        if language in ("python", "toml"):
            found.append((language, block))
        found += [("command", line) for line in re.findall(r"^seatview [a-z][^#|>\n]*", block, re.MULTILINE)]
        # In a sentence, a bare command is its name, and capitals stand for the reader's own words.
        if re.match(r"seatview [a-z]+ [^-]", inline) and not re.search(r" \[?[A-Z]+\b", inline):
            found.append(("command", inline))
    return found


def commands(page):
    return [shlex.split(text)[1:] for language, text in examples(page) if language == "command"]


def links(page):
    return re.findall(r"\]\(([^)#:]*)#?([^)#:]*)\)", page.read_text("utf-8"))


def pages_with(what):
    pages = [page for page in PAGES if what(page)]
    assert pages, "pytest would skip the test, and say nothing"
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def scaled_down(words):
    """The command with a small budget, on this machine's processor."""
    given = {word: after for word, after in pairwise(words) if word.startswith("--")}
    small = {flag: value for flag, value in SMALL.items() if flag in given} | DEFAULTS_TOO.get(words[0], {})
    if "--minutes" in given:
        small |= {"--minutes": None, "--steps": SMALL["--steps"]}
    if "--resume" in words:
        return words
    kept = [word for before, word in pairwise(["", *words]) if word not in small and before not in small]
    kept += SMALL_RUN * (words[0] == "train")
    return kept + [str(word) for pair in small.items() if pair[1] is not None for word in pair]


def has_examples(page):
    """The tutorial's need the files that it writes, so its own test runs them."""
    return page.name != "tutorial.md" and any(language != "toml" for language, _ in examples(page))


@pages_with(has_examples)
def test_the_examples_run(page, tmp_path, monkeypatch, cli):
    """In one folder, where a command finds the page's last Python as `mine.py`, and its last TOML."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    toml = None
    for language, text in examples(page):
        if language == "python":
            monkeypatch.setitem(sys.modules, "mine", mine := ModuleType("__main__"))
            exec(text, vars(mine))
        elif language == "toml":
            toml = text
        else:
            words = shlex.split(text)[1:]
            for file in (Path(word) for word in words if word.endswith(".toml")):
                if not file.exists():
                    file.write_text(toml, "utf-8")
            if words[0] == "train" and "--out" not in words:  # or two within a second would share a folder
                words += ["--out", tempfile.mkdtemp(dir=tmp_path)]
            if words[0] == "study" and "study(" not in page.read_text("utf-8"):  # Python would resume it
                words += ["--steps", "64"]
            status, _, complaint = cli(*scaled_down(words))
            assert status == 0, f"{text}\n{complaint}"


def test_no_page_has_a_name_that_the_site_writes_over():
    assert not {page.stem for page in PAGES} & {"search", "genindex", "py-modindex"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pages_with(links)
def test_the_links_lead_somewhere(page):
    def is_broken(file, anchor):
        target = page.parent / file if file else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    assert [link for link in links(page) if is_broken(*link)] == []


@pages_with(commands)
def test_the_command_lines_parse_with_their_budgets_as_written(page):
    app = application()
    for words in commands(page):
        app.parse_args(words, print_error=False, exit_on_error=False)


if __name__ == "__main__":
    print(*tables(sys.argv[1]), sep="\n\n")
