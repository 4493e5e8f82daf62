from datetime import date

import pytest

from topicgrove.errors import InputError
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.read import read


@pytest.fixture
def joined(write):
    def joined(table, files=("2023/a.txt", "b.txt"), **options):
        for name in files:
            write(f"papers/{name}", "text")
        catalogue = write("papers/catalogue.csv", table)
        return list(read(catalogue.parent, ReadOptions(metadata=catalogue, **options)))

    return joined


@pytest.mark.parametrize("name", ["2023/a.txt", "a.txt", "a", r"C:\Work\papers\2023\A.TXT", "./2023/a.txt"])
def test_a_row_finds_its_file_however_the_path_is_written(joined, name, caplog):
    table = f"Shelf,File,Title,Year,Subjects\n007,{name},Orbits,1999,space; law\n"
    first, second = joined(table, date_column="year", tags_column="subjects")
    assert (first.id, first.title, first.tags, first.date) == (
        "2023/a.txt",
        "Orbits",
        ("space", "law"),
        date(1999, 1, 1),
    )
    assert first.metadata == {"Shelf": "007", "Year": 1999, "Subjects": "space; law"}
    assert (second.id, second.metadata) == ("b.txt", {})
    assert "no row for 1 of the documents, such as b.txt" in caplog.text


def test_a_file_never_takes_the_row_of_its_namesake(joined):
    found = joined("file,shelf\n2023/a.txt,1\n", files=["2023/a.txt", "2024/a.txt"])
    assert [document.metadata for document in found] == [{"shelf": 1}, {}]


def test_a_row_that_fits_two_files_is_refused(joined):
    with pytest.raises(InputError, match=r"fits both 2023/a\.txt and 2024/a\.txt"):
        joined("file,shelf\na.txt,1\n", files=["2023/a.txt", "2024/a.txt"])


def test_a_catalogue_that_matches_nothing_is_refused(joined):
    with pytest.raises(InputError, match=r"no row names a document.*--id-column"):
        joined("id,shelf\n1,2\n")


def test_a_files_heading_is_not_lost_when_the_catalogue_gives_another_title(write):
    paper = write("papers/a.md", "# Lunar tides\n\nThey rise.")
    (found,) = read(paper.parent, ReadOptions(metadata=write("catalogue.csv", "file,title\na.md,Report 7\n")))
    assert (found.title, found.text) == ("Report 7", "Lunar tides\n\nThey rise.")
