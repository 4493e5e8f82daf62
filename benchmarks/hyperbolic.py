"""The hyperbolic embedding on WordNet: mammals beside gensim, speed at the thesis's size, and all nouns."""

import json
import time
from dataclasses import asdict

import numpy as np

import topicgrove
from benchmarks.judge import parser
from topicgrove.taxonomy.hyperbolic.graph import Graph
from topicgrove.taxonomy.pair_lists import pairs_of

EPOCHS = 300
THESIS_PAIRS = 115_000


def fitted(pairs, **parameters):
    topicgrove.PoincareEmbedding(max_iter=1, burn_in=0).fit([("a", "b")])  # loads the kernels
    start, start_cpu = time.perf_counter(), time.process_time()
    model = topicgrove.PoincareEmbedding(**parameters).fit(pairs)
    spent = {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - start_cpu}
    return spent | asdict(model.reconstruction())


def mammals(folder, arguments):
    """gensim runs for a few epochs with its default 10 negatives, and its time is scaled to 300."""
    from gensim.models.poincare import PoincareModel

    pairs = pairs_of(folder / "wordnet_mammals.tsv").rows()
    peer = PoincareModel(pairs, size=10, burn_in=0)
    start = time.perf_counter()
    peer.train(arguments.peer_epochs, batch_size=10)
    scaled = (time.perf_counter() - start) * EPOCHS / arguments.peer_epochs
    results = {name: fitted(pairs, manifold=name, n_jobs=arguments.threads) for name in ("poincare", "lorentz")}
    return results | {"gensim_seconds_scaled": scaled, "speedup": scaled / results["poincare"]["seconds"]}


def thesis(folder, arguments):
    """As many pairs as the thesis embedded: whole lineages of nouns drawn at random."""
    direct = pairs_of(folder / "wordnet_nouns.tsv.gz").to_numpy()
    terms, numbers = np.unique(direct, return_inverse=True)
    graph = Graph.of(len(terms), *numbers.reshape(-1, 2).T).closure()
    order = np.argsort(np.random.default_rng(0).random(len(terms))[graph.narrower], kind="stable")[:THESIS_PAIRS]
    return fitted(np.column_stack([graph.narrower, graph.broader])[order], max_iter=EPOCHS, n_jobs=arguments.threads)


def nouns(folder, arguments):
    return fitted(folder / "wordnet_nouns.tsv.gz", closure=True, max_iter=arguments.epochs, n_jobs=arguments.threads)


def main():
    parts = {part.__name__: part for part in (mammals, thesis, nouns)}
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options.add_argument("--peer-epochs", type=int, default=5)
    options.add_argument("--epochs", type=int, default=120, help="for the nouns")
    arguments = options.parse_args()
    for name in arguments.parts:
        print(json.dumps({name: parts[name](arguments.shared.folder / "data" / "hypernymy", arguments)}), flush=True)


if __name__ == "__main__":
    main()
