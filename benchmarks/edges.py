"""How well each edge measure tells good edges from bad, where a corpus's labels say which is which.

Two trees are fitted, each to one half of the documents, and every topic of the first is paired with every topic one
level down in the second. So no pair shares a document, or was fitted to suit the other. A pair is good if the child's
main label is also the parent's, or if that label's documents live under this parent more than under any other of its
level. A child whose main label has under half of its documents has no clear subject, and is left out.
"""

from pathlib import Path

import numpy as np

from benchmarks.judge import parser
from topicgrove.models.artm.hierarchical import HierarchicalARTM
from topicgrove.quality.edges import EDGE_MEASURES, edge_scores
from topicgrove.quality.validation import roc_auc
from topicgrove.quality.vectors import learn_vectors
from topicgrove.tree.branches import Branches
from topicgrove.views.plots.edges import separation_figure
from topicgrove.views.plots.style import save, styled

LEVELS = (10, 50, 200)
CORPORA = ["newsgroups_en", "wikispeedia_en", "vikidia_fr"]


def fit_half(counts, document_label, seed, threads):
    """The topics, their levels, and how many documents of each label live under each."""
    model = HierarchicalARTM(LEVELS, random_state=seed, n_jobs=threads).fit(counts)
    branches = Branches(model.parents_)
    return (
        model.components_,
        branches.levels,
        branches.members(branches.homes(model.transform(counts))) @ document_label,
    )


def labelled_edges(parent_levels, parent_labels, child_levels, child_labels):
    """Parents, children, and whether each pair is good."""
    clear = child_labels.max(axis=1) >= np.maximum(child_labels.sum(axis=1) / 2, 1)
    parents, children = np.nonzero((parent_levels[:, None] + 1 == child_levels) & clear)
    label = child_labels.argmax(axis=1)[children]
    most = np.array([parent_labels[parent_levels == level].max(axis=0) for level in np.unique(parent_levels)])
    held = parent_labels[parents, label]
    leads = (held == parent_labels.max(axis=1)[parents]) | (held == most[parent_levels[parents] - 1, label])
    return parents, children, leads & (held > 0)


def validate(shared, corpus, seed, threads):
    counts = shared.counts(corpus)[0]
    labels = [document.get("label") or "" for row, document in enumerate(shared.documents(corpus)) if row % 10 != 9]
    document_label = (np.array(labels)[:, None] == sorted(set(labels) - {""})).astype(np.float32)
    halves = np.array_split(np.random.default_rng(seed).permutation(len(labels)), 2)
    (upper, *above), (lower, *below) = (fit_half(counts[rows], document_label[rows], seed, threads) for rows in halves)
    parents, children, good = labelled_edges(*above, *below)
    edges, vectors = np.column_stack([parents, len(upper) + children]), learn_vectors(counts, threads=threads)
    return edge_scores(np.vstack([upper, lower]), edges, counts, vectors, threads=threads), good


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpora", nargs="+", default=CORPORA)
    arguments.add_argument("--seeds", type=int, default=3)
    arguments.add_argument("--plots", type=Path, help="a folder for the first seed's plots, such as docs/images")
    given = arguments.parse_args()
    print("ROC AUC, mean (least-most) over the seeds")
    print(f"{'corpus':16}{'good':>6}{'bad':>7}" + "".join(f"{name:>22}" for name in EDGE_MEASURES.values()))
    for corpus in given.corpora:
        runs = [validate(given.shared, corpus, seed, given.threads) for seed in range(given.seeds)]
        auc = np.array([list(roc_auc(*run).values()) for run in runs]).T
        n_good, n_bad = np.mean([(good.sum(), (~good).sum()) for _, good in runs], axis=0)
        cells = [f"{row.mean():.3f} ({row.min():.3f}-{row.max():.3f})" for row in auc]
        print(f"{corpus:16}{n_good:6.0f}{n_bad:7.0f}" + "".join(f"{cell:>22}" for cell in cells), flush=True)
        if given.plots:
            with styled():
                figure = separation_figure(*runs[0], f"Edge measures against the labels of {corpus}")
                save(figure, given.plots / f"edges-{corpus}.png")


if __name__ == "__main__":
    main()
