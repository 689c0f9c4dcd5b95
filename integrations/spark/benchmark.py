"""Times tag.py on two workers of one core, beside the bare command on two threads.

    python benchmark.py FOLDER [FLAG...]

FOLDER has files of JSON lines, and the flags go to "chaintag tag".
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cluster import Cluster, build_chaintag


def main(source: Path, flags: list[str], folder: Path) -> None:
    binary, files = build_chaintag(folder), sorted(source.iterdir())
    start = time.monotonic()
    with open(folder / "documents", "wb") as output:
        subprocess.run([binary, "tag", "--threads=2", "--from=jsonl", "--to=documents", "--skip-bad", *flags, *files], stdout=output, check=True)
    command = time.monotonic() - start
    with Cluster(folder) as cluster:
        start = time.monotonic()
        if cluster.submit(binary, source, folder / "out", *flags).wait() != 0:
            sys.exit(cluster.log("driver"))
        whole = time.monotonic() - start
        tasks = float(re.findall(r"Job \d+ finished: .* took ([\d.]+) ms", cluster.log("driver"))[-1]) / 1000
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    for name, seconds in ("the command", command), ("Spark's tasks", tasks), ("spark-submit", whole):
        print(f"{name}: {seconds:.1f} s, {megabytes / seconds:.2f} MB/s, {command / seconds:.2f} of the command's speed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), sys.argv[2:], Path(scratch))
