"""Python's and JSON's values as rows: texts, lists of tokens, and records that may nest."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from topicgrove.errors import InputError
from topicgrove.sources import limits
from topicgrove.sources.files import well_formed
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.names import LIKELY_TEXT, TEXT, fold, known_names
from topicgrove.sources.tables.table import Row, Table
from topicgrove.sources.tables.values import is_tokens, is_vector


def objects_table(items: Iterable[Any], place: str = "texts") -> Table:
    items = iter(items)
    first = list(islice(items, 100))

    def rows() -> Iterator[Row]:
        for number, item in enumerate(chain(first, items), 1):
            yield number, as_record(item, place, "item", number, foreign=True)

    return Table(place, rows, "item", bare=not any(isinstance(item, Mapping) for item in first))


def mapping_table(mapping: Mapping[Any, Any]) -> Table:
    return replace(objects_table(records_in(mapping, "texts", ReadOptions())), bare=False)


def records_in(value: Any, place: str, options: ReadOptions) -> list[Any]:
    """The records of a whole value: a list, a list under some key, columns, ids with their records, or just one."""
    if not isinstance(value, Mapping):
        return value if isinstance(value, list) else [value]
    cells = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas's "split" layout
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"] if isinstance(row, list)]
    has_names = known_names(value, options) > 0
    if cells and all(isinstance(cell, Mapping) and cell.keys() == cells[0].keys() for cell in cells) and has_names:
        return [{column: value[column][key] for column in value} for key in cells[0]]  # pandas's default layout
    are_columns = all(isinstance(cell, list) and len(cell) == len(cells[0]) for cell in cells)
    if has_names and are_columns and not any(isinstance(item, Mapping) for item in cells[0]):
        return [dict(zip(value, row, strict=True)) for row in zip(*cells, strict=True)]
    lists = {key: cell for key, cell in _leaves(value, "", place) if _is_collection(cell) and key != "schema.fields"}
    own_text = max((len(cell) for cell in cells if isinstance(cell, str)), default=0) if has_names else 0
    if any(isinstance(cell, str) and fold(str(key)) in TEXT | LIKELY_TEXT for key, cell in value.items()):
        own_text *= 5  # one document with its list of authors, unless the list dwarfs its text
    sizes = {key: len(str(cell[:50])) * max(1, len(cell) // 50) for key, cell in lists.items()}
    large = [key for key, size in sizes.items() if size > own_text and 10 * size > max(sizes.values())]
    if len(large) > 1:
        raise InputError(f"{place}: holds several lists ({', '.join(large[:10])}). Save each in a file of its own.")
    if large:
        return lists[large[0]]
    if has_names or len(cells) < 2:
        return [value]
    if all(isinstance(cell, Mapping) for cell in cells):
        return [{"id": key, **cell} for key, cell in value.items()]
    if all(isinstance(cell, str | list | None) for cell in cells):
        return [{"id": key, "text": cell} for key, cell in value.items()]
    return [value]


def as_record(item: Any, place: str, unit: str, number: int, foreign: bool = False) -> dict[str, Any]:
    """A flat record; `{"user": {"name": …}}` has the column `user.name`. `foreign` values may be of any type."""
    if type(item) is dict and not foreign and not any(isinstance(cell, dict | list) for cell in item.values()):
        return item
    where = f"{place}, {unit} {number}"
    if isinstance(item, Mapping):
        return {column: _plain(cell, where) for column, cell in _leaves(item, "", where)}
    text = _plain(item, where)
    if isinstance(text, str | float | int | None) or (isinstance(text, list) and _all_text(text)):
        return {"text": text}
    raise InputError(f"{where}: is {type(item).__name__}, not a text, a list of tokens or a record. Convert it.")


def _all_text(items: list[Any]) -> bool:
    return all(isinstance(item, str) or (isinstance(item, list) and _all_text(item)) for item in items)


def _is_collection(cell: Any) -> bool:
    return isinstance(cell, list) and bool(cell) and isinstance(cell[0], Mapping | str) and not is_tokens(cell[:50])


def _leaves(record: Mapping[Any, Any], prefix: str, place: str, depth: int = 0) -> Iterator[tuple[str, Any]]:
    _check_depth(depth, place)
    for key, cell in record.items():
        if isinstance(cell, Mapping):
            yield from _leaves(cell, f"{prefix}{key}.", place, depth + 1)
        else:
            yield well_formed(f"{prefix}{key}"), cell


def _plain(cell: Any, place: str, depth: int = 0) -> Any:
    """A value of a built-in type, from those of numpy, pandas and the like."""
    if isinstance(cell, str):
        return well_formed(str(cell))
    _check_depth(depth, place)
    if isinstance(cell, list | tuple):
        return list(cell) if is_vector(cell) else [_plain(item, place, depth + 1) for item in cell]
    if isinstance(cell, dict):
        return {well_formed(str(key)): _plain(item, place, depth + 1) for key, item in cell.items()}
    if type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(cell, Decimal):
        return int(cell) if cell.is_finite() and cell == cell.to_integral_value() else float(cell)
    return _plain(cell.tolist(), place, depth + 1) if hasattr(cell, "tolist") else cell


def _check_depth(depth: int, place: str) -> None:
    if depth > limits.NESTING:
        raise InputError(f"{place}: values are nested over {limits.NESTING} deep, which is the limit. Flatten them.")
