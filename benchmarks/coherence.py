"""Coherence beside gensim's: the seconds that each takes, and the largest difference in any topic's value.

Each is timed from what its users hold (a bag-of-words corpus or matrix; lists of words for windows) to the scores.
"""

import re
import time

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy import sparse
from stopwordsiso import stopwords

from benchmarks.judge import parser
from topicgrove.models.artm.lda import LDA
from topicgrove.quality.coherence import coherence
from topicgrove.quality.lists import top_terms
from topicgrove.quality.windows import Sequences, Windows

# gensim's name, ours, and gensim's default window.
MEASURES = [("u_mass", "u_mass", None), ("c_npmi", "npmi", 10), ("c_uci", "pmi", 10), ("c_v", "c_v", 110)]


def prepare(documents):
    stop = stopwords(documents[0]["lang"])
    texts = [[w for w in re.findall(r"[^\W\d_]{3,}", d["text"].lower()) if w not in stop] for d in documents]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=5, no_above=0.5)
    bags = [dictionary.doc2bow(text) for text in texts]
    columns, data = np.array([entry for bag in bags for entry in bag]).T
    counts = sparse.csr_array((data, columns, np.cumsum([0, *map(len, bags)])), shape=(len(bags), len(dictionary)))
    return texts, dictionary, bags, counts


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="newsgroups_en")
    arguments.add_argument("--documents", type=int, help="use only the first so many")
    arguments.add_argument("--topics", type=int, default=100)
    arguments.add_argument("--measures", nargs="+", default=[name for name, _, _ in MEASURES])
    given = arguments.parse_args()
    texts, dictionary, bags, counts = prepare(given.shared.documents(given.corpus)[: given.documents])
    vocabulary = [dictionary[column] for column in range(len(dictionary))]
    top = top_terms(LDA(given.topics, max_iter=10, n_jobs=given.threads).fit(counts).components_)
    words = [[vocabulary[column] for column in columns] for columns in top]

    def ours(measure, window, n_documents=None):
        reference = Windows(Sequences.of(texts[:n_documents], vocabulary), window) if window else counts
        return coherence(top, reference, measure, threads=given.threads)

    print(f"{given.corpus}: {len(texts):,} documents, {sum(map(len, texts)):,} words, {len(top)} topics")
    print("measure  gensim s  ours s  ratio  largest difference")
    for theirs, measure, window in (row for row in MEASURES if row[0] in given.measures):
        ours(measure, window, 1)  # loads the kernel
        began = time.perf_counter()
        found = ours(measure, window)
        between = time.perf_counter()
        source = {"texts": texts} if window else {"corpus": bags}
        peer = CoherenceModel(topics=words, dictionary=dictionary, coherence=theirs, processes=given.threads, **source)
        expected = peer.get_coherence_per_topic()
        own_seconds, peer_seconds = between - began, time.perf_counter() - between
        print(
            f"{theirs:7}  {peer_seconds:8.2f}  {own_seconds:6.3f}  {peer_seconds / own_seconds:5.0f}  "
            f"{np.abs(found - expected).max():.0e}",
            flush=True,
        )


if __name__ == "__main__":
    main()
