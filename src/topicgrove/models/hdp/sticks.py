"""The sampler's step over the top of the hierarchy: the concentrations α and γ, and the topics' weights β."""

import numpy as np

# Gamma priors as (shape, rate), those of Teh, Jordan, Beal and Blei (2006).
ALPHA_PRIOR = (1.0, 1.0)
GAMMA_PRIOR = (1.0, 0.1)
# Each break leaves about e^(-1/γ) of a stick, so the last of this many times γ + 1 pieces is under 2% of it.
PIECES_PER_GAMMA = 4


def draw_concentration(
    current: float, sizes: np.ndarray, clusters: int, prior: tuple[float, float], rng: np.random.Generator
) -> float:
    """One auxiliary-variable step for Dirichlet processes that split groups of these sizes into so many clusters."""
    shape = prior[0] + clusters - np.count_nonzero(rng.random(len(sizes)) * (sizes + current) < sizes)
    rate = prior[1] - np.log(rng.beta(current + 1, sizes)).sum()
    return float(rng.standard_gamma(shape) / rate)


def draw_weights(tables: np.ndarray, gamma: float, rng: np.random.Generator) -> np.ndarray:
    """(β_1 … β_K, β_u) ~ Dirichlet(m_1 … m_K, γ), without β_u. A slot that has no tables gets 0."""
    weights = rng.standard_gamma(tables)
    return weights / (weights.sum() + rng.standard_gamma(gamma))


def open_new_topics(weights: np.ndarray, gamma: float, rng: np.random.Generator) -> np.ndarray:
    """Break the unused weight β_u over free slots by GEM(γ). A topic is born when a token moves into one of them."""
    free = np.flatnonzero(weights == 0)[: int(PIECES_PER_GAMMA * (gamma + 1))]
    weights = weights.copy()
    if len(free):
        left = max(1 - weights.sum(), 0) * np.cumprod(rng.beta(gamma, 1, len(free) - 1))
        edges = np.concatenate([[max(1 - weights.sum(), 0)], left, [0]])
        weights[free] = edges[:-1] - edges[1:]
    return weights
