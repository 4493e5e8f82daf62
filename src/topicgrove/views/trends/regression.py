"""Weighted least squares of many topics' shares on one design, with standard errors that suit shares.

A topic's share is near 0 in most documents and large in a few, so each usual standard error fails somewhere: the
robust one when a small group happens to hold none of the topic, and the pooled one when it holds a single such
document. Both are computed, and the larger is taken.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

CONFIDENCE = 0.95
_CHUNK = 2**13  # documents whose residuals are held at once


@dataclass(frozen=True)
class Estimates:
    """Arrays are (contrasts, topics), unless said otherwise."""

    values: np.ndarray
    robust: np.ndarray  # the sandwich variance, with MacKinnon and White's HC2 correction
    spread: np.ndarray  # (contrasts,): the variance if every residual's were 1
    freedom: np.ndarray  # (contrasts,): the effective number of documents that each rests on, less one
    residual: np.ndarray  # (topics,): the residuals' variance

    def __getitem__(self, contrasts: slice) -> "Estimates":
        own = self.values[contrasts], self.robust[contrasts], self.spread[contrasts], self.freedom[contrasts]
        return Estimates(*own, self.residual)

    @property
    def errors(self) -> np.ndarray:
        # The floor is the rounding of stored shares.
        return np.sqrt(np.maximum(self.robust, self.spread[:, None] * np.maximum(self.residual, 1e-12)))

    @property
    def margins(self) -> np.ndarray:
        """Half the width of each confidence interval."""
        return special.stdtrit(self.freedom, (1 + CONFIDENCE) / 2)[:, None] * self.errors

    def p_values(self) -> np.ndarray:
        """Two-sided, of each value against 0."""
        return 2 * special.stdtr(self.freedom[:, None], -np.abs(self.values) / np.maximum(self.errors, 1e-30))

    def as_shares(self, overall: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The values within 0 and 1, and Wilson's interval at the effective number of documents."""
        share = self.values.clip(0, 1)
        usual = np.maximum(overall * (1 - overall), 1e-12)
        dispersion = self.residual / usual
        own = self.robust / np.maximum(share * (1 - share), usual)
        k = special.ndtri((1 + CONFIDENCE) / 2) ** 2 * np.maximum(own, self.spread[:, None] * dispersion)
        centre, half = (share + k / 2) / (1 + k), np.sqrt(k * share * (1 - share) + k**2 / 4) / (1 + k)
        return share, (centre - half).clip(0, share), (centre + half).clip(share, 1)


class Regression:
    """`design` is (documents, terms), and may have columns that repeat one another."""

    def __init__(self, design: sparse.csr_array, weights: np.ndarray) -> None:
        self._design, self._weights = design, weights
        self._weighted = sparse.csr_array(design * weights[:, None])
        self._gram = (design.T @ self._weighted).toarray()
        self._inverse = np.linalg.pinv(self._gram, rcond=1e-11, hermitian=True)
        self.freedom = design.shape[0] - round(float(np.sum(self._gram * self._inverse)))

    def can_estimate(self, contrasts: np.ndarray) -> bool:
        return bool(np.allclose(contrasts @ self._inverse @ self._gram, contrasts, atol=1e-4))

    def estimate(self, shares: sparse.csr_array, contrasts: np.ndarray) -> Estimates:
        """`shares` is (documents, topics), and `contrasts` (contrasts, terms) weighs the coefficients."""
        coefficients = self._inverse @ sum((self._weighted[own].T @ shares[own]).toarray() for own in self._chunks())
        robust, (spread, squared) = np.zeros((len(contrasts), shares.shape[1])), np.zeros((2, len(contrasts)))
        residual, informative = np.zeros(shares.shape[1]), 0.0
        for rows in self._chunks():
            design, solved = self._design[rows], self._weighted[rows] @ self._inverse
            free = (1 - (design * solved).sum(axis=1)).clip(min=0)  # 1 - leverage
            squares = (shares[rows].toarray() - design @ coefficients) ** 2
            influence = (self._weighted[rows] @ (self._inverse @ contrasts.T)) ** 2
            robust += influence.T @ (squares / np.maximum(free, 1e-6)[:, None])
            spread += influence.sum(axis=0)
            squared += (influence**2).sum(axis=0)
            residual += self._weights[rows] @ squares
            informative += self._weights[rows] @ free
        # Satterthwaite's count, so that a group of one or two documents proves nothing.
        freedom = (spread**2 / squared - 1).clip(0.1, self.freedom)
        return Estimates(contrasts @ coefficients, robust, spread, freedom, residual / informative)

    def _chunks(self) -> Iterator[slice]:
        return (slice(start, start + _CHUNK) for start in range(0, self._design.shape[0], _CHUNK))


def false_discovery_rates(p_values: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's adjusted p-values, in the same shape."""
    order = np.argsort(p_values, axis=None)[::-1]
    adjusted = np.empty(p_values.size)
    adjusted[order] = np.minimum.accumulate(p_values.ravel()[order] * p_values.size / np.arange(p_values.size, 0, -1))
    return adjusted.reshape(p_values.shape)
