"""Writing Parquet, for the few kinds of column that a dataset has. pyarrow compresses, and does all reading.

pyarrow's own writer works out the nesting of a list for each of its numbers, which takes longer than playing
the game. Here all lists of a column have one length, so the nesting is a constant. The numbers of fields and
kinds are those of `parquet.thrift`, in the format's specification.
"""

import base64
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

import seatview
from seatview.core import Array
from seatview_baselines.datasets.columns import MAGIC, MASK, MAY_BE_NULL, Rows
from seatview_baselines.datasets.thrift import Long, struct, varint

_GROUP_BYTES = 2**22  # compressed; a row group waits in memory, since a column's pages must lie together

_TYPES = {"bool": 0, "int8": 1, "int32": 1, "int64": 2, "float32": 4, "object": 6}
_REQUIRED, _OPTIONAL, _REPEATED = range(3)
_MEANINGS = {"object": 0, "int8": 15}  # UTF-8, and a small integer
_LIST = 3
_PLAIN, _RUNS, _BY_DICTIONARY = 0, 3, 8
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2
_SNAPPY = 1


class ParquetWriter:
    """The first rows decide the columns. It can be finished after a call that was interrupted."""

    def __init__(self, file: BinaryIO, metadata: Mapping[str, str]) -> None:
        self._file, self._metadata = file, metadata
        self._columns: list[_Column] = []
        self._waiting: list[tuple[int, list[_Page]]] = []
        self._groups: list[tuple[int, bytes]] = []
        self._waiting_bytes = 0
        file.write(MAGIC)

    @property
    def rows(self) -> int:
        """How many the finished file will have."""
        return sum(count for count, _ in (*self._groups, *self._waiting))

    def write(self, rows: Rows) -> None:
        """One page of each column."""
        self._columns = self._columns or [_Column(name, column) for name, column in rows.items()]
        pages = [column.page(rows[column.name]) for column in self._columns]
        self._waiting.append((len(rows["episode"]), pages))
        self._waiting_bytes += sum(len(page.content) for page in pages)
        if self._waiting_bytes >= _GROUP_BYTES:
            self._write_group()

    def finish(self) -> None:
        """Write what is left, and the footer that makes it a Parquet file."""
        if self._waiting:
            self._write_group()
        arrow = pa.schema([column.arrow_field() for column in self._columns], self._metadata)
        metadata = {**self._metadata, "ARROW:schema": base64.b64encode(arrow.serialize()).decode()}
        root = struct({4: "schema", 5: len(self._columns)})
        footer = {
            1: 1,
            2: [root, *(element for column in self._columns for element in column.schema())],
            3: Long(self.rows),
            4: [group for _, group in self._groups],
            5: [struct({1: key, 2: value}) for key, value in metadata.items()],
            6: f"seatview version {seatview.__version__}",
        }
        self._file.write((content := struct(footer)) + _length(content) + MAGIC)

    def _write_group(self) -> None:
        counts, pages = zip(*self._waiting, strict=True)
        count, by_column = sum(counts), zip(self._columns, zip(*pages, strict=True), strict=True)
        chunks, sizes = zip(*(column.write(self._file, own, count) for column, own in by_column), strict=True)
        group = struct({1: chunks, 2: Long(sum(sizes)), 3: Long(count)})
        self._waiting, self._waiting_bytes, self._groups = [], 0, [*self._groups, (count, group)]


class _Page:
    def __init__(self, kind: int, header: dict[int, Any], *parts: Any) -> None:
        plain = b"".join(parts)
        packed = pa.compress(plain, "snappy", asbytes=True)
        checksum = int(np.uint32(zlib.crc32(packed)).view(np.int32))
        place = 5 if kind == _DATA_PAGE else 7
        head = struct({1: kind, 2: len(plain), 3: len(packed), 4: checksum, place: struct(header)})
        self.content, self.plain_size = head + packed, len(head) + len(plain)


