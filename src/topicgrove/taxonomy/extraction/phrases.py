"""Noun phrases, lists of them, and the terms that they name."""

import re
from typing import NamedTuple

from topicgrove.taxonomy.extraction.grammar import Grammar
from topicgrove.taxonomy.extraction.morphology import lemma, singular
from topicgrove.text.nominative import in_nominative

_JOINT = re.compile(",?c|,")
_NAME = re.compile(r"P+(?:[Oo]D?P+)?#?$")
_MODIFIERS = re.compile("J*$")
_SPACE_TOO_MANY = re.compile(r"(?<=') | (?='s\b|[,.:!?])")
_LONGEST_TERM = 4  # words; a name may have more


class Phrase(NamedTuple):
    start: int
    term: int  # where the words that name the thing begin
    term_stop: int
    stop: int


class Phrases:
    """The noun phrases of one sentence."""

    def __init__(self, tokens: list[str], letters: str, grammar: Grammar) -> None:
        self.tokens, self.letters, self._grammar = tokens, letters, grammar

    def after(self, start: int) -> list[Phrase]:
        """The list that begins here, up to the member that `and` or `or` brings in."""
        members: list[Phrase] = []
        closed = False
        while found := self._grammar.phrase.match(self.letters, start):
            members.append(self._phrase(found))
            joint = _JOINT.match(self.letters, found.end())
            if closed or not joint or (len(members) == 1 and joint.group() == ",c"):
                break
            start, closed = joint.end(), "c" in joint.group()
        else:
            closed = False
        # Without a conjunction, what follows a comma may as well be the next clause.
        open_ended = len(members) > 2
        return members if closed or open_ended else members[:1]

    def before(self, stop: int, floor: int = 0) -> list[Phrase]:
        """The list that ends here, from its last member to its first."""
        members: list[Phrase] = []
        floor = max(
            floor, self.letters.rfind("p", 0, stop) + 1, self.letters.rfind("b", 0, stop) + 1
        )  # never in a list
        for found in reversed(list(self._grammar.phrase.finditer(self.letters, floor, stop))):
            gap = self.letters[found.end() : stop]
            if not (gap == "" if not members else gap == "," or (len(members) == 1 and _JOINT.fullmatch(gap))):
                break
            members.append(self._phrase(found))
            stop = found.start()
        return members

    def _phrase(self, found: re.Match[str]) -> Phrase:
        first, last = found.span("term")
        if self._grammar.head_first:
            return Phrase(found.start(), first, last, found.end())
        if name := _NAME.search(self.letters, first, last):
            first = name.start()
        else:
            first = _MODIFIERS.search(self.letters, found.start(), first).start()  # type: ignore[union-attr]
            first = max(first, last - _LONGEST_TERM, self.letters.rfind("#", first, last) + 1)
        return Phrase(found.start(), first, last, found.end())

    def head_letter(self, phrase: Phrase) -> str:
        place = phrase.term if self._grammar.head_first else phrase.term_stop - 1
        letter = self.letters[place]
        if letter == "N" and singular(self.tokens[place], self._grammar):  # a repair made it a noun
            return "S"
        return "P" if letter == "#" else letter

    def forms(self, phrase: Phrase) -> list[str]:
        """The term in the singular, and then with fewer and fewer modifiers, down to its head. A name stays whole."""
        words, letters = self.tokens[phrase.term : phrase.term_stop], self.letters[phrase.term : phrase.term_stop]
        grammar = self._grammar
        head = self.head_letter(phrase)
        if grammar.declined:
            words = _name_in_nominative(words) if head == "P" else self._undeclined(words, letters)
        if head == "P":
            return [joined(words)]
        if not grammar.head_first:
            words = [*words[:-1], self._singular(words[-1])] if head == "S" else words
            starts = (n for n in range(len(words)) if not n or letters[n - 1 : n + 1] != "PP")
            return [joined(words[n:]) for n in starts]
        if head == "S":
            agreeing = len(letters) - len(letters[1:].lstrip("J"))
            words = [*map(self._singular, words[:agreeing]), *words[agreeing:]]
        stops = (n for n in range(len(words), 0, -1) if letters[n - 1] != "O" and letters[n - 1 : n + 1] != "PP")
        return [joined(words[:n]) for n in stops]

    def _singular(self, word: str) -> str:
        return singular(word, self._grammar) or word

    def _undeclined(self, words: list[str], letters: str) -> list[str]:
        lemmas = [lemma(word, self._grammar) for word in words]
        for n, letter in enumerate(letters):
            if letter == "J":
                rules = (rule for rule in self._grammar.agreement if re.search(rule[0], lemmas[-1]))
                for _, ending, agreeing in rules:
                    lemmas[n] = re.sub(ending, agreeing, lemmas[n])
        return lemmas


def _name_in_nominative(words: list[str]) -> list[str]:
    """A name keeps its number and gender, as in `Соединённые Штаты`, which dictionary forms would not."""
    first = next((n for n, word in enumerate(words) if not word.endswith(".")), 0)
    return [*words[:first], in_nominative(" ".join(words[first:]))]


def joined(words: list[str]) -> str:
    return _SPACE_TOO_MANY.sub("", " ".join(words))
