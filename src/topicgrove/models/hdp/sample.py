"""Which tokens the sampler trains on: all of them, short of a few giant documents or a giant collection."""

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.models.weights import TermWeights
from topicgrove.shards.matrix import ShardedMatrix

# The chain keeps about 25 bytes a token. Beyond this many, it trains on a random sample of the documents.
MOST_TOKENS = 2**25
# So that one book does not decide the topics of a thousand notes, a document counts for at most so many times the
# 90th percentile of lengths, or this share of the collection if that is more.
LONGEST_RELATIVE = 10
LONGEST_SHARE = 0.005
LONGEST = 2**20
# A mean weight under this is the rounding error of a logarithm that should be 0.
NO_WEIGHT = 1e-5


def length_factors(lengths: np.ndarray) -> np.ndarray:
    """What each document's counts are multiplied by in training: 1, or less for a giant."""
    usual = LONGEST_RELATIVE * np.quantile(lengths[lengths > 0], 0.9, method="lower")
    limit = min(max(usual, LONGEST_SHARE * np.minimum(lengths, usual).sum()), LONGEST)
    return limit / np.maximum(lengths, limit)


def training_counts(counts: ShardedMatrix, rng: np.random.Generator) -> sparse.csr_array:
    """The counts of the training documents. Giants are thinned evenly, so that their tokens stay whole."""
    lengths = np.concatenate([shard.csr().ceil().sum(axis=1, dtype=np.float64) for shard in counts.shards])
    factors = length_factors(lengths)
    order = rng.permutation(np.flatnonzero(lengths))
    rows = np.sort(order[np.cumsum((lengths * factors)[order]) <= MOST_TOKENS])
    sample = counts.take(rows)
    for row in np.flatnonzero(factors[rows] < 1):
        entries = sample.data[sample.indptr[row] : sample.indptr[row + 1]]
        tokens = np.ceil(entries, dtype=np.float64)
        kept = np.diff(np.floor(np.cumsum(tokens * factors[rows[row]])), prepend=0)
        entries[:] = kept * (entries / tokens)
    sample.eliminate_zeros()
    return sample


def token_weights(counts: ShardedMatrix, weights: TermWeights) -> np.ndarray:
    """The weight of one token of each entry."""
    per_token = np.concatenate([weights.per_token(shard) for shard in counts.shards])
    if per_token.mean() < NO_WEIGHT:
        raise weightless(weights)
    return per_token


def weightless(weights: TermWeights) -> InputError:
    return InputError(
        f"With {weights.scheme} weights no term has any weight, because all documents hold the same terms. "
        "Use the weights 'one', or add documents."
    )
