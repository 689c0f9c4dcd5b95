"""Sorts the words of a spaCy package into classes by their vectors.

    python vector_classes.py PACKAGE/vocab > german.tsv

A line has a word and its class at each level. The commonest words come first.
"""

import sys

from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from spacy.vocab import Vocab

LEVELS = (32, 128, 512, 2048)
DIMENSIONS = 128


def main(folder: str) -> None:
    vocab = Vocab().from_disk(folder)
    directions = normalize(PCA(DIMENSIONS, random_state=0).fit_transform(normalize(vocab.vectors.data)))
    levels = [KMeans(classes, random_state=0, n_init=1).fit_predict(directions) for classes in LEVELS]
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key]
        if word.split() == [word]:
            print(word, *(level[row] for level in levels), sep="\t")


if __name__ == "__main__":
    main(sys.argv[1])
