import json

import pytest
from conftest import SUSAN, command_documents

import chaintag

pq = pytest.importorskip("pyarrow.parquet")
arrow = pytest.importorskip("chaintag.arrow")

GOOD = json.dumps({"text": SUSAN}).encode()


def rows(records, *flags):
    return [row for table in arrow.tag_records(records, flags) for row in table.to_pylist()]


def as_in_json(value):
    """Undoes Arrow's nulls for absent members, and its pairs for a map."""
    if isinstance(value, dict):
        return {k: dict(v) if k == "labels" else as_in_json(v) for k, v in value.items() if v is not None}
    return [as_in_json(v) for v in value] if isinstance(value, list) else value


@pytest.mark.parametrize("flag", ["--layers=all", "--omit=text,sentences", "--model=french"])
def test_rows_have_all_that_the_command_gives(flag, monkeypatch):
    monkeypatch.setattr("chaintag.arrow._tables.TABLE_BYTES", 100_000)
    german = "Wir sind gestern mit dem Zug nach Berlin gefahren, weil es dort so schön ist."
    texts = ["", f"{SUSAN} 🥞\n\nMiller didn't pay $5 on 3 May 2024.", '],"input":', german]
    records = [{"id": i, "body": texts[i % 4], "more": {"a": [], "input": [i]}} for i in range(1500)]
    lines = (json.dumps(record, indent=i % 3 or None).encode() for i, record in enumerate(records))
    got = [as_in_json(row) for row in rows(lines, "--field=body", flag)]
    assert [row | {"input": json.loads(row["input"])} for row in got] == command_documents(records, "--field=body", flag)


TAR = [b"{".ljust(at) + b"ustar\x00" for at in (256, 257)]
ODD = [*TAR, b"\x1f\x8b{", b"\xff\xfe{\x00", b"PK\x03\x04{", b"", b" ", b"\xef\xbb\xbf", b"\x1a", b"{\r}x\n{", b'{"text": "caf\xe9"}']


@pytest.mark.parametrize("odd", ODD, ids=range(len(ODD)))
def test_an_odd_record_gets_one_row_even_at_the_start(odd):
    got = rows([odd, GOOD, odd, GOOD])
    assert [(row["record"], row["text"], bool(row["error"])) for row in got] == [(odd, None, True), (None, SUSAN, False)] * 2


@pytest.mark.parametrize(
    "line, cause",
    [
        ('"$TAG" "$@" | sed 5d', "20000 records went into chaintag, but 19999 answers came out"),
        ('"$TAG" "$@" | sed -n 1p', "20000 records went into chaintag, but 1 answers came out"),
        ('"$TAG" "$@" | sed 5p', "more answers than"),
        ("exit 0", "but 0 answers came out"),
        ('"$TAG" "$@" --loud', "unknown flag: --loud"),
    ],
)
def test_answers_are_counted(wrapper, line, cause):
    with pytest.raises(chaintag.Error, match=cause):
        list(arrow.tag_records([b'{"text": ""}' + b" " * 100] * 20_000, binary=wrapper(line)))


def test_an_output_keeps_only_what_is_committed(tmp_path):
    folder = tmp_path / "my output"
    with arrow.Output(folder.as_uri()) as output:
        output.write(arrow.tag_records([GOOD]))  # an attempt that was given up
        output.commit(output.write(arrow.tag_records([GOOD, b"oops", GOOD])) + output.write([]), 3)
    assert sorted(pq.read_table(folder)["ok"].to_pylist()) == ["false", "true", "true"]
    with pytest.raises(chaintag.Error, match="exists"), arrow.Output(folder.as_uri()):
        pass
    assert sorted(path.name for path in folder.iterdir()) == ["_SUCCESS", "ok=false", "ok=true"]


def test_an_output_with_too_few_rows_is_removed(tmp_path):
    with pytest.raises(chaintag.Error, match="2 records went in, but 1 rows"), arrow.Output((tmp_path / "out").as_uri()) as output:
        output.commit(output.write(arrow.tag_records([GOOD])), 2)
    assert list(tmp_path.iterdir()) == []
