"""These tests are of the installed package: pip install "./integrations/python[spacy,arrow]" pytest psutil."""

import gc
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import chaintag

REPOSITORY = Path(__file__).parents[3]
SUSAN = "Susan Miller flew to Chicago."


@pytest.fixture
def tagger():
    with chaintag.load() as loaded:
        yield loaded


@pytest.fixture(autouse=True)
def no_process_is_left():
    yield
    if children():
        gc.collect()
    assert children() == []


def children():
    return [child for child in psutil.Process().children() if child.name() == "chaintag"]


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def command(*flags, text):
    return subprocess.check_output([sys.executable, "-m", "chaintag", "tag", *flags], input=text.encode()).decode()


def command_documents(records, *flags):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    output = command("--from=jsonl", "--to=documents", "--offsets=runes", *flags, text=lines)
    return [json.loads(line) for line in output.split("\n")[:-1]]


@pytest.fixture
def wrapper(tmp_path):
    """Makes a binary from a line of shell, in which $TAG is the true one."""

    def make(line):
        path = tmp_path / "wrapper"
        path.write_text(f"#!/bin/sh\nTAG='{chaintag._child.BINARY}'\n{line}\n")
        path.chmod(0o700)
        return path

    return make
