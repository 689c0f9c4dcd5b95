"""What a tagger answers."""

import doctest
import itertools
import pickle
import random
import shutil
import sqlite3
import time

import pytest
from conftest import REPOSITORY, SUSAN, children, command, command_documents

import chaintag

GERMAN = "Angela Merkel ist gestern mit dem Zug nach Berlin gefahren, weil sie dort eine Rede halten wollte."
POLISH = "Wczoraj pani Małgorzata Wiśniewska pojechała do Krakowa i rozmawiała z dyrektorem banku."
TOO_LONG = "a " * (9 << 20)
SMALL_MODEL = REPOSITORY / "tagger/testdata/version1.model"


def as_json(document):
    def present(item, *without):
        return {k: v for k, v in item._asdict().items() if v is not None and v is not False and k not in without}

    sentences = [present(s, "text") | {"tokens": [present(t) for t in s.tokens]} for s in document.sentences]
    assert not sentences or sentences[0].pop("new_paragraph")
    members = {"text": document.text, "offsets": "runes", "sentences": sentences, "entities": [present(e) for e in document.entities]}
    return members | {"input": {}} | ({"language": document.language} if document.language else {})


@pytest.mark.parametrize("model", [None, "english", "german", SMALL_MODEL])
def test_documents_have_all_that_the_command_gives(model):
    english = "👋 Miller didn't pay $2.5 million on 3 May 2024.\r\n\r\nSusan\nMiller did."
    texts = [SUSAN, "", " \n", GERMAN, english, ',"entities":[ ,"sentences":[']
    with chaintag.load(model, layers=["all"]) as tagger:
        documents = list(tagger.pipe(texts))
        assert documents == [tagger.tag(text) for text in texts]
    flags = ["--layers=all", *([f"--model={model}"] if model else [])]
    assert [as_json(document) for document in documents] == command_documents([{"text": text} for text in texts], *flags)
    assert pickle.loads(pickle.dumps(documents)) == documents


def test_each_text_gets_the_model_of_its_language_unless_one_is_named(tagger):
    assert [document.language for document in tagger.pipe([SUSAN, GERMAN])] == ["en", "de"]
    with chaintag.load("english") as english:
        assert [document.language for document in english.pipe([GERMAN, POLISH])] == ["en", "en"]


def test_name_value_and_language_may_be_absent():
    entity = b'{"text":"May","type":"DATE","layer":"extra","start":0,"end":3,"confidence":1'
    bare = chaintag.Document("May", b'{"offsets":"runes","entities":[%b}]}' % entity)
    full = chaintag.Document("May", b'{"language":"en","entities":[%b,"name":"May 2021","value":"2021-05"}]}' % entity)
    assert (bare.language, bare.entities[0].name, bare.entities[0].value) == (None, None, None)
    assert (full.language, full.entities[0].name, full.entities[0].value) == ("en", "May 2021", "2021-05")


def test_offsets_index_the_str():
    pieces = ["😀", "e\u0301", "\ud83d", "\ude00", "\ufeff", "\0", "\r", "\n", "\u2028", "\x85", "\x1a", '"', "\\", " ", "語"]
    chance = random.Random(1)
    texts = ["".join(chance.choices(pieces, k=8)) + " " + SUSAN for _ in range(300)]
    with chaintag.load("english") as tagger:
        for text, document in zip(texts, tagger.pipe(texts), strict=True):
            assert document.text == text
            assert [text[t.start : t.end] for t in document.tokens[-4:]] == ["flew", "to", "Chicago", "."]
            assert text[document.entities[-1].start : document.entities[-1].end] == "Chicago"


def test_options(tmp_path):
    (tmp_path / "clients.txt").write_text("Susan Miller\n")
    with chaintag.load(layers="ner", threads=1, flags=["--names", f"CLIENT={tmp_path / 'clients.txt'}"]) as tagger:
        assert tagger.tag(SUSAN).tokens[0] == chaintag.Token("Susan", 0, 5, {"ner": "B-CLIENT"})
    with chaintag.load(sentences=False) as tagger:
        document = tagger.tag(SUSAN)
    assert [e.text for e in document.entities] == ["Susan Miller", "Chicago"]
    with pytest.raises(chaintag.Error, match="sentences=False"):
        _ = document.tokens


def test_markup(caplog):
    page = '<p title="Tom Baker">👋 <b>Susan</b> Miller flew home.</p>'
    with chaintag.load(markup="html") as tagger:
        assert [(e.text, page[e.start : e.end]) for e in tagger.tag(page).entities] == [("Susan Miller", "Susan</b> Miller")]
        assert tagger.redact(page) == '<p title="[PER]">👋 <b>[PER]</b> [PER] flew home.</p>'
        children()[0].kill()  # a new child must know its input by a bad record too
        assert [d and len(d.entities) for d in tagger.pipe([None, page], skip_bad=True)] == [None, 1]
    with chaintag.load(markup="markdown") as tagger:
        assert [e.text for e in tagger.tag("We saw **Paris**.\n\n    Chicago\n").entities] == ["Paris"]
    assert caplog.messages == []


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"model": "klingon"}, "there is no model klingon"),
        ({"model": __file__}, "test_tagger.py"),
        ({"layers": ["deps"]}, 'no layer "deps"'),
        ({"flags": ["--loud"]}, "unknown flag: --loud"),
        ({"flags": ["--from", "mail"]}, "run the command"),
        ({"markup": "mail"}, "run the command"),
        ({"binary": "/no/chaintag"}, "cannot run /no/chaintag"),
    ],
)
def test_load_says_what_is_wrong(options, cause):
    with pytest.raises(chaintag.Error, match=cause):
        chaintag.load(**options)


