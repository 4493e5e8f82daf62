"""The UCI bag of words: `docword.NAME.txt` with `vocab.NAME.txt`, or gensim's `NAME` with `NAME.vocab`."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from topicgrove.errors import InputError
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.sources.files import File, Member
from topicgrove.sources.kinds import COMPRESSED
from topicgrove.sources.options import ReadOptions

_MOST_EMPTY = 100_000  # documents in a row without a word; more means a wrong number, which would never end
_ENTRY = re.compile(r"\A(.*?)(?:[ \t]@(.*)|\t.*)?\Z")  # a term, perhaps with its modality or with further columns


def read_uci(file: File, options: ReadOptions, workers: Workers) -> Iterator[Document]:
    vocabulary = _vocabulary(file, options)
    lines = ((number, line.split()) for number, line in enumerate(file.lines(options.encoding), 1) if line.strip())
    sizes = [" ".join(fields) for _, (_, fields) in zip(range(3), lines, strict=False)]
    if len(sizes) < 3 or not all(size.isdecimal() for size in sizes):
        raise InputError(f"{file.place}: does not start with three lines of sizes, as UCI files do. Check --format.")
    current, entries = 1, 0
    terms: dict[str, float] = {}

    def documents_before(next_document: int, line: int) -> Iterator[Document]:
        if not current <= next_document <= current + _MOST_EMPTY:
            raise InputError(f"{file.place}, line {line}: is out of sequence. Sort the lines by document, from 1.")
        for id in range(current, next_document):
            own = terms if id == current else {}
            yield Document(file.source, str(id), " ".join(own), numbered=True, terms=own)

    for number, fields in lines:
        try:
            document, word, count = int(fields[0]), int(fields[1]), float(fields[2])
            if len(fields) > 3 or not (1 <= word <= len(vocabulary) and 0 <= count < math.inf):
                raise ValueError
        except (ValueError, IndexError):
            raise InputError(
                f"{file.place}, line {number}: is not a document, a word from 1 to {len(vocabulary)} and a count. "
                "Correct it, or check that the vocabulary is this file's."
            ) from None
        if document != current:
            yield from documents_before(document, number)
            current, terms = document, {}
        entries += 1
        if count and (term := vocabulary[word - 1]):
            terms[term] = terms.get(term, 0) + count
    if entries < int(sizes[2]):
        raise InputError(f"{file.place}: has {entries} of the {sizes[2]} counts it announces. Copy it again.")
    yield from documents_before(max(current, int(sizes[0])) + 1, 1)


def is_vocabulary(file: File) -> bool:
    """Whether a file among many is the vocabulary of a UCI file beside it, and so no document."""
    name = COMPRESSED.sub("", file.name.rpartition("/")[2])
    if name.startswith("vocab."):
        return _beside(file, name.replace("vocab.", "docword.", 1)) is not None
    return name.endswith(".vocab") and _beside(file, name.removesuffix(".vocab")) is not None


def _vocabulary(file: File, options: ReadOptions) -> list[str]:
    """The term for each word number. Those of BigARTM's other modalities, such as labels, are left empty."""
    name = COMPRESSED.sub("", file.name.rpartition("/")[2])
    wanted = name.replace("docword.", "vocab.", 1) if name.startswith("docword.") else f"{name}.vocab"
    found = _beside(file, wanted)
    if found is None:
        raise InputError(f"{file.place}: its vocabulary is missing. Put {wanted} beside it.")
    entries = [_ENTRY.findall(line.strip())[0] for line in found.lines(options.encoding)]
    modalities = [modality for _, modality in entries]
    main = {"", "default_class"} if not modalities or {"", "default_class"} & {*modalities} else {modalities[0]}
    return [term if modality in main else "" for term, modality in entries]


def _beside(file: File, name: str) -> File | None:
    for stored in (name + ending for ending in ("", ".gz", ".bz2", ".xz", ".zst")):
        content: Path | Member | None = None
        if isinstance(file.content, Path) and file.content.with_name(stored).is_file():
            content = file.content.with_name(stored)
        elif isinstance(file.content, Member):
            folder, slash, _ = file.content.entry.filename.rpartition("/")
            entry = file.content.archive.NameToInfo.get(folder + slash + stored)
            content = Member(file.content.archive, entry) if entry else None
        if content:
            return replace(file, source=stored, name=stored, content=content, inside=False)
    return None
