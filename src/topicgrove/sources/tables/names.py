"""What people call their columns, in English, French, German, Russian, Spanish and a few more."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from topicgrove.sources.options import ReadOptions


def fold(name: str) -> str:
    """A column's name without what varies between spellings: case, spaces and punctuation."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\W_]+", "", folded) or folded.strip()


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


ROLES = ("id", "title", "date", "tags", "pair")  # each is filled by one column at most, named by --ROLE-column
TEXT = _names("text texts fulltext texte текст texto testo tekst volltext 文本 本文 正文")
LIKELY_TEXT = _names(
    """content contents body document article abstract review reviewtext comment comments message post tweet answer
    response feedback description transcript tokens narrative summary contenu commentaire réponse résumé avis inhalt
    kommentar antwort beschreibung содержание комментарий ответ отзыв описание contenido comentario respuesta"""
)
ID = _names("id docid documentid identifier identifiant идентификатор")
TITLE = _names("title headline documenttitle articletitle titre titel überschrift заголовок название título titolo")
DATE = _names("date datum дата fecha published publicationdate createdat timestamp")
LIKELY_DATE = _names(  # as forms, surveys and help desks export it
    """created createdon submitted submittedat submittedon submissiondate datesubmitted submitdate recordeddate
    completiontime horodateur zeitstempel отметкавремени marcatemporal"""
)
FILE = _names("file filename path filepath fichier datei dateiname файл archivo")
_KNOWN = TEXT | LIKELY_TEXT | ID | TITLE | DATE | FILE


def known_names(cells: Iterable[object], options: ReadOptions) -> int:
    """How many of a row's cells read like column names. One that the user gave counts for more than any guess."""
    given = (*options.text_columns, *(getattr(options, f"{role}_column") for role in ROLES))
    folded = {fold(cell) for cell in cells if isinstance(cell, str) and len(cell) < 500}
    return len(folded & _KNOWN) + 3 * len(folded & {fold(name) for name in given if name})


def stored_name(name: str) -> str:
    """Polars takes `*` and `^…$` for patterns wherever a column is named."""
    return f"column {name}" if name == "*" or (name.startswith("^") and name.endswith("$")) else name


def distinct_names(cells: Iterable[str]) -> list[str]:
    """Names for all columns: `column 3` for one that has none, `notes 2` for a second `notes`."""
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for position, cell in enumerate(cells, 1):
        name = stem = " ".join(cell.split()) or f"column {position}"
        while name in names:
            uses[stem] += 1
            name = f"{stem} {uses[stem] + 1}"
        names[name] = None
    return list(names)