class _Column:
    def __init__(self, name: str, sample: Array) -> None:
        self.name, self._dtype = name, sample.dtype
        self._width = sample.shape[1] if sample.ndim > 1 else 0
        self._path = [name, "list", "element"] if self._width else [name]
        self._encoding = _BY_DICTIONARY if name == MASK else _PLAIN

    def page(self, values: Array) -> _Page:
        levels = []
        if self._width:  # which numbers go on with a list, and which are defined
            levels = [(_run(1, 0) + _run(self._width - 1, 1)) * len(values), _run(values.size, 1)]
        header = {1: values.size, 2: self._encoding, 3: _RUNS, 4: _RUNS}
        if self.name == MAY_BE_NULL:
            levels, values = [_bits(known := ~np.isnan(values))], values[known]
        return _Page(_DATA_PAGE, header, *(_length(each) + each for each in levels), self._encoded(values))

    def _encoded(self, values: Array) -> Any:
        if self._encoding == _BY_DICTIONARY:
            return b"\1" + _bits(values)  # indices of one bit
        if self._dtype == np.bool_:
            return np.packbits(values, bitorder="little").data
        if self._dtype.hasobject:
            texts = values.tolist()
            encoded = {text: text.encode(errors="backslashreplace") for text in set(texts)}
            prefixed = {text: _length(each) + each for text, each in encoded.items()}
            return b"".join([prefixed[text] for text in texts])
        return np.ascontiguousarray(values, self._dtype.newbyteorder("<")).data

    def write(self, file: BinaryIO, pages: tuple[_Page, ...], rows: int) -> tuple[bytes, int]:
        """Write its part of a row group. Return the description of that, and its size before compression."""
        start = file.tell()
        offsets = {9: Long(start)}
        if self._encoding == _BY_DICTIONARY:
            dictionary = _Page(_DICTIONARY_PAGE, {1: 2, 2: _PLAIN}, np.arange(2, dtype="<i4").data)
            pages, offsets = (dictionary, *pages), {9: Long(start + len(dictionary.content)), 11: Long(start)}
        file.writelines(page.content for page in pages)
        size, encodings = sum(page.plain_size for page in pages), sorted({_PLAIN, _RUNS, self._encoding})
        kinds = {1: _TYPES[self._dtype.name], 2: encodings, 3: self._path, 4: _SNAPPY}
        sizes = {5: Long(rows * max(self._width, 1)), 6: Long(size), 7: Long(file.tell() - start)}
        return struct({2: Long(0), 3: struct(kinds | sizes | offsets)}), size

    def schema(self) -> list[bytes]:
        kind, repetition = self._dtype.name, _OPTIONAL if self.name == MAY_BE_NULL else _REQUIRED
        meaning = {6: _MEANINGS[kind]} if kind in _MEANINGS else {}
        lists = [{3: _REQUIRED, 4: self.name, 5: 1, 6: _LIST}, {3: _REPEATED, 4: "list", 5: 1}]
        leaf = {1: _TYPES[kind], 3: repetition, 4: self._path[-1]} | meaning
        return list(map(struct, [*lists, leaf] if self._width else [leaf]))

    def arrow_field(self) -> Any:
        """It tells readers that stand on Arrow the length of a list."""
        kind = pa.string() if self._dtype.hasobject else pa.from_numpy_dtype(self._dtype)
        if self._width:
            kind = pa.list_(pa.field("element", kind, nullable=False), self._width)
        return pa.field(self.name, kind, nullable=self.name == MAY_BE_NULL)


def _length(content: bytes) -> bytes:
    return len(content).to_bytes(4, "little")


def _run(count: int, bit: int) -> bytes:
    return varint(count << 1) + bytes([bit])


def _bits(truths: Array) -> bytes:
    packed = np.packbits(truths, bitorder="little")
    return varint(len(packed) << 1 | 1) + packed.tobytes()
