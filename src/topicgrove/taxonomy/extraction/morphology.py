"""What the lemmatiser's dictionary and a word's ending say of it."""

from functools import lru_cache

from topicgrove.taxonomy.extraction.grammar import Grammar
from topicgrove.text.lemmas import dictionary

_SHORTEST_STEM = 2
REMEMBERED = 2**17


def lemma(word: str, grammar: Grammar) -> str:
    """A compound that the dictionary lacks is inflected in its last part."""
    known, (first, hyphen, last) = dictionary(grammar.code), word.rpartition("-")
    return known.get(word) or first + hyphen + ((last.islower() and known.get(last)) or last)


@lru_cache(REMEMBERED)
def singular(word: str, grammar: Grammar) -> str | None:
    """The singular, if the word can be a noun's plural. Unlike its lemma, this leaves `building` and `found` alone."""
    first, hyphen, last = word.rpartition("-")
    if last in grammar.irregular_plurals:
        return first + hyphen + grammar.irregular_plurals[last]
    if not last.endswith(grammar.plural_endings):
        return None
    known = dictionary(grammar.code)
    own = known.get(last)
    stems = [
        last.removesuffix(ending) + replacement
        for ending, replacement in grammar.plurals
        if last.endswith(ending) and len(last) >= len(ending) + _SHORTEST_STEM
    ]
    for stem in stems:
        # The dictionary may give a noun the lemma of a verb or an adjective: then it gives its singular the same.
        if own and own != last and own in (stem, known.get(stem)):
            return first + hyphen + stem
    if own is None and stems and last[-1] == "s" and last[-2] not in "siu":
        return first + hyphen + next((stem for stem in stems if stem in known), last[:-1])
    return None


@lru_cache(REMEMBERED)
def shape(word: str, grammar: Grammar) -> str:
    """The likeliest class of a lower-case word that no list holds."""
    if singular(word, grammar) and not grammar.head_first:
        return "S"
    described = f"{word}>{lemma(word, grammar)}"
    for rule, letter in grammar.shapes:
        if rule.search(described):
            return letter
    known = dictionary(grammar.code)
    if grammar.adjective_signs and all(word + ending in known for ending in grammar.adjective_signs):
        return "J"
    return "S" if singular(word, grammar) else "N"
