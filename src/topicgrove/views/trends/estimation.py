"""From the documents' shares and one axis to each topic's shares, slope and tests."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.views.trends.axis import Axis
from topicgrove.views.trends.columns import indicators, standardised
from topicgrove.views.trends.findings import FALSE_DISCOVERIES
from topicgrove.views.trends.regression import Estimates, Regression, false_discovery_rates
from topicgrove.views.trends.table import Slope, TopicTrend


def estimate_trends(
    names: dict[str, str],
    shares: sparse.csr_array,
    axis: Axis,
    covariates: Sequence[sparse.csr_array],
    weights: np.ndarray,
) -> list[TopicTrend]:
    """`names` has the id and name of each column of `shares`, which is (documents, topics)."""
    weights = weights / weights.mean()
    overall = weights @ shares / len(weights)
    means, differences = _by_value(shares, axis.places, covariates, weights)
    share, low, high = means.as_shares(overall)
    elsewhere = (means.values - differences.values).clip(0, 1)
    # Slopes and single values are two families of tests, each with half of the allowed rate.
    families = 1 if axis.numbers is None else 2
    q = (families * false_discovery_rates(differences.p_values())).clip(max=1)
    slopes: Sequence[Slope | None] = [None] * len(names)
    if axis.numbers is not None:
        line = _slopes(shares, axis.numbers, covariates, weights)
        change, margin = line.values[0], line.margins[0]
        slope_q = (families * false_discovery_rates(line.p_values()[0])).clip(max=1)
        slopes = [Slope(*_rounded(own)) for own in np.column_stack([change, change - margin, change + margin, slope_q])]
    return [
        TopicTrend(
            id,
            name,
            float(overall[topic]),
            share=_rounded(share[:, topic]),
            low=_rounded(low[:, topic]),
            high=_rounded(high[:, topic]),
            elsewhere=_rounded(elsewhere[:, topic]),
            q=_rounded(q[:, topic]),
            slope=slope,
            direction=("rising" if slope.change > 0 else "falling") if slope and slope.q <= FALSE_DISCOVERIES else None,
        )
        for topic, ((id, name), slope) in enumerate(zip(names.items(), slopes, strict=True))
    ]


def _by_value(
    shares: sparse.csr_array, places: np.ndarray, covariates: Sequence[sparse.csr_array], weights: np.ndarray
) -> tuple[Estimates, Estimates]:
    """Each value's share at the collection's mean of the covariates, and how far that is above the other values'."""
    sizes = np.bincount(places, weights)
    own = np.eye(len(sizes))
    usual = np.concatenate([np.zeros(0), *(weights @ block / len(weights) for block in covariates)])
    others = (1 - own) * sizes
    differences = own - others / others.sum(axis=1, keepdims=True)
    contrasts = np.block([[own, np.tile(usual, (len(own), 1))], [differences, np.zeros((len(own), len(usual)))]])
    estimates = _estimated([indicators(places), *covariates], weights, shares, contrasts)
    return estimates[: len(own)], estimates[len(own) :]


def _slopes(
    shares: sparse.csr_array, numbers: np.ndarray, covariates: Sequence[sparse.csr_array], weights: np.ndarray
) -> Estimates:
    blocks = [standardised(numbers), indicators(np.zeros(len(numbers), int)), *covariates]
    return _estimated(blocks, weights, shares, np.eye(1, sum(block.shape[1] for block in blocks)) / numbers.std())


def _estimated(
    blocks: list[sparse.csr_array], weights: np.ndarray, shares: sparse.csr_array, contrasts: np.ndarray
) -> Estimates:
    regression = Regression(sparse.hstack(blocks, format="csr"), weights)
    if regression.freedom < 2:
        raise InputError(
            f"{len(weights):,} documents are too few for so many values. Choose coarser columns, or fewer."
        )
    if not regression.can_estimate(contrasts / np.abs(contrasts).max()):
        raise InputError(
            "The columns to adjust for already tell some value of the column to compare by, so their effects cannot be "
            "told apart. Adjust for fewer."
        )
    return regression.estimate(shares, contrasts)


def _rounded(values: np.ndarray) -> list[float]:
    return [float(f"{value:.6g}") for value in values]
