from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse


@pytest.fixture(scope="session")
def planted():
    """Three parents with two children each. A child has ten terms of its own, and ten in common with its sibling."""
    rng = np.random.default_rng(0)
    children = np.zeros((6, 90))
    for child, row in enumerate(children):
        row[10 * (child // 2) :][:10] = np.linspace(1.2, 1, 10)
        row[30 + 10 * child :][:10] = np.linspace(1.6, 1.4, 10)
    children /= children.sum(axis=1, keepdims=True)
    counts = sparse.csr_array([rng.multinomial(20, children[document % 6]) for document in range(600)])
    topic_term = np.vstack([children.reshape(3, 2, -1).mean(axis=1), children])
    return SimpleNamespace(topic_term=topic_term, parents=np.array([-1, -1, -1, 0, 0, 1, 1, 2, 2]), counts=counts)
