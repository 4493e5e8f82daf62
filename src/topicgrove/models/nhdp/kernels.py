"""The local step of the nested HDP (Paisley, Wang, Blei and Jordan 2015), one document at a time.

A `row` holds exp(B_iw) for one node i over the document's terms, so that every inner loop runs along the terms. The
elementary functions are spelled out because LLVM cannot vectorise a call into the C library.
"""

import numpy as np

from topicgrove.jit import kernel

F = np.float32

# A document's own Dirichlet process over siblings, and the Beta prior of a term's stopping at a node: the paper's.
BETA = 1.0
GAMMA_STOP, GAMMA_PASS = 2 / 3, 4 / 3
# The paper stops at 1e-3, which left documents with 11 nodes rather than 18 and cost 0.5% in held-out perplexity.
SELECTION_TOLERANCE = 1e-4
LOCAL_TOLERANCE = 1e-3
LOCAL_ROUNDS = 50
# What a term's probability counts as before any node is chosen.
NOTHING = 1e-30
# exp(Ϝ(x)) vanishes as exp(-1/x). Cutting the exponent off keeps products clear of subnormal numbers.
LOWEST_EXPONENT = -30.0


@kernel
def select_subtree(
    terms: np.ndarray,
    counts: np.ndarray,
    term_node: np.ndarray,
    reading: np.ndarray,
    node_scale: np.ndarray,
    child_starts: np.ndarray,
    popularity: np.ndarray,
    rows: np.ndarray,
    links: np.ndarray,
    scores: np.ndarray,
    chosen: np.ndarray,
    mixture: np.ndarray,
) -> int:
    """Grow a subtree greedily, and return its size. `chosen` gets its places among the candidates.

    A candidate has a row, `links` (its node, and its parent's place in `chosen` or -1) and `scores` (its prior log
    weight P_j, a bound on its gain in L, and the round in which that bound was exact). Gains only shrink as the
    subtree grows, so a candidate is looked at again only when its old gain would win.
    """
    n_terms, likelihood = len(terms), 0.0
    for entry in range(n_terms):
        mixture[0, entry], mixture[1, entry] = NOTHING, 1 / NOTHING
        likelihood += counts[entry] * np.log(NOTHING)
    first_stick, next_stick = _digamma(1.0) - _digamma(1 + BETA), _digamma(BETA) - _digamma(1 + BETA)
    stop, go_on = _digamma(GAMMA_STOP) - _digamma(GAMMA_STOP + GAMMA_PASS), _digamma(GAMMA_PASS) - _digamma(GAMMA_STOP)
    n_candidates, parent, prior = 0, -1, first_stick + stop
    for size in range(len(chosen)):
        first, last = child_starts[parent + 1], child_starts[parent + 2]
        _read_rows(terms, term_node, reading, node_scale, first, last, rows, n_candidates)
        for node in range(first, last):
            links[n_candidates, 0], links[n_candidates, 1] = node, size - 1
            scores[n_candidates, 0], scores[n_candidates, 1], scores[n_candidates, 2] = prior, np.inf, -1
            n_candidates += 1
        while True:
            best, highest = -1, -np.inf
            for place in range(n_candidates):
                if scores[place, 1] + popularity[links[place, 0]] > highest:
                    best, highest = place, scores[place, 1] + popularity[links[place, 0]]
            if best < 0:
                return size
            weight = F(np.exp(scores[best, 0]))
            if scores[best, 2] == size:
                break
            gain = F(0)
            for entry in range(n_terms):
                gain += counts[entry] * _log(F(1) + weight * rows[best, entry] * mixture[1, entry])
            scores[best, 1], scores[best, 2] = gain, size
        chosen[size] = best
        if size and scores[best, 1] < SELECTION_TOLERANCE * abs(likelihood):
            return size + 1
        for entry in range(n_terms):
            mixture[0, entry] += weight * rows[best, entry]
            mixture[1, entry] = F(1) / mixture[0, entry]
        likelihood += scores[best, 1]
        parent, prior = links[best, 0], scores[best, 0] + go_on + first_stick + stop
        scores[best, 1] = -np.inf
        for place in range(n_candidates):
            if links[place, 1] == links[best, 1]:
                scores[place, 0] += next_stick
    return len(chosen)


