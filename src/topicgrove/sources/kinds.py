"""The formats that can be read, and which of them a file's name promises."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)


@dataclass(frozen=True)
class Kind:
    """A format. What the file holds decides what its reader is given and returns.

    document:  (file, options) -> Content
    table:     (file, options) -> Table
    documents: (file, options, workers) -> Iterator[Document]
    files:     an archive, which `folders` opens
    """

    holds: Literal["document", "table", "documents", "files"]
    reader_name: str
    suffixes: str
    slow: bool = False  # worth sending to another process

    @property
    def reader(self) -> Callable[..., Any]:
        module, function = self.reader_name.split(".")
        return getattr(import_module(f"topicgrove.sources.formats.{module}"), function)


KINDS = {
    "csv": Kind("table", "delimited.read_csv", "csv tsv tab"),
    "jsonl": Kind("table", "json.read_json_lines", "jsonl ndjson"),
    "json": Kind("table", "json.read_json", "json"),
    "xlsx": Kind("table", "workbook.read_workbook", "xlsx xlsm xlsb xls ods"),
    "parquet": Kind("table", "frames.read_parquet", "parquet pq"),
    "lines": Kind("table", "plain.read_lines", ""),
    "vw": Kind("table", "vowpal.read_vowpal", "vw"),
    "uci": Kind("documents", "uci.read_uci", "uci"),
    "mediawiki": Kind("documents", "mediawiki.read_dump", ""),
    "txt": Kind("document", "plain.read_text", "txt text rst"),
    "markdown": Kind("document", "markdown.read_markdown", "md markdown", slow=True),
    "html": Kind("document", "html.read_html", "html htm xhtml", slow=True),
    "pdf": Kind("document", "pdf.read_pdf", "pdf", slow=True),
    "docx": Kind("document", "docx.read_docx", "docx", slow=True),
    "zip": Kind("files", "", "zip"),
}
SUFFIXES = {suffix: name for name, kind in KINDS.items() for suffix in kind.suffixes.split()}


def suffix_of(name: str) -> str:
    """`csv` for `A.CSV.gz`. Numbers and the like, as in `post.1042`, are not suffixes."""
    found = re.search(r"\.([a-z][a-z0-9]{0,7}|7z)$", COMPRESSED.sub("", name.lower()))
    return found[1] if found else ""


def kind_by_name(name: str) -> str | None:
    """The format that a file's name promises, if it promises one."""
    suffix = suffix_of(name)
    if suffix == "txt":  # BigARTM's and UCI's conventions
        stem = name.lower().rpartition("/")[2]
        if stem.startswith("docword."):
            return "uci"
        if stem.startswith("vw.") or ".vw." in stem:
            return "vw"
    return SUFFIXES.get(suffix)
