"""The columns that the page offers to filter by and to compare by."""

from typing import Any

import polars as pl

from topicgrove.grove.grove import Grove
from topicgrove.views.trends import trend_columns
from topicgrove.views.trends.columns import variable

LISTED_VALUES = 100


def columns_data(grove: Grove) -> dict[str, Any]:
    compared = trend_columns(grove)
    filters = [_filter(variable(grove, own["name"]), ordered=own["kind"] != "group") for own in compared]
    tags = grove.shelf.documents["tags"].explode().drop_nulls()
    if len(tags):
        filters.append(_filter(tags, ordered=False))
    return {"filters": filters, "trends": compared}


def _filter(column: pl.Series, *, ordered: bool) -> dict[str, Any]:
    """A column's commonest values, whether they are all that it has, and the range of dates and numbers."""
    counts = column.drop_nulls().rename("value").value_counts(name="documents")
    listed = counts.sort("documents", "value", descending=[True, False]).head(LISTED_VALUES)
    return {
        "name": column.name,
        "values": (listed.sort("value") if ordered else listed).cast({"value": pl.String}).to_dicts(),
        "complete": len(counts) <= LISTED_VALUES,
        "range": f"{column.min()!s}..{column.max()!s}" if ordered else None,
    }
