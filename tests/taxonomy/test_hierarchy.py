from graphlib import TopologicalSorter

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from topicgrove.taxonomy.extraction.extract import MATCHES
from topicgrove.taxonomy.hierarchy import Selection, acyclic, taxonomy_of, with_lineages
from topicgrove.taxonomy.weighing import reliabilities

SUCH_AS, AS, LIKE, INCLUDING = "Y such as X", "X as Y", "Y like X", "Y including X"


def matches(*rows, definite=False):
    """Each of (narrower, broader, pattern) from a document of its own."""

    def forms(term):
        return [term.split(" ", n)[-1] for n in range(len(term.split()))]

    full = [(forms(x), forms(y), pattern, 0, definite, n, 0, 1) for n, (x, y, pattern) in enumerate(rows)]
    return pl.DataFrame(full, MATCHES, orient="row")


def pairs(frame, **selection):
    return set(taxonomy_of(frame, Selection(**selection)).select("narrower", "broader").iter_rows())


def test_a_weak_pattern_never_suffices_however_often_it_matches():
    assert pairs(matches(*[("dog", "friend", AS)] * 50, ("cat", "pet", SUCH_AS))) == {("cat", "pet")}


def test_the_commoner_direction_wins():
    found = matches(("dog", "animal", LIKE), ("dog", "animal", LIKE), ("animal", "dog", SUCH_AS))
    assert pairs(found) == {("dog", "animal")}


def test_a_count_filter_keeps_what_was_seen_so_often():
    found = matches(("dog", "pet", SUCH_AS), ("dog", "pet", LIKE), ("cat", "pet", SUCH_AS))
    assert pairs(found, filter="2") == {("dog", "pet")}


def test_a_hypernym_keeps_modifiers_that_two_documents_use_and_is_a_kind_of_its_head():
    found = matches(
        ("violin", "string instrument", SUCH_AS),
        ("cello", "lovely string instrument", SUCH_AS),
        ("drum", "noisy instrument", SUCH_AS),
    )
    assert pairs(found) == {
        ("violin", "string instrument"),
        ("cello", "string instrument"),
        ("string instrument", "instrument"),
        ("drum", "instrument"),
    }


def test_a_definite_subject_that_is_itself_a_hypernym_is_taken_to_refer_back():
    said = matches(("city", "port", "X is a Y"), ("violin", "instrument", "X is a Y"), definite=True)
    assert pairs(pl.concat([said, matches(("Paris", "city", SUCH_AS))])) == {
        ("violin", "instrument"),
        ("Paris", "city"),
    }


def test_a_collection_with_many_sure_pairs_drops_the_merely_likely():
    likely = ("dog", "pet", INCLUDING)
    assert ("dog", "pet") in pairs(matches(likely))
    assert ("dog", "pet") not in pairs(matches(likely, *[(f"x{n}", "y", SUCH_AS) for n in range(1000)]))


def test_a_pattern_that_others_confirm_gains_reliability_and_one_that_they_never_do_loses():
    rows = [(f"x{n}", y, pattern) for n in range(300) for y, pattern in [("y", SUCH_AS), ("y", INCLUDING), ("z", LIKE)]]
    table = {row["pattern"]: row for row in reliabilities(matches(*rows)).iter_rows(named=True)}
    assert table[INCLUDING]["reliability"] > table[INCLUDING]["trust"] + 0.05
    assert table[LIKE]["reliability"] < table[LIKE]["trust"] - 0.15


def frame(edges):
    return pl.DataFrame(edges, {"narrower": pl.String, "broader": pl.String}, orient="row")


def test_a_cycle_loses_its_last_pair():
    assert acyclic(frame([tuple(e) for e in ["ab", "bc", "cd", "ca", "de"]])).rows() == [
        tuple(edge) for edge in ["ab", "bc", "cd", "de"]
    ]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.permutations("abcdef").map(lambda order: tuple(order[:2])), min_size=1, unique=True))
def test_no_cycle_is_left_in_any_graph(edges):
    kept, sorter = acyclic(frame(edges)).rows(), TopologicalSorter()
    for edge in kept:
        sorter.add(*edge)
    assert set(sorter.static_order()) == {node for edge in kept for node in edge}
    assert kept[0] == edges[0]


def test_lineages_follow_only_the_best_attested_parent():
    edges = [("dog", "mammal", 5), ("dog", "pet", 1), ("mammal", "animal", 2), ("pet", "companion", 2)]
    table = pl.DataFrame(edges, ["narrower", "broader", "count"], orient="row").with_columns(patterns=pl.lit([LIKE]))
    assert set(with_lineages(table).rows()) - {edge[:2] for edge in edges} == {("dog", "animal")}
