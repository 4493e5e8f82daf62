"""Sparse rows as directions."""

import numpy as np
from scipy import sparse


def unit_rows(matrix: sparse.sparray) -> sparse.csr_array:
    """float32 rows of length one; a row of zeros stays so."""
    matrix = matrix.copy()  # `power` sorts the indices in place, and another matrix may share them
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return sparse.csr_array(matrix * (1 / np.maximum(lengths, 1e-12))[:, None], dtype=np.float32)
