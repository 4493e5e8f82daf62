"""Sources to one stream of documents."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from topicgrove.errors import InputError
from topicgrove.shards.batching import batched
from topicgrove.shards.workers import Workers, current_cluster
from topicgrove.sources import limits
from topicgrove.sources.catalogue import Catalogue
from topicgrove.sources.document import Document, Unreadable
from topicgrove.sources.files import File, Member, well_formed
from topicgrove.sources.folders import Unpacking, members, unreadable, walk
from topicgrove.sources.formats.titles import without_title
from topicgrove.sources.formats.uci import is_vocabulary
from topicgrove.sources.inputs import Source, sources_of
from topicgrove.sources.kinds import KINDS
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.recognition import STANDARD_INPUT, recognise
from topicgrove.sources.survey import Sources
from topicgrove.sources.tables.columns import Requests
from topicgrove.sources.tables.rows import documents_of
from topicgrove.sources.tables.table import Table

# A batch for another process: enough work to hide the cost of sending it, little enough to share out evenly.
_BATCH_FILES = 8
_BATCH_BYTES = 200_000


class _Found(NamedTuple):
    file: File
    kind: str


_Entry = _Found | Unreadable | Source


def read(
    sources: Any, options: ReadOptions | None = None, workers: Workers | None = None, usual: ReadOptions | None = None
) -> Iterator[Document | Unreadable]:
    """The documents of paths, texts, token lists, dicts or frames, in order, with the files that could not be read.

    A table that has the columns named in `usual`, such as those a grove was built from, gives them the same roles.
    Missing files are refused by this call; other faults raise InputError as the stream reaches them.
    """
    named = sources.named if isinstance(sources, Sources) else sources_of(sources)
    return _Reading(named, options or ReadOptions(), workers or Workers(1), usual).stream()


def read_bytes(name: str, data: bytes, options: ReadOptions | None = None) -> Iterator[Document | Unreadable]:
    """The documents of a file held in memory. Its name only tells its format: nothing on disk is opened."""
    name = well_formed(name).replace("\\", "/").rpartition("/")[2] or "upload"
    return _Reading([File(name, name, data)], options or ReadOptions(), Workers(1)).stream()


class _Reading:
    """One pass over the sources."""

    def __init__(
        self,
        sources: list[Source] | list[File],
        options: ReadOptions,
        workers: Workers,
        usual: ReadOptions | None = None,
    ) -> None:
        self.sources, self.options, self.workers = sources, options, workers
        only = sources[0].content if len(sources) == 1 else None
        self.single = len(sources) == 1 and not (isinstance(only, Path) and only.is_dir())
        self.requests = Requests(options, shared=not self.single or options.metadata is not None, usual=usual)
        self.catalogue = Catalogue(options.metadata, options, self.requests) if options.metadata else None

    def stream(self) -> Iterator[Document | Unreadable]:
        count = 0
        with ExitStack() as stack:
            entries = chain.from_iterable(self._entries(source, stack) for source in self.sources)
            for item in stack.enter_context(closing(self._items(entries))):
                if isinstance(item, Unreadable):
                    if self.single and item.file == item.source:
                        raise InputError(f"{item.source}: {item.reason}")
                    yield item
                    continue
                if self.options.tokenised and item.terms is None:
                    item = replace(item, terms=Counter(item.text.split()))
                yield self.catalogue.describe(item) if self.catalogue else item
                count += 1
                if count == self.options.limit:
                    return
        if count:
            self.requests.check_all_met()
            if self.catalogue:
                self.catalogue.check_joined()

    def _entries(self, source: Source | File, stack: ExitStack) -> Iterator[_Entry]:
        if isinstance(source, File):
            yield from self._recognised(source)
        elif isinstance(source.content, Table):
            yield source
        elif source.content is None or not (source.content.is_file() or source.content.is_dir()):
            yield from self._recognised(File(source.name, STANDARD_INPUT, _spooled(source.content, stack)))
        elif source.content.is_file():
            yield from self._recognised(File(source.name, source.name.rpartition("/")[2], source.content))
        else:
            for file in walk(source.name, source.content):
                if isinstance(file, Unreadable):
                    yield file
                elif not (self.catalogue and self.catalogue.is_kept_in(file)):
                    yield from self._recognised(file)

    def _recognised(self, file: File, depth: int = 0, unpacking: Unpacking | None = None) -> Iterator[_Entry]:
        if (file.inside or not self.single) and is_vocabulary(file):
            return
        try:
            kind = recognise(file, self.options)
            if kind != "zip":
                yield _Found(file, kind)
                return
            if depth == limits.ARCHIVE_DEPTH:
                raise InputError(f"{file.place}: lies within {depth} zip files, which is the limit. Unpack them.")
            unpacking = unpacking or Unpacking(file.size)
            for member in members(file, unpacking):
                yield from self._recognised(member, depth + 1, unpacking)
        except InputError as error:
            if self.single and not file.inside:
                raise
            yield unreadable(file, error)

    def _items(self, entries: Iterable[_Entry]) -> Any:
        for are_files, run in groupby(entries, _is_one_document):
            if are_files:
                yield from self._files(run)
                continue
            for entry in run:
                if isinstance(entry, _Found):
                    yield from self._collection(*entry)
                elif isinstance(entry, Source) and isinstance(entry.content, Table):
                    yield from documents_of(replace(entry.content, place=entry.name), entry.name, self.requests)

    def _files(self, entries: Iterable[Any]) -> Iterator[Document | Unreadable]:
        """Files of one document each. Plain text is read here until a slow format calls for the other cores."""
        entries = iter(entries)
        for entry in entries:
            if isinstance(entry, _Found) and KINDS[entry.kind].slow:
                batches = batched(map(_portable, chain([entry], entries)), _weight, _BATCH_BYTES)
                yield from chain.from_iterable(self.workers.map_processes(partial(_read_files, self.options), batches))
            else:
                yield from _read_files(self.options, [entry])

    def _collection(self, file: File, kind: str) -> Iterator[Document | Unreadable]:
        """A file of many documents. In a folder, one that cannot be started is reported; a broken row still stops."""
        reader = KINDS[kind].reader
        started = False
        try:
            if KINDS[kind].holds == "table":
                documents = documents_of(reader(file, self.options), file.source, self.requests)
            else:
                documents = reader(file, self.options, self.workers)
            for document in documents:
                started = True
                yield replace(document, id=f"{file.name}/{document.id}") if file.inside else document
            if not started:
                raise InputError(f"{file.place}: holds no documents. Check that it is the right file.")
        except InputError as error:
            if started or not file.inside:
                raise
            yield unreadable(file, error)


def _is_one_document(entry: _Entry) -> bool:
    return isinstance(entry, Unreadable) or (isinstance(entry, _Found) and KINDS[entry.kind].holds == "document")


def _portable(entry: _Found | Unreadable) -> _Found | Unreadable:
    """Another process cannot open a member of a zip file, and another machine may not see a file at all."""
    if isinstance(entry, Unreadable) or not (isinstance(entry.file.content, Member) or current_cluster.get()):
        return entry
    try:
        return _Found(replace(entry.file, content=entry.file.read()), entry.kind)
    except InputError as error:
        return unreadable(entry.file, error)


def _weight(entry: _Found | Unreadable) -> int:
    return max(entry.file.size, _BATCH_BYTES // _BATCH_FILES) if isinstance(entry, _Found) else 0


def _read_files(options: ReadOptions, entries: list[_Found | Unreadable]) -> list[Document | Unreadable]:
    return [entry if isinstance(entry, Unreadable) else _read_file(*entry, options) for entry in entries]


def _read_file(file: File, kind: str, options: ReadOptions) -> Document | Unreadable:
    try:
        text, title = KINDS[kind].reader(file, options)
        limits.check_size(len(text), file.place)
    except InputError as error:
        return unreadable(file, error)
    # A catalogue may replace the title, and that of tokenised text is not counted: its words would be lost.
    if not (options.metadata or options.tokenised):
        text = without_title(text, title)
    return Document(file.source, file.name, text, " ".join(title.split()))


def _spooled(pipe: Path | None, stack: ExitStack) -> Path:
    """A temporary copy of standard input or a pipe, since readers go through a file more than once."""
    if pipe is None and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a file in, or give its path instead of -.")
    copy = Path(stack.enter_context(TemporaryDirectory(prefix="topicgrove-"))) / STANDARD_INPUT
    with copy.open("wb") as target:
        shutil.copyfileobj(stack.enter_context(pipe.open("rb")) if pipe else sys.stdin.buffer, target)
    return copy
