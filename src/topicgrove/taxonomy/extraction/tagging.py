"""Give each token of a sentence its class: from word lists and the collection's usage, or with spaCy."""

from collections.abc import Callable

from topicgrove.taxonomy.extraction.grammar import Grammar
from topicgrove.taxonomy.extraction.morphology import REMEMBERED, shape, singular
from topicgrove.taxonomy.extraction.usage import VOTED, Usage
from topicgrove.text.lemmas import dictionary
from topicgrove.text.tagging import pipeline

# A word's shape counts as much as one clear context, so it decides for rare words only.
_SHAPE_VOTES = 3.5
_SPACY_LETTERS = {"NOUN": "N", "PROPN": "P", "ADJ": "J", "ADV": "R", "VERB": "V", "AUX": "x", "NUM": "#"}
_SPACY_PARTICIPLES = {"VBN": "E", "VBG": "I"}


class _Letters(dict[str, str]):
    """A memo that, unlike those of `functools`, costs a known token no more than a look-up."""

    def __init__(self, letter_of: Callable[[str], str]) -> None:
        self._letter_of = letter_of

    def __missing__(self, token: str) -> str:
        if len(self) > REMEMBERED:
            self.clear()
        return self.setdefault(token, self._letter_of(token))


class Tagger:
    def __init__(self, grammar: Grammar, usage: Usage) -> None:
        self.grammar, self._usage = grammar, usage
        self.letter = _Letters(self._letter_of).__getitem__  # whatever the context

    def letters(self, tokens: list[str]) -> str:
        letters = "".join(map(self.letter, tokens))
        for rule, letter in self.grammar.repairs:
            letters = rule.sub(letter, letters)
        return letters

    def _is_name(self, token: str) -> bool:
        """Whether a capitalised word would keep its capital inside a sentence."""
        lower = token.lower()
        if lower in self.grammar.listed or token[1:] != lower[1:]:
            return token[1:] != lower[1:]
        if lower in self._usage.capitalised:
            return self._usage.capitalised[lower]
        return not dictionary(self.grammar.code).get(lower, "").islower()

    def uncapitalised(self, tokens: list[str]) -> list[str]:
        """Without a capital that the first word owes to its place."""
        place = 0
        while place < len(tokens) and not tokens[place][0].isalnum():
            place += 1
        if place == len(tokens) or not tokens[place][0].isupper():
            return tokens
        first, second = tokens[place], "".join(tokens[place + 1 : place + 2])
        # "New York" opens with a name, and "Many European bands" does not.
        opens_name = second[:1].isupper() and (
            first in self.grammar.name_openers or self.letter(first.lower()) in "NJSE"
        )
        if opens_name or self._is_name(first):
            return tokens
        return [*tokens[:place], first.lower(), *tokens[place + 1 :]]

    def _letter_of(self, token: str) -> str:
        if token in self.grammar.listed:
            return self.grammar.listed[token]
        if not token[0].isalnum():
            return ";"
        if token[0].isdigit():
            return "#"
        if token.islower():
            return self._open_letter(token)
        if token.lower() in self.grammar.listed and token.istitle() and self.grammar.listed[token.lower()] in "Darw":
            return self.grammar.listed[token.lower()]
        # `English-speaking` is no name.
        return "E" if "-" in token and self.letter(token.rpartition("-")[2]) in "EIJ" else "P"

    def _open_letter(self, word: str) -> str:
        likely = shape(word, self.grammar)
        if likely in "Rq" or word not in self._usage.votes:
            return likely
        votes = dict(zip(VOTED, self._usage.votes[word], strict=True))
        votes[{"S": "N", "E": "V", "I": "V"}.get(likely, likely)] += _SHAPE_VOTES
        winner = max(votes, key=votes.__getitem__)
        if winner == "N":
            return "S" if singular(word, self.grammar) else "N"
        if likely in "EI":
            return likely
        if likely == "S" and not self.grammar.head_first:
            return "Z" if winner == "V" else "S"
        return winner


class SpacyTagger(Tagger):
    """The word lists still give the closed classes; spaCy decides the open ones in context."""

    def __init__(self, grammar: Grammar, usage: Usage, name: str) -> None:
        super().__init__(grammar, usage)
        self._nlp = pipeline(name)

    def letters(self, tokens: list[str]) -> str:
        from spacy.tokens import Doc

        tagged = self._nlp(Doc(self._nlp.vocab, tokens))
        letters = []
        for token, own in zip(tokens, tagged, strict=True):
            letter = self.letter(token)
            if token.islower() and token not in self.grammar.listed and letter != "q":
                letter = _SPACY_PARTICIPLES.get(own.tag_) or _SPACY_LETTERS.get(own.pos_, letter)
                letter = "N" if letter == "P" else letter
                letter = "S" if letter == "N" and singular(token, self.grammar) else letter
            letters.append(letter)
        return "".join(letters)
