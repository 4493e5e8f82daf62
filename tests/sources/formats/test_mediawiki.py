import bz2
import tracemalloc
from xml.sax.saxutils import escape

import pytest

from topicgrove.errors import InputError
from topicgrove.sources.read import read


def page(id, title, *texts, namespace=0, extra=""):
    revisions = "".join(f"<revision><id>99</id><text>{escape(text)}</text></revision>" for text in texts)
    return f"<page><title>{title}</title><ns>{namespace}</ns><id>{id}</id>{extra}{revisions}</page>"


def dump(*pages):
    names = '<namespace key="6">Mynd</namespace><namespace key="14">Flokkur</namespace>'
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    return f"{root}<siteinfo><namespaces>{names}</namespaces></siteinfo>{''.join(pages)}</mediawiki>"


@pytest.mark.parametrize(("name", "encoding"), [("iswiki.xml-p1p4.bz2", "utf-8"), ("iswiki.xml.bz2", "utf-16")])
def test_only_articles_are_read_with_their_categories_in_the_wikis_language(documents, name, encoding):
    saved = dump(
        page(1, "Tunglið", "old", "[[Mynd:a|thumb|x]]'''Tunglið''' skín. [[flokkur:Geimur|T]]"),
        page(2, "Máni", "#TILVÍSUN [[Tunglið]]", extra="<redirect />"),
        page(3, "Tungl", "#TILVÍSUN [[Tunglið]]"),
        page(4, "Spjall:Tunglið", "talk", namespace=1),
    )
    found = documents(name, bz2.compress(saved.encode(encoding)))
    assert [(d.id, d.title, d.text, d.tags) for d in found] == [("1", "Tunglið", "Tunglið skín.", ("Geimur",))]


def test_pages_of_joined_dumps_that_share_an_id_are_all_kept(documents):
    assert len({document.id for document in documents("a.xml", dump(page(1, "A", "a"), page(1, "B", "b")))}) == 2


def test_a_dump_cut_short_and_other_xml_are_refused(documents):
    with pytest.raises(InputError, match=r"cut short.*line 1"):
        documents("a.xml", dump(page(1, "A", "a"))[:-30])
    with pytest.raises(InputError, match="not a MediaWiki dump"):
        documents("a.xml", "<feed/>")


def test_memory_stays_flat_as_a_dump_grows(write):
    def peak(pages):
        path = write("a.xml", dump(*(page(id, "A", "word " * 4000) for id in range(pages))))
        tracemalloc.start()
        assert sum(1 for _ in read(path)) == pages
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(2000) < 1.5 * peak(200)


@pytest.mark.parametrize(
    ("wikitext", "prose"),
    [
        ("a {{box|x={{b|{{{1}}}}}|y=\n{|\n|z\n|}\n}} b", "a b"),
        ('a\n{| class="x"\n|-\n| colspan=2 |\n{|\n|in\n|}\nmore\n|}\nb', "a b"),
        ('a\n{{table start}}\n|- style="x"\n| colspan=2 | c\n|}\nb', "a b"),
        ('a<ref name="x/y">{{cite}} c</ref> b<ref name=z /> c<REF>d</ref ><!-- <ref> -->', "a b c"),
        ("[[moon]]s and [[Sun|the star]] in [[Alien: Covenant]]", "moons and the star in Alien: Covenant"),
        ("a [[Fichier:x.jpg|vignette|the [[moon|Moon]] [http://a.org b]]] b [[Dosya:y.png|küçük]]", "a b"),
        ("a [[wikt:orbit|orbits]]\n[[Catégorie:Lune]]\n[[de:Mond]]\n[[Ангилал:Сар|x]]", "a orbits"),
        ("a [https://a.org/x the site] http://b.org/y\n* [http://c.org Official website]", "a the site"),
        ("__NOTOC__H<sub>2</sub>O<br/>5&nbsp;km <math>\\frac{a}{b}</math> ({{IPA|x}})", "H2O 5 km"),
        ("L''''école''' et l'''élève'' de '''''Paris''''' '''A'''ir", "L'école et l'élève de Paris Air"),
        ("==History==\nOld.\n==See also==\n* [[Sun]]\n==References==\n{{reflist}}", "History Old. Sun"),
        ("a\n===Climate=== mild\n== Events\nx == y", "a Climate mild Events x == y"),
        ("a {{never closed <ref>and [[so on", "a never closed and so on"),
    ],
)
def test_markup_goes_and_prose_stays(documents, wikitext, prose):
    assert documents("a.xml", dump(page(1, "A", wikitext)))[0].text.split() == prose.split()


@pytest.mark.parametrize(
    "unclosed", ["{{", "[[a|", "<ref>", "<!--", "\n{|", "[http://a ", "<b ", "( ", "__a", "[[a|[b"]
)
def test_a_page_of_unclosed_markup_is_read_to_its_end(documents, unclosed):
    assert documents("a.xml", dump(page(1, "A", unclosed * 50_000 + "\n\nend")))[0].text.endswith("end")


def test_the_newest_revision_is_read_wherever_it_stands(documents):
    revisions = "".join(
        f"<revision><timestamp>{year}-01-01T00:00:00Z</timestamp><text>Of {year}.</text>"
        "<content><role>notes</role><model>json</model><text>{}</text></content></revision>"
        for year in (2024, 2026, 2025)
    )
    pages = f"<page><title>A</title><ns>0</ns><id>1</id>{revisions}</page>{page(2, 'B', 'Undated.')}"
    assert [own.text for own in documents("a.xml", f"<mediawiki>{pages}</mediawiki>")] == ["Of 2026.", "Undated."]
