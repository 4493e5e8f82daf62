import pytest

import topicgrove as tg
from tests.articles import articles

FILLER = "The telescope follows a comet around the galaxy. " * 150
PLANTED = {
    "once": (
        "Field notes",
        "A quokka was seen beside the volcano.\n\nIt   was 1987, and the mice and zorblats were running.",
    ),
    "markup": ("<b>x</b> =1+1", "😀 <script>alert(1)</script> \x1b[31m wombat by the telescope"),
    "band": ("The Who", "A concert with a rhythm and a melody."),
    "accents": ("", "The café has an oven and a recipe for cake."),
    "plain": ("", "An oven at cafe prices."),
    "report": ("Report", f"An aardvark. {FILLER}\f{FILLER}\f{FILLER}An aardvark met a pangolin.\f{FILLER}"),
    "stray": ("", "The skipper of the yacht left a saxophone by the mast, the keel and the rudder in the harbour."),
    "empty": ("", "of the"),
    **{f"phrase{n}": ("", f"Inside the black hole {word}.") for n, word in enumerate(["a star", "an orbit"])},
    "apart": ("", "A hole, black star."),
}


@pytest.fixture(scope="session")
def grove(tmp_path_factory):
    """The articles, tagged with their subjects but for every fifth, and a second source with planted cases."""
    rows = [row | {"tags": row["subject"] if number % 5 else ""} for number, row in enumerate(articles())]
    planted = [{"id": id, "title": title, "text": text} for id, (title, text) in PLANTED.items()]
    planted.append({"id": "a000", "title": "", "text": "A yacht in the harbour."})
    return tg.build([rows, planted], levels=(4, 12), tags_column="tags", keep=["black hole"], strip_boilerplate=False)
