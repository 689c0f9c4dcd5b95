"""What tagging gives. Offsets are half-open, and index the document's text."""

import json
from typing import Any, NamedTuple

from ._errors import Error

_decode = json.JSONDecoder().raw_decode  # json.loads costs twice as much on a short answer


class Token(NamedTuple):
    """A word. The words of a contraction such as French "du" all have the offsets of the whole."""

    text: str
    start: int
    end: int
    labels: dict[str, str]
    """By layer, such as "upos" or "lemma"."""
    joined: bool = False
    """Whether it is written in one with the token before, as "n't" is in "don't"."""


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    tokens: list[Token]
    new_paragraph: bool = False


class Entity(NamedTuple):
    """A span that the labels mark. Its text has single spaces, whatever the document has."""

    text: str
    type: str
    layer: str
    start: int
    end: int
    confidence: float
    name: str | None = None
    """The fullest form of this name in the document."""
    value: str | None = None
    """A date, time, amount or phone in its standard form, where the text settles that."""


class Document:
    """A tagged text. Its sentences are unpacked when first used, so a reader of entities does not pay for them."""

    def __init__(self, text: str, answer: bytes) -> None:
        """The answer is the command's JSON for the text."""
        # Not cached_property, whose lock a fork may inherit while another thread holds it.
        self._sentences: list[Sentence] | None = None
        self._tokens: list[Token] | None = None
        self._json = b""  # of the sentences
        if (start := answer.find(b',"sentences":[')) >= 0:  # no string can hold this, as its quotes would be escaped
            end = answer.rindex(b',"entities":[')
            self._json, answer = answer[start + 1 : end], answer[:start] + answer[end:]
        members = _decode(answer.decode())[0]
        self.text: str = text
        self.language: str | None = members.get("language")
        self.entities: list[Entity] = [
            Entity(e["text"], e["type"], e["layer"], e["start"], e["end"], e["confidence"], e.get("name"), e.get("value"))
            for e in members["entities"]
        ]

    @property
    def sentences(self) -> list[Sentence]:
        if not self._json:
            raise Error("the document has only its entities; load the tagger without sentences=False")
        if self._sentences is None:
            self._sentences = [self._sentence(s, i == 0) for i, s in enumerate(json.loads(b"{%b}" % self._json)["sentences"])]
        return self._sentences

    def _sentence(self, s: dict[str, Any], is_first: bool) -> Sentence:
        tokens = [Token(t["text"], t["start"], t["end"], t["labels"], "joined" in t) for t in s["tokens"]]
        return Sentence(self.text[s["start"] : s["end"]], s["start"], s["end"], tokens, is_first or "new_paragraph" in s)

    @property
    def tokens(self) -> list[Token]:
        """Those of all sentences."""
        if self._tokens is None:
            self._tokens = [token for sentence in self.sentences for token in sentence.tokens]
        return self._tokens

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self._content() == other._content()

    def _content(self) -> tuple[object, ...]:
        return self.text, self.language, self.entities, self._json

    def __repr__(self) -> str:
        return f"Document(text={self.text!r}, language={self.language!r}, entities={self.entities!r})"
