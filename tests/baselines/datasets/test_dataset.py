"""Opening a dataset: as it was written, as other programs save it again, and damaged."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import seatview
import seatview_baselines as baselines
from seatview_baselines.datasets.columns import joined

STORED = Path(__file__).parent / "format_1.parquet"


def read(file, game=None):
    return joined(list(baselines.load_dataset(file, game).batches(size=7)))


def with_metadata(metadata, folder):
    pq.write_table(pq.read_table(STORED).replace_schema_metadata(metadata), file := folder / "other.parquet")
    return file


def test_a_file_of_format_1_opens():
    dataset, rows, frame = baselines.load_dataset(STORED), read(STORED), pd.read_parquet(STORED)
    assert (dataset.game, dataset.policies) == (seatview.load("leduc_poker"), ("heuristic", "random"))
    assert (dataset.decisions, dataset.columns) == (len(frame), tuple(frame))
    assert all(np.array_equal(rows[name], np.stack(frame[name].tolist())) for name in frame)
    assert (rows["observation"].dtype, rows["action_mask"].dtype) == (np.float32, np.int8)
    assert str(dataset.game.decode(rows["observation"][0])) == rows["text"][0]
    assert list(next(dataset.batches(columns=["action"]))) == ["action"]
    with pytest.raises(seatview.InvalidInput, match="Did you mean action_mask"):
        next(dataset.batches(columns=["action_masks"]))


def test_a_file_that_pandas_has_filtered_and_saved_opens(tmp_path):
    frame, rows = pd.read_parquet(STORED), read(STORED)
    frame[frame.seat == 1].to_parquet(file := tmp_path / "mine.parquet")
    assert np.array_equal(read(file)["observation"], rows["observation"][rows["seat"] == 1])


def test_a_file_without_metadata_needs_its_game(tmp_path):
    file = with_metadata(None, tmp_path)
    assert np.array_equal(read(file, "leduc_poker")["action"], read(STORED)["action"])
    with pytest.raises(seatview.InvalidInput, match="does not say which game"):
        read(file)
    with pytest.raises(seatview.InvalidInput, match="each observation must be a list of 296 numbers"):
        read(file, "dominoes")
    with pytest.raises(seatview.InvalidInput, match="a dataset of leduc_poker, not of dominoes"):
        read(STORED, "dominoes")


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"format": 2}, "needs a newer seatview"),
        ({"format": None}, "no format version"),
        ({"rules": []}, "is damaged"),
        ({"rules": {"jokers": 2}}, "jokers"),
        ({"game": "examples.kuhn_poker:SPEC"}, "Unknown game"),
    ],
)
def test_strange_metadata_is_refused(changes, complaint, tmp_path):
    about = pd.read_parquet(STORED).attrs["seatview"] | changes
    with pytest.raises(seatview.InvalidInput, match=complaint):
        read(with_metadata({"seatview": json.dumps(about)}, tmp_path))


@pytest.mark.parametrize(
    "damage", [lambda whole: b"", lambda whole: whole[:-100], lambda whole: whole[:40] + b"\x55" + whole[41:]]
)
def test_a_damaged_file_is_refused(damage, tmp_path):
    (file := tmp_path / "damaged.parquet").write_bytes(damage(STORED.read_bytes()))
    with pytest.raises(seatview.InvalidInput, match="cannot be read as a dataset"):
        read(file)
