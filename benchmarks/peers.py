"""The peers' side of the benchmarks. Each task prints its result as JSON."""
import json
import re
import resource
import sys
import time
from importlib import metadata


def blocks(path):
    """Yields each sentence as rows of fields, holding one at a time."""
    rows = []
    with open(path, newline="\n") as lines:
        for line in lines:
            if line != "\n":
                rows.append(line[:-1].split("\t"))
            elif rows:
                yield rows
                rows = []


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def task_versions():
    def version(name):
        try:
            return metadata.version(name)
        except metadata.PackageNotFoundError:
            return "(missing)"

    return {"versions": ", ".join(f"{name} {version(name)}" for name in ("python-crfsuite", "spaCy", "en_core_web_sm"))}


def task_train(items, model, algorithm, parameters):
    import pycrfsuite

    result = {"iterations": [], "objectives": []}

    class Trainer(pycrfsuite.BaseTrainer):
        def message(self, message):
            if message.startswith("Loss: "):
                result["iterations"].append(time.perf_counter() - start)
                result["objectives"].append(float(message.split()[1]))
            elif message.startswith("Number of features: "):
                result["weights"] = int(message.split()[-1])

    trainer = Trainer(algorithm, json.loads(parameters))
    interpreter = peak_memory()
    for rows in blocks(items):
        trainer.append([row[1:] for row in rows], [row[0] for row in rows])
    start = time.perf_counter()
    trainer.train(model)
    return {**result, "bytes": peak_memory() - interpreter}


def task_tag(items, model, output):
    import pycrfsuite

    sequences = [pycrfsuite.ItemSequence([row[1:] for row in rows]) for rows in blocks(items)]
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    start = time.perf_counter()
    labels = [tagger.tag(sequence) for sequence in sequences]
    seconds = time.perf_counter() - start
    with open(output, "w") as f:
        f.writelines(label + "\n" for sentence in labels for label in sentence)
    return {"seconds": seconds}


def task_seqeval(path):
    from seqeval.metrics import f1_score

    sentences = [[" ".join(row).split() for row in rows] for rows in blocks(path)]
    return {"f1": f1_score(*([[row[column] for row in rows] for rows in sentences] for column in (-2, -1)))}


def task_conllu(path):
    """Counts the sentences with a new id, words numbered in order, and tokens that spell the text."""
    import conllu

    valid = set()
    with open(path) as f:
        for sentence in conllu.parse_incr(f):
            text, covered = "", 0
            for token in sentence:
                first, last = token["id"][::2] if isinstance(token["id"], tuple) else (token["id"], token["id"])
                if first > covered:
                    text += token["form"] + ("" if (token["misc"] or {}).get("SpaceAfter") == "No" else " ")
                    covered = last
            ids = [token["id"] for token in sentence if isinstance(token["id"], int)]
            if ids == list(range(1, covered + 1)) and text.split() == sentence.metadata["text"].split():
                valid.add(sentence.metadata["sent_id"])
    return {"sentences": len(valid)}


def paragraphs(path, separator):
    with open(path) as f:
        return [text for text in re.split(separator, f.read()) if text.strip()]


def task_spacy_speed(path):
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "lemmatizer"])
    texts = paragraphs(path, "\n")
    nlp("This warms it up.")
    start = time.perf_counter()
    for _ in nlp.pipe(texts, batch_size=64):
        pass
    return {"seconds": time.perf_counter() - start}


def task_spacy_tag(path):
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["lemmatizer"])
    return [
        [{"text": t.text, "upos": t.pos_, "xpos": t.tag_, "ner": f"{t.ent_iob_}-{t.ent_type_}"} for t in sentence if not t.is_space]
        for doc in nlp.pipe(paragraphs(path, "\n\n"), batch_size=64)
        for sentence in doc.sents
    ]


json.dump(globals()["task_" + sys.argv[1]](*sys.argv[2:]), sys.stdout)
