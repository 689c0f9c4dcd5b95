import base64
import json
import os
import re
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Literal, overload

from ._batches import batches
from ._child import BINARY, ERROR, Child, Request, starting
from ._document import Document
from ._errors import BadText, Error

BATCHES_AHEAD = 2 * (os.cpu_count() or 1) + 2  # enough to keep all cores busy
RETRIES = 2  # of a text whose child has died

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_SURROGATE = re.compile("[\ud800-\udfff]")


class Tagger:
    """Tags and redacts in one child process. Get one from `load`.

    Threads may share it. A forked process, or one that unpickles it, starts a child of its own. A child that
    dies is replaced. It ends with `close` or a `with` block, when the tagger is collected, or with Python.
    """

    def __init__(self, binary: str, flags: list[str], folder: str, markup: str | None) -> None:
        self._arguments = binary, flags, folder, markup
        self._closed = False
        self._start()
        first = self._child.send([_record("")])
        if not first.wait():
            raise self._child.failure()

    def tag(self, text: str) -> Document:
        """Raises `BadText` if the command refuses the text."""
        return Document(text, _checked(text, self._ask(_record(text))))

    @overload
    def pipe(self, texts: Iterable[str], *, skip_bad: Literal[False] = False) -> Iterator[Document]: ...
    @overload
    def pipe(self, texts: Iterable[str], *, skip_bad: bool) -> Iterator[Document | None]: ...
    def pipe(self, texts: Iterable[str], *, skip_bad: bool = False) -> Iterator[Document | None]:
        """Tags on all cores, in order and in bounded memory. It reads ahead in the texts.

        A bad text raises its error after all documents before it. With skip_bad, None stands in its place.
        """
        if isinstance(texts, str | bytes):
            raise TypeError("pipe takes many texts; give one to tag")
        return self._documents(texts, skip_bad)

    def redact(
        self,
        text: str,
        *,
        types: Iterable[str] = (),
        replace: Literal["type", "number", "hash"] = "type",
        key: bytes | str = b"",
        keep: Iterable[str] = (),
        threshold: float | None = None,
    ) -> str:
        """Returns the text with its personal data replaced, as "chaintag tag --to redacted" does with these options.

        Numbers start again in each call. For stand-ins that agree across calls, use replace="hash" and a secret key.
        """
        if isinstance(text, str) and _SURROGATE.search(text):
            raise BadText("the text has a lone surrogate, which could hide a name; decode it with its true encoding")
        if threshold == 0:
            raise Error("threshold 0 would hide every word; give a probability above 0")
        secret = base64.b64encode(key.encode() if isinstance(key, str) else key).decode()
        options = {"types": _names(types), "replace": replace, "key": secret, "keep": _names(keep), "threshold": threshold}
        answer = self._ask(_record(text, b',"redact":' + _encode(options).encode()))
        return str(json.loads(_checked(text, answer))["redacted"])

    def close(self) -> None:
        """Ends the child. Documents stay usable."""
        with starting:
            self._closed = True
        self._end_child()

    def __enter__(self) -> "Tagger":  # noqa: PYI034, as Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type["Tagger"], tuple[str, list[str], str, str | None]]:
        return Tagger, self._arguments

    def _documents(self, texts: Iterable[str], skip_bad: bool) -> Iterator[Document | None]:
        for index, (text, answer) in enumerate(self._stream(texts)):
            if not answer.startswith(ERROR):
                yield Document(text, answer)
            elif skip_bad:
                yield None
            else:
                raise _refusal(text, answer, f"texts[{index}]: ")

    def _stream(self, texts: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        sent: deque[tuple[list[str], Request]] = deque()
        for batch, is_due in batches(texts):
            if batch:
                sent.append((batch, self._send([_record(text) for text in batch])))
            while len(sent) > (0 if is_due else BATCHES_AHEAD):
                oldest, request = sent.popleft()
                answers = request.wait()
                yield from zip(oldest, answers)
                for i in range(len(answers), len(oldest)):  # one at a time, in case one of them was the cause of death
                    yield oldest[i], self._ask(request.lines[i])

    def _ask(self, line: bytes) -> bytes:
        for _ in range(1 + RETRIES):
            request = self._send([line])
            if answers := request.wait():
                return answers[0]
        raise request.child.failure()

    def _send(self, lines: list[bytes]) -> Request:
        with starting:
            if self._closed:
                raise Error("the tagger is closed; load another")
            if self._child.ended:
                self._end_child()
                self._start()
            return self._child.send(lines)

    def _start(self) -> None:
        self._child = Child(*self._arguments)
        self._end_child = weakref.finalize(self, self._child.kill)


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    layers: Iterable[str] = (),
    markup: Literal["html", "markdown"] | None = None,
    sentences: bool = True,
    threads: int | None = None,
    flags: Iterable[str] = (),
    binary: str | os.PathLike[str] = BINARY,
) -> Tagger:
    """Starts a tagger, or raises `Error` with the reason.

    Args:
        model: a language such as "german", or a file. By default each text gets the model of its language.
        layers: those to give, such as ["ner", "lemma"] or ["all"]. By default, the model's usual ones.
        markup: how the texts are written. Only what a reader sees is tagged, and offsets index the source.
        sentences: False leaves documents with only their entities, which is faster.
        threads: how many cores `pipe` uses. By default, all.
        flags: more of "chaintag tag", such as ["--names", "ORG=clients.txt"].
        binary: a chaintag command to run in place of the package's own.
    """
    flags = _names(flags)
    if markup not in (None, "html", "markdown") or any(flag.split("=")[0] == "--from" for flag in flags):
        raise Error('a tagger reads plain text, or the markup="html" or "markdown"; for mail and other files, run the command')
    all_flags = [] if model is None else [f"--model={os.fspath(model)}"]
    all_flags += [f"--layers={layer}" for layer in _names(layers)]
    all_flags += [f"--threads={threads or 0}", *flags, "--field=text", "--to=answers", "--omit=text,input"]
    if not sentences:
        all_flags.append("--omit=sentences")
    return Tagger(os.fspath(binary), all_flags, os.getcwd(), markup)  # the folder is where a later child will find the same files


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _record(text: object, more: bytes = b"") -> bytes:
    if not isinstance(text, str):
        return b'{"text":[]}'  # which is refused in its turn
    try:
        quoted = _encode(text).encode()
    except UnicodeEncodeError:
        quoted = _encode(_SURROGATE.sub("\ufffd", text)).encode()
    return b'{"text":%b%b}' % (quoted, more)


def _checked(text: object, answer: bytes) -> bytes:
    if answer.startswith(ERROR):
        raise _refusal(text, answer)
    return answer


def _refusal(text: object, answer: bytes, place: str = "") -> Exception:
    if not isinstance(text, str):
        return TypeError(f"{place}a text must be a str, not {type(text).__name__}")
    reason = re.sub(r"^[^:]*:\d+: ", "", json.loads(answer)["error"])  # the child's line is of no use
    reason = re.sub(r"(?<= )--(key|replace|threshold)\b", r"\1", reason).replace(" with -m", " in load()")
    return BadText(place + reason)
