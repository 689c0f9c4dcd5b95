import gzip
import json
import re
import subprocess

import pyarrow.dataset
import pytest

from cluster import Cluster, build_chaintag, wait_until

# The first looks like the start of a tar archive.
BAD = [b"{".ljust(256) + b"ustar\x00", b"oops", b'{"body": "caf\xe9"}', b'{"id": "no body"}']


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    return build_chaintag(tmp_path_factory.mktemp("binary"))


def as_in_json(value):
    """Undoes Parquet's nulls for absent members, and its pairs for a map."""
    if isinstance(value, dict):
        return {k: dict(v) if k == "labels" else as_in_json(v) for k, v in value.items() if v is not None}
    return [as_in_json(v) for v in value] if isinstance(value, list) else value


def test_each_record_comes_out_once_though_a_worker_dies(binary, tmp_path):
    files, per_file = 8, 400
    (tmp_path / "in/older").mkdir(parents=True)
    good = []
    for f in range(files):
        texts = [f"Susan Miller didn't sell {i} crêpes 🥞 in Chicago.\n\nShe left Siemens. " * 4 for i in range(per_file)]
        lines = [json.dumps({"id": f * per_file + i, "tags": ["a"], "body": text}, ensure_ascii=False).encode() for i, text in enumerate(texts)]
        content = b"\xef\xbb\xbf" + b"\r\n".join([*BAD, b"", *lines, b" "])
        (tmp_path / (f"in/{f}.jsonl" if f else "in/older/0.jsonl.gz")).write_bytes(content if f else gzip.compress(content))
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
        assert f"{files * (per_file + len(BAD))} records went in, and as many rows came out" in cluster.log("driver")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["_SUCCESS", "ok=false", "ok=true"]

    def read(partition):
        return [as_in_json(row) for row in pyarrow.dataset.dataset(tmp_path / "out" / partition).to_table().to_pylist()]

    got = [row | {"input": json.loads(row["input"])} for row in read("ok=true")]
    command = [binary, "tag", "--from=jsonl", "--to=documents", "--field=body", "--offsets=runes"]
    want = [json.loads(line) for line in subprocess.check_output(command, input=b"\n".join(good)).splitlines()]
    assert sorted(got, key=lambda d: d["input"]["id"]) == want
    assert sorted(row["record"] for row in read("ok=false")) == sorted(BAD * files)
