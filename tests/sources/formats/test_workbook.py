import io
from datetime import date

import pytest
import xlsxwriter

from topicgrove.errors import InputError

ROWS = [["ID", "Comment", "Year"], [7, "the rocket reached orbit", 2024], ["007", "the ship left port", 2025]]


def workbook(corner=(0, 0), **sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(rows, corner[0]):
                sheet.write_row(number, corner[1], cells)
    return saved.getvalue()


def test_the_table_is_found_below_titles_and_behind_a_sheet_of_notes(documents):
    saved = workbook(
        (2, 1), Notes=[["Made in March"]], Data=[["Staff survey"], [], *ROWS, [], ["Total", None, 2]], Empty=[]
    )
    assert repr([(d.id, d.text, d.metadata) for d in documents("a.xlsx", saved)]) == repr(
        [("7", ROWS[1][1], {"Year": 2024}), ("007", ROWS[2][1], {"Year": 2025})]
    )


def test_rows_are_numbered_as_the_spreadsheet_shows_them(documents):
    with pytest.raises(InputError, match="rows 5 and 7 have the same id"):
        documents("a.xlsx", workbook((3, 2), Data=[*ROWS, ROWS[1]]))


def test_date_cells_are_dates(documents):
    saved = workbook(Data=[["text", "date"], ["words", date(2024, 2, 1)]])
    assert documents("a.xlsx", saved)[0].date == date(2024, 2, 1)


def test_two_sheets_of_texts_call_for_a_choice(documents):
    saved = workbook(May=ROWS, June=ROWS[:2])
    with pytest.raises(InputError, match=r"\(May, June\). Choose one with --sheet"):
        documents("a.xlsx", saved)
    assert len(documents("a.xlsx", saved, sheet="june")) == len(documents("a.xlsx", saved, sheet="2")) == 1
    with pytest.raises(InputError, match="no sheet '0'"):
        documents("a.xlsx", saved, sheet="0")


def test_a_stray_cell_in_a_far_corner_is_refused(documents):
    with pytest.raises(InputError, match="reaches to ALM200001"):
        documents("a.xlsx", workbook(Data=[*ROWS, *[[]] * 199_997, [None] * 1000 + ["x"]]))


def test_what_is_no_workbook_is_refused(documents):
    with pytest.raises(InputError, match="cannot be opened as a workbook"):
        documents("a.xlsx", "id,text")
