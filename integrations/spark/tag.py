"""Tags files of JSON lines on a Spark cluster, and writes Parquet.

    spark-submit tag.py [--model FILE] BINARY INPUT OUTPUT [FLAG...]

BINARY is chaintag, built for the executors, and the flags go to "chaintag tag".
OUTPUT gets a row for each record. Bad ones are in its partition ok=false.
"""

import argparse
import os
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from pyspark import SparkFiles
from pyspark.sql import Observation, SparkSession
from pyspark.sql.functions import col, count

sys.path.append(str(Path(__file__).parent / "../python/src"))  # in case the package is not installed
import chaintag.arrow


def run(spark: SparkSession, args: argparse.Namespace) -> None:
    lines = spark.read.text(args.input, recursiveFileLookup=True)
    if not lines.inputFiles():
        sys.exit(f"{args.input} has no files")
    read = Observation()
    # As bytes, since Spark would silently replace those that are not UTF-8.
    records = lines.where(col("value").rlike(r"[^\s\ufeff]")).observe(read, count("*")).select(col("value").cast("binary"))
    # The tasks write it themselves: Spark would take longer over the tokens than tagging does.
    output = chaintag.arrow.Output(in_full(spark, args.output))

    def tag_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        binary, *model = (SparkFiles.get(os.path.basename(path)) for path in filter(None, [args.binary, args.model]))
        flags = ["--threads=1", *args.flags, *(f"--model={path}" for path in model)]
        tables = chaintag.arrow.tag_records((record for batch in batches for record in batch[0].to_pylist()), flags, binary=binary)
        yield pa.record_batch({"file": pa.array(output.write(tables), pa.string())})

    with output:
        files = [row.file for row in records.mapInArrow(tag_partition, "file string").collect()]
        (went,) = read.get.values()
        output.commit(files, went)
    print(f"{went} records went in, and as many rows came out")


def in_full(spark: SparkSession, path: str) -> str:
    """Returns a URI, so that a plain path is on the cluster's file system, as it is for Spark."""
    hadoop = spark.sparkContext._jvm.org.apache.hadoop.fs
    default = hadoop.FileSystem.get(spark.sparkContext._jsc.hadoopConfiguration())
    return path if "://" in path else str(default.makeQualified(hadoop.Path(path)).toUri().toASCIIString())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="a model file to ship; name a built-in one with the flag -m")
    for name in "binary", "input", "output":
        parser.add_argument(name)
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    args = parser.parse_args()

    spark = SparkSession.builder.appName("chaintag").getOrCreate()
    for path in filter(None, [args.binary, args.model]):
        spark.sparkContext.addFile(path)
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(package := f"{scratch}/chaintag.zip", "w") as archive:
            folder = Path(chaintag.__file__).parent
            for source in folder.rglob("*.py"):
                archive.write(source, source.relative_to(folder.parent))
        spark.sparkContext.addPyFile(package)
        run(spark, args)


if __name__ == "__main__":
    main()
