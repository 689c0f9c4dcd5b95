"""The teacher: frozen layers, tuned layers, and a head for each kind of label."""

import random
from dataclasses import dataclass

import torch
from encoder import (
    WIDTH,
    Batch,
    Batcher,
    Layer,
    Layers,
    Stack,
    embed,
    in_int8,
    pretrained,
)
from gold import Sentence
from torch import Tensor, nn
from torch.nn import functional
from workspace import LANGUAGES

FROZEN, TUNED = range(6), range(6, 9)  # of twelve layers; the top three are dropped for speed
UPOS = ["ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
        "SCONJ", "SYM", "VERB", "X"]
NAMES = ["O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]
BARRED = torch.tensor([[-1e4 * (b[0] == "I" and a[2:] != b[2:]) for b in NAMES] for a in NAMES])
FEATS_WEIGHT = 0.25
LABEL_BATCH = 256  # pieces
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # elsewhere it is slower than float32


@dataclass
class Word:
    """Each layer's label, with its probability."""

    upos: tuple[str, float]
    feats: tuple[str, float]
    ner: tuple[str, float]


class Teacher(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, train: list[Sentence]) -> None:
        super().__init__()
        self.weights, self.batcher = pretrained(), Batcher()
        self.typical = self.batcher.batch(random.Random(0).sample([s for s in train if 15 < len(s.words) < 25], 32))
        frozen = Stack(Layer(self.weights, n) for n in FROZEN)
        self.frozen = in_int8(frozen, embed(self.weights, self.typical.pieces), self.typical.mask)
        self.tuned = Stack(Layer(self.weights, n) for n in TUNED)

        # Each treebank has its own conventions, and a converted one has its own errors, which labelling turns off.
        self.language = nn.Parameter(torch.zeros(len(LANGUAGES), WIDTH))
        self.converted = nn.Parameter(torch.zeros(len(LANGUAGES), WIDTH))

        # A feature such as Case=Dat has one score in all languages. A word gets a bundle that its language has had.
        seen = sorted({(s.language, upos, feats) for s in train for upos, feats in zip(s.upos, s.feats, strict=True)})
        features = sorted({feature for _, _, feats in seen for feature in feats.split("|")} - {"_"})
        self.vectors = {feats: torch.tensor([float(f in feats.split("|")) for f in features]) for _, _, feats in seen}
        bundles: dict[tuple[str, str], list[str]] = {}
        for language, upos, feats in seen:
            bundles.setdefault((language, upos), []).append(feats)
        self.bundles = {key: (some, torch.stack([self.vectors[b] for b in some])) for key, some in bundles.items()}

        self.sizes = [len(UPOS), len(features), len(NAMES)]
        self.heads = nn.Linear(2 * WIDTH, sum(self.sizes))
        nn.init.zeros_(self.heads.weight)
        nn.init.constant_(self.heads.bias, -4)  # most features are absent

    def lower(self, batch: Batch) -> Tensor:
        languages = [list(LANGUAGES).index(s.language) for s in batch.sentences]
        converted = torch.tensor([[s.converted] for s in batch.sentences])
        source = self.language[languages] + converted * self.converted[languages]
        return self.frozen(embed(self.weights, batch.pieces), batch.mask) + source[:, None]

    def upper(self, x: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=HAS_BFLOAT16):
            return self.tuned(x, mask).float()

    def scores(self, batch: Batch, upper: Layers) -> tuple[Tensor, ...]:
        """Returns the scores of UPOS, features and names, with a row for each word."""
        words = upper(self.lower(batch), batch.mask).flatten(0, 1)[batch.ends].flatten(1)
        return tuple(self.heads(functional.dropout(words, 0.1, self.training)).split(self.sizes, 1))

    def loss(self, batch: Batch) -> Tensor:
        upos, feats, names = self.scores(batch, self.upper)
        tagged = torch.tensor([bool(s.upos) for s in batch.sentences for _ in s.words])
        named = torch.tensor([bool(s.names) for s in batch.sentences for _ in s.words])

        def entropy(scores: Tensor, labels: list[int]) -> Tensor:
            return functional.cross_entropy(scores, torch.tensor(labels, dtype=torch.long), reduction="sum")

        loss = entropy(upos[tagged], [UPOS.index(label) for s in batch.sentences for label in s.upos])
        loss += entropy(names[named], [NAMES.index(label) for s in batch.sentences for label in s.names])
        if tagged.any():
            present = torch.stack([self.vectors[bundle] for s in batch.sentences for bundle in s.feats])
            loss += FEATS_WEIGHT * functional.binary_cross_entropy_with_logits(feats[tagged], present, reduction="sum")
        return loss / len(tagged)


class Labeller:
    def __init__(self, teacher: Teacher) -> None:
        self.teacher = teacher.eval().requires_grad_(False)
        self.upper = in_int8(teacher.tuned, teacher.lower(teacher.typical), teacher.typical.mask)

    def label(self, sentences: list[Sentence]) -> list[list[Word]]:
        """Returns the words of each sentence, or none for one that is too long."""
        labelled = {}
        for batch in self.teacher.batcher.batches(sentences, LABEL_BATCH):
            lengths = [len(s.words) for s in batch.sentences]
            layers = (scores.split(lengths) for scores in self.teacher.scores(batch, self.upper))
            for sentence, upos, feats, names in zip(batch.sentences, *layers, strict=True):
                tags = [likeliest(UPOS, row) for row in upos]
                bundles = [self.bundle(sentence.language, tag, row) for (tag, _), row in zip(tags, feats, strict=True)]
                labelled[id(sentence)] = list(map(Word, tags, bundles, viterbi(names.log_softmax(1))))
        return [labelled.get(id(s), []) for s in sentences]

    def bundle(self, language: str, upos: str, scores: Tensor) -> tuple[str, float]:
        if (language, upos) not in self.teacher.bundles:
            return "_", 0
        bundles, vectors = self.teacher.bundles[language, upos]
        return likeliest(bundles, vectors @ scores)


def likeliest(labels: list[str], scores: Tensor) -> tuple[str, float]:
    probability, index = scores.softmax(0).max(0)
    return labels[index], float(probability)


def viterbi(scores: Tensor) -> list[tuple[str, float]]:
    """Returns the likeliest labels of names in which each I- continues a name of its type."""
    best, pointers = BARRED[0] + scores[0], []
    for row in scores[1:]:
        best, before = (best[:, None] + BARRED + row).max(0)
        pointers.append(before.tolist())
    path = [int(best.argmax())]
    for before in reversed(pointers):
        path.append(before[path[-1]])
    return [(NAMES[label], row[label]) for label, row in zip(reversed(path), scores.exp().tolist(), strict=True)]