def test_a_model_is_found_again_after_a_change_of_folder(tmp_path, monkeypatch):
    shutil.copy(SMALL_MODEL, tmp_path / "my.model")
    monkeypatch.chdir(tmp_path)
    with chaintag.load("my.model", layers=["ner"]) as tagger:
        before = tagger.tag(SUSAN)
        monkeypatch.chdir("/")
        children()[0].kill()
        assert tagger.tag(SUSAN) == before


def test_redaction_is_the_commands(tagger, tmp_path):
    text = f'{SUSAN}\r\nMiller lives at 12 Elm Street; write to "sm@example.org".\n\n{GERMAN} 👋'
    (tmp_path / "key").write_bytes(b"\xffsecret")
    (tmp_path / "keep").write_text("Chicago")
    for options, flags in [
        ({}, []),
        ({"replace": "hash", "key": b"\xffsecret"}, ["--replace=hash", f"--key={tmp_path / 'key'}"]),
        ({"types": ["PER", "LOC"], "keep": ["Chicago"]}, ["--types=PER,LOC", f"--keep={tmp_path / 'keep'}"]),
        ({"threshold": 0.001, "replace": "number"}, ["--threshold=0.001", "--replace=number"]),
    ]:
        assert tagger.redact(text, **options) == command("--from=text", "--to=redacted", *flags, text=text)
    assert tagger.redact(SUSAN) == "[PER] flew to [LOC]."
    assert tagger.redact("Tom Baker flew home.", replace="number") == "[PER_1] flew home."
    assert tagger.redact("") == ""


def test_redaction_says_what_is_wrong(tagger):
    wrong = {'no type "PERSON"': {"types": "PERSON"}, "secret with key": {"replace": "hash"}, "every word": {"threshold": 0}}
    for cause, options in wrong.items():
        with pytest.raises(chaintag.Error, match=cause):
            tagger.redact(SUSAN, **options)
    with pytest.raises(chaintag.BadText, match="surrogate"):
        tagger.redact(b"Susan M\xfcller".decode(errors="surrogateescape"))
    with chaintag.load(layers=["lemma"]) as lemmas:
        with pytest.raises(chaintag.Error, match="mark no people"):
            lemmas.redact(SUSAN)
        assert lemmas.redact("Ask ann@example.org", types=["EMAIL"]) == "Ask [EMAIL]"


@pytest.mark.parametrize(
    "bad, kind, cause",
    [
        (POLISH, chaintag.BadText, r"Polish.*name a model in load\(\)"),
        (TOO_LONG, chaintag.BadText, "16 MiB"),
        (None, TypeError, "not NoneType"),
        (b"Hi", TypeError, "not bytes"),
    ],
    ids=["language", "long", "None", "bytes"],
)
def test_a_bad_text_breaks_neither_the_order_nor_the_child(tagger, bad, kind, cause):
    before = children()
    for call in tagger.tag, tagger.redact:
        with pytest.raises(kind, match=cause):
            call(bad)
    documents = tagger.pipe(["One", "Two", bad, "Four"])
    assert [next(documents).text, next(documents).text] == ["One", "Two"]
    with pytest.raises(kind, match=rf"^texts\[2\]: .*{cause}"):
        next(documents)
    assert [d and d.tokens[0].text for d in tagger.pipe([bad, "Two", bad, "Four"], skip_bad=True)] == [None, "Two", None, "Four"]
    assert children() == before


def test_pipe_refuses_one_text(tagger):
    with pytest.raises(TypeError, match="give one to tag"):
        tagger.pipe(SUSAN)


def numbered(count=None):
    return (f"{i} people met Susan Miller." for i in itertools.islice(itertools.count(), count))


def test_pipe_streams_far_more_than_pipes_hold(tagger):
    read = itertools.count()
    documents = tagger.pipe(text + " " * 500 for text, _ in zip(numbered(), read))
    assert [d.tokens[0].text for d in itertools.islice(documents, 10_000)] == [str(i) for i in range(10_000)]
    assert next(read) < 10_000 + (chaintag._tagger.BATCHES_AHEAD + 2) * 130
    assert tagger.tag("Left behind").tokens[0].text == "Left"
    assert tagger.tag("word      " * 120_000).tokens[-1].start == 10 * 119_999


def test_calls_may_be_nested(tagger):
    again = tagger.pipe(d.text for d in tagger.pipe(numbered(3000)))
    for i, (a, b) in enumerate(zip(again, tagger.pipe(numbered(3000)), strict=True)):
        assert a == b and a.tokens[0].text == str(i)
        assert i % 100 or tagger.tag(a.text) == a


def test_a_slow_source_is_answered_as_it_goes(tagger):
    answered = 0

    def feed():
        sent = 0
        for burst in 1, 5, 2000, 3:
            yield from ["Soon"] * burst
            time.sleep(0.1)
            yield "Late"
            sent += burst + 1
            assert answered == sent

    for _ in tagger.pipe(feed()):
        answered += 1
    assert answered == 2013


def test_the_source_is_read_on_the_callers_thread_and_its_error_comes_in_order(tagger):
    def rows():
        for i in range(500):
            yield database.execute("select 'No ' || ?", [i]).fetchone()[0]  # which only this thread may do
        raise KeyError("the source's own")

    database, texts = sqlite3.connect(":memory:"), []
    with pytest.raises(KeyError, match="the source's own"):
        texts.extend(document.text for document in tagger.pipe(rows()))
    database.close()
    assert texts == [f"No {i}" for i in range(500)]


def test_the_manual():
    pytest.importorskip("spacy")
    page = (REPOSITORY / "docs/python.md").read_text().replace("```", "")
    for text in page, chaintag.__doc__:
        result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0))
        assert result.attempted and not result.failed
