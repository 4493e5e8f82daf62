"""A taxonomy as CSV, as SKOS, or as word2vec vectors."""

import json
import re
from os import PathLike
from pathlib import Path
from urllib.parse import quote

import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.concepts.taxonomy import Taxonomy
from topicgrove.views.opening import GroveOrPath
from topicgrove.views.spreadsheet import write_csv
from topicgrove.views.taxonomy.opening import opened_taxonomy

BASE = "urn:topicgrove:"
_VECTORS = (".vec", ".txt", ".w2v")


def export_taxonomy(
    taxonomy: Taxonomy | GroveOrPath, path: str | PathLike[str], *, base: str = BASE, overwrite: bool = False
) -> Path:
    """The file's ending chooses: `.csv` the pairs, `.ttl` SKOS with concepts named under `base`, `.vec` the points."""
    taxonomy, path = opened_taxonomy(taxonomy), Path(path).expanduser()
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".ttl", *_VECTORS):
        raise InputError(f"{path}: end the name in .csv for the pairs, .ttl for SKOS or .vec for word2vec vectors.")
    if not re.fullmatch(r"[A-Za-z][\w+.-]*:[^\x00-\x20<>\"{}|^`\\]*", base):
        raise InputError(f"{base!r} cannot begin a concept's address. Give one such as https://example.org/terms/.")
    make_room(path, overwrite)
    if suffix == ".csv":
        write_csv(_table(taxonomy), path)
    elif suffix == ".ttl":
        path.write_text(_skos(taxonomy, base), "utf-8", newline="\n")
    else:
        taxonomy.space.save_word2vec(path)
    return path


def make_room(path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise InputError(f"{path}: this file exists. Choose another name, or replace it with --overwrite.")
    path.parent.mkdir(parents=True, exist_ok=True)


def _table(taxonomy: Taxonomy) -> pl.DataFrame:
    first = pl.col("evidence").list.first().struct.field("sentence", "id", "source")
    return taxonomy.quoted(taxonomy.pairs).with_columns(first, pl.col("patterns").list.join("; ")).drop("evidence")


def _skos(taxonomy: Taxonomy, base: str) -> str:
    """In Turtle. A term's language is that of the first document that gives evidence of it."""

    def address(term: str) -> str:
        return f"<{base}{quote(term, safe='')}>"

    firsts = taxonomy.mentions.unique("term", keep="first").sort("term")
    languages = taxonomy.grove.languages.gather(firsts["document"])
    broader = dict(taxonomy.pairs.group_by("narrower").agg("broader").iter_rows())
    narrower = dict(taxonomy.pairs.group_by("broader").agg("narrower").iter_rows())
    blocks = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#>", f"<{base}> a skos:ConceptScheme"]
    for term, language in zip(firsts["term"], languages, strict=True):
        label = json.dumps(term, ensure_ascii=False)  # its escapes are Turtle's too
        said = ["a skos:Concept", f"skos:prefLabel {label}@{language}", f"skos:inScheme <{base}>"]
        if term not in broader:
            said.append(f"skos:topConceptOf <{base}>")
        for link, linked in (("broader", broader), ("narrower", narrower)):
            if term in linked:
                said.append(f"skos:{link} {', '.join(map(address, linked[term]))}")
        blocks.append(f"{address(term)} " + " ;\n    ".join(said))
    return " .\n\n".join(blocks) + " .\n"
