"""Trees against corpus labels: every model from both starts beside the peers, then leaf topics and stability."""

import json
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

import topicgrove as tg
from benchmarks.judge import CACHE, Shared, parser
from benchmarks.peers.clusters import hlda, lsa_kmeans
from benchmarks.running import peer
from topicgrove.models.registry import configured

LEVELS = (10, 50, 200)
SHOWN_LEVELS = ",".join(map(str, LEVELS))
FLAT = 50
ENGLISH, MULTILINGUAL = "all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"
# name: the corpus, the language that is kept, and the column that is read as text
CORPORA = {
    "newsgroups_en": ("newsgroups_en", "en", "text"),
    "wikispeedia_en": ("wikispeedia_en", "en", "text"),
    "vikidia_fr": ("vikidia_fr", "fr", "text"),
    "libreoffice_en": ("libreoffice_help_parallel", "en", "text"),
    "libreoffice_ru": ("libreoffice_help_parallel", "ru", "text"),
    "newsgroups_titles": ("newsgroups_en", "en", "title"),
}
SHAPES = {"hartm": LEVELS, "nhdp": LEVELS, "hdp": None, "lda": FLAT, "plsa": FLAT}


@dataclass(frozen=True)
class Corpus:
    name: str
    shared: Shared
    threads: int

    @cached_property
    def documents(self):
        source, language, column = CORPORA[self.name]
        chosen = [document for document in self.shared.documents(source) if document["lang"] == language]
        return chosen if column == "text" else [own | {"text": own[column], "title": ""} for own in chosen]

    @property
    def encoder(self):
        return ENGLISH if self.documents[0]["lang"] == "en" else MULTILINGUAL

    @cached_property
    def counts(self):
        return self.shared.counts(self.name, lambda: self.documents)

    @cached_property
    def order(self):
        """The row of each document when the held-out tenth is stacked under the others."""
        return np.argsort(np.argsort(np.arange(len(self.documents)) % 10 == 9, kind="stable"))

    @cached_property
    def all_counts(self):
        return sparse.vstack(self.counts[:2]).tocsr()[self.order]

    def grove(self, model="hartm", start="graph", seed=0, rows=None):
        """Built from ids, titles and texts alone."""
        documents = self.documents if rows is None else [self.documents[row] for row in rows]
        unlabelled = [{key: document[key] for key in ("id", "title", "text")} for document in documents]
        estimator = configured(model, SHAPES[model], start=start, random_state=seed, n_jobs=self.threads)
        return tg.build(unlabelled, model=estimator, progress=False)

    def scores(self, homes):
        """Of paths as text, or of a (documents, levels) array."""
        judge = self.shared.yardstick
        paths = [judge.split_path(own) if isinstance(own, str) else tuple(own[own >= 0]) for own in homes]
        found = judge.label_scores(paths, [judge.split_path(document.get("label")) for document in self.documents])
        return found["ami_best"], found["tree_f1"]

    def bigartm(self, python):
        files = self.shared.count_files(self.name, lambda: self.documents)[:2]
        return peer(python, "big_artm", f"bigartm-{self.name}", self.threads, *files, SHOWN_LEVELS, 20)


def row(corpus, who, runs):
    figures = [
        f"{np.mean(own):.3f}" + (f" ± {np.std(own):.3f}" if len(own) > 1 else "") for own in zip(*runs, strict=True)
    ]
    print(f"| {corpus.name} | {who} | {' | '.join(figures)} |", flush=True)


def models(corpus, arguments):
    for contender in arguments.models:
        groves = (corpus.grove(*contender.split(":"), seed=seed) for seed in range(arguments.seeds))
        row(corpus, contender, [corpus.scores(grove.documents["path"]) for grove in groves])


def lsa(corpus, arguments):
    for who, counts in (("", corpus.all_counts), (", on our counts", corpus.grove().model_counts.csr())):
        runs = [corpus.scores(lsa_kmeans(counts, LEVELS, seed)) for seed in range(arguments.seeds)]
        row(corpus, f"LSA with k-means{who}", runs)


def bigartm(corpus, arguments):
    row(corpus, "BigARTM hARTM", [corpus.scores(corpus.bigartm(arguments.bigartm)["homes"][corpus.order])])


def bertopic(corpus, arguments):
    texts = CACHE / f"{corpus.name}.texts.json"
    texts.write_text(json.dumps([document["text"] for document in corpus.documents]), "utf-8")
    given = texts, corpus.encoder, CACHE / f"{corpus.name}.vectors.npz", SHOWN_LEVELS
    homes = peer(arguments.bertopic, "ber_topic", f"bertopic-{corpus.name}", corpus.threads, *given)["homes"]
    row(corpus, "BERTopic, outliers reassigned", [corpus.scores(homes)])


def tomotopy(corpus, _):
    row(corpus, "tomotopy hLDA", [corpus.scores(hlda(corpus.all_counts, len(LEVELS), corpus.threads))])


def leaves(corpus, arguments):
    """Perplexity, NPMI and diversity of the leaves, on the counts that BigARTM had."""
    (train, test, _), judge = corpus.counts, corpus.shared.yardstick

    def measures(topic_term):
        return judge.perplexity(topic_term, train, test), judge.npmi(topic_term, train), judge.diversity(topic_term)

    fits = (
        tg.HierarchicalARTM(LEVELS, random_state=s, n_jobs=corpus.threads).fit(train) for s in range(arguments.seeds)
    )
    row(
        corpus,
        "hartm leaves",
        [measures(np.delete(fit.components_, fit.parents_[fit.parents_ >= 0], 0)) for fit in fits],
    )
    if arguments.bigartm:
        row(corpus, "BigARTM leaves", [measures(corpus.bigartm(arguments.bigartm)["topic_term"])])


def stability(corpus, arguments):
    """AMI of top-level homes between groves of different 90% samples, on the documents that both hold."""
    n = len(corpus.documents)

    @cache
    def homes(seed):
        rows = np.sort(np.random.default_rng(seed).choice(n, round(0.9 * n), replace=False))
        paths = corpus.grove(seed=seed, rows=rows).documents["path"]
        return {row: path.split("/")[0] for row, path in zip(rows, paths, strict=True)}

    def agreement(one, other):
        both = sorted(one.keys() & other.keys())
        return [adjusted_mutual_info_score([one[row] for row in both], [other[row] for row in both])]

    row(corpus, "stability", [agreement(homes(a), homes(b)) for a in range(max(arguments.seeds, 2)) for b in range(a)])


PARTS = {part.__name__: part for part in (models, lsa, bigartm, bertopic, tomotopy, leaves, stability)}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options.add_argument(
        "--models", nargs="+", default=[f"{m}:{start}" for m in SHAPES for start in ("graph", "random")]
    )
    options.add_argument("--seeds", type=int, default=3)
    for environment in ("bigartm", "bertopic"):
        options.add_argument(f"--{environment}", metavar="PYTHON", help="the Python of that peer's environment")
    given = options.parse_args()
    for name in given.corpora:
        own = Corpus(name, given.shared, given.threads)
        for part in given.parts:
            if getattr(given, part, True):  # a peer without its environment is passed over
                PARTS[part](own, given)
