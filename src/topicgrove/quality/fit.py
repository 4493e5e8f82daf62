"""How well topics predict documents, by document completion: shares from half of the tokens, likelihood of the rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.jit import kernel
from topicgrove.quality.cooccurrence import counts_of
from topicgrove.quality.lists import distributions
from topicgrove.shards.matrix import Shard
from topicgrove.shards.workers import Workers

# Topics are mixed with so much of the term frequencies that sparse and smoothed models can be compared.
BACKGROUND_SHARE = 0.02
PRIOR_TOKENS = 2.0  # spread over all topics, so that a short document's shares are not taken at their word
ROUNDS = 30


@dataclass(frozen=True)
class Fit:
    perplexity: float  # lower is better
    log_likelihood: float  # of the hidden tokens together
    hidden_tokens: float
    unknown_share: float  # of all tokens: those whose term the model does not know, which are left out


def held_out_fit(
    topic_term: Any,
    counts: Any,
    frequencies: Any = None,
    *,
    languages: Any = None,
    seed: int = 0,
    threads: int | None = None,
) -> Fit:
    """Complete the documents of `counts`, which the topics must not have been trained on.

    `frequencies` holds each term's count in the training documents. Give it when comparing models, so that they are
    scored on the same tokens; by default it is the mean of the topics. With each term's language in `languages`,
    a document is known to be in one of them, and its tokens are predicted among that one's terms.
    """
    topics, counts = distributions(topic_term), counts_of(counts)
    topics = topics[topics.any(axis=1)]
    background = topics.sum(axis=0) if frequencies is None else np.ravel(frequencies)
    check_columns(topics.shape[1], counts=counts.n_columns, frequencies=len(background))
    if not len(topics):
        raise InputError("Every topic is empty. Give a row of probabilities or counts for each.")
    background = distributions([background])[0]
    if languages is not None:
        check_columns(topics.shape[1], languages=len(languages))
        for own in (np.asarray(languages) == language for language in np.unique(languages)):
            topics[:, own], background[own] = distributions(topics[:, own]), distributions([background[own]])[0]
    term_topic = np.ascontiguousarray(((1 - BACKGROUND_SHARE) * topics + BACKGROUND_SHARE * background).T)
    known = background > 0

    def complete(shard: Shard) -> np.ndarray:
        whole = np.ceil(shard.data).astype(np.int64)
        seen_share = np.random.default_rng([seed, shard.first_row]).binomial(whole, 0.5) / whole
        seen, hidden = (shard.data * known[shard.indices] * share for share in (seen_share, 1 - seen_share))
        scratch = np.zeros((2, len(topics)), np.float32)
        log_likelihood = _complete(shard.indptr, shard.indices, seen, hidden, term_topic, *scratch)
        return np.array([log_likelihood, hidden.sum()])

    log_likelihood, hidden = sum(Workers.of(threads).map(complete, counts.shards), np.zeros(2)).tolist()
    if not hidden:
        raise InputError("The held-out documents have too few terms that the topics know. Give more documents.")
    unknown_share = counts.column_totals[~known].sum() / counts.column_totals.sum()
    return Fit(float(np.exp(-log_likelihood / hidden)), log_likelihood, hidden, float(unknown_share))


def check_columns(n_terms: int, **widths: int) -> None:
    for name, width in widths.items():
        if width != n_terms:
            raise InputError(
                f"The topics have {n_terms} terms, but the {name} have {width}. "
                "Give a row per topic and per document, with the same terms in the same columns. "
                "The matrix of gensim's corpus2csc needs `.T`."
            )


@kernel
def _complete(
    indptr: np.ndarray,
    terms: np.ndarray,
    seen: np.ndarray,
    hidden: np.ndarray,
    term_topic: np.ndarray,
    shares: np.ndarray,
    pull: np.ndarray,
) -> float:
    """Σ hidden · ln p(term | document), with each document's shares θ found by EM on what is `seen`."""
    n_topics, log_likelihood = len(shares), 0.0
    for row in range(len(indptr) - 1):
        for topic in range(n_topics):
            shares[topic] = 1 / n_topics
        for step in range(ROUNDS + 1):
            tokens, total = hidden if step == ROUNDS else seen, PRIOR_TOKENS
            for entry in range(indptr[row], indptr[row + 1]):
                if tokens[entry] > 0:
                    weights, probability = term_topic[terms[entry]], np.float32(1e-30)
                    for topic in range(n_topics):
                        probability += weights[topic] * shares[topic]
                    if step == ROUNDS:
                        log_likelihood += tokens[entry] * np.log(probability)
                        continue
                    total += tokens[entry]
                    ratio = np.float32(tokens[entry] / probability)
                    for topic in range(n_topics):
                        pull[topic] += ratio * weights[topic]
            for topic in range(n_topics):
                shares[topic] = (shares[topic] * pull[topic] + PRIOR_TOKENS / n_topics) / total
                pull[topic] = 0
    return log_likelihood
