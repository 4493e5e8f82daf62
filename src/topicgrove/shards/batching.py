"""A stream in batches that are each worth a worker's while."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], weight: Callable[[Item], int], enough: int) -> Iterator[list[Item]]:
    """A batch ends with the item that makes it weigh `enough`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + weight(item)) >= enough:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
