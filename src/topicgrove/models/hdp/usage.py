"""Which of a nonparametric model's topics are in use."""

import numpy as np
from scipy import special

# There are always some newborn or dying topics of a few tokens. This part of a typical topic's size sets them apart.
IN_USE = 0.02


def in_use(sizes: np.ndarray) -> np.ndarray:
    """A mask over topics of these sizes. The typical size is that of a random token's topic, as a geometric mean."""
    shares = sizes / sizes.sum()
    return shares >= IN_USE * np.exp(-special.entr(shares).sum())
