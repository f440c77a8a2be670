from dataclasses import fields
from pathlib import Path

import pytest

from seatview.errors import InvalidInput
from seatview_training import Settings, preset, read_settings
from tests.training.runs import EVERYTHING, description

CLEAN = 'steps = 64\nhidden = [8]\ncritic = true # café\n\n[opponents]\nself = 3\n"pimc(samples=2)" = 1\n'


def test_flags_override_the_file_and_the_file_the_preset(tmp_path, cli):
    (tmp_path / "mine.toml").write_text("minutes = 9\nentropy = 0.3\nclip = 0.3\nnum_envs = 4\nscores = 0")
    flags = ["--steps", 10, "--set", "clip=0.4", "--opponent", "self=3", "--opponent", "pimc(samples=2)"]
    assert (
        cli("train", "dominoes", "--config", tmp_path / "mine.toml", "--out", tmp_path / "run", *flags)[0]
        == 0
    )
    used = description(tmp_path / "run")["training"]["settings"]
    assert (used["network"], used["entropy"], used["clip"], used["steps"]) == ("moves", 0.3, 0.4, 10)
    assert (used["opponents"], "minutes" in used) == ({"self": 0.75, "pimc(samples=2)": 0.25}, False)


def test_stored_settings_read_back_the_same_under_any_preset(tmp_path):
    for settings in (preset("dominoes", **EVERYTHING), preset("dominoes", steps=5)):
        (tmp_path / "settings.toml").write_text(settings.to_toml())
        assert preset("gin_rummy", **read_settings(tmp_path / "settings.toml")) == settings


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "  \n").replace("steps", "\tSteps").rstrip().encode(),
        CLEAN.replace(" =", "\u00a0=").encode(),
        CLEAN.replace("true", "True").encode(),
        CLEAN.replace("64", "6.4e1").replace("[8]", "8").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, tmp_path):
    (tmp_path / "clean.toml").write_text(CLEAN, "utf-8")
    (tmp_path / "saved.toml").write_bytes(saved)
    clean, other = (preset("dominoes", **read_settings(tmp_path / f"{n}.toml")) for n in ("clean", "saved"))
    assert (other, clean.steps) == (clean, 64)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("entropy = ", "cannot be read as TOML"),
        ("a = " + "[\n" * 10_000, "cannot be read as TOML"),
        ("a." * 30_000 + "a = 1", "line is over the limit"),
        ("seed = 0x" + "f" * 1000, "at most 512 bits"),
        ("[opponents]\nself = " + "9" * 400, "weight"),
        ("#" * 2**21, "over the limit"),
        ("entropie = 0.1", "Did you mean entropy"),
        ("entropy = 'high'", "entropy"),
        ("format = 2", "newer seatview"),
        ("[opponents]\nself = -1", "weight"),
        ("clone = 3", "clone takes policies"),
    ],
    ids=range(11),
)
def test_a_wrong_file_is_named_with_the_cause(text, cause, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InvalidInput, match=f"(?i)mine.toml.*{cause}"):
        read_settings(tmp_path / "mine.toml")


@pytest.mark.parametrize("changes", [{"minutes": -1}, {"hidden": ()}, {"entropy": float("nan")}, {"lr": 1}])
def test_a_wrong_setting_is_named(changes):
    with pytest.raises(InvalidInput, match=next(iter(changes))):
        preset("dominoes", **changes)


def test_the_manual_has_every_setting():
    page = (Path(__file__).parents[3] / "docs" / "training.md").read_text("utf-8")
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in page] == []
