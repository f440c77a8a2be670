"""Saved work is used again only while all the files behind a policy stay as they were."""

import inspect
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.arena import fingerprints
from seatview_baselines.arena.fingerprints import fingerprint
from seatview_baselines.experts import shipped as experts
from seatview_baselines.experts.arrays import load_arrays, save_arrays
from seatview_baselines.networks import learned

KUHN = "kuhn_poker"


def of(given, game):
    return fingerprint("name", given, baselines.load(given, game))


@pytest.mark.parametrize("inner", ["expert", "expert(folder='{}')"])
@pytest.mark.parametrize("form", ["{}", "search(policy={})", "mixture(random, {})"])
def test_it_covers_the_files_of_an_expert(inner, form, tmp_path, monkeypatch):
    folder = shutil.copytree(experts.SHIPPED / KUHN, tmp_path / KUHN)
    monkeypatch.setattr(experts, "SHIPPED", tmp_path if inner == "expert" else experts.SHIPPED)
    before = of(given := form.format(inner.format(folder.as_posix())), KUHN)
    baselines.tournament(KUHN, ["random", "random"], 2, out=folder / "league")
    assert of(given, KUHN) == before
    (file,) = folder.glob("*.safetensors")
    save_arrays(file, {**load_arrays(file), "more": np.zeros(1)})
    assert of(given, KUHN) != before


@pytest.mark.parametrize(
    "form", ["learned", "learned(greedy=False)", "search(policy=learned)", "search(policy='{}')"]
)
def test_it_covers_the_files_of_a_network(form, tmp_path, monkeypatch):
    game = seatview.load("dominoes")
    folder = shutil.copytree(learned.AGENTS / "dominoes", tmp_path / "dominoes")
    monkeypatch.setitem(learned.shipped(game.id), game, folder)
    before = of(given := form.format(folder.as_posix()), game)
    with (folder / "policy.json").open("a") as file:
        file.write("\n")
    assert of(given, game) != before


@pytest.mark.parametrize("given", ["heuristic", "expert", "search"])
def test_an_upgrade_that_edits_our_own_source_keeps_it(given, tmp_path, monkeypatch):
    policy = baselines.load(given, KUHN)
    before = fingerprint("name", given, policy)
    (edited := tmp_path / "edited.py").write_text("# A new comment.")
    monkeypatch.setattr(
        fingerprints, "inspect", SimpleNamespace(getfile=lambda code: inspect.getfile(code) and edited)
    )
    assert fingerprint("name", given, policy) == before


def test_the_first_versions_agents_keep_its_fingerprints():
    assert of("learned", "dominoes") == "21bd7bedba52f797158620660c0b97d8d69aa956700d87d49c98e2bec9844376"
