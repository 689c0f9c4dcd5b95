"""A spaCy component that fills tags, lemmas and entities: nlp.add_pipe("chaintag")."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise

import spacy.tokens
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from . import Document, Tagger, Token, load

MODELS = {
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "ja": "japanese",
    "nl": "dutch",
    "pt": "portuguese",
    "ru": "russian",
    "zh": "chinese",
}


class Component:
    """Labels spaCy's own tokens, which it does not change."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger

    def __call__(self, doc: Doc) -> Doc:
        return _fill(doc, self.tagger.tag(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        waiting: deque[Doc] = deque()

        def texts() -> Iterator[str]:
            for doc in docs:
                waiting.append(doc)
                yield doc.text

        for document in self.tagger.pipe(texts()):
            yield _fill(waiting.popleft(), document)


def _fill(doc: Doc, document: Document) -> Doc:
    for token, words in _align(doc, document.tokens):
        if words:
            _label(token, words)
        elif token.is_space:
            token.pos_, token.tag_, token.lemma_ = "SPACE", "_SP", token.text
    if not doc.has_annotation("SENT_START"):
        for token in doc:
            token.is_sent_start = token.i == 0
        for sentence in document.sentences[1:]:
            if span := doc.char_span(sentence.start, sentence.end, alignment_mode="expand"):
                span[0].is_sent_start = True
    found = (doc.char_span(e.start, e.end, e.type, alignment_mode="expand") for e in document.entities)
    free = [span for span in found if span and not any(token.ent_type for token in span)]  # an earlier component wins
    doc.set_ents([*doc.ents, *filter_spans(free)])
    return doc


def _align(doc: Doc, words: list[Token]) -> Iterator[tuple[spacy.tokens.Token, list[Token]]]:
    """Yields each of spaCy's tokens with the words that overlap it."""
    first = last = 0
    for token in doc:
        while first < len(words) and words[first].end <= token.idx:
            first += 1
        while last < len(words) and words[last].start < token.idx + len(token):
            last += 1
        yield token, [] if token.is_space else words[first:last]


def _label(token: spacy.tokens.Token, words: list[Token]) -> None:
    start, end = token.idx, token.idx + len(token)
    labels = max(words, key=lambda word: min(word.end, end) - max(word.start, start)).labels
    if "upos" in labels:
        token.pos_ = labels["upos"]
    if tag := labels.get("xpos", labels.get("upos")):
        token.tag_ = tag
    if "feats" in labels:
        token.set_morph(labels["feats"])
    if "lemma" in labels:
        token.lemma_ = _lemma(words) if (words[0].start, words[-1].end) == (start, end) else token.text


def _lemma(words: list[Token]) -> str:
    """Words that are apart have a space between their lemmas, as do those of a contraction: "de le" for "du"."""
    lemma = words[0].labels["lemma"]
    for before, word in pairwise(words):
        lemma += (" " if word.joined or word.start > before.end else "") + word.labels["lemma"]
    return lemma


def make_component(nlp: Language, name: str, model: str | None, layers: list[str], flags: list[str]) -> Component:
    """By default the model is that of the pipeline's language, or else of each text's."""
    return Component(load(model or MODELS.get(nlp.lang), layers=layers, flags=flags))


Language.factory(
    "chaintag",
    default_config={"model": None, "layers": ["all"], "flags": []},
    assigns=["token.pos", "token.tag", "token.morph", "token.lemma", "token.is_sent_start", "doc.ents"],
    func=make_component,
)
