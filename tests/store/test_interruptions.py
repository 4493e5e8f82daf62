"""Whenever a change is cut short, the folder holds the old grove or the new one, whole."""

import errno
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import pytest

import topicgrove as tg
from tests.articles import articles, write_csv
from topicgrove.store.change import amending
from topicgrove.store.snapshot import Snapshot

ROWS = articles(60)
CHANGES = {
    "build": lambda path: tg.build(ROWS[:24], levels=2, output=path, overwrite=True, threads=1),
    "append": lambda path: tg.open(path, threads=1).add(ROWS[48:50]),
    "merge": lambda path: tg.open(path, threads=1).add(ROWS[48:]),
    "remove": lambda path: tg.open(path, threads=1).remove("a003"),
    "edit": lambda path: tg.open(path, threads=1).edit.merge("t1", "t2"),
}
_watchers = []


def _audit(event, arguments):
    if _watchers and event in ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"):
        _watchers[-1](event, arguments)


sys.addaudithook(_audit)


@contextmanager
def before_each_write(folder, action):
    """Call `action` before each file under the folder is opened to be written or synced, made, renamed or deleted."""

    def watch(event, arguments):
        writes = event != "open" or arguments[2] & 3
        # A tree is deleted by names alone, from the descriptors of its folders.
        if writes and (event in ("os.remove", "os.rmdir") or str(arguments[0]).startswith(str(folder))):
            _watchers.append(lambda *_: None)
            try:
                action(event)
            finally:
                _watchers.pop()

    _watchers.append(watch)
    try:
        yield
    finally:
        _watchers.pop()


def state(path):
    """What a reader finds, after the checksum of every file has been verified."""
    for segment in Snapshot.open(path).segments.values():
        for name in segment:
            segment.content(name)
    grove = tg.open(path)
    return grove.tree, grove.documents.select("id", "path").rows()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return tg.build(ROWS[:48], levels=4, output=tmp_path_factory.mktemp("original") / "g", threads=1).path


@pytest.mark.parametrize("change", CHANGES)
def test_a_kill_before_any_write_leaves_the_old_grove_or_the_new(change, original, tmp_path):
    """A killed process cleans nothing up, so it leaves what a reader finds at that moment."""
    path, seen = shutil.copytree(original, tmp_path / "g"), []

    def look(_):
        snapshot = Snapshot.open(path)  # every file is there, at its full size
        if not seen or snapshot.manifest != seen[-1][0]:
            seen.append((snapshot.manifest, state(path)))
        else:
            seen.append(seen[-1])

    with before_each_write(path, look):
        CHANGES[change](path)
    assert len(seen) >= 50
    found = [own for number, (_, own) in enumerate(seen) if not number or seen[number] is not seen[number - 1]]
    assert found == [state(original), state(path)]
    assert found[0] != found[1]


@pytest.mark.parametrize(
    ("change", "n_points"), [("build", 6), ("append", 14), ("merge", 5), ("remove", 15), ("edit", 60)]
)
def test_a_full_disk_leaves_the_old_grove_or_the_new(change, n_points, original, tmp_path):
    def attempt(name, room):
        path, writes = shutil.copytree(original, tmp_path / name), []

        def write(event):
            if event not in ("os.remove", "os.rmdir"):
                writes.append(event)
                if len(writes) > room:
                    raise OSError(errno.ENOSPC, "No space left on device")

        with before_each_write(path, write), suppress(OSError):
            CHANGES[change](path)
        return path, len(writes)

    whole, n_writes = attempt("whole", np.inf)
    old, new = state(original), state(whole)
    assert old != new
    for number, room in enumerate(np.linspace(0, n_writes - 1, n_points).round()):
        path, _ = attempt(str(number), room)
        assert state(path) in (old, new)
        assert {folder.name for folder in (path / "segments").iterdir()} == Snapshot.open(path).segments.keys()
        assert not (path / ".building" / "draft").exists()
    CHANGES[change](tmp_path / "0")
    assert state(tmp_path / "0") == new


@pytest.mark.parametrize("sign", [".building/draft/segments/corpus-*", "segments/*"])
def test_a_process_that_is_really_killed_leaves_a_grove_that_takes_the_next_change(sign, original, tmp_path):
    path, file = shutil.copytree(original, tmp_path / "g"), write_csv(tmp_path / "more.csv", ROWS[48:50])
    before = set(path.glob(sign))
    process = subprocess.Popen([sys.executable, "-m", "topicgrove", "add", path, file, "--threads", "1"])
    try:
        while process.poll() is None and set(path.glob(sign)) == before:
            time.sleep(0.001)
    finally:
        process.kill()
        process.wait()
    assert len(state(path)[1]) in (48, 50)
    tg.open(path).add(file)
    assert len(state(path)[1]) == 50
    assert sorted(own.name for own in path.iterdir()) == ["manifest.json", "segments"]
    assert {folder.name for folder in (path / "segments").iterdir()} == Snapshot.open(path).segments.keys()


def test_a_second_writer_is_told_to_wait_while_readers_go_on(original, tmp_path, command):
    path = shutil.copytree(original, tmp_path / "g")
    with amending(path):
        for arguments in (["remove", path, "a000"], ["edit", path, "rename", "t1", "X"]):
            outcome = command(*arguments)
            assert outcome.status == 2
            assert "another topicgrove is writing this grove" in outcome.err
        assert command("show", path).status == 0


def test_two_holders_of_one_grove_lose_none_of_each_others_changes(original, tmp_path):
    one, other = tg.open(shutil.copytree(original, tmp_path / "g")), tg.open(tmp_path / "g")
    one.edit.rename("t1", "First")
    other.add(ROWS[48:49])
    assert one.summary.documents == 48
    assert (other.tree["t1"].name, other.summary.documents) == ("First", 49)
