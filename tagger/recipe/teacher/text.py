"""Chooses the paragraphs to label, best first."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator

from gold import Sentence
from workspace import UNSPACED, Workspace, read

LEFT_OUT = ("novels.txt.gz", "drcd-traditional.txt.gz")
ENDS_AS_PROSE = re.compile(r"[.!?。！？][\"»”」)]?$")
JUNK = re.compile(r"[|{}<>=\\_\ufffd\x00-\x1f]|https?:|&\w+;|[(（] ?[,;，；)）]|[:：] ?[)）]|^[\W\d]{3}|^[»),.;:*]")
MIN_BYTES, MAX_BYTES = 40, 4000


def terms(text: str, language: str) -> list[str]:
    """Returns the words of a text or, where no spaces show them, its pairs of letters."""
    return re.findall(r"(?=([^\W\d]{2}))" if language in UNSPACED else r"[^\W\d]+", text)


def is_simplified(text: str) -> bool:
    han = "".join(re.findall("[\u4e00-\u9fff]", text))
    return han.encode("gb2312", "replace").count(b"?") <= len(han) / 100


def is_prose(text: str, language: str) -> bool:
    return (
        MIN_BYTES <= len(text.encode()) <= MAX_BYTES
        and ENDS_AS_PROSE.search(text) is not None
        and JUNK.search(text) is None
        and not text[0].islower()
        and (language != "zh" or is_simplified(text))
    )


def paragraphs(space: Workspace, language: str, train: list[Sentence]) -> Iterator[str]:
    """Yields, each time, the paragraph with the most words for its length that are common in the text but seldom labelled."""
    worth: dict[str, float] = {}
    for path in sorted((space.data / f"text-{language}").glob("*.txt.gz")):
        if path.name not in LEFT_OUT:
            lines = (" ".join(line.split()) for line in read(path).split("\n"))
            worth |= {line: 1.3 if "news" in path.name else 1 for line in lines if is_prose(line, language)}

    space_between = "" if language in UNSPACED else " "
    labelled = Counter(t for s in train if s.language == language for t in terms(space_between.join(s.words), language))
    vocabulary = {text: sorted(set(terms(text, language))) for text in worth}
    counts = Counter(term for some in vocabulary.values() for term in some)

    def familiarity(text: str) -> float:
        return sum(term in labelled for term in vocabulary[text]) / (1 + len(vocabulary[text]))

    def gain(text: str) -> float:
        novelty = sum(min(counts[t], 8) * (1 + t[0].isupper()) / (1 + labelled[t]) ** 2 for t in vocabulary[text])
        return worth[text] * novelty / (len(text.encode()) + 100)

    # The least familiar tenth is mostly lists and other languages. Gains only fall, so a stale one is a bound.
    heap = sorted((-gain(text), text) for text in sorted(worth, key=familiarity)[len(worth) // 10 :])
    while heap:
        _, text = heapq.heappop(heap)
        fresh = (-gain(text), text)
        if heap and fresh > heap[0]:
            heapq.heappush(heap, fresh)
        else:
            labelled.update(vocabulary[text])
            yield text
