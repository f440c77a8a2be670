"""The file that is being collected: a draft beside it, which takes its place only when it is whole."""

import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from seatview._support.files import check_savable, replace_file, user_path
from seatview._support.naming import shown
from seatview.errors import InvalidInput
from seatview_baselines.datasets.columns import PAGE_BYTES, Rows, joined, require_pyarrow, size_of
from seatview_baselines.datasets.dataset import is_dataset


class Output:
    """If its `with` block fails, the rows so far are kept as `NAME.partial.parquet`, and a note on the
    error says so. Any older file of the name itself then stands.
    """

    def __init__(self, out: Any, metadata: Mapping[str, str]) -> None:
        require_pyarrow()
        if not isinstance(out, str | os.PathLike) or not os.fspath(out) or "\0" in str(out):
            raise InvalidInput(f'out is the path of a file, such as "data.parquet", not {shown(out)}.')
        self.path, self._metadata = user_path(out), metadata
        self._target = Path(os.path.realpath(self.path)) if os.path.islink(self.path) else self.path
        self._waiting: list[Rows] = []
        self._waiting_bytes = self.decisions = 0

    def __enter__(self) -> Self:
        from seatview_baselines.datasets.parquet import ParquetWriter

        with self._writing():
            self._target.parent.mkdir(parents=True, exist_ok=True)
            check_savable(self._target)
            if not _may_replace(self._target):
                raise InvalidInput(f"{self.path} is not a dataset, so it is not replaced. Name another file.")
            self._draft = self._target.with_name(f".{secrets.token_hex(4)}.parquet.draft")
            self._file = self._draft.open("xb")
        self._writer = ParquetWriter(self._file, self._metadata)
        return self

    def add(self, rows: Rows) -> None:
        """A few rows wait for more, to fill a page."""
        self._waiting.append(rows)
        self.decisions += len(rows["episode"])
        self._waiting_bytes += size_of(rows)
        if self._waiting_bytes >= PAGE_BYTES // 2:
            self._flush()

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            if error is None:
                self._finish(self._target)
            elif self._waiting or self._writer.rows:
                partial = self._target.with_name(f"{self._target.stem}.partial.parquet")
                with suppress(InvalidInput, OSError):
                    if _may_replace(partial):
                        self._finish(partial)
                        error.add_note(f"The first {self._writer.rows:,} decisions are saved in {partial}.")
        finally:
            with suppress(OSError):
                self._file.close()
            with suppress(OSError):
                self._draft.unlink()

    def _flush(self) -> None:
        if self._waiting:
            rows, self._waiting, self._waiting_bytes = joined(self._waiting), [], 0
            with self._writing():
                self._writer.write(rows)

    def _finish(self, path: Path) -> None:
        self._flush()
        with self._writing():
            self._writer.finish()
            self._file.flush()
            os.fsync(self._file.fileno())
            self._file.close()
            replace_file(self._draft, path)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InvalidInput(f"Cannot write {self.path}: {error.strerror or error}.") from None


def _may_replace(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size or is_dataset(path)
