"""The nested hierarchical Dirichlet process as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.models.base import Job
from topicgrove.models.checks import at_least, given, one_of
from topicgrove.models.embedded.model import PointModel
from topicgrove.models.embedded.points import Points
from topicgrove.models.footprint import check_room_for_topics
from topicgrove.models.hdp.usage import in_use
from topicgrove.models.nhdp.batches import Batches
from topicgrove.models.nhdp.fitted import FittedNestedHDP
from topicgrove.models.nhdp.shape import Shape
from topicgrove.models.nhdp.start import by_graph, by_kmeans, by_lot, carried_over, first_counts, grow
from topicgrove.models.nhdp.updates import Updates
from topicgrove.models.training import TRACED_TERMS, State
from topicgrove.tree.ranking import top_terms

STARTS = {"graph": by_graph, "kmeans": by_kmeans, "random": by_lot}
START_DOCUMENTS = 20_000
# The default batch is a tenth of the documents, within these bounds. Its noise frees topics from their first documents.
BATCH_BOUNDS = (200, 2000)
# The fit is averaged over about this many steps, in whole epochs where those are short: batches differ in difficulty.
WINDOW = 10
SMALLEST_ETA = 1e-4


class NestedHDP(PointModel):
    """A tree of topics in which a document spans several branches (Paisley, Wang, Blei and Jordan 2015).

    A node's topic holds what its documents share beyond the topics above it.
    It is fitted by stochastic variational inference.

    Parameters
    ----------
    branching : sequence of int
        The most children of a node at each level, from the top. Nodes that go unused are pruned.
    batch_size : int or None
        The documents of one step. None means a tenth of them, within 200 to 2,000.
    subtree_size : int
        The most nodes that one document uses.
    eta : float
        The Dirichlet prior of a topic's terms, in tokens.
    scale : float
        How many times over the collection counts. 1 is plain variational inference, which keeps terms from entering
        a topic that lacks them; larger values bring its expected logarithms closer to logarithms of means.
    start : "graph", "kmeans" or "random"
        Clusters of the neighbour graph, the paper's L1 k-means on residuals, or documents dealt to nodes at random.
    max_iter : int
        The most steps.
    tol : float
        Stop when about ten steps change the mean fit by less than this many nats a token. 0 runs every step.
    points : Points or None
        Makes each node a point among word vectors.
    weights : "one", "idf" or "pmi"
    random_state : int, RandomState or None
    n_jobs : int or None
        Threads; None means all cores. The result does not depend on it.

    Attributes
    ----------
    components_ : (topics, terms) float32
        Level by level, with siblings side by side. Stored column by column.
    parents_ : (topics,) int
    usage_ : (topics,)
        About how many training documents have each node in their subtree.
    sizes_ : (topics,)
        About how many weighted training tokens each node explains itself.
    """

    _saved = ("usage_", "sizes_")
    _fitted_class = FittedNestedHDP
    is_tree = True

    def __init__(
        self,
        branching: Sequence[int] = (20, 10, 5),
        *,
        batch_size: int | None = None,
        subtree_size: int = 20,
        eta: float = 0.003,
        scale: float = 300.0,
        start: str = "graph",
        max_iter: int = 1000,
        tol: float = 0.005,
        points: Points | None = None,
        weights: str = "one",
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.branching = branching
        self.batch_size = batch_size
        self.subtree_size = subtree_size
        self.eta = eta
        self.scale = scale
        self.start = start
        self.max_iter = max_iter
        self.tol = tol
        self.points = points
        self.weights = weights
        self.random_state = random_state
        self.n_jobs = n_jobs

    def most_levels(self) -> list[int]:
        self._check_parameters()
        return np.cumprod(self.branching).tolist()

    def _fit(self, job: Job) -> None:
        self._check_parameters()
        batches = Batches.of(job.counts, job.weights)
        shape, state = self._begin(job, batches)
        updates = Updates(shape, len(batches.rows), self.eta, self.scale, self.subtree_size, job.workers)
        size = self.batch_size or int(np.clip(len(batches.rows) // 10, *BATCH_BOUNDS))
        epoch, projection = batches.per_epoch(size), self._projection(job)
        if projection:
            projection.apply(state, state["term_node"])

        def step(state: State, number: int) -> float:
            fit = updates.step(state, batches.batch(size, number, job.seed), number)
            if projection:
                projection.apply(state, state["term_node"])
            return fit

        def used(state: State) -> np.ndarray:
            return shape.with_ancestors(in_use(state["totals"]))

        state = job.training.run(
            "tree",
            state,
            step,
            lambda state: top_terms(state["term_node"].T, TRACED_TERMS)[used(state)],
            max_iter=self.max_iter,
            tol=self.tol,
            window=min(-(-WINDOW // epoch) * epoch, 5 * WINDOW),
        )
        nodes = used(state)
        self._keep_points([state], [nodes])
        self.components_ = updates.posterior_means(state, nodes).T
        self.parents_, self.usage_, self.sizes_ = (
            shape.only(nodes).parents,
            state["usage"][nodes],
            state["totals"][nodes],
        )

    def _check_parameters(self) -> None:
        if np.ndim(self.branching) != 1 or not len(self.branching) or None in self.branching:
            raise InputError(f"branching must give a number for each level, as (20, 10, 5), not {self.branching!r}.")
        at_least(1, **{f"branching[{level}]": most for level, most in enumerate(self.branching)})
        at_least(1, subtree_size=self.subtree_size, max_iter=self.max_iter, **given(batch_size=self.batch_size))
        at_least(0.0, tol=self.tol)
        at_least(1.0, scale=self.scale)
        at_least(SMALLEST_ETA, eta=self.eta)
        one_of("start", self.start, tuple(STARTS))
        if self.subtree_size < len(self.branching):
            raise InputError(f"No document could reach the last level. Raise subtree_size to {len(self.branching)}.")

    def _begin(self, job: Job, batches: Batches) -> tuple[Shape, State]:
        given = job.clustering
        rows = given.rows if given else np.random.default_rng(job.seed).permutation(batches.rows)[:START_DOCUMENTS]
        documents, sampling = batches.take(np.sort(rows)), len(batches.rows) / len(rows)
        shape, node_doc = (
            carried_over(given) if given else grow(documents, self.branching, STARTS[self.start], job.seed, job.workers)
        )
        cells = (sampling * first_counts(shape, node_doc @ documents)).tocoo()
        check_room_for_topics(len(shape), job.counts.n_columns, 4 if self.points else 1)
        term_node = np.zeros((job.counts.n_columns, len(shape)), np.float32)
        term_node[cells.col, cells.row] = cells.data
        totals, usage = np.bincount(cells.row, cells.data), sampling * np.diff(node_doc.indptr)
        return shape, {"term_node": term_node, "decay": np.array(1.0), "totals": totals, "usage": usage}
