"""Peers that run in the product's own environment. Each returns (documents, levels) homes, -1 for none."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize


def lsa_kmeans(counts, levels, seed):
    """Top-down k-means on LSA vectors; a parent gets children in proportion to its size."""
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    vectors = normalize(TruncatedSVD(150, random_state=seed).fit_transform(weighted))
    homes = [np.zeros(len(vectors), int)]
    for size in levels:
        labels = np.zeros(len(vectors), int)
        for parent in np.unique(homes[-1]):
            rows = homes[-1] == parent
            k = np.clip(round(size * rows.mean()), 1, len(np.unique(vectors[rows], axis=0)))
            labels[rows] = labels.max() + 1 + KMeans(k, n_init=3, random_state=seed).fit_predict(vectors[rows])
        homes.append(labels)
    return np.array(homes[1:]).T


def token_lists(counts):
    """Each row of counts as the list of words that tomotopy takes."""
    return [np.repeat(row.indices, row.data).astype(str).tolist() for row in counts]


def hlda(counts, depth, threads, sweeps=100):
    """tomotopy's hierarchical LDA with its defaults."""
    import tomotopy

    model = tomotopy.HLDAModel(depth=depth + 1, seed=0)
    rows = np.flatnonzero(np.diff(counts.indptr))
    for words in token_lists(counts[rows]):
        model.add_doc(words)
    model.train(sweeps, workers=threads)
    homes = np.full((counts.shape[0], depth), -1)
    homes[rows] = [document._path[1:] for document in model.docs]
    return homes