@kernel
def fit_subtree(
    counts: np.ndarray, rows: np.ndarray, links: np.ndarray, chosen: np.ndarray, held: np.ndarray, ratio: np.ndarray
) -> float:
    """Alternate ν_iw = norm_i(exp(B_iw + P_i)) and P, and return the document's length.

    The rows of `held` end as c_i and exp(P_i), and `ratio` as n_w / Σ_i exp(B_iw + P_i).
    """
    size, n_terms, length = len(chosen), len(counts), 0.0
    for entry in range(n_terms):
        length += counts[entry]
    for node in range(size):
        held[0, node], held[1, node] = 0, 1
    for done in range(LOCAL_ROUNDS):
        if done:
            _weigh(links, chosen, held)
        for entry in range(n_terms):
            ratio[entry] = NOTHING
        for node in range(size):
            row, weight = chosen[node], F(held[1, node])
            for entry in range(n_terms):
                ratio[entry] += weight * rows[row, entry]
        for entry in range(n_terms):
            ratio[entry] = counts[entry] / ratio[entry]
        change = 0.0
        for node in range(size):
            row, total = chosen[node], F(0)
            for entry in range(n_terms):
                total += ratio[entry] * rows[row, entry]
            change += abs(total * held[1, node] - held[0, node])
            held[0, node] = total * held[1, node]
        if change < LOCAL_TOLERANCE * length:
            break
    return length


@kernel
def _weigh(links: np.ndarray, chosen: np.ndarray, held: np.ndarray) -> None:
    """exp(P_i) from c_i, by the sticks over siblings and the stop probabilities; scaled so that the largest is 1."""
    size, highest = len(chosen), -np.inf
    own, weight, below, stick, rest, passing = held[0], held[1], held[2], held[3], held[4], held[5]
    for node in range(size):
        below[node] = 0
    for node in range(size - 1, -1, -1):
        if links[chosen[node], 1] >= 0:
            below[links[chosen[node], 1]] += own[node] + below[node]
    for node in range(size):
        mass, later = own[node] + below[node], BETA
        for other in range(size):
            if links[chosen[other], 1] == links[chosen[node], 1] and _precedes(own, below, node, other):
                later += own[other] + below[other]
        whole = _digamma(1 + mass + later)
        stick[node], rest[node] = _digamma(1 + mass) - whole, _digamma(later) - whole
    for node in range(size):
        parent = links[chosen[node], 1]
        path = stick[node] + (passing[parent] if parent >= 0 else 0)
        for other in range(size):
            if links[chosen[other], 1] == parent and _precedes(own, below, other, node):
                path += rest[other]
        path -= _digamma(GAMMA_STOP + GAMMA_PASS + own[node] + below[node])
        weight[node], passing[node] = path + _digamma(GAMMA_STOP + own[node]), path + _digamma(GAMMA_PASS + below[node])
        highest = max(highest, weight[node])
    for node in range(size):
        weight[node] = np.exp(max(weight[node] - highest, LOWEST_EXPONENT))


@kernel
def _precedes(own: np.ndarray, below: np.ndarray, a: int, b: int) -> bool:
    mass_a, mass_b = own[a] + below[a], own[b] + below[b]
    return (mass_a > mass_b) | ((mass_a == mass_b) & (a < b))


@kernel
def _read_rows(
    terms: np.ndarray,
    term_node: np.ndarray,
    reading: np.ndarray,
    node_scale: np.ndarray,
    first: int,
    last: int,
    rows: np.ndarray,
    start: int,
) -> None:
    """Rows for some siblings. `reading` turns a cell into the argument of Ϝ, and is empty if the cells hold φ."""
    for entry in range(len(terms)):
        for child in range(np.uint64(last - first)):
            rows[np.uint64(start + child), entry] = term_node[np.uint64(terms[entry]), np.uint64(first + child)]
    if len(reading):
        scale, eta = reading[0], reading[1]
        for node in range(first, last):
            row, factor = rows[start + node - first], node_scale[node]
            for entry in range(len(terms)):
                row[entry] = factor * _exp_digamma(row[entry] * scale + eta)


