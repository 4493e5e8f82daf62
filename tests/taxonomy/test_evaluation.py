import polars as pl
import pytest

from topicgrove.errors import InputError
from topicgrove.taxonomy.counts import PairCounts
from topicgrove.taxonomy.evaluation import Benchmarks
from topicgrove.taxonomy.scorers import count_scorer


def evaluated(folder, name, lines, counted):
    (folder / name).write_text("\n".join("\t".join(line.split()) for line in lines))
    scorer = count_scorer(PairCounts.of(pl.DataFrame(counted, ["narrower", "broader", "count"], orient="row")))
    return {task: (value, cover) for task, _, _, value, cover in Benchmarks.read(folder).evaluate(scorer).iter_rows()}


def test_detection_lets_ties_enter_together_and_gives_unknown_words_the_lowest_validation_score(tmp_path):
    lines = ["word1 word2 label fold", "a y False val"]
    lines += ["Dog y True test", "b y False test", "c y True test", "unknown y True test", "y b False test"]
    counted = [("a", "y", 1), ("dog", "y", 5), ("b", "y", 3), ("c", "y", 3)]
    results = evaluated(tmp_path, "bless.tsv", lines, counted)
    assert results["detection"] == pytest.approx(((1 + 2 / 3 + 3 / 4) / 3, 5 / 6))
    assert results["direction"][0] == pytest.approx(2 / 3)  # the unknown pair ties, and so fails


def test_words_are_looked_up_as_given_and_scored_as_lemmas(tmp_path):
    lines = ["word1 word2 label fold", "y cat False val", "dogs y True test", "cats y False test", "cat dog False test"]
    counted = [("dog", "y", 1), ("dogs", "z", 1), ("cat", "y", 9)]
    assert evaluated(tmp_path, "leds.tsv", lines, counted)["detection"][0] == 1


def test_hyperlex_ranks_nouns_and_gives_unknown_words_the_median(tmp_path):
    lines = ["word1 word2 pos score fold", "b y N 0 train", "a y N 1 test", "unknown y N 2 test", "c y N 3 test"]
    counted = [("a", "y", 1), ("b", "y", 2), ("c", "y", 3)]
    assert evaluated(tmp_path, "hyperlex_rnd.tsv", [*lines, "c y V 0 test"], counted)["graded"][0] == pytest.approx(1)


@pytest.mark.parametrize(("flipped", "accuracy"), [(1, 1), (-1, 1 / 3)])
def test_bibless_needs_both_the_relation_and_its_direction(tmp_path, flipped, accuracy):
    lines = ["word1 word2 label"]
    for n in range(300):
        lines += [f"x{n} y {flipped}", f"y x{n} {-flipped}", f"x{n} x{(n + 1) % 300} 0"]
    results = evaluated(tmp_path, "bibless.tsv", lines, [(f"x{n}", "y", 1) for n in range(300)])
    assert results["direction"][0] == pytest.approx(accuracy, abs=0.01)


def test_a_folder_without_benchmarks_and_a_file_of_another_shape_are_named(tmp_path):
    with pytest.raises(InputError, match="no benchmark is here"):
        Benchmarks.read(tmp_path)
    (tmp_path / "eval.tsv").write_text("a,b\n1,2")
    with pytest.raises(InputError, match=r"eval\.tsv.*word1, word2, label, fold"):
        Benchmarks.read(tmp_path)
