"""A study's file: what it means, and how it is refused before any run starts."""

import sys
from pathlib import Path

import pytest

from seatview.errors import InvalidInput
from seatview_training.studies.design import read_design
from seatview_training.studies.study import study

TOP = 'games = ["kuhn_poker"]\nseeds = 2\n'
CLEAN = """format = 1
games = ["kuhn_poker", "liars_dice(dice=1)"]
seeds = [0, 1]
against = "random"

[settings]
steps = 1000
clip = 0.1
entropy = 0.1
magnet = 0.1
critic = true

[variants.PPO]
magnet = 0

[variants."Café, lr=0.1"]
learning_rate = 0.1

[overrides.liars_dice]
title = "Dice"
score = "exploitability"
entropy = 0.2
magnet = 0.2

[overrides.liars_dice.variants.PPO]
clip = 0.3
"""


@pytest.fixture
def design(tmp_path):
    def read(content, **options):
        (tmp_path / "mine.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_design(tmp_path / "mine.toml", **options)

    return read


def test_a_variant_overrides_its_game_and_that_the_shared_settings(design):
    cells = design(CLEAN).cells
    assert [(c.settings.clip, c.settings.entropy, c.settings.magnet) for c in cells] == [
        (0.1, 0.1, 0),
        (0.1, 0.1, 0.1),
        (0.3, 0.2, 0),
        (0.1, 0.2, 0.2),
    ]
    assert [(c.panel.title, c.panel.score, c.settings.score_exploitability) for c in cells[1:3]] == [
        ("kuhn_poker", "Points against random", False),
        ("Dice", "Exploitability", True),
    ]
    assert cells[3].place == Path("runs/liars_dice_dice=1/café_lr=0.1")
    assert {cell.settings.steps for cell in design(CLEAN, steps=5).cells} == {5}


def test_the_opponent_of_the_score_joins_those_of_the_runs(design):
    (cell,) = design(f'{TOP}[settings]\nscore_against = "random"').cells
    assert (cell.panel.opponent, cell.settings.score_against) == ("heuristic", ("random", "heuristic"))


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", " \r\n").replace(" =", "\u00a0="),
        CLEAN.replace("true", "True").replace("1000", "1e3").replace("[0, 1]", "[1.0, 0]"),
        CLEAN.replace("[0, 1]", "2").replace("format = 1", "").replace("exploitability", " Exploitability"),
        CLEAN.replace("[settings]", "[Settings]").replace("games", "Games").replace("learning_", "Learning-"),
        CLEAN.replace("overrides.liars_dice", 'overrides."Liars-Dice( dice = 1 )"'),
        CLEAN.replace("dice.variants.PPO", "dice.variants.ppo"),
        CLEAN.replace("é", "e\u0301"),
    ],
    ids=range(10),
)
def test_a_file_as_people_save_or_type_it_reads_like_a_clean_one(saved, design):
    assert design(saved) == design(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs seeds"),
        ("seeds = 2", "needs a list of games"),
        ("games = [", "cannot be read as TOML"),
        (f"format = 2\n{TOP}", "newer seatview"),
        (f'format = "1"\n{TOP}', "format must be a whole number"),
        (f"{TOP}variant = 1", "Did you mean variants"),
        (f"{TOP}steps = 9", r"goes under \[settings\]"),
        ('games = "kuhn_poker"\n[settings]\nseeds = 2', "belongs at the top"),
        (f"{TOP}[variants.a]\nseed = 2", "List the seeds"),
        (TOP.replace("2", "[1, 1]"), "same seed twice"),
        (TOP.replace("2", "0"), "number of seeds"),
        (TOP.replace("2", "6000") + "[variants.a]\n[variants.b]", "at most 10,000 runs"),
        (TOP.replace("kuhn", "khun"), "Did you mean kuhn_poker"),
        (TOP.replace('"]', '", "Kuhn-Poker"]'), "would share the folder"),
        (f"{TOP}[variants.PPO]\n[variants.ppo]", "would share the folder"),
        (f'{TOP}[variants.".."]', "variant's name"),
        (f"{TOP}[variants.lr0.1]", "dot in quotes"),
        (f'{TOP}[[variants]]\nname = "a"', "a table of its own"),
        (f"{TOP}[variants.a]\n[variants.b]\nentropie = 1", "variant b in kuhn_poker.*Did you mean entropy"),
        (f"{TOP}[settings]\nscores = 0", "nothing to compare"),
        (f'{TOP}score = "elo"', "Unknown score"),
        (f'{TOP}against = "nobody"', "nobody"),
        (f"{TOP}[overrides.leduc_poker]", "not among the games"),
        (f"{TOP}[overrides.kuhn_poker.variants.b]", "Unknown variant"),
        (f'{TOP}[variants.a]\n[variants.b]\nopponents = "nobody"', "variant b.*nobody"),
        (f'{TOP}[variants.a]\nreference = "random"\nmagnet = 0', "no effect"),
        (f'{TOP}[variants.a]\ndevice = "tpu"', "device"),
        ('games = "liars_dice(seats=3)"\nseeds = 1\nscore = "exploitability"', "3 seats"),
    ],
    ids=range(28),
)
def test_a_mistake_anywhere_is_named_before_any_run_starts(text, cause, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InvalidInput, match=f"mine.toml.*{cause}"):
        study(tmp_path / "mine.toml", tmp_path / "out", steps=1)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "text",
    [
        TOP.replace("kuhn_poker", "stranger:act"),
        f'{TOP}against = "stranger:act"',
        f'{TOP}[settings]\nnetwork = "stranger:act"',
        f'{TOP}[variants.a.opponents]\n"stranger:act" = 1',
        f'{TOP}[overrides."stranger:act"]',
        f'{TOP}[overrides.kuhn_poker]\nscore_against = ["stranger:act"]',
        f'{TOP}[overrides.kuhn_poker.variants.preset]\nclone = "stranger:act"',
    ],
    ids=range(7),
)
def test_a_file_chooses_no_code_unless_it_is_trusted(text, design, tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("def act(obs, rng):\n    return 1")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InvalidInput, match="add --trust"):
        design(text)
    assert "stranger" not in sys.modules


def test_the_example_compares_two_methods_that_differ_in_the_magnet_alone(pytestconfig):
    example = read_design(pytestconfig.rootpath / "examples" / "mirror_descent.toml")
    assert (len(example.cells), len(example.seeds)) == (4, 3)
    for ppo, mmd in example.cells[:2], example.cells[2:]:
        assert mmd.settings.magnet > 0
        assert mmd.settings.to_dict() | {"magnet": 0} == ppo.settings.to_dict()
