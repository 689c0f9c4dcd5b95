"""The child process: "chaintag tag", which answers each line of JSON with one."""

import contextlib
import io
import logging
import os
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import IO, cast

from ._errors import Error

BINARY = os.path.join(os.path.dirname(__file__), "chaintag.exe" if sys.platform == "win32" else "chaintag")

BATCH_BYTES = 64 << 10  # of the lines that are sent at once
PIPE_BYTES = 1 << 20
MESSAGE_LINES = 20  # of standard error, in an exception

# The command takes its first bytes for the signature of a kind of file, so those must not be a record's.
BLANK_LINE = b" " * 511 + b"\n"

ERROR = b'{"error":'

# The answer says why a record was skipped, the input is always JSON lines, and Python has no --help.
IDLE_MESSAGES = ("warning: skipped ", "warning: <stdin>: read as jsonl", "Run 'chaintag ")

starting = threading.RLock()
"""Held while a child starts, and through a fork, so that a forked process knows every pipe that it has inherited."""

_children: "weakref.WeakSet[Child]" = weakref.WeakSet()


class Request:
    """Lines that were sent together, and the answers that have come."""

    def __init__(self, child: "Child", lines: list[bytes]) -> None:
        self.child, self.lines = child, lines
        self.is_written = False
        self.answers: list[bytes] = []

    @property
    def is_answered(self) -> bool:
        return len(self.answers) == len(self.lines)

    def wait(self) -> list[bytes]:
        """Returns an answer for each line, or fewer if the child has ended."""
        self.child.wait_until(lambda: self.is_answered)
        return self.answers


class Child:
    """Any thread may send to it. Each pipe has a thread of its own, so no caller can block one, or be interrupted in mid-line.

    The process ends when its input does, so it does not outlive Python, however that ends.
    """

    def __init__(self, binary: str, flags: Sequence[str], folder: str | None = None, markup: str | None = None) -> None:
        self.ended = False
        self._progress = threading.Condition()
        self._unsent: SimpleQueue[Request | None] = SimpleQueue()
        self._unanswered: deque[Request] = deque()
        self._messages: list[str] = []
        self._fault = ""  # of the answers
        command = [binary, "tag", "--offsets=runes", *flags, f"--from={markup or 'jsonl'}", "--skip-bad"]
        folder = folder if folder and os.path.isdir(folder) else None
        pipe = subprocess.PIPE
        with starting:
            try:  # in a session of its own, since Ctrl-C is for Python to act on
                self._process = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, start_new_session=True)
            except OSError as error:
                raise Error(f"cannot run {binary}: {error.strerror}; install the package with pip, or name another binary") from error
            self._pipes = cast(list[IO[bytes]], [self._process.stdin, self._process.stdout, self._process.stderr])
            _children.add(self)
        self._listener = threading.Thread(target=self._read_messages, args=[self._pipes[2]], daemon=True)
        self._listener.start()
        threading.Thread(target=self._read_answers, args=[self._pipes[1]], daemon=True).start()
        threading.Thread(target=self._write, args=[self._pipes[0]], daemon=True).start()

    def send(self, lines: list[bytes]) -> Request:
        """Does not wait. No line may be blank or hold a line end."""
        request = Request(self, lines)
        self._unsent.put(request)
        return request

    def wait_until(self, holds: Callable[[], bool]) -> None:
        """Also returns once the child has ended."""
        with self._progress:
            self._progress.wait_for(lambda: holds() or self.ended)

    def finish(self) -> None:
        """Ends the input, and waits for the last answer."""
        self._unsent.put(None)
        self.wait_until(lambda: self.ended)
        if self._process.returncode or self._fault:
            raise self.failure()

    def kill(self) -> None:
        self._unsent.put(None)
        self._process.kill()
        self._process.wait()

    def failure(self) -> Error:
        """Says why it has ended."""
        status = self._process.returncode
        how = f"chaintag was killed by signal {-status}" if status < 0 else f"chaintag ended with status {status}"
        message = "\n".join(self._messages).removeprefix("chaintag: ")
        return Error(self._fault or (f"{message} ({how})" if message else how))

    def _write(self, pipe: IO[bytes]) -> None:
        _widen(pipe)
        with pipe, contextlib.suppress(OSError):  # if the process has died, the reader will say so
            pipe.write(BLANK_LINE)
            while request := self._unsent.get():
                self._unanswered.append(request)
                rest = memoryview(b"\n".join([*request.lines, b""]))
                while rest:
                    rest = rest[pipe.write(rest) :]
                request.is_written = True
                self._notify()

    def _read_answers(self, pipe: IO[bytes]) -> None:
        _widen(pipe)
        try:
            unended: list[bytes] = []
            while chunk := pipe.read(PIPE_BYTES):
                *lines, rest = chunk.split(b"\n")
                if lines:
                    lines[0] = b"".join([*unended, lines[0]])
                    unended.clear()
                    self._hand_out(lines)
                unended.append(rest)
        except (Error, MemoryError) as error:
            self._fault = str(error) or "there is not enough memory for chaintag's answer"
            self.kill()
        finally:
            pipe.close()
            self._unsent.put(None)
            self._process.wait()
            self._listener.join()
            self.ended = True
            self._notify()

    def _hand_out(self, answers: list[bytes]) -> None:
        while answers:
            if not self._unanswered:
                raise Error("chaintag gave more answers than there were records")
            request = self._unanswered[0]
            missing = len(request.lines) - len(request.answers)
            request.answers += answers[:missing]
            answers = answers[missing:]
            if request.is_answered:
                self._unanswered.popleft()
                self._notify()

    def _notify(self) -> None:
        with self._progress:
            self._progress.notify_all()

    def _read_messages(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in io.BufferedReader(cast(io.RawIOBase, pipe)):
                message = line.decode(errors="replace").rstrip()
                if message.startswith(IDLE_MESSAGES):
                    continue
                if message.startswith("warning: "):
                    logging.getLogger("chaintag").warning("chaintag: %s", message)
                elif len(self._messages) < MESSAGE_LINES:
                    self._messages.append(message)

    def _disown(self) -> None:
        """Leaves the process to the parent, after a fork."""
        self._process.returncode = 0
        self.ended, self._progress = True, threading.Condition()
        for pipe in self._pipes:
            pipe.close()


def _widen(pipe: IO[bytes]) -> None:
    """Lets the command work on while a busy caller keeps the pipe's thread from running."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):  # a user has only so much room in pipes
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def _after_fork() -> None:
    for child in _children:
        child._disown()
    starting.release()


if sys.platform != "win32":
    os.register_at_fork(before=starting.acquire, after_in_parent=starting.release, after_in_child=_after_fork)
