def test_marks_targets_and_code_go(documents):
    source = "# On *Orbits*\n\nSee [the moon](http://a.org/moon.png).\n\n```py\nx = 1\n```\n\n|a|b|\n|-|-|\n|c|d|\n"
    (found,) = documents("a.md", source)
    assert (found.title, found.text.split("\n\n")) == ("On Orbits", ["See the moon.", *"abcd"])


def test_front_matter_gives_the_title_and_no_text(documents):
    (found,) = documents("a.md", '---\nlayout: post\ntitle: "Orbits"\n---\nRockets fly.\n')
    assert (found.title, found.text) == ("Orbits", "Rockets fly.")
