import pytest

from topicgrove.errors import InputError
from topicgrove.sources import limits
from topicgrove.sources.document import Unreadable
from topicgrove.sources.read import read

FILES = {
    "b/e\u0301te\u0301.txt": "summer",
    "a.TXT": "first",
    "empty.txt": "",
    "posts/10432": "a post",
    "slides.pptx": "PK",
    "rows.csv": "id,text\n1,a row\n",
    "stars.csv": "id,stars\n1,5\n",
    ".hidden": "x",
    "Thumbs.db": "x",
    "~$draft.docx": "x",
    "__MACOSX/a.TXT": "x",
    "old.grove/manifest.json": "{}",
}


@pytest.mark.parametrize("packed", [False, True])
def test_every_file_is_read_or_reported_and_litter_is_not(write, zipped, tmp_path, packed):
    for name, content in FILES.items():
        write(f"all/{name}", content)
    items = list(read(write("all.zip", zipped(FILES)) if packed else tmp_path / "all"))
    reasons = {item.file: item.reason for item in items if isinstance(item, Unreadable)}
    assert [(item.id, item.text, item.title) for item in items if not isinstance(item, Unreadable)] == [
        ("a.TXT", "first", ""),
        ("b/été.txt", "summer", ""),
        ("empty.txt", "", ""),
        ("posts/10432", "a post", ""),
        ("rows.csv/1", "a row", ""),
    ]
    assert reasons.keys() == {"slides.pptx", "stars.csv"}
    assert "Save it as PDF" in reasons["slides.pptx"]
    assert reasons["stars.csv"].startswith("no column holds text")


def test_a_file_in_another_encoding_is_reported_and_never_garbled(write):
    russian = "Ученик пошёл в школу рано утром.\n" * 50
    write("all/a.txt", russian.encode("utf-8-sig"))
    write("all/b.txt", russian.encode() + b"caf\xe9")
    good, stray, wide = read(write("all/c.txt", russian.encode("utf-16")).parent)
    assert good.text == wide.text == russian.strip()
    assert stray.reason.startswith("line 51: is not utf-8 text")


def test_a_link_back_to_the_folder_is_not_followed_for_ever(write):
    folder = write("all/a.txt", "text").parent
    try:
        (folder / "again").symlink_to(folder)
    except OSError:
        pytest.skip("links cannot be made here")
    (folder / "gone.txt").symlink_to(folder / "nothing")
    found, broken = read(folder)
    assert (found.id, broken.file) == ("a.txt", "gone.txt")


def test_zip_files_nest_up_to_the_limit(documents, zipped):
    packed = zipped({"a.txt": "deep"})
    for _ in range(limits.ARCHIVE_DEPTH - 1):
        packed = zipped({"in.zip": packed})
    assert documents("a.zip", packed)[0].id == "in.zip/in.zip/a.txt"
    assert "which is the limit" in documents("a.zip", zipped({"in.zip": packed}))[0].reason


def test_a_zip_file_that_expands_too_far_is_refused_unread(documents, zipped, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 10_000)
    with pytest.raises(InputError, match=r"a\.zip: unpacks to over"):
        documents("a.zip", zipped({"a.txt": " " * 1_000_000}))


def test_a_damaged_member_is_reported_and_the_rest_read(documents, zipped):
    packed = bytearray(zipped({"a.txt": "some words " * 50, "b.txt": "fine"}))
    packed[40] ^= 0xFF
    broken, fine = documents("a.zip", bytes(packed))
    assert (broken.file, fine.text) == ("a.txt", "fine")
