"""The steps of regularised EM (Vorontsov and Potapenko 2015). Matrices are float32 and padded to lanes.

    p_tdw = norm_t(φ_wt θ_td)    θ_td = norm_t(Σ_w n_dw p_tdw + r_td)    φ_wt = norm_w(Σ_d n_dw p_tdw + r_wt)

Here φ is `term_topic` and θ is `doc_topic`.
"""

import numpy as np

from topicgrove.jit import kernel
from topicgrove.models.lanes import WIDTH, add_product, load, spread, store, total

# Probabilities under this become zero, which keeps their products clear of slow subnormal numbers.
TINY = np.float32(1e-16)
# Added to p(w|d), so that a term which none of a document's topics can explain is passed over.
FLOOR = np.float32(1e-24)
ZERO = np.float32(0)


@kernel
def update_documents(
    indptr: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    term_topic: np.ndarray,
    scale: np.ndarray,
    offset: np.ndarray,
    rounds: int,
    doc_topic: np.ndarray,
    updated: np.ndarray,
    probability: np.ndarray,
) -> None:
    """The E step: `rounds` times, θ_td = norm_t(scale_t n_td + offset_dt). `offset` has one row, or one a document.

    The result goes to `updated`. `doc_topic` ends one round behind it, and `probability` holds each entry's p(w|d)
    under that θ, which is what the M step needs. A document that regularisers would empty is spared them.
    """
    for doc in range(len(indptr) - 1):
        own_offset = min(doc, len(offset) - 1)
        for done in range(rounds):
            for topic in range(updated.shape[1]):
                if done:
                    doc_topic[doc, topic] = updated[doc, topic]
                updated[doc, topic] = 0
            _add_gradient(indptr[doc], indptr[doc + 1], terms, counts, term_topic, doc_topic, doc, updated, probability)
            plain = regularised = ZERO
            for topic in range(updated.shape[1]):
                updated[doc, topic] *= doc_topic[doc, topic]
                plain += updated[doc, topic]
                regularised += max(updated[doc, topic] * scale[topic] + offset[own_offset, topic], ZERO)
            for topic in range(updated.shape[1]):
                share = (updated[doc, topic] * scale[topic] + offset[own_offset, topic]) / (regularised + FLOOR)
                share = share if regularised > 0 and plain > 0 else updated[doc, topic] / (plain + FLOOR)
                updated[doc, topic] = share if share > TINY else ZERO


@kernel
def _add_gradient(
    start: int,
    stop: int,
    terms: np.ndarray,
    counts: np.ndarray,
    term_topic: np.ndarray,
    doc_topic: np.ndarray,
    doc: int,
    out: np.ndarray,
    probability: np.ndarray,
) -> None:
    """out_dt += Σ_w n_dw φ_wt / p(w|d), four terms at a time so that their sums overlap in the processor."""
    last = stop - 1
    for a in range(start, stop, 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        term_a, term_b, term_c, term_d = terms[a], terms[b], terms[c], terms[d]
        sum_a = sum_b = sum_c = sum_d = spread(ZERO)
        for lane in range(0, out.shape[1], WIDTH):
            shares = load(doc_topic, doc, lane)
            sum_a = add_product(sum_a, shares, load(term_topic, term_a, lane))
            sum_b = add_product(sum_b, shares, load(term_topic, term_b, lane))
            sum_c = add_product(sum_c, shares, load(term_topic, term_c, lane))
            sum_d = add_product(sum_d, shares, load(term_topic, term_d, lane))
        p_a, p_b, p_c, p_d = total(sum_a) + FLOOR, total(sum_b) + FLOOR, total(sum_c) + FLOOR, total(sum_d) + FLOOR
        probability[a], probability[b], probability[c], probability[d] = p_a, p_b, p_c, p_d
        ratio_a = spread(counts[a] / p_a)
        ratio_b = spread(counts[b] / p_b if b > a else ZERO)
        ratio_c = spread(counts[c] / p_c if c > b else ZERO)
        ratio_d = spread(counts[d] / p_d if d > c else ZERO)
        for lane in range(0, out.shape[1], WIDTH):
            sums = add_product(load(out, doc, lane), ratio_a, load(term_topic, term_a, lane))
            sums = add_product(sums, ratio_b, load(term_topic, term_b, lane))
            sums = add_product(sums, ratio_c, load(term_topic, term_c, lane))
            store(out, doc, lane, add_product(sums, ratio_d, load(term_topic, term_d, lane)))


@kernel
def add_counts(terms: np.ndarray, gradient: np.ndarray, term_topic: np.ndarray, term_counts: np.ndarray) -> None:
    """n_wt += φ_wt Σ_d n_dw θ_td / p(w|d), where `gradient` holds the sum for each of `terms`."""
    for row in range(len(terms)):
        term = terms[row]
        for lane in range(0, term_topic.shape[1], WIDTH):
            before = load(term_counts, term, lane)
            store(term_counts, term, lane, add_product(before, load(gradient, row, lane), load(term_topic, term, lane)))


@kernel
def normalise(term_counts: np.ndarray, modality: np.ndarray, totals: np.ndarray, term_topic: np.ndarray) -> None:
    """φ_wt = norm_w(n_wt) within each modality. `totals`, (modalities, topics), comes in as zeros."""
    for term in range(len(term_counts)):
        own = modality[term]
        for topic in range(term_counts.shape[1]):
            totals[own, topic] += max(term_counts[term, topic], ZERO)
    for own in range(len(totals)):
        for topic in range(totals.shape[1]):
            totals[own, topic] = 1 / totals[own, topic] if totals[own, topic] > 0 else 0
    for term in range(len(term_counts)):
        own = modality[term]
        for topic in range(term_counts.shape[1]):
            value = np.float32(term_counts[term, topic] * totals[own, topic])
            term_topic[term, topic] = value if value > TINY else ZERO
