"""Opening a dataset, in which nothing is trusted."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from seatview._support import notebook
from seatview._support.files import check_format, user_path
from seatview._support.naming import MAX_TEXT, printable, shown, unknown
from seatview.core import Array
from seatview.core.options import check_whole
from seatview.engine.game import Game, GameLike, load_game, stored_game
from seatview.errors import InvalidInput, SeatviewError
from seatview_baselines.datasets.columns import (
    COLUMNS,
    FORMAT,
    KEY,
    MAGIC,
    MASK,
    MAY_BE_NULL,
    PANDAS_KEY,
    Rows,
    description,
    require_pyarrow,
)

_SHOWN = 6  # rows, in a notebook
_BUFFER = 2**20  # bytes that are read at a time, so that a large row group need not fit in memory


@dataclass(frozen=True)
class Dataset:
    """A file that `collect` has written. It goes wherever a path does, as in `pandas.read_parquet`."""

    path: Path
    """The Parquet file."""
    game: Game
    """The game that was played, with its options."""
    policies: tuple[str, ...]
    """The names of those that played. It is empty if the file has lost its metadata."""
    decisions: int
    """The number of rows."""
    columns: tuple[str, ...]
    """The names of those that the file has."""

    def __len__(self) -> int:
        return self.decisions

    def batches(self, size: int = 4096, columns: Sequence[str] | None = None) -> Iterator[Rows]:
        """Its rows in order, as NumPy arrays by column, without reading the whole file into memory.

        Args:
            size: The most rows in a batch.
            columns: Those to read. By default, all.
        """
        size = check_whole("size", size, 1, 2**31 - 1)
        names = [columns] if isinstance(columns, str) else list(columns or self.columns)
        for name in (name for name in names if name not in self.columns):
            raise InvalidInput(f"In {self.path}: {unknown('column', name, self.columns)}")
        with _opened(self.path) as file:
            for batch in file.iter_batches(size, columns=names, use_threads=False):
                yield {name: self._array(name, batch[name]) for name in names}

    def _array(self, name: str, column: Any) -> Array:
        width = {"observation": self.game.observation_size, MASK: self.game.num_actions}.get(name)
        if column.null_count and name in COLUMNS.keys() - {MAY_BE_NULL}:
            raise InvalidInput(f"In {self.path}, some rows have no {name}.")
        if width is None:
            return column.to_numpy(zero_copy_only=False, writable=True)
        size = getattr(column.type, "list_size", None)
        if size != width and not (hasattr(column, "offsets") and (np.diff(column.offsets) == width).all()):
            raise InvalidInput(f"In {self.path}, each {name} must be a list of {width} numbers.")
        return np.array(column.flatten(), COLUMNS[name]).reshape(-1, width)

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON, with the version of this format and of seatview."""
        counted = {"out": str(self.path), "decisions": self.decisions, "columns": list(self.columns)}
        return description(self.game, self.policies) | counted

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        by = f", by {', '.join(map(printable, self.policies))}" if self.policies else ""
        return f"{self.path} has {self.decisions:,} decisions in {self.game}{by}."

    def _repr_html_(self) -> str:
        names = [name for name in self.columns if name not in ("observation", MASK, "text")]
        first = next(self.batches(_SHOWN, names), {})
        rows = zip(*(map(_cell, column.tolist()) for column in first.values()), strict=True)
        note = f"Its first rows, without {', '.join(name for name in self.columns if name not in names)}."
        return notebook.panel(str(self), notebook.table(names, rows), note)


def _cell(value: Any) -> Any:
    return ("" if np.isnan(value) else f"{value:.3g}") if isinstance(value, float) else value


def load_dataset(file: str | os.PathLike[str], game: GameLike | None = None) -> Dataset:
    """Open a file that `collect` has written, also after another program has filtered it and saved it.

    Args:
        file: A Parquet file.
        game: The game that it must suit. It is needed for a file that has lost its metadata.
    """
    path, expected = user_path(file), None if game is None else load_game(game)
    with _opened(path) as opened:
        about = _about(path, opened.metadata.metadata or {})
        decisions, columns = opened.metadata.num_rows, tuple(opened.schema_arrow.names)
    if about is None:
        if expected is None:
            raise InvalidInput(f"{path} does not say which game it is of, so seatview did not write it.")
        return Dataset(path, expected, (), decisions, columns)
    check_format(str(path), about.get("format"), FORMAT)
    name, rules, policies = about.get("game"), about.get("rules"), about.get("policies")
    if not (isinstance(name, str) and isinstance(rules, dict) and isinstance(policies, list)):
        raise InvalidInput(f"{path} is damaged: its metadata is {shown(about)}.")
    try:
        own = Game(expected.spec, rules) if expected and expected.id == name else None
        own = own or stored_game(name[:MAX_TEXT], rules)
    except InvalidInput as error:
        raise InvalidInput(f"Cannot use the game of {path}. {error}") from None
    if expected and not own.plays_like(expected):
        raise InvalidInput(f"{path} is a dataset of {own}, not of {expected}.")
    return Dataset(path, own, tuple(map(str, policies)), decisions, columns)


def names_a_dataset(given: Any) -> bool:
    """Whether what may be a policy is meant as a dataset: by the file's first bytes, or else by its name."""
    if not isinstance(given, str | os.PathLike) or os.path.isdir(path := user_path(given)):
        return False
    if path.suffix.lower() == ".parquet" and (os.path.exists(path) or " " not in str(given)):
        return True  # with a space it may be a program and its argument
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def is_dataset(path: Path) -> bool:
    """Whether it is a Parquet file with a dataset's metadata, of any game and format."""
    try:
        with _opened(path) as opened:
            return _about(path, opened.metadata.metadata or {}) is not None
    except InvalidInput:
        return False


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    require_pyarrow()
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not os.path.isfile(path):
        raise InvalidInput(f"There is no dataset at {path}.")
    try:
        with path.open("rb") as file:  # pyarrow would take some names for addresses
            yield pq.ParquetFile(file, buffer_size=_BUFFER, pre_buffer=False, page_checksum_verification=True)
    except SeatviewError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError) as error:
        raise InvalidInput(f"{path} cannot be read as a dataset: {error}") from None


def _about(path: Path, metadata: dict[bytes, bytes]) -> dict[str, Any] | None:
    try:
        if KEY.encode() in metadata:
            return dict(json.loads(metadata[KEY.encode()]))
        kept = json.loads(metadata.get(PANDAS_KEY.encode(), "{}"))
        return dict(kept[KEY]) if KEY in kept else None
    except (ValueError, TypeError, RecursionError):
        raise InvalidInput(f"{path} is damaged: its metadata cannot be read.") from None
