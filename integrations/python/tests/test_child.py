"""The life of the child process."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from conftest import SUSAN, children, wait_until

import chaintag

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def keeps_order(tagger, word, count):
    texts = [f"{word}{i} met Susan Miller." for i in range(count)]
    return [d.tokens[0].text for d in tagger.pipe(texts)] == [f"{word}{i}" for i in range(count)]


def test_threads_share_one_child_for_every_call(tagger):
    def work(n):
        for i in range(20):
            assert tagger.tag(f"{n}{i} left.").tokens[0].text == f"{n}{i}"
            assert tagger.redact(f"{SUSAN} {n}", types=["PER"]) == f"[PER] flew to Chicago. {n}"
        assert keeps_order(tagger, "abcdefgh"[n] * 3, 2000)

    before = children()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert len(before) == 1 and children() == before


def test_a_forked_process_has_a_child_of_its_own(tagger):
    before, stop = children(), threading.Event()

    def keep_busy():
        while not stop.is_set():
            assert keeps_order(tagger, "busy", 200)

    def forked():
        assert [d.tokens[0].text for d in begun] == [str(i) for i in range(1, 1500)]
        assert keeps_order(tagger, "forked", 100) and len(children()) == 1
        tagger.close()

    begun = tagger.pipe([f"{i} left." + " " * 300 for i in range(1500)])
    next(begun)
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_busy)
        try:
            for _ in range(4):
                process = multiprocessing.get_context("fork").Process(target=forked, daemon=True)
                process.start()
                process.join(60)
                assert process.exitcode == 0
        finally:
            stop.set()
        busy.result()
    assert len(list(begun)) == 1499 and children() == before


def test_a_pool_of_processes_takes_a_tagger(tagger):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(tagger.tag, [SUSAN]) == [tagger.tag(SUSAN)]


def test_a_dead_child_is_replaced(tagger):
    want = tagger.tag(SUSAN)
    children()[0].kill()
    assert tagger.tag(SUSAN) == want
    got = []
    for document in tagger.pipe([f"{i} left." + " " * 300 for i in range(6000)]):
        if len(got) in (0, 3000):
            children()[0].kill()
        got.append(document.tokens[0].text)
    assert got == [str(i) for i in range(6000)] and len(children()) == 1


def test_a_text_that_always_kills_the_child_raises_in_its_turn(wrapper):
    with chaintag.load(binary=wrapper('sed -un "/poison/q;p" | "$TAG" "$@"; echo out of memory >&2; exit 3')) as tagger:
        documents = tagger.pipe(["One", "poison", "Three"], skip_bad=True)
        assert next(documents).text == "One"
        with pytest.raises(chaintag.Error, match=r"out of memory \(chaintag ended with status 3\)"):
            next(documents)
        assert tagger.tag(SUSAN).entities


def test_an_interrupted_call_leaves_the_others_their_own_answers(tagger):
    (child,) = children()
    child.suspend()
    handler = signal.signal(signal.SIGUSR1, signal.default_int_handler)  # a shell's background job ignores SIGINT
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
        tagger.tag(" " * 3_000_000)  # more than the pipe holds
    signal.signal(signal.SIGUSR1, handler)
    child.resume()
    assert tagger.tag(SUSAN).tokens[0].text == "Susan" and children() == [child]


def test_closing_or_dropping_a_tagger_leaves_nothing():
    wait_until(lambda: threading.active_count() == 1)
    files = psutil.Process().num_fds()
    closed, dropped = chaintag.load(), chaintag.load()
    document, documents = dropped.tag(SUSAN), closed.pipe([SUSAN] * 100_000)
    next(documents)
    closed.close()
    closed.close()
    del dropped
    assert children() == [] and document.tokens
    with pytest.raises(chaintag.Error, match="closed"):
        list(documents)
    wait_until(lambda: threading.active_count() == 1 and psutil.Process().num_fds() <= files)


@pytest.mark.parametrize("end", ["pass", "raise KeyError", "os._exit(0)", "os.kill(os.getpid(), 9)"])
def test_the_child_ends_with_python_though_a_fork_lives_on(end):
    script = f"""
import chaintag, os, sys
tagger = chaintag.load()
if os.fork() == 0:
    sys.stdin.read()
    sys.exit()
print(tagger._child._process.pid, flush=True)
{end}
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        pid = int(python.stdout.readline())
        python.wait()

        def has_ended():
            try:
                return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return True

        wait_until(has_ended)
        python.communicate(timeout=60)  # the fork too can exit


def test_a_fork_while_a_thread_unpacks_a_document(tagger, monkeypatch):
    first, second = tagger.pipe([SUSAN, SUSAN])
    inside, forked = threading.Event(), threading.Event()
    monkeypatch.setattr(first, "_sentence", lambda *_: inside.set() or forked.wait())
    threading.Thread(target=lambda: first.sentences).start()
    inside.wait()
    process = multiprocessing.get_context("fork").Process(target=lambda: second.tokens, daemon=True)
    process.start()
    forked.set()
    process.join(30)
    assert process.exitcode == 0
