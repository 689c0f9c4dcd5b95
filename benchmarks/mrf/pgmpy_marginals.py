"""Times pgmpy on all marginals of UAI models.

Each line of standard input is a JSON request {"path", "method", "limit", "sample"},
and gets one line in reply: {"seconds", "projected", "marginals"} or {"error"}.
Reading the file, applying the evidence and splitting the model into components
are not timed. Elimination answers one variable at a time, in random order. After
"sample" seconds it stops, and the time for all variables is projected.
"""

import json
import logging
import os
import random
import resource
import signal
import sys
import time
import warnings

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"
warnings.simplefilter("ignore")

import networkx as nx
from pgmpy.factors.discrete import DiscreteFactor
from pgmpy.inference import BeliefPropagation, VariableElimination

try:
    from pgmpy.models import DiscreteMarkovNetwork
except ImportError:  # its name up to pgmpy 1.0
    from pgmpy.models import MarkovNetwork as DiscreteMarkovNetwork

logging.disable(logging.WARNING)
MEMORY = 4 << 30


def read(path):
    """Returns a Markov network for each connected part that evidence leaves."""
    with open(path) as f:
        words = iter(f.read().split()[1:])
    with open(path + ".evid") as f:
        pairs = [int(w) for w in f.read().split()[1:]]
    evidence = dict(zip(pairs[::2], pairs[1::2]))

    def counted(convert):
        return [convert(next(words)) for _ in range(int(next(words)))]

    card = counted(int)
    factors = {}
    for scope in [counted(int) for _ in range(int(next(words)))]:
        factor = DiscreteFactor([str(v) for v in scope], [card[v] for v in scope], counted(float))
        factor.reduce([(str(v), evidence[v]) for v in scope if v in evidence])
        key = frozenset(factor.variables)
        if key:
            factors[key] = factors[key] * factor if key in factors else factor
    graph = nx.Graph()
    for scope in factors:
        graph.update(nx.complete_graph(sorted(scope)))
    models = []
    for part in nx.connected_components(graph):
        model = DiscreteMarkovNetwork()
        model.add_nodes_from(sorted(part))
        model.add_edges_from(graph.subgraph(part).edges)
        model.add_factors(*[f for scope, f in factors.items() if scope <= part])
        models.append(model)
    return models


def elimination(models):
    engines = [VariableElimination(model) for model in models]
    queries = [(engine, v) for engine in engines for v in engine.model.nodes]
    random.Random(0).shuffle(queries)
    for engine, v in queries:
        yield v, engine.query([v], show_progress=False)


def junction_tree(models):
    for model in models:
        if len(model.nodes) == 1:  # BeliefPropagation needs an edge
            yield from elimination([model])
            continue
        engine = BeliefPropagation(model)
        engine.calibrate()
        beliefs = sorted(engine.get_clique_beliefs().values(), key=lambda b: b.values.size)
        for v in model.nodes:
            belief = next(b for b in beliefs if v in b.variables)
            yield v, belief.marginalize([u for u in belief.variables if u != v], inplace=False)


def time_marginals(request):
    models = read(request["path"])
    method = {"elimination": elimination, "junction tree": junction_tree}[request["method"]]
    marginals, total = {}, sum(len(model.nodes) for model in models)
    signal.setitimer(signal.ITIMER_PROF, request["limit"])  # the signal kills
    start = time.process_time()
    for v, f in method(models):
        marginals[v] = (f.values / f.values.sum()).tolist()
        if time.process_time() - start > request["sample"]:
            break
    seconds = (time.process_time() - start) * total / len(marginals)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return json.dumps({"seconds": seconds, "projected": len(marginals) < total, "marginals": marginals}, allow_nan=False)


# A child takes each request, so that pgmpy is imported once and can be stopped.
for line in sys.stdin:
    child = os.fork()
    if child == 0:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        try:
            reply = time_marginals(json.loads(line))
        except Exception as e:
            reply = json.dumps({"error": f"{type(e).__name__}: {e}"[:60]})
        print(reply, flush=True)
        os._exit(0)
    _, status = os.waitpid(child, 0)
    if status != 0:
        print(json.dumps({"error": "out of time"}), flush=True)
