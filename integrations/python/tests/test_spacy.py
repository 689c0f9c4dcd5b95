import pytest
from conftest import SUSAN

spacy = pytest.importorskip("spacy")


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("chaintag", config=config)  # found by its entry point
    return nlp


def test_it_fills_tags_lemmas_and_entities():
    doc = pipeline()(f"👋  {SUSAN}\nShe didn't pay $5 million.")
    assert [(t.text, t.pos_, t.tag_, t.lemma_) for t in doc[1:5]] == [
        (" ", "SPACE", "_SP", " "),
        ("Susan", "PROPN", "NNP", "Susan"),
        ("Miller", "PROPN", "NNP", "Miller"),
        ("flew", "VERB", "VBD", "fly"),
    ]
    assert [(e.text, e.label_) for e in doc.ents] == [("Susan Miller", "PER"), ("Chicago", "LOC"), ("$5 million", "MONEY")]
    assert list(doc.sents)[-1].text == "She didn't pay $5 million."
    assert "Tense=Past" in doc[4].morph
    assert all(doc.has_annotation(name, require_complete=True) for name in ["POS", "TAG", "LEMMA", "ENT_IOB"])


def test_tokens_may_differ_from_the_taggers():
    nlp = pipeline()
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["Susan Miller", "couldn't", "see", "Chi", "cago"], [True, True, True, False, False]))
    assert [t.pos_ for t in doc] == ["PROPN", "AUX", "VERB", "PROPN", "PROPN"]
    assert [t.lemma_ for t in doc] == ["Susan Miller", "could not", "see", "Chi", "cago"]
    assert [e.text for e in doc.ents] == ["Susan Miller", "Chicago"]


def test_the_model_is_that_of_the_pipeline():
    assert pipeline("de")("Wir gingen.")[1].lemma_ == "gehen"
    assert not pipeline("xx", model="english", layers=["ner"])(SUSAN).has_annotation("POS")


def test_earlier_entities_stay():
    nlp = pipeline()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "BAND", "pattern": "Chicago"}])
    assert [e.label_ for e in nlp(SUSAN).ents] == ["PER", "BAND"]


def test_pipe_processes_and_saving(tmp_path):
    nlp = pipeline()
    texts = ["", " ", *(f"{i} people met Susan Miller." for i in range(200))]
    want = [nlp(text).to_json() for text in texts]
    nlp.to_disk(tmp_path)
    assert [doc.to_json() for doc in spacy.load(tmp_path).pipe(texts)] == want
    assert [doc.to_json() for doc in nlp.pipe(texts[2:], n_process=2, batch_size=50)] == want[2:]
