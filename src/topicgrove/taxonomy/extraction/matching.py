"""Match the patterns in one sentence.

A match carries the number of reasons to doubt it. Most wrong pairs come from a phrase that is part of a longer one
("cities in Europe, such as Paris"), from a list that runs into the next clause, or from a subject that refers back.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from topicgrove.taxonomy.extraction.morphology import singular
from topicgrove.taxonomy.extraction.patterns import Pattern
from topicgrove.taxonomy.extraction.phrases import Phrase, Phrases, joined
from topicgrove.taxonomy.extraction.tagging import Tagger

_CLAUSE_OPENS = re.compile(r"(?:^|[,;w])R?$")
# A plural noun, and then a preposition or a participle that leads on to the phrase at hand.
_RIVAL_BEFORE = re.compile(r"S(?:[^S,;bmxw]{0,3}[Oop]|[EI]|c)$")
_GOES_ON = re.compile("[OoGNSPJ#]")
_VERB_FOLLOWS = re.compile("R?[bmxVZ]")
_HAS_VERB = re.compile("(?:[bmxVZ]|[NSPr]E)[^;w]*$")
_TITLE_ENDS = re.compile("[,cb;]")
_TITLE_OPENS = re.compile("(?:^|[,;])[DaP]*$")


class Match(NamedTuple):
    narrower: list[str]  # the term, and then shorter forms of it down to its head
    broader: list[str]
    pattern: str
    doubts: int
    definite: bool  # the narrower term is a subject with "the", which may name a kind or refer back to one thing


def matches_in(tokens: list[str], tagger: Tagger, title: Sequence[str] = ()) -> Iterator[Match]:
    """The `title`'s tokens are given where it may be defined."""
    grammar, tokens = tagger.grammar, tagger.uncapitalised(tokens)
    symbols = "".join(map(grammar.patterns.symbols.get, tokens, repeat(" ")))
    possible = [own for own in grammar.patterns.possible(symbols) if title or "title" not in own.needs]
    cues = [(pattern, cue) for pattern in possible for cue in pattern.cue.finditer(symbols)]
    # A third of the sentences have cues only as in "known as" or "it is a", and need not be tagged.
    if all(
        "title" not in pattern.needs and tagger.letter(tokens[cue.start() - 1]) in grammar.never_last
        for pattern, cue in cues
    ):
        return
    matcher = _Matcher(tokens, tagger.letters(tokens), grammar)
    taken: set[int] = set()
    for pattern, cue in cues:
        if taken.isdisjoint(range(*cue.span())):
            if "title" in pattern.needs:
                found, title = matcher.definition(pattern, cue, title) if title else None, ()
            else:
                found = matcher.around(pattern, cue)
            if found is not None:
                taken.update(range(*cue.span()))
                yield from found


