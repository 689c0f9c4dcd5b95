"""Times pipe beside the command, both on all cores and read for their entities.

    python benchmark.py FILE

Each line of the text FILE is a document. Each figure is the median of five runs, and includes the start.
"""

import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import chaintag
from chaintag._child import BINARY


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Returns the seconds on the clock, and those of the processor."""
    clock, processor = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - clock, sum(os.times()[:4]) - processor


def command(records: Path, layers: list[str], sentences: bool) -> None:
    flags = [f"--layers={layer}" for layer in layers] + ["--omit=text" if sentences else "--omit=text,sentences"]
    subprocess.run([BINARY, "tag", "--to=documents", "--skip-bad", *flags, records], stdout=subprocess.DEVNULL, check=True)


def pipe(texts: list[str], layers: list[str], sentences: bool) -> int:
    with chaintag.load(layers=layers, sentences=sentences) as tagger:
        return sum(len(document.entities) for document in tagger.pipe(texts, skip_bad=True) if document)


def main(source: Path, records: Path) -> None:
    texts = [line for line in source.read_text("utf-8").split("\n") if line.strip()]
    records.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts), "utf-8")
    for layers in [], ["ner"]:
        for sentences in True, False:
            ours, theirs = functools.partial(pipe, texts, layers, sentences), functools.partial(command, records, layers, sentences)
            runs = [(*timed(theirs), *timed(ours)) for _ in range(5)]
            command_clock, command_processor, pipe_clock, pipe_processor = map(statistics.median, zip(*runs))
            print(
                f"{layers=}, {sentences=}: the command {command_clock:.2f} s, pipe {pipe_clock:.2f} s:",
                f"{command_clock / pipe_clock:.2f} of its speed; by processor time {command_processor / pipe_processor:.2f}",
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch, "records.jsonl"))
