import pytest

from topicgrove.errors import InputError

STORY = "<h1>Orbit</h1><p>The <b>rock</b>et reached\n<a href='/o'>orbit</a> &amp; stayed.<br>Crews cheered loudly.</p>"


@pytest.mark.parametrize(
    "body",
    [
        f"<div>Subscribe now</div><main>{STORY}<aside>Also read</aside></main>",
        f"<p>Welcome</p><article><header></header>{STORY}<script>var x</script></article>",
        f"<header>Daily</header><nav>Home</nav>{STORY}<footer>Contact</footer><!-- note -->",
        f"<form><div class='has-sidebar'>{STORY}<div id='cookie-note'>We use cookies</div></div></form>",
        f"<ul><li><a href='/'>Home</a><li><a href='/a'>About</a></ul>{STORY}<p hidden>Secret</p>",
    ],
)
def test_only_the_main_text_is_read(documents, body):
    (found,) = documents("a.html", f"<title>News</title><style>p {{}}</style><body>{body}")
    assert (found.title, found.text) == ("News", "Orbit\n\nThe rocket reached orbit & stayed. Crews cheered loudly.")


def test_a_page_of_nothing_but_links_keeps_them(documents):
    assert documents("a.htm", "<a href='/a'>Rockets</a>")[0].text == "Rockets"


def test_a_declared_encoding_is_followed(documents):
    assert documents("a.html", "<meta charset='koi8-r'><p>мир</p>".encode("koi8-r"))[0].text == "мир"


def test_a_page_that_declares_no_encoding_is_utf_8_unless_another_is_named(documents):
    with pytest.raises(InputError, match="--encoding"):
        documents("a.html", "<p>мир</p>".encode("koi8-r"))
    assert documents("a.html", "<meta charset='cp1251'><p>мир</p>".encode("koi8-r"), encoding="koi8-r")[0].text == "мир"


def test_nesting_is_read_up_to_the_limit_and_refused_beyond(documents):
    assert documents("a.html", "<div>" * 2000 + "deep")[0].text == "deep"
    with pytest.raises(InputError, match="nests elements over"):
        documents("a.html", "<div>" * 200_000)


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("declared", ["iso-8859-1", "us-ascii"])
def test_a_page_that_was_saved_as_unicode_is_not_garbled_by_its_old_declaration(documents, declared, saved_as):
    assert documents("a.html", f"<meta charset='{declared}'><p>café</p>".encode(saved_as))[0].text == "café"


def test_a_page_that_its_declaration_does_not_fit_is_refused(documents):
    with pytest.raises(InputError, match="--encoding"):
        documents("a.html", "<meta charset='us-ascii'><p>café</p>".encode("cp1252"))
