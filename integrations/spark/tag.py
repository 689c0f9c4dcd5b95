"""Tags files of JSON lines on a Spark cluster, and writes Parquet.

    spark-submit tag.py [--model FILE] BINARY INPUT OUTPUT [FLAG...]

BINARY is chaintag, built for the executors, and the flags go to "chaintag tag".
OUTPUT gets a row for each record. Bad ones are in its partition ok=false.
"""

import argparse
import json
import os
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

from pyspark import SparkFiles
from pyspark.sql import SparkSession
from pyspark.sql.functions import col, from_json

# A column of type string takes the JSON of "input" as it is.
DOCUMENT = """
    text string, offsets string,
    sentences array<struct<start: long, end: long, new_paragraph: boolean,
        tokens: array<struct<text: string, start: long, end: long, labels: map<string, string>, joined: boolean>>>>,
    entities array<struct<text: string, type: string, layer: string, start: long, end: long, confidence: double>>,
    input string, error string
"""

Record = bytes | bytearray


def feed(records: Iterable[Record], pipe: IO[bytes], waiting: deque[tuple[int, Record]]) -> None:
    with pipe:
        pipe.write(b"\n")  # so that a bad first record cannot pass for another encoding
        for line, record in enumerate(records, 2):
            waiting.append((line, record))
            pipe.write(record + b"\n")


def tag(records: Iterable[Record], command: list[str]) -> Iterator[tuple[str, Record | None]]:
    """Streams records through the command. Yields its JSON for each, and the record if that was bad."""
    waiting: deque[tuple[int, Record]] = deque()
    with ThreadPoolExecutor(1) as thread, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        feeding = thread.submit(feed, records, process.stdin, waiting)
        try:
            for answer in process.stdout:
                line, record = waiting.popleft()
                is_bad = answer.startswith(b'{"error":')
                while is_bad and line < json.loads(answer)["line"]:  # blank lines get no answer
                    line, record = waiting.popleft()
                yield answer.decode(), record if is_bad else None
        except BaseException:
            process.kill()
            raise
        feeding.exception()  # waits, or leaving Popen would close the pipe under the feeder
    if process.returncode != 0:
        raise RuntimeError(f"chaintag ended with status {process.returncode}; the executor's log has its message")
    feeding.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="a model file to ship; name a built-in one with the flag -m")
    parser.add_argument("binary")
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    args = parser.parse_args()

    spark = SparkSession.builder.appName("chaintag").getOrCreate()
    for path in filter(None, [args.binary, args.model]):
        spark.sparkContext.addFile(path)

    def tag_partition(records: Iterable[Record]) -> Iterator[tuple[str, Record | None]]:
        command = [SparkFiles.get(os.path.basename(args.binary)), "tag", "--threads=1", "--offsets=runes", *args.flags]
        if args.model:
            command += ["-m", SparkFiles.get(os.path.basename(args.model))]
        return tag(records, [*command, "--from=jsonl", "--to=documents", "--skip-bad"])

    # As bytes, since Spark would silently replace those that are not UTF-8.
    records = spark.read.text(args.input).select(col("value").cast("binary")).rdd.map(lambda row: row[0])
    answers = spark.createDataFrame(records.mapPartitions(tag_partition), "json string, record binary")
    rows = answers.select(from_json("json", DOCUMENT, {"mode": "FAILFAST"}).alias("d"), "record").select("d.*", "record")
    rows.withColumn("ok", col("record").isNull()).write.partitionBy("ok").parquet(args.output)


if __name__ == "__main__":
    main()
