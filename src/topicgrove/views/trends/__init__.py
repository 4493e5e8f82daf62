"""How topics' shares differ over time or across the values of a column."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.tree.topic_tree import Topic, TopicTree
from topicgrove.views.opening import GroveOrPath, opened
from topicgrove.views.trends.axis import OTHERS, axis_of
from topicgrove.views.trends.columns import covariates, trend_columns, variable, weights_of
from topicgrove.views.trends.estimation import estimate_trends
from topicgrove.views.trends.findings import findings
from topicgrove.views.trends.table import Trends

__all__ = ["Trends", "trend_columns", "trends"]


def trends(
    grove: GroveOrPath,
    by: str,
    *,
    topic: str | None = None,
    level: int = 1,
    adjust: Sequence[str] | str = (),
    weights: str | None = None,
    step: str | None = None,
    names: str | None = None,
) -> Trends:
    """Each topic's mean share at each value of the column `by`, with 95% intervals and what stands out.

    Parameters
    ----------
    topic, level
        One topic followed by its children; or else every topic of the level.
    adjust
        Columns to hold equal, so that a difference is not merely theirs.
    weights
        A column of survey weights.
    step
        The length of a period, from "day" to "century". By default it follows the dates.
    names
        The language in which to name the topics. The documents of all languages count either way.
    """
    grove = opened(grove)
    topics = _topics(grove.tree.in_language(names), topic, level)
    columns = [variable(grove, name) for name in [by, *([adjust] if isinstance(adjust, str) else adjust)]]
    placement = grove.placement("documents")
    weight = weights_of(variable(grove, weights)) if weights else np.ones(len(placement.homes))
    needs = {"usable words": placement.homes >= 0, "a weight": weight > 0}
    kept, left_out = _complete(needs | {f"a value of {own.name}": own.is_not_null().to_numpy() for own in columns})
    values, *held = (own.filter(kept) for own in columns)
    axis = axis_of(values, step) if len(values) else None
    if axis is None or len(axis.values) < 2:
        found = f"the same {step or values.name}, {axis.values[0]}" if axis else f"no {values.name} or no usable words"
        offered = ", ".join(own["name"] for own in trend_columns(grove))
        remedy = f"Columns to compare by: {offered}." if offered else "Build with a table that has dates or groups."
        raise InputError(f"There is nothing to compare: every document has {found}. {remedy}")

    positions = [grove.tree.positions[own.id] for own in topics]
    shares = sparse.vstack([shard.csr()[:, positions][kept[shard.rows]] for shard in placement.shares.shards], "csr")
    estimated = estimate_trends({own.id: own.name for own in topics}, shares, axis, covariates(held), weight[kept])
    sizes = np.bincount(axis.places)
    notes = [f"Adjusted for {', '.join(own.name for own in held)}."] * bool(held)
    notes += [f"Weighted by {weights}."] * bool(weights)
    notes += [f"The rarer values are taken together as {OTHERS}."] * (axis.values[-1] is OTHERS)
    return Trends(
        by=values.name,
        kind=axis.kind,
        values=axis.values,
        positions=None if axis.numbers is None else (np.bincount(axis.places, axis.numbers) / sizes).tolist(),
        documents=sizes.tolist(),
        topics=estimated,
        findings=findings(values.name, axis, estimated),
        notes=notes + left_out,
    )


def _topics(tree: TopicTree, topic: str | None, level: int) -> list[Topic]:
    return [tree[topic], *tree.children(tree[topic])] if topic else tree.level(level)


def _complete(needs: dict[str, np.ndarray]) -> tuple[np.ndarray, list[str]]:
    """Which documents have all that is needed, and a sentence on those that lack each thing."""
    kept, notes = np.ones_like(next(iter(needs.values()))), []
    for need, has in needs.items():
        if lacking := np.count_nonzero(kept & ~has):
            notes.append(f"Left out: {lacking:,} document{'s' * int(lacking > 1)} without {need}.")
        kept &= has
    return kept, notes
