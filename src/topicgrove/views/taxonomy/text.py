"""A taxonomy's answers as lines of text."""

from textwrap import shorten
from typing import TYPE_CHECKING

import polars as pl

from topicgrove.grove.concepts.taxonomy import Taxonomy
from topicgrove.taxonomy.extraction.grammar import LANGUAGES

if TYPE_CHECKING:
    from topicgrove.grove.concepts.topics import EmbeddedTopics

_BROADEST, _EXAMPLES = 10, 12


def overview(taxonomy: Taxonomy, width: int) -> str:
    """The terms with the most kinds, and an account of the build."""
    kinds = taxonomy.pairs.group_by("broader", maintain_order=True).agg(pl.len(), pl.col("narrower").head(_EXAMPLES))
    kinds = kinds.sort("len", descending=True, maintain_order=True).head(_BROADEST)
    left = max(map(len, kinds["broader"]))
    lines = [_fitted(f"{term:{left}} {count:7,}  ", examples, width) for term, count, examples in kinds.iter_rows()]
    about = taxonomy.summary
    lines += [
        "",
        f"Kept {about['pairs']:,} pairs between {about['terms']:,} terms, "
        f"from {about['matches']:,} matches in {about['searched']:,} documents.",
    ]
    if passed := about["documents"] - about["searched"]:
        lines.append(f"Passed over {passed:,} documents in languages without patterns (not {', '.join(LANGUAGES)}).")
    return "\n".join(lines)


def pairs_text(pairs: pl.DataFrame, width: int) -> str:
    lines = []
    for pair in pairs.iter_rows(named=True):
        seen = "once" if pair["count"] == 1 else f"{pair['count']:,} times"
        lines.append(f"{pair['narrower']} → {pair['broader']}  ({pair['confidence']:.2f}, {seen})")
        for quote in pair["evidence"]:
            where = f"  [{shorten(quote['title'] or '', 30, placeholder='…') or quote['id']}]"
            lines.append(f"    {_around(quote['sentence'], pair['narrower'], 2 * width - len(where) - 4)}{where}")
    return "\n".join(lines)


def _around(sentence: str, term: str, length: int) -> str:
    """The part of a long sentence that leads up to the term and on from it."""
    if len(sentence) <= length:
        return sentence
    start = min(max(sentence.lower().find(term.lower()[:-1]) - length // 2, 0), len(sentence) - length)
    return ("…" if start else "") + sentence[start : start + length] + ("…" if start + length < len(sentence) else "")


def evaluation_text(results: pl.DataFrame) -> str:
    lines = [f"{'scorer':10} {'filter':8} {'task':10} {'benchmark':10} {'value':>6}  coverage  measure"]
    for scorer, filter, task, benchmark, measure, value, coverage in results.iter_rows():
        shown = "-" if value is None else f"{value:.3f}"
        lines.append(f"{scorer:10} {filter:8} {task:10} {benchmark:10} {shown:>6}  {coverage:8.0%}  {measure}")
    return "\n".join(lines)


def topics_text(topics: "EmbeddedTopics", width: int) -> str:
    def under(parent: str | None) -> list[str]:
        lines = []
        for own in topics.clusters.filter(pl.col("parent").eq_missing(parent)).iter_rows(named=True):
            label = shorten(f"{own['id']} {own['name']}", 26, placeholder="…")
            topic = shorten(f"{own['topic']} {own['topic_name']}", 30, placeholder="…")
            start = f"{'  ' * (own['level'] - 1) + label:30} {own['size']:6,}  {own['share']:4.0%} in {topic:30}  "
            lines += [_fitted(start, own["terms"][1:], width), *under(own["id"])]
        return lines

    levels = ", ".join(f"{value:.2f} at level {level}" for level, value in enumerate(topics.agreement, 1))
    return "\n".join([*under(None), "", f"Agreement with the grove's topics (AMI; 0 by chance, 1 at best): {levels}."])


def _fitted(start: str, terms: list[str], width: int) -> str:
    while terms and len(start + ", ".join(terms)) > width:
        terms = terms[:-1]
    return (start + ", ".join(terms)).rstrip()
