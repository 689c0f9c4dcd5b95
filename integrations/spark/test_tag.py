import json
import re
import subprocess

import pyarrow.dataset
import pytest

from cluster import Cluster, build_chaintag, wait_until
from tag import tag

BAD = [b"oops", b'{"body": "caf\xe9"}', b'{"id": "no body"}']


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    return build_chaintag(tmp_path_factory.mktemp("binary"))


def test_a_bad_record_comes_with_its_error(binary):
    records = [b"\xff\xfe\x00", b"", b'{"body": "Hi"}', b" ", "\u00a0".encode(), *BAD, b'{"body": ""}']
    answers = list(tag(records, [binary, "tag", "--from=jsonl", "--to=documents", "--skip-bad", "--field=body"]))
    assert [record for _, record in answers] == [records[0], None, *BAD, None]


def test_a_failing_command_fails_the_task(binary):
    with pytest.raises(RuntimeError, match="status 2"):
        list(tag([b"{}"] * 100_000, [binary, "tag", "--no-such-flag"]))


def as_in_json(value):
    """Undoes Parquet's nulls for absent members, and its pairs for a map."""
    if isinstance(value, dict):
        return {k: dict(v) if k == "labels" else as_in_json(v) for k, v in value.items() if v is not None}
    return [as_in_json(v) for v in value] if isinstance(value, list) else value


def test_each_record_comes_out_once_though_a_worker_dies(binary, tmp_path):
    files, per_file = 12, 400
    (tmp_path / "in").mkdir()
    good = []
    for f in range(files):
        texts = [f"Susan Miller didn't sell {i} crêpes 🥞 in Chicago.\n\nShe left Siemens. " * 4 for i in range(per_file)]
        lines = [json.dumps({"id": f * per_file + i, "tags": ["a"], "body": text}, ensure_ascii=False).encode() for i, text in enumerate(texts)]
        (tmp_path / f"in/{f}.jsonl").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([*lines, b"", *BAD]))
        good += lines

    with Cluster(tmp_path) as cluster:
        job = cluster.submit(binary, tmp_path / "in", tmp_path / "out", "--field", "body")

        def both_have_finished_tasks():
            assert job.poll() is None, cluster.log("driver")[-3000:]
            return len(set(re.findall(r"Finished task .*\(executor (\d+)\)", cluster.log("driver")))) == 2

        wait_until("both workers have finished a task", both_have_finished_tasks)
        cluster.kill("worker1")
        assert job.wait() == 0, cluster.log("driver")[-3000:]
        assert re.search(r"Starting task \d+\.1 ", cluster.log("driver")), "no task had to be run again"

    def read(partition):
        return [as_in_json(row) for row in pyarrow.dataset.dataset(tmp_path / "out" / partition).to_table().to_pylist()]

    got = [row | {"input": json.loads(row["input"])} for row in read("ok=true")]
    command = [binary, "tag", "--from=jsonl", "--to=documents", "--field=body", "--offsets=runes"]
    want = [json.loads(line) for line in subprocess.check_output(command, input=b"\n".join(good)).splitlines()]
    assert sorted(got, key=lambda d: d["input"]["id"]) == want
    assert sorted(row["record"] for row in read("ok=false")) == sorted(BAD * files)