@kernel
def fit_documents(
    indptr: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
    term_node: np.ndarray,
    reading: np.ndarray,
    node_scale: np.ndarray,
    child_starts: np.ndarray,
    popularity: np.ndarray,
    rows: np.ndarray,
    links: np.ndarray,
    scores: np.ndarray,
    chosen: np.ndarray,
    mixture: np.ndarray,
    held: np.ndarray,
    doc_nodes: np.ndarray,
    doc_counts: np.ndarray,
    entry_counts: np.ndarray,
) -> float:
    """The local step for each document. With room in `entry_counts`, fill it with n_dw·ν_iw and return the fit."""
    log_likelihood = 0.0
    for doc in range(len(indptr) - 1):
        start, stop = indptr[doc], indptr[doc + 1]
        if start == stop:
            continue
        own, ratio = counts[start:stop], mixture[0]
        size = select_subtree(
            terms[start:stop], own, term_node, reading, node_scale, child_starts, popularity,
            rows, links, scores, chosen, mixture,
        )  # fmt: skip
        length = fit_subtree(own, rows, links, chosen[:size], held, ratio)
        for node in range(size):
            doc_nodes[doc, node], doc_counts[doc, node] = links[chosen[node], 0], held[0, node]
        if len(entry_counts):
            for entry in range(len(own)):
                probability = NOTHING
                for node in range(size):
                    entry_counts[start + entry, node] = held[1, node] * rows[chosen[node], entry] * ratio[entry]
                    probability += held[0, node] * rows[chosen[node], entry]
                log_likelihood += own[entry] * _log(F(probability / length))
    return log_likelihood


@kernel
def add_counts(
    indptr: np.ndarray,
    terms: np.ndarray,
    doc_nodes: np.ndarray,
    entry_counts: np.ndarray,
    factor: float,
    term_node: np.ndarray,
) -> None:
    """λ_iw += factor·n_dw·ν_iw"""
    for doc in range(len(indptr) - 1):
        for entry in range(indptr[doc], indptr[doc + 1]):
            for place in range(doc_nodes.shape[1]):
                if doc_nodes[doc, place] < 0:
                    break
                term_node[terms[entry], doc_nodes[doc, place]] += factor * entry_counts[entry, place]


@kernel
def _digamma(x: float) -> float:
    """Four steps of the recurrence, then the asymptotic series."""
    y = x + 4
    z = 1 / (y * y)
    steps = (2 * x + 1) / (x * (x + 1)) + (2 * x + 5) / ((x + 2) * (x + 3))
    return np.log(y) - 0.5 / y - z * (1 / 12 - z * (1 / 120 - z / 252)) - steps


@kernel
def _exp_digamma(x: np.float32) -> np.float32:
    """exp(Ϝ(x + 2)) by its series in x + 3/2, times exp(-1/x - 1/(x + 1)) as the 64th power of a Taylor series."""
    t = max(-(F(2) * x + F(1)) / (x * (x + F(1))), F(LOWEST_EXPONENT)) * F(1 / 64)
    power = F(1) + t * (F(1) + t * (F(1 / 2) + t * (F(1 / 6) + t * (F(1 / 24) + t * (F(1 / 120) + t * F(1 / 720))))))
    for _ in range(6):
        power *= power
    z = F(1) / (x + F(1.5))
    return power * (x + F(1.5) + z * (F(1 / 24) - z * z * (F(37 / 5760) - z * z * F(10313 / 2903040))))


@kernel
def _log(x: np.float32) -> np.float32:
    """Take the power of two off the bits, which leaves m within a factor √2 of 1; ln m = 2·artanh((m-1)/(m+1))."""
    bits = F(x).view(np.int32)
    exponent = np.int32(bits - 0x3F3504F3) >> 23
    m = np.int32(bits - (exponent << 23)).view(np.float32)
    s = (m - F(1)) / (m + F(1))
    z = s * s
    return F(np.int32(exponent)) * F(np.log(2)) + s * (F(2) + z * (F(2 / 3) + z * (F(2 / 5) + z * F(2 / 7))))
