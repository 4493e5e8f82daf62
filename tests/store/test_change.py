import contextlib
import json
import shutil

import numpy as np
import pytest

import topicgrove as tg
from topicgrove.store import change as changing
from topicgrove.store import sealing
from topicgrove.store.change import amending, replacing
from topicgrove.store.snapshot import Snapshot


def write(path, value, overwrite=False):
    with replacing(path, overwrite=overwrite) as change:
        segment = change.segment("note")
        (segment / "value.json").write_text(json.dumps(value))
        return change.commit({"note": [segment]})


def value(snapshot, part="note"):
    return snapshot.part(part)[0].json("value.json")


def test_a_reader_keeps_the_generation_that_it_opened(tmp_path):
    old = write(tmp_path / "g", 1)
    new = write(tmp_path / "g", 2, overwrite=True)
    assert (value(old), value(new)) == (1, 2)
    assert new.manifest.generation == old.manifest.generation + 1
    assert len(list((tmp_path / "g" / "segments").iterdir())) == 1


def test_amending_keeps_the_other_parts(tmp_path):
    write(tmp_path / "g", 1)
    with amending(tmp_path / "g") as change:
        segment = change.segment("extra")
        (segment / "value.json").write_text("2")
        snapshot = change.commit({"extra": [segment]})
    assert (value(snapshot), value(snapshot, "extra")) == (1, 2)


def test_a_grove_is_not_replaced_unasked_and_another_folder_never(tmp_path):
    write(tmp_path / "g", 1)
    with pytest.raises(tg.InputError, match="--overwrite"):
        write(tmp_path / "g", 2)
    (tmp_path / "site" / "segments").mkdir(parents=True)
    (tmp_path / "site" / "manifest.json").write_text('{"version": 1}')
    for place in (tmp_path / "site", tmp_path / "site" / "manifest.json"):
        with pytest.raises(tg.InputError, match="not a grove"):
            write(place, 2, overwrite=True)
    assert sorted(path.name for path in (tmp_path / "site").iterdir()) == ["manifest.json", "segments"]


def test_an_empty_folder_can_become_a_grove(tmp_path):
    assert value(write(tmp_path, 1)) == 1


def test_a_second_writer_is_told_to_wait_and_disturbs_nothing(tmp_path):
    with replacing(tmp_path / "g", overwrite=False) as change:
        segment = change.segment("note")
        with pytest.raises(tg.InputError, match="another topicgrove is writing"):
            write(tmp_path / "g", 2)
        assert segment.exists()


@pytest.mark.parametrize("existing", [False, True])
def test_a_failure_at_any_sync_leaves_the_old_grove_or_the_new(tmp_path, monkeypatch, existing):
    seen = set()
    for point in range(8):
        place = tmp_path / str(point) / "g"
        if existing:
            write(place, "old")
        calls = iter(range(100))

        def failing(_, calls=calls, point=point):
            if next(calls) == point:
                raise OSError("disk full")

        with monkeypatch.context() as patch, contextlib.suppress(OSError):
            patch.setattr(changing, "sync", failing)
            patch.setattr(sealing, "sync", failing)
            write(place, "new", overwrite=True)
        seen.add(value(Snapshot.open(place)) if place.exists() else None)
        assert [path.name for path in place.parent.iterdir()] in ([], ["g"])
    assert seen == {"old" if existing else None, "new"}


def damage_manifest(grove, **changes):
    (grove / "manifest.json").write_text(json.dumps(json.loads((grove / "manifest.json").read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda grove: damage_manifest(grove, version=2), "newer release"),
        (lambda grove: damage_manifest(grove, files={}), "entries are missing"),
        (lambda grove: damage_manifest(grove, parts={"note": [".."]}, files={"..": {"x": [0, 0]}}), "outside"),
        (lambda grove: (grove / "manifest.json").write_text("{"), r"manifest.json: the file is not valid JSON"),
        (lambda grove: (grove / "manifest.json").unlink(), r"manifest.json: the file is missing"),
        (lambda grove: next(grove.rglob("value.json")).unlink(), r"value.json: the file is missing"),
        (
            lambda grove: next(grove.rglob("value.json")).write_text("1"),
            r"value.json: the file has 1 bytes instead of 3",
        ),
        (
            lambda grove: next(grove.rglob("value.json")).write_text("124"),
            r"value.json: the file's content has changed",
        ),
        (shutil.rmtree, "no such grove"),
    ],
)
def test_damage_is_named(tmp_path, damage, message):
    write(tmp_path / "g", 123)
    damage(tmp_path / "g")
    with pytest.raises(tg.InputError, match=message):
        value(Snapshot.open(tmp_path / "g"))


def test_damage_in_a_large_file_is_found_by_whatever_reads_that_part(tmp_path):
    with replacing(tmp_path / "g", overwrite=False) as change:
        segment = change.segment("note")
        np.save(segment / "numbers.npy", np.arange(10**6))
        change.commit({"note": [segment]})
    with next(tmp_path.rglob("numbers.npy")).open("r+b") as file:
        file.seek(-1, 2)
        file.write(b"!")
    (segment,) = Snapshot.open(tmp_path / "g").part("note")
    assert segment.spans("numbers.npy", np.array([500_000, 7]), np.array([500_002, 8])).tolist() == [
        500_000,
        500_001,
        7,
    ]
    for reaching in (segment.read, segment.window):
        with pytest.raises(tg.InputError, match="content has changed"):
            reaching("numbers.npy", 500_000, 10**6)
    with pytest.raises(tg.InputError, match="content has changed"):
        segment.array("numbers.npy")
