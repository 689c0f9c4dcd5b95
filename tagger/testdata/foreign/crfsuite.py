"""Asks python-crfsuite for the answers that the tests compare with.

    crfsuite.py record          trains journeys.crfsuite and writes journeys.json
    crfsuite.py answer MODEL    answers for the sequences on standard input
"""
import json
import sys

import pycrfsuite

TRAINING = [
    "Petra/B-PER Thorne/I-PER flew/O to/O Dravia/B-LOC",
    "Osk/B-LOC welcomed/O Zoë/B-PER Voss/I-PER",
    "Voss/B-PER left/O Port/B-LOC Quenby/I-LOC at/O 10:30/O",
    "we/O sailed/O to/O Port/B-LOC Osk/I-LOC",
]
TEST = ["Zoë Thorne sailed to Port Dravia", "Marlo flew to Quenby at 10:30", "Osk"]


def features(words, t):
    word = words[t]
    item = {
        "bias": 1.0,
        "word": word.lower(),
        "title": word.istitle(),
        "length": len(word) / 10,
        "endings": [word[-1:], word[-2:]],
    }
    if t > 0:
        item["-1"] = {"word": words[t - 1].lower(), "title": words[t - 1].istitle()}
    return item


def answer(path, sequences):
    tagger = pycrfsuite.Tagger()
    tagger.open(path)
    for items in sequences:
        labels = tagger.tag(items)
        yield {
            "items": items,
            "labels": labels,
            "probability": tagger.probability(labels),
            "marginals": [{y: tagger.marginal(y, t) for y in tagger.labels()} for t in range(len(items))],
        }


def record():
    trainer = pycrfsuite.Trainer(params={"c2": 0.1}, verbose=False)
    for line in TRAINING:
        words, labels = zip(*(token.split("/") for token in line.split()))
        trainer.append([features(words, t) for t in range(len(words))], labels)
    trainer.train("journeys.crfsuite")
    sequences = [[features(words, t) for t in range(len(words))] for words in map(str.split, TEST)]
    with open("journeys.json", "w") as f:
        print(json.dumps(list(answer("journeys.crfsuite", sequences))), file=f)


if sys.argv[1] == "record":
    record()
else:
    json.dump(list(answer(sys.argv[2], json.load(sys.stdin))), sys.stdout)
