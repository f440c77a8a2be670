"""The site that `make docs` builds. Its navigation stands here, so that the pages stay plain Markdown."""

import sys
from pathlib import Path
from typing import Any

from sphinx.ext.napoleon import GoogleDocstring

import seatview
from seatview.registry import game_names

sys.path.append(str(Path(__file__).with_name("api")))

project, release = "seatview", seatview.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "cyclopts.ext.sphinx"]

html_theme, html_title = "furo", f"seatview {release}"
html_show_copyright = html_show_sourcelink = False
myst_heading_anchors = 4
smartquotes = False  # it would turn the dashes of a flag into one
default_role = "code"  # docstrings put code in single backticks, as Markdown does
highlight_language = "text"

autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints, autodoc_typehints_description_target = "description", "documented_params"
add_module_names = False
python_maximum_signature_line_length = 90
toc_object_entries_show_parents = "hide"

NAVIGATION = {
    "Start": ["coming-from", "upgrading", "glossary"],
    "Guides": ["guides/train", "guides/evaluate", "guides/solve", "guides/plug-in", "tutorial"],
    "Games": [f"games/{name}" for name in sorted(game_names())],
    "Results": ["results", "performance", "published"],
    "Reference": [
        *("environments", "text-environment", "frameworks", "openspiel", "playing", "notebooks", "game-tree"),
        *("training", "studies", "datasets"),
        *("evaluation", "agents", "tournaments", "exploitability", "solving"),
        *("experts", "search-baseline", "learned", "prediction"),
        *("fairness", "adding-a-game"),
    ],
    "API": ["api/seatview", "api/baselines", "api/training", "api/core", "api/commands"],
}


def add_navigation(app: Any, page: str, source: list[str]) -> None:
    if page == app.config.root_doc:
        for caption, pages in NAVIGATION.items():
            source[0] += "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```\n"])


def read_arguments(app: Any, kind: str, name: str, thing: Any, options: Any, lines: list[str]) -> None:
    """As Napoleon's extension does, but that it takes all before a colon as the type of an attribute."""
    if kind in ("function", "method", "class"):
        lines[:] = GoogleDocstring(lines).lines()


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", read_arguments)
    app.connect("source-read", add_navigation)
