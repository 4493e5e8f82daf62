"""Spreadsheets: xlsx, and the xls, xlsb and ods that the same library reads."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from topicgrove.errors import InputError
from topicgrove.progress import log
from topicgrove.sources import limits
from topicgrove.sources.files import File
from topicgrove.sources.folders import office_bytes
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.columns import DOMINANCE, count_words
from topicgrove.sources.tables.grid import LAYOUT_LINES, Line, as_row, body, find_header
from topicgrove.sources.tables.names import fold, known_names
from topicgrove.sources.tables.table import Row, Table


def read_workbook(file: File, options: ReadOptions) -> Table:
    data = office_bytes(file)
    _check_area(data, file.place)
    try:
        sheet = _chosen(CalamineWorkbook.from_filelike(io.BytesIO(data)), file.place, options)
    except CalamineError as error:
        raise InputError(
            f"{file.place}: cannot be opened as a workbook ({error}). Save it again as xlsx, without a password."
        ) from None
    header = find_header(list(islice(_lines(sheet), LAYOUT_LINES)), options)

    def rows() -> Iterator[Row]:
        return (as_row(line, header) for line in body(_lines(sheet), header))

    return Table(file.place, rows, untyped=True)


def _check_area(data: bytes, place: str) -> None:
    """calamine holds every cell of a sheet's rectangle, so one stray cell in a far corner would fill the memory."""
    with suppress(zipfile.BadZipFile, zlib.error, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet.read(4096))
                if not corner:
                    continue
                columns = sum((letter - 64) * 26**power for power, letter in enumerate(corner[1][::-1]))
                if columns * int(corner[2]) > limits.SHEET_CELLS:
                    raise InputError(
                        f"{place}: a sheet reaches to {(corner[1] + corner[2]).decode()}, over the limit of "
                        f"{limits.SHEET_CELLS:,} cells. Delete the stray rows or columns, or save it as CSV."
                    )


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    """The rows under the numbers that a spreadsheet shows; calamine leaves out only the empty columns at the left."""
    return enumerate(sheet.iter_rows(), 1) if sheet.height else iter(())


def _chosen(workbook: CalamineWorkbook, place: str, options: ReadOptions) -> CalamineSheet:
    """The sheet that the user named, or else the one with the texts, as opposed to notes and code lists."""
    load = partial(workbook.get_sheet_by_name, load_merged_cells=False)
    all_names = workbook.sheet_names
    if options.sheet is not None:
        wanted = str(options.sheet)
        for name in sorted(all_names, key=lambda name: name != wanted):
            if fold(name) == fold(wanted):
                return load(name)
        if wanted.isdecimal() and 1 <= int(wanted) <= len(all_names):
            return load(all_names[int(wanted) - 1])
        raise InputError(f"{place}: has no sheet {wanted!r} (found: {', '.join(all_names)}). Correct --sheet.")
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    if len(names) < 2:
        return load((names or all_names)[0])
    weights = {name: _weight(load(name), options) for name in names}
    best = max(names, key=weights.__getitem__)
    rivals = [name for name in names if DOMINANCE * weights[name] > weights[best]]
    if len(rivals) > 1:
        raise InputError(f"{place}: several sheets hold text ({', '.join(rivals)}). Choose one with --sheet.")
    if others := [name for name in names if name != best and weights[name]]:
        log.warning("%s: read the sheet %s and not %s; --sheet chooses another.", place, best, ", ".join(others))
    return load(best)


def _weight(sheet: CalamineSheet, options: ReadOptions) -> float:
    """About how many words a sheet has, counted several times over if it has columns with well-known names."""
    top = list(islice(_lines(sheet), LAYOUT_LINES))
    words = sum(count_words([cell for _, cells in top for cell in cells])) * max(1, sheet.height / LAYOUT_LINES)
    return words * (1 + known_names(find_header(top, options).cells, options))
