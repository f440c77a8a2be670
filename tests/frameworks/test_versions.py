"""This environment also stands for the older libraries that seatview admits."""

import tomllib
from importlib.metadata import version
from pathlib import Path


def test_it_has_rllibs_gymnasium_and_the_oldest_pettingzoo():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"pettingzoo>={version('pettingzoo').removesuffix('.0')}" in project["dependencies"]
    assert version("gymnasium") == "1.2.2"
