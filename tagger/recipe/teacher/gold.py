"""Reads the treebanks and name corpora, and draws the sample that the teacher is tuned on."""

import html
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from workspace import LANGUAGES, Workspace, read

# How many words each corpus gives at most.
TRAIN_WORDS = {"de": 60_000, "fr": 35_000, "es": 35_000, "pt": 100_000, "zh": 98_000, "ja": 110_000,
               "it": 60_000, "nl": 59_000, "ru": 65_000}
NAME_WORDS = {"de": 95_000, "fr": 100_000, "es": 100_000, "ru": 60_000}
# These train files are converted, so the annotators' labels in dev are shown this many times.
DEV_REPEATS = {"de": 3, "fr": 2, "es": 2}
HELD_OUT_WORDS = 12_000

NAME_FILES = {
    "de": "ner-de/{}.conll.gz", "fr": "ner-fr/{}.jsonl.gz", "es": "ner-es/{}.conll.gz",
    "pt": "ner-pt/{}.conll.gz", "zh": "uner-zh/{}.iob2.gz", "ja": "ner-ja/{}.conll.gz",
    "ru": "ner-ru-wikiner/{}.conll.gz",
}
# Any other type is no name.
NAME_TYPES = {
    "PER": "PER", "PERSON": "PER", "Person": "PER",
    "ORG": "ORG", "Organization": "ORG",
    "LOC": "LOC", "GPE": "LOC", "FAC": "LOC", "Location": "LOC",
}

Span = tuple[int, int, str]


@dataclass
class Sentence:
    """A layer that the corpus lacks is empty."""

    language: str
    words: list[str]
    upos: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    converted: bool = False


def tables(text: str) -> list[list[list[str]]]:
    """Returns the fields of each line of each sentence."""
    return [[line.split("\t") for line in block.split("\n") if line] for block in text.split("\n\n") if block.strip()]


def word_rows(table: list[list[str]]) -> list[list[str]]:
    return [row for row in table if row[0].isdigit()]


def spans(labels: list[str]) -> list[Span]:
    found: list[Span] = []
    for t, label in enumerate(labels):
        if label.startswith("I-") and found and found[-1][1:] == (t, label[2:]):
            found[-1] = (found[-1][0], t + 1, label[2:])
        elif label != "O":
            found.append((t, t + 1, label[2:]))
    return found


def iob2(names: list[Span], length: int) -> list[str]:
    labels = ["O"] * length
    for start, end, kind in names:
        if kind in NAME_TYPES:
            labels[start:end] = ["B-" + NAME_TYPES[kind]] + ["I-" + NAME_TYPES[kind]] * (end - start - 1)
    return labels


def name_columns(space: Workspace, language: str, part: str) -> Iterator[tuple[list[str], list[Span]]]:
    path = space.data / NAME_FILES[language].format(part)
    for table in tables(read(path)):
        rows = [row[1:3] for row in word_rows(table)] if ".iob2" in path.suffixes else table
        yield [row[0] for row in rows], spans([row[1] for row in rows])


def name_texts(space: Workspace, language: str, part: str) -> Iterator[tuple[str, list[Span]]]:
    """Yields texts with their names as spans of characters."""
    path = space.data / NAME_FILES[language].format(part)
    if ".jsonl" in path.suffixes:
        for record in map(json.loads, read(path).rstrip().split("\n")):
            yield record["text"], record["entities"]
        return
    for words, names in name_columns(space, language, part):
        yield " ".join(words), [(len(" ".join([*words[:a], ""])), len(" ".join(words[:b])), kind) for a, b, kind in names]


def name_corpus(space: Workspace, language: str, part: str) -> Iterator[Sentence]:
    """Has chaintag split a corpus anew, so that its contractions come apart as they will in the text to label."""
    texts = list(name_texts(space, language, part))
    documents = space.split(language, (text for text, _ in texts), "documents").rstrip().split("\n")
    for (_, names), document in zip(texts, documents, strict=True):
        for sentence in json.loads(document)["sentences"]:
            tokens, found = sentence["tokens"], []
            for start, end, kind in names:
                inside = [t for t, token in enumerate(tokens) if start < token["end"] and token["start"] < end]
                if inside:
                    found.append((inside[0], inside[-1] + 1, kind))
            yield Sentence(language, [token["text"] for token in tokens], names=iob2(found, len(tokens)))


def treebank(space: Workspace, language: str, part: str) -> Iterator[Sentence]:
    """Yields a treebank's sentences, with their names where a corpus has labelled the same words."""
    names = {}
    if language in NAME_FILES and language not in NAME_WORDS:
        names = {tuple(words): iob2(found, len(words)) for words, found in name_columns(space, language, part)}
    for rows in map(word_rows, tables(read(space.data / f"ud-{language}" / f"{part}.conllu.gz"))):
        words = [row[1] for row in rows]
        yield Sentence(
            language,
            [html.unescape(word).replace("``", '"').replace("''", '"') for word in words],  # as Russian GSD has quotes
            upos=[row[3] for row in rows],
            feats=[row[5] for row in rows],
            names=names.get(tuple(words), []),
            converted=part == "train" and language in DEV_REPEATS,
        )


def raw_sentences(space: Workspace, language: str) -> list[str]:
    """Returns the text of each sentence in a treebank's training file."""
    return re.findall(r"(?m)^# text = (.+)$", read(space.data / f"ud-{language}" / "train.conllu.gz"))


def first(sentences: list[Sentence], words: float) -> Iterator[Sentence]:
    for sentence in sentences:
        if words <= 0:
            return
        words -= len(sentence.words)
        yield sentence


def draw(sentences: Iterator[Sentence], words: int, rng: random.Random) -> Iterator[Sentence]:
    """Draws about so many words, with a leaning towards sentences that have names."""
    return first(sorted(sentences, key=lambda s: rng.random() - 0.3 * bool(spans(s.names))), words)


def sample(space: Workspace) -> tuple[list[Sentence], list[Sentence]]:
    """Returns sentences to tune on and sentences to score on. It holds out what the recipe's -hold-out does."""
    rng = random.Random(0)
    train: list[Sentence] = []
    held_out: list[Sentence] = []
    for language in LANGUAGES:
        dev = list(treebank(space, language, "dev"))
        train += draw(treebank(space, language, "train"), TRAIN_WORDS[language], rng)
        train += [s for i, s in enumerate(dev) if i // 50 % 2 == 0] * DEV_REPEATS.get(language, 1)
        held_out += first([s for i, s in enumerate(dev) if i // 50 % 2 == 1], HELD_OUT_WORDS)
        if language in NAME_WORDS:
            train += draw(name_corpus(space, language, "train"), NAME_WORDS[language], rng)
            held_out += first(list(name_corpus(space, language, "dev")), HELD_OUT_WORDS)
    return train, held_out
