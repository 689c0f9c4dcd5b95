"""Reads ahead in a source of texts, on the caller's thread, but only as far as the source keeps up."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence

from ._child import BATCH_BYTES

PATIENCE = 0.05  # seconds of waiting for the texts of one batch
PROOF = 8  # texts that must have come promptly, for each one that is read ahead
OVERHEAD = 16  # bytes of a record besides its text


def batches(texts: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    """Yields texts to send together, and whether all that was sent is due before any more is read.

    So a live feed is answered as it goes, and the texts before an exception are not lost.
    """
    prompt = math.inf if isinstance(texts, Sequence) else 0
    batch: list[str] = []
    size, start = 0, time.monotonic()
    try:
        for text in texts:
            batch.append(text)
            size += OVERHEAD + (len(text) if isinstance(text, str) else 0)
            prompt = prompt + 1 if time.monotonic() - start < PATIENCE else 0
            is_due = len(batch) * PROOF > prompt
            if is_due or size >= BATCH_BYTES:
                yield batch, is_due
                batch, size, start = [], 0, time.monotonic()
    except Exception:
        yield batch, True
        raise
    yield batch, True