class _Matcher(Phrases):
    def around(self, pattern: Pattern, cue: re.Match[str]) -> list[Match] | None:
        """The matches on both sides of a cue; None if the cue is free for another pattern."""
        symbols = cue.string
        ending = pattern.after and pattern.after.search(symbols, cue.end())
        if pattern.after and not ending:
            return None
        if pattern.before:
            floors = [own.end() for own in pattern.before.finditer(symbols, 0, cue.start())]
            left = self.before(cue.start(), floors[-1]) if floors else []
            if not left or left[-1].start != floors[-1]:
                return None
        else:
            left = self.before(cue.start())
        right = self.after(cue.end()) if left else []
        if ending:
            right = self.before(ending.start(), cue.end())
            if not right or right[-1].start != cue.end():
                return None
        left, right = left[: None if "+" in pattern.left else 1], right[: None if "+" in pattern.right else 1]
        if "subject" in pattern.needs:
            left = self._subjects(left)
        if not (left and right):
            return []
        lefts, rights = self._doubt_left(pattern, left), self._doubt_right(pattern, right)
        narrower, broader = (lefts, rights) if pattern.left[0] == "X" else (rights, lefts)
        subject = "subject" in pattern.needs
        named = [(self.forms(phrase), doubts, subject and self._is_definite(phrase)) for phrase, doubts in narrower]
        return self._paired(pattern, named, broader)

    def definition(self, pattern: Pattern, cue: re.Match[str], title: Sequence[str]) -> list[Match] | None:
        """A title that is the subject of its sentence's first cue, whatever is put in between commas."""
        places = self._title_places(title, cue.start())
        if not places or not _TITLE_OPENS.search(self.letters, 0, places[0]):
            return None
        if not _TITLE_ENDS.match(self.letters, places[-1] + 1) and places[-1] + 1 != cue.start():
            return None
        if places[-1] + 1 != cue.start() and self.letters[cue.start() - 1] in "wr":
            return None
        subject = Phrase(places[0], places[0], places[-1] + 1, places[-1] + 1)
        if self.head_letter(subject) in "NS" and len(places) == subject.stop - subject.start:
            forms = self.forms(subject)
            forms = forms if set(self.letters[subject.start : subject.stop]) <= set("JNSP") else forms[:1]
        else:
            words = [self.tokens[place] for place in places]
            if not words[0].istitle() and any(word.istitle() for word in words):  # the sentence took its capital
                words[0] = words[0][0].upper() + words[0][1:]
            forms = [joined(words)]
        return self._paired(pattern, [(forms, 0, False)], self._doubt_right(pattern, self.after(cue.end())))

    def _title_places(self, title: Sequence[str], stop: int) -> list[int]:
        """Where the title's words stand, in order and with at most a few middle names between them."""
        words = [token.lower() for token in self.tokens[:stop]]
        places: list[int] = []
        for wanted in title:
            start = places[-1] + 1 if places else 0
            for place in range(start, min(start + 4, stop) if places else stop):
                if wanted == words[place] or wanted == singular(words[place], self._grammar):
                    places.append(place)
                    break
            else:
                return []
        return places

    def _subjects(self, members: list[Phrase]) -> list[Phrase]:
        """A list is a subject only with its conjunction: in "In 1990, Paris was a city", just the last member is."""
        if len(members) > 1 and "c" not in self.letters[members[1].stop : members[0].start]:
            members = members[:1]
        return members if members and _CLAUSE_OPENS.search(self.letters, 0, members[-1].start) else []

    def _doubt_left(self, pattern: Pattern, members: list[Phrase]) -> list[tuple[Phrase, int]]:
        doubted = []
        for phrase in members:
            lead, before = self.letters[phrase.start : phrase.term], self.letters[: phrase.start]
            common = self.head_letter(phrase) != "P"
            if pattern.left[0] == "Y":
                inner = before + lead[:1] if lead[:1] in ("O", "o") else before
                doubts = int(not pattern.before and bool(_RIVAL_BEFORE.search(inner)) and not self._after_empty(inner))
                doubts += self._after_noun(phrase)
            elif "subject" in pattern.needs:
                doubts = 2 * (common and bool(lead.strip("a")) and not self._is_definite(phrase))
                doubts += not lead and self.head_letter(phrase) == "N" and bool(before)
                doubts += before[-2:] == "P,"  # "Toronto, Ontario is a city"
            else:
                # The first of a list may belong to what went before: "in France, cats and other animals".
                doubts = int(before[-1:] in ("O", "o", "p") and len(members) > 1 and phrase is members[-1])
                doubts += self._unlike(phrase, members) + (common and before[-1:] == "O")
                doubts += len(members) == 1 and common and before[-1:] == "p" and self.head_letter(phrase) == "N"
                doubts += common and bool(set(lead) & set("GEI"))
                doubts += common and self._after_noun(phrase)
            doubted.append((phrase, doubts))
        return doubted

    def _doubt_right(self, pattern: Pattern, members: list[Phrase]) -> list[tuple[Phrase, int]]:
        doubted = []
        for n, phrase in enumerate(members):
            lead, common = self.letters[phrase.start : phrase.term], self.head_letter(phrase) != "P"
            goes_on = bool(_GOES_ON.match(self.letters, phrase.stop))
            if pattern.right[0] == "Y":
                doubts = int(goes_on and "title" not in pattern.needs and not self._grammar.head_first)
                doubts += n > 0 and (self.head_letter(phrase) == "S" or "D" in lead)
                doubts += n > 0 and lead[:1] in ("O", "o")  # "un alliage de cuivre et de zinc"
                doubts += "G" in lead and "plural" not in pattern.needs
            else:
                doubts = goes_on + self._unlike(phrase, members)
                doubts += n > 0 and phrase is members[-1] and self._opens_clause(phrase, members[0])
                doubts += common and self.letters[phrase.stop : phrase.stop + 1] in ("p", "E", "I") and bool(lead)
                doubts += common and bool(set(lead) & set("GEI#"))
                doubts += n + 2 == len(members) and self._shares_head(phrase, members[-1])
            doubted.append((phrase, doubts))
        return doubted

    def _opens_clause(self, last: Phrase, first: Phrase) -> bool:
        """A verb follows the list, in a clause that has had its verb: "he sold metals such as tin and trade grew"."""
        return bool(_VERB_FOLLOWS.match(self.letters, last.stop) and _HAS_VERB.search(self.letters, 0, first.start))

    def _after_noun(self, phrase: Phrase) -> bool:
        """Where nouns are declined, one that follows another is its genitive: "члены семьи и другие гости"."""
        return self._grammar.declined and self.letters[: phrase.start].endswith(("N", "S"))

    def _is_definite(self, phrase: Phrase) -> bool:
        return phrase.term == phrase.start + 1 and self.tokens[phrase.start] in self._grammar.definite

    def _unlike(self, phrase: Phrase, members: list[Phrase]) -> bool:
        """A name among common nouns, or a common noun among names."""
        alike = sum((self.head_letter(own) == "P") == (self.head_letter(phrase) == "P") for own in members)
        return 2 * alike <= len(members)

    def _shares_head(self, phrase: Phrase, last: Phrase) -> bool:
        """As `wind` does in "wind and string instruments"."""
        alone = phrase.term_stop - phrase.term == 1 and self.head_letter(phrase) != "S"
        return alone and last.term_stop - last.term > 1 and self.head_letter(last) == "S" and last.start == last.term

    def _after_empty(self, before: str) -> bool:
        """In "kinds of birds, such as", the kinds are no rival of the birds."""
        word = self.tokens[len(before) - 2]
        return before[-1] in "Oo" and singular(word, self._grammar) in self._grammar.empty

    def _paired(
        self, pattern: Pattern, narrower: list[tuple[list[str], int, bool]], broader: list[tuple[Phrase, int]]
    ) -> list[Match]:
        found = []
        empty = self._grammar.empty
        for phrase, own_doubts in broader:
            letter, general = self.head_letter(phrase), self.forms(phrase)
            if letter == "P" or general[-1] in empty or len(general[-1]) < 2:
                continue
            own_doubts += 2 * ("plural" in pattern.needs and letter != "S")
            for forms, doubts, definite in narrower:
                if forms[0] not in empty and forms[0].lower() not in general and len(forms[0]) > 1:
                    found.append(Match(forms, general, pattern.name, int(doubts + own_doubts), definite))
        return found
