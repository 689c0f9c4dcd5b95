"""Tags JSON records into Arrow tables, without a Python object for each word."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.json

from .._child import BATCH_BYTES, BINARY, ERROR, Child, Request
from .._errors import Error

TABLE_BYTES = 16 << 20  # of the JSON that makes one table
INPUT = b'],"input":'


def _schema(labels: pa.DataType) -> pa.Schema:
    text, offsets = ("text", pa.string()), [("start", pa.int64()), ("end", pa.int64())]
    token = pa.struct([text, *offsets, ("labels", labels), ("joined", pa.bool_())])
    sentence = pa.struct([*offsets, ("new_paragraph", pa.bool_()), ("tokens", pa.list_(token))])
    kind, forms = [("type", pa.string()), ("layer", pa.string())], [("name", pa.string()), ("value", pa.string())]
    entity = pa.struct([text, *kind, *offsets, ("confidence", pa.float64()), *forms])
    lists = [("sentences", pa.list_(sentence)), ("entities", pa.list_(entity))]
    return pa.schema([text, ("offsets", pa.string()), ("language", pa.string()), *lists, ("error", pa.string())])


SCHEMA = _schema(pa.map_(pa.string(), pa.string())).append(pa.field("input", pa.string())).append(pa.field("record", pa.binary()))
"""The members of a document, with "input" as JSON. The row of a bad record has only its "error" and the "record"."""


def tag_records(records: Iterable[bytes], flags: Sequence[str] = (), *, binary: str | os.PathLike[str] = BINARY) -> Iterator[pa.Table]:
    """Yields tables of SCHEMA, with a row for each record in order, or raises `chaintag.Error`.

    A record is one JSON object in UTF-8. The flags go to "chaintag tag", as ["--field", "body"] does.
    """
    child = Child(os.fspath(binary), [*flags, "--to=documents"])
    try:
        rows: list[tuple[bytes, bytes]] = []
        size = 0
        for batch, answers in _exchange(child, records):
            rows += zip(batch, answers)
            size += sum(map(len, answers))
            if size >= TABLE_BYTES:
                yield _table(rows)
                rows, size = [], 0
        if rows:
            yield _table(rows)
    finally:
        child.kill()


def _exchange(child: Child, records: Iterable[bytes]) -> Iterator[tuple[list[bytes], list[bytes]]]:
    """Yields batches with their answers. It waits for none until the input has ended, so a lost answer is an error, not a deadlock."""
    sent: deque[tuple[list[bytes], Request]] = deque()
    went = came = 0
    for batch in _batches(records):
        request = child.send([_line(record) for record in batch])
        sent.append((batch, request))
        went += len(batch)
        child.wait_until(lambda: request.is_written)  # noqa: B023, as it is called at once
        while sent and sent[0][1].is_answered:
            answered, oldest = sent.popleft()
            came += len(answered)
            yield answered, oldest.answers
        if sent and child.ended:
            break
    child.finish()
    came += sum(len(request.answers) for _, request in sent)
    if came != went:
        raise Error(f"{went} records went into chaintag, but {came} answers came out")
    yield from ((batch, request.answers) for batch, request in sent)


def _batches(records: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record) + 1
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _line(record: bytes) -> bytes:
    """Makes a line that gets exactly one answer. To JSON a tab is the same as a line end, in a string or outside."""
    return record.replace(b"\n", b"\t").replace(b"\r", b"\t") if b"{" in record else b"?"


def _table(rows: list[tuple[bytes, bytes]]) -> pa.Table:
    pieces: list[bytes | memoryview] = []
    inputs: list[bytes | None] = []
    for _, answer in rows:
        # "input" may have any shape, so it stays JSON. It comes last, so the first match is the member itself.
        end = answer.find(INPUT)
        pieces += (answer, b"\n") if end < 0 else (memoryview(answer)[:end], b"]}\n")
        inputs.append(None if end < 0 else answer[end + len(INPUT) : -1])
    text = b"".join(pieces)
    # Arrow reads an object only as a struct. That of the labels gets a field for each layer that turns up.
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(text))
    parsed = pyarrow.json.read_json(pa.BufferReader(text), reading, pyarrow.json.ParseOptions(_schema(pa.struct([]))))
    columns = {name: parsed[name].chunk(0) for name in parsed.column_names}
    columns["sentences"] = _with_maps(columns["sentences"], SCHEMA.field("sentences").type)
    bad = [record if answer.startswith(ERROR) else None for record, answer in rows]
    return pa.table(columns | {"input": inputs, "record": bad}, schema=SCHEMA)


def _with_maps(array: pa.Array, wanted: pa.DataType) -> pa.Array:
    """Turns the structs within an array into maps, where the wanted type has those."""
    if pa.types.is_list(wanted):
        return pa.ListArray.from_arrays(array.offsets, _with_maps(array.values, wanted.value_type), wanted, mask=array.is_null())
    if pa.types.is_struct(wanted):
        return pa.StructArray.from_arrays([_with_maps(array.field(f.name), f.type) for f in wanted], fields=list(wanted))
    if not pa.types.is_map(wanted):
        return array
    names, rows = pa.array([f.name for f in array.type], pa.string()), len(array)
    key = np.tile(np.arange(len(names)), rows)
    row = np.repeat(np.arange(rows), len(names))
    values = pa.chunked_array(array.flatten(), pa.string()).combine_chunks().take(key * rows + row)
    return pa.MapArray.from_arrays(np.arange(rows + 1, dtype=np.int32) * len(names), names.take(key), values, wanted)
