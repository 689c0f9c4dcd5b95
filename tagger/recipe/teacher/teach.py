"""Tunes XLM-RoBERTa on the gold corpora, scores it, and labels plain text with it. Run it again to resume."""

import argparse
import gzip
import itertools
import json
import logging
import random
import re
import time
from pathlib import Path

import gold
import text
import torch
from gold import Sentence
from model import Labeller, Teacher, Word
from workspace import LANGUAGES, Workspace, atomically

TUNE_BATCH = 448  # pieces
LAYERS_RATE, HEADS_RATE, WARM_UP = 1.5e-4, 1e-3, 0.04
CHECKPOINT_SECONDS = 120
# About 10,000 words, and 13,000 where there is least gold data.
SHARD_BYTES = {"de": 80_000, "fr": 50_000, "es": 55_000, "pt": 45_000, "zh": 50_000, "ja": 45_000,
               "it": 75_000, "nl": 75_000, "ru": 140_000}
SURE = 0.95

log = logging.getLogger("teacher")


def sample(space: Workspace) -> tuple[list[Sentence], list[Sentence]]:
    """Keeps the sample on disk, so that a checkpoint still fits it when chaintag's tokenizers have changed."""
    path = space.out / "sample.json"
    if not path.exists():
        with atomically(path) as partial:
            partial.write_text(json.dumps(gold.sample(space), default=vars))
    train, held_out = ([Sentence(**fields) for fields in part] for part in json.loads(path.read_text()))
    return train, held_out


def tune(teacher: Teacher, train: list[Sentence], checkpoint: Path) -> None:
    """Makes one pass, since fresh sentences teach more than a second look for the same time."""
    rng = random.Random(0)
    batches = teacher.batcher.batches(rng.sample(train, len(train)), TUNE_BATCH)
    rng.shuffle(batches)
    heads = [teacher.language, teacher.converted, *teacher.heads.parameters()]
    optimizer = torch.optim.AdamW([{"params": teacher.tuned.parameters()}, {"params": heads}], betas=(0.9, 0.99), fused=True)
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        teacher.load_state_dict(state["teacher"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]

    losses, saved = [], time.process_time()
    for step, batch in enumerate(batches[done:], done + 1):
        share = step / (len(batches) + 1)
        for group, rate in zip(optimizer.param_groups, (LAYERS_RATE, HEADS_RATE), strict=True):
            group["lr"] = rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        loss = teacher.loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 1, error_if_nonfinite=True, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step == len(batches) or time.process_time() - saved > CHECKPOINT_SECONDS:
            with atomically(checkpoint) as partial:
                torch.save({"teacher": teacher.state_dict(), "optimizer": optimizer.state_dict(), "done": step}, partial)
            log.info("step %d of %d: loss %.3f", step, len(batches), sum(losses) / len(losses))
            losses, saved = [], time.process_time()


def score(labeller: Labeller, sentences: list[Sentence]) -> str:
    """Returns the accuracy of UPOS and of features, and the F1 of names, each with the count of its gold labels."""
    upos: list[bool] = []
    feats: list[bool] = []
    right = found = wanted = 0
    for sentence, words in zip(sentences, labeller.label(sentences), strict=True):
        upos += [word.upos[0] == label for word, label in zip(words, sentence.upos, strict=False)]
        feats += [word.feats[0] == label for word, label in zip(words, sentence.feats, strict=False)]
        if sentence.names:
            ours, theirs = set(gold.spans([word.ner[0] for word in words])), set(gold.spans(sentence.names))
            right, found, wanted = right + len(ours & theirs), found + len(ours), wanted + len(theirs)
    f1 = f"{200 * right / (found + wanted):.1f}" if wanted else "-"
    return f"{100 * sum(upos) / len(upos):.2f}\t{100 * sum(feats) / len(feats):.2f}\t{len(upos)}\t{f1}\t{wanted}"


def shards(space: Workspace, language: str, train: list[Sentence]) -> list[list[str]]:
    """Cuts the paragraphs into shards. Their order is kept on disk, so that it holds when the work resumes."""
    path = space.out / "paragraphs" / f"{language}.txt"
    if not path.exists():
        with atomically(path) as partial:
            partial.write_text("\n".join(text.paragraphs(space, language, train)), encoding="utf-8")
    cut: dict[int, list[str]] = {}
    offset = 0
    for paragraph in path.read_bytes().split(b"\n"):
        cut.setdefault(offset // SHARD_BYTES[language], []).append(paragraph.decode())
        offset += len(paragraph)
    return list(cut.values())


def fill(row: list[str], word: Word) -> None:
    """Writes labels into a line of CoNLL-U, and the probability of each doubtful one."""
    misc = [item for item in row[9].split("|") if item != "_"] + [f"ner={word.ner[0]}"]
    misc += [f"{layer}_p={probability:.2f}" for layer, (_, probability) in vars(word).items() if probability < SURE]
    row[3], row[5], row[9] = word.upos[0], word.feats[0], "|".join(misc)


def label(space: Workspace, labeller: Labeller, language: str, paragraphs: list[str], shard: Path) -> None:
    conllu = space.split(language, paragraphs, "conllu")
    conllu = re.sub(r"(?m)^# newpar$", "# newdoc\n# newpar", conllu)  # neighbours have nothing in common
    conllu = re.sub(r"(?m)^# sent_id = ", f"# sent_id = {language}-{shard.name.split('.')[0]}-", conllu)
    tables = gold.tables(conllu)
    sentences = [Sentence(language, [row[1] for row in gold.word_rows(table)]) for table in tables]
    blocks = []
    for table, words in zip(tables, labeller.label(sentences), strict=True):
        if words:
            for row, word in zip(gold.word_rows(table), words, strict=True):
                fill(row, word)
            blocks.append("".join("\t".join(row) + "\n" for row in table) + "\n")
    with atomically(shard) as partial:
        partial.write_bytes(gzip.compress("".join(blocks).encode()))
    log.info("%s/%s: %d words", language, shard.name, sum(len(s.words) for s in sentences))


def teach(space: Workspace) -> None:
    train, held_out = sample(space)
    teacher = Teacher(train)
    tune(teacher, train, space.out / "teacher.pt")
    labeller = Labeller(teacher)

    scores = space.out / "scores.tsv"
    if not scores.exists():
        rows = [f"{code}\t{score(labeller, [s for s in held_out if s.language == code])}\n" for code in LANGUAGES]
        with atomically(scores) as partial:
            partial.write_text("".join(["language\tupos\tfeats\twords\tner\tnames\n", *rows]))
    log.info("on held-out sentences:\n%s", scores.read_text())

    # A language that has no corpus of names would otherwise see them only in Wikipedia and news.
    for language in LANGUAGES:
        shard = space.out / f"silver-{language}" / "treebank.conllu.gz"
        if language not in gold.NAME_FILES and not shard.exists():
            label(space, labeller, language, gold.raw_sentences(space, language), shard)

    for turn, row in enumerate(itertools.zip_longest(*(shards(space, code, train) for code in LANGUAGES))):
        for language, paragraphs in zip(LANGUAGES, row, strict=True):
            shard = space.out / f"silver-{language}" / f"{turn:04}.conllu.gz"
            if paragraphs and not shard.exists():
                label(space, labeller, language, paragraphs, shard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("out", type=Path, help="the folder for the teacher, its scores and the labelled text")
    parser.add_argument("--chaintag", default="chaintag", help="the command that splits text")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    log.setLevel(logging.INFO)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    teach(Workspace(arguments.data, arguments.out, arguments.chaintag))


if __name__ == "__main__":
    main()
