"""The folders that the teacher works in, and the chaintag command that splits its text."""

import gzip
import json
import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LANGUAGES = {"de": "german", "fr": "french", "es": "spanish", "pt": "portuguese", "zh": "chinese", "ja": "japanese",
             "it": "italian", "nl": "dutch", "ru": "russian"}
UNSPACED = ("zh", "ja")


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of path once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    yield partial
    with partial.open("r+b") as file:
        os.fsync(file.fileno())
    partial.replace(path)


def read(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


@dataclass(frozen=True)
class Workspace:
    data: Path
    out: Path
    chaintag: str

    def split(self, language: str, texts: Iterable[str], to: str) -> str:
        """Splits texts into sentences and words, and returns them in one of chaintag's formats."""
        records = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        command = [self.chaintag, "--threads=1", "tag", "-m", LANGUAGES[language], "--layers=upos", "--from=jsonl",
                   "--offsets=runes", "--to", to]
        result = subprocess.run(command, input=records, capture_output=True, encoding="utf-8", check=False)
        if result.returncode:
            raise RuntimeError(result.stderr)
        return result.stdout
