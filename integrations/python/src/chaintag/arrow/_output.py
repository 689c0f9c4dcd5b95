"""A folder of Parquet that several processes fill."""

import contextlib
import posixpath
import uuid
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.fs import FileSystem, FileType

from .._errors import Error
from ._tables import SCHEMA


class Output:
    """A new folder, at a URI that pyarrow can write, with the partitions ok=true and ok=false.

    Workers `write` to it, and may fail or be repeated: only the files that are given to `commit` stay.
    Without that call, the end of a `with` block removes the folder.
    """

    def __init__(self, uri: str) -> None:
        self._system, self._folder = FileSystem.from_uri(uri)
        self._pending = posixpath.join(self._folder, "_temporary")
        self._is_committed = False

    def __enter__(self) -> "Output":  # noqa: PYI034, as Python 3.10 has no Self
        if self._system.get_file_info(self._folder).type != FileType.NotFound:
            raise Error(f"{self._folder} exists; remove it, or name another output")
        self._system.create_dir(self._pending)
        return self

    def __exit__(self, *_: object) -> None:
        self._system.delete_dir(self._pending if self._is_committed else self._folder)

    def write(self, tables: Iterable[pa.Table]) -> list[str]:
        """Takes the tables of `tag_records`, and returns the names of its files."""
        writers: dict[str, pq.ParquetWriter] = {}
        part = f"part-{uuid.uuid4()}.parquet"
        with contextlib.ExitStack() as closing:
            for table in tables:
                for partition, rows in _partitions(table):
                    name = f"{partition}/{part}"
                    if name not in writers:
                        writers[name] = closing.enter_context(self._open(name))
                    writers[name].write_table(rows)
        return list(writers)

    def commit(self, files: list[str], records: int) -> None:
        """Puts the files in place, if they have a row for each of so many records."""
        rows = sum(pq.read_metadata(f"{self._pending}/{name}", filesystem=self._system).num_rows for name in files)
        if rows != records:
            raise Error(f"{records} records went in, but {rows} rows came out")
        for partition in {posixpath.dirname(name) for name in files}:
            self._system.create_dir(posixpath.join(self._folder, partition))
        for name in files:
            self._system.move(f"{self._pending}/{name}", posixpath.join(self._folder, name))
        self._system.open_output_stream(posixpath.join(self._folder, "_SUCCESS")).close()
        self._is_committed = True

    def _open(self, name: str) -> pq.ParquetWriter:
        path = f"{self._pending}/{name}"
        self._system.create_dir(posixpath.dirname(path))
        # Statistics of the tokens would take a quarter of the time, and no reader uses them.
        return pq.ParquetWriter(path, SCHEMA, filesystem=self._system, write_statistics=["language"])


def _partitions(table: pa.Table) -> list[tuple[str, pa.Table]]:
    record = table["record"]
    if record.null_count == len(table):  # the usual case, which needs no copy
        return [("ok=true", table)]
    both = [("ok=true", table.filter(record.is_null())), ("ok=false", table.filter(record.is_valid()))]
    return [(partition, rows) for partition, rows in both if len(rows)]
