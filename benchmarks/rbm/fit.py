"""Fits scikit-learn's BernoulliRBM to binarised images, and prints it as JSON."""
import gzip
import json
import sys
import time

import numpy as np
import sklearn
from sklearn.neural_network import BernoulliRBM

path, (hidden, batch, epochs), rate = sys.argv[1], map(int, sys.argv[2:5]), float(sys.argv[5])
with gzip.open(path) as f:
    images = (np.frombuffer(f.read(), np.uint8, offset=16).reshape(-1, 784) >= 128).astype(np.float32)
model = BernoulliRBM(hidden, learning_rate=rate, batch_size=batch, n_iter=epochs, random_state=0)
start = time.perf_counter()
model.fit(images)
seconds = time.perf_counter() - start
assert model.components_.dtype == np.float32
json.dump({
    "Version": sklearn.__version__,
    "Seconds": seconds,
    "Weights": model.components_.T.ravel().tolist(),
    "VisibleBias": model.intercept_visible_.tolist(),
    "HiddenBias": model.intercept_hidden_.tolist(),
}, sys.stdout)
