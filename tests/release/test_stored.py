"""What users stored with the release opens whole. The samples beside the other tests are older still."""

import json
import pickle
import shutil
import tomllib

import pytest

import seatview
import seatview_baselines as baselines
from tests.release import samples
from tests.release.agreement import differences
from tests.release.program import promised
from tests.release.samples import STORED, stored


@pytest.fixture
def training():
    pytest.importorskip("torch")
    import seatview_training

    return seatview_training


@pytest.mark.usefixtures("training")
@pytest.mark.parametrize("game", stored("checkpoints"))
def test_a_checkpoint_gives_its_probabilities(game):
    now = samples.opinions(STORED / "checkpoints" / game, game)
    assert now == pytest.approx(stored("checkpoints")[game], abs=1e-4)


def test_a_file_of_settings_keeps_every_value(training):
    file = STORED / "run" / "settings.toml"
    released = tomllib.loads(file.read_text("utf-8"))
    del released["format"]
    assert (
        differences(released, training.preset(samples.RUN_GAME, **training.read_settings(file)).to_dict())
        == []
    )


def test_an_interrupted_run_goes_on(training, tmp_path):
    def rows(folder, name):
        return [json.loads(line) for line in (folder / name).read_text("utf-8").splitlines()]

    run = shutil.copytree(STORED / "run", tmp_path / "run")
    training.train(samples.RUN_GAME, run, resume=True, progress=False)
    for journal in ("metrics.jsonl", "scores.jsonl"):
        before = rows(STORED / "run", journal)
        assert before
        assert differences(before, rows(run, journal)[: len(before)]) == []
    assert [row["steps"] for row in rows(run, "metrics.jsonl")] == list(range(32, 193, 32))
    assert baselines.evaluate(samples.RUN_GAME, run, "random", deals=2).games == 4


def test_a_run_goes_on_under_a_script_whose_preset_has_since_changed(training, tmp_path, monkeypatch):
    def changed(game, **changes):
        return training.preset(game, **{"average": 0.5, "clip": 0.3} | changes)

    monkeypatch.setattr(training.ppo, "preset", changed)
    run = shutil.copytree(STORED / "run", tmp_path / "run")
    given = training.read_settings(run / "settings.toml")
    released = given.pop("clip")
    with pytest.raises(seatview.InvalidInput, match=r"clip=0\.2, not 0\.4"):
        training.train(samples.RUN_GAME, run, changed(samples.RUN_GAME, **given, clip=0.4), resume=True)
    training.train(samples.RUN_GAME, run, changed(samples.RUN_GAME, **given), resume=True, progress=False)
    now = training.read_settings(run / "settings.toml")
    assert (now["clip"], now["average"]) == (released, 0)


@pytest.mark.parametrize("name", stored("replays"))
def test_a_replay_has_its_moves_and_ends_as_it_did(name):
    file = STORED / "replays" / f"{name}.json"
    released = stored(f"replays/{name}") | {"format": None}
    assert differences(released, seatview.load_replay(file).to_dict()) == []
    assert samples.last_sight(file) == stored("replays")[name]


@pytest.mark.filterwarnings("error")  # a chunk that cannot be used is played again, with a warning
def test_a_tournament_is_rebuilt_from_its_folder_without_a_game_played(tmp_path):
    folder = shutil.copytree(STORED / "tournament", tmp_path / "league")
    released, result = stored("tournament/results"), samples.league(folder)
    assert result.ms_per_move == pytest.approx(released["ms_per_move"])  # new games would take other times
    assert differences(promised(released), json.loads((folder / "results.json").read_text("utf-8"))) == []
    for sheet in ("results.csv", "pairs.csv"):
        then, now = (
            (each / sheet).read_text("utf-8-sig").splitlines() for each in (STORED / "tournament", folder)
        )
        assert (len(now), set(then[0].split(",")) - set(now[0].split(","))) == (len(then), set())


@pytest.mark.parametrize("name", stored("pickles"))
def test_a_pickle_opens_and_plays_on(name):
    _, use = samples.PICKLED[name]
    opened = pickle.loads((STORED / "pickles" / f"{name}.pickle").read_bytes())
    assert differences(stored("pickles")[name], use(opened)) == []
