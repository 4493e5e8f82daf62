"""Which format a file is in: what the user says, else what its name says, else what it starts with."""

import re

from topicgrove.errors import InputError
from topicgrove.sources.files import File
from topicgrove.sources.formats.language_links import TABLE_NAME
from topicgrove.sources.kinds import kind_by_name, suffix_of
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.names import known_names

STANDARD_INPUT = "stdin"

_SAVE_AS = {
    **dict.fromkeys(("doc", "odt", "rtf", "pages", "wpd"), "Save it as docx."),
    **dict.fromkeys(("ppt", "pptx", "odp", "key", "epub", "ps", "djvu"), "Save it as PDF."),
    **dict.fromkeys(("png", "jpg", "jpeg", "gif", "tif", "tiff"), "If it is a picture of text, run OCR on it."),
    **dict.fromkeys(("tar", "tgz", "7z", "rar"), "Unpack it and give its folder."),
}
_OPENINGS = {
    "mediawiki": r"(<\?xml[^>]*>\s*)?<mediawiki\b",
    "html": r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)\b",
    "json": r'\{\s*"|\[\s*(\{\s*"|"|\[\s*")',
    "uci": r"(\d+ *\r?\n){3}\d+ \d+ \d",
}


def recognise(file: File, options: ReadOptions) -> str:
    """The name of the file's format."""
    if TABLE_NAME.fullmatch(file.name):
        raise InputError(
            f"{file.place}: holds a wiki's language links. Give it with the dump of the articles, in the same folder "
            "and named for the same wiki, as frwiki-latest-langlinks.sql.gz and frwiki-latest-pages-articles.xml.bz2."
        )
    named = kind_by_name(file.name)
    if options.format and named != "zip" and (not file.inside or named in (None, "txt")):
        return options.format
    # A .txt file of its own may be a spreadsheet's "Unicode text", or JSON Lines; among many it is a document.
    if named and (named != "txt" or file.inside):
        return named
    suffix = suffix_of(file.name)
    found = None if suffix in _SAVE_AS else _by_content(file, options)
    if found == "txt" and file.name == STANDARD_INPUT:
        return "lines"
    if found and (named or not suffix or found == "mediawiki" or (found != "txt" and not file.inside)):
        return found
    if named:
        return named
    if suffix == "xml":
        raise InputError(f"{file.place}: is not a MediaWiki dump, the only XML that can be read. Convert it to CSV.")
    remedy = _SAVE_AS.get(suffix, "Convert it, or name its format with --format.")
    raise InputError(f"{file.place}: {f'.{suffix}' if suffix else 'this'} is not a format that can be read. {remedy}")


def _by_content(file: File, options: ReadOptions) -> str | None:
    head = file.head()
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PAR1"):
        return "parquet"
    if head.startswith(b"PK\x03\x04"):
        return "docx" if b"word/" in head else "xlsx" if b"xl/" in head else "zip"
    text = file.opening(options.encoding)
    if "\0" in text:
        return None
    for name, opening in _OPENINGS.items():
        if re.match(opening, text):
            return name
    cells = [cell.strip('" ') for cell in re.split(r"[,;\t|]", text.partition("\n")[0].strip())]
    is_header = known_names(cells, options) >= (1 if file.name == STANDARD_INPUT else 2)
    return "csv" if not file.inside and (is_header or options.header_row is not None) else "txt"
