"""Compare chaintag's redaction with Presidio's on the test files of the pii- corpora, and print Markdown.

The interpreter needs presidio-analyzer, presidio-anonymizer and spaCy's en_core_web_lg.
docs/redaction.md gives the method.
"""

import argparse
import gzip
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

CORPORA = ["sgd", "gretel", "nemotron", "panorama", "asq", "tab", "es-meddocan"]
# The labels of the corpora, by the kind that they count as.
KINDS = {
    "People": r"PERSON|NAME|(first_|last_)?name|NOMBRE_.*",
    "Streets": r"ADDRESS|street_address|postcode|CALLE",
    "Contacts": r"(?i:(phone|fax|email|ip)(_\w+|v\d)?)|url|mac_address|CORREO_.*|NUMERO_(TELEFONO|FAX)",
    "Numbers": r"CODE|(?i:\w+_(number|id|identifier))|ssn|iban|bban|credit_debit_card|license_plate|ID_.*",
    "Secrets": r"password|pin|account_pin|api_key|cvv|http_cookie",
}
LOST = "Other words lost"
TITLES = {"Mrs", "Miss", "Sir", "Dra"}
STAND_IN = re.compile(r"\[[A-Z_0-9]+\]|<[A-Z_]+>")


class Span(TypedDict):
    start: int
    end: int
    label: str


class Record(TypedDict):
    text: str
    spans: list[Span]


# A redactor returns the redacted texts, and the seconds that it took.
Redactor = Callable[[list[str]], tuple[list[str], float]]


def chaintag(program: str) -> Redactor:
    """Times the whole process, with its start and its JSON."""

    def redact(texts: list[str]) -> tuple[list[str], float]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "records.jsonl")
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            command = [program, "--threads", "1", "tag", "--to", "redacted", str(path)]
            start = time.perf_counter()
            run = subprocess.run(command, check=True, capture_output=True, env=os.environ | {"GOMAXPROCS": "1"})
            seconds = time.perf_counter() - start
        return [json.loads(line)["text"] for line in run.stdout.splitlines()], seconds

    return redact


def presidio() -> Redactor:
    """Times only the calls, once the models are loaded."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    import tldextract
    from presidio_analyzer import AnalyzerEngine
    from presidio_anonymizer import AnonymizerEngine

    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())  # its own list of domains, not one from the network
    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()

    def redact(texts: list[str]) -> tuple[list[str], float]:
        start = time.perf_counter()
        redacted = [anonymizer.anonymize(text, analyzer.analyze(text, language="en")).text for text in texts]
        return redacted, time.perf_counter() - start

    redact(["Ann Lee is at ann@example.com."])
    return redact


def words(text: str) -> Counter[str]:
    return Counter(word for word in re.findall(r"\w{3,}", text) if word not in TITLES)


def failures(records: list[Record], redact: Redactor) -> dict[str, float]:
    """Returns the share of each kind of span that is left, and that of other words that are gone."""
    totals: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    outputs, _ = redact([record["text"] for record in records])
    for record, output in zip(records, outputs, strict=True):
        text, spans = record["text"], record["spans"]
        labelled = {at for span in spans for at in range(span["start"], span["end"])}
        others = words("".join(" " if at in labelled else character for at, character in enumerate(text)))
        left = words(STAND_IN.sub(" ", output))
        totals[LOST] += others.total()
        failed[LOST] += (others - left).total()
        leaked = left - others
        for span in spans:
            for kind in [kind for kind, labels in KINDS.items() if re.fullmatch(labels, span["label"])][:1]:
                totals[kind] += 1
                failed[kind] += any(word in leaked for word in words(text[span["start"] : span["end"]]))
    return {kind: failed[kind] / total for kind, total in totals.items()}


def print_leaks(corpora: dict[str, list[Record]], ours: Redactor, peer: Redactor) -> None:
    columns = [*KINDS, LOST]
    print(f"| chaintag / Presidio, % | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for name, records in corpora.items():
        a, b = failures(records, ours), failures(records, peer)
        cells = [f"{100 * a[kind]:.1f} / {100 * b[kind]:.1f}" if kind in a else "" for kind in columns]
        print(f"| `{name}` | {' | '.join(cells)} |")


def print_speed(texts: list[str], ours: Redactor, peer: Redactor) -> None:
    our_seconds = statistics.median(ours(texts)[1] for _ in range(5))
    _, peer_seconds = peer(texts)
    print(f"{len(texts):,} records, {sum(map(len, texts)):,} characters, one thread")
    print(f"chaintag {our_seconds:.2f} s, Presidio {peer_seconds:.1f} s: {peer_seconds / our_seconds:.0f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["leaks", "speed"])
    parser.add_argument("chaintag", help="the program to measure")
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    arguments = parser.parse_args()
    corpora: dict[str, list[Record]] = {}
    for name in CORPORA:
        with gzip.open(arguments.data / f"pii-{name}" / "test.jsonl.gz") as lines:
            corpora[name] = [json.loads(line) for line in lines]
    ours, peer = chaintag(arguments.chaintag), presidio()
    if arguments.measure == "leaks":
        print_leaks(corpora, ours, peer)
    else:
        print_speed([record["text"] for records in corpora.values() for record in records[::2]], ours, peer)


if __name__ == "__main__":
    main()
