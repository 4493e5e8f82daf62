"""A flood of posts merged into a grove of encyclopedia articles, beside plain concatenation and a grove of its own.

`narrow` adds the posts on computers to all the articles, and `vast` all the posts to 750 articles. `held-back` adds a
subject that was kept from a grove of posts. `append` times the command that adds 100 documents to 100,000.
"""

import json
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import topicgrove as tg
from benchmarks.judge import parser

THRESHOLDS = (0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.5)
RANKED = 50
HELD_BACK = "science/sci.med"


def rows(documents, prefix):
    return [{"id": f"{prefix}{own['id']}", "title": own["title"], "text": own["text"]} for own in documents]


def tree_f1(shared, grove, documents, prefix):
    paths, split = dict(grove.documents.select("id", "path").iter_rows()), shared.yardstick.split_path
    found = [split(paths[f"{prefix}{own['id']}"]) for own in documents]
    return shared.yardstick.label_scores(found, [split(own.get("label")) for own in documents])["tree_f1"]


def surviving(before, after):
    return float(np.mean([topic.id in after.positions for topic in before.children()]))


def flood(arguments, folder, name, base, added):
    shared, threads = arguments.shared, arguments.threads
    first = tg.build(rows(base, "b"), threads=threads, output=folder / "base")
    own = tree_f1(shared, tg.build(rows(added, "a"), threads=threads), added, "a")
    print(f"{name}: {len(base):,} + {len(added):,}; tree_f1 alone {tree_f1(shared, first, base, 'b')} and {own}")
    groves = {}
    for way in ("merged", "concatenated"):
        grove = groves[way] = tg.open(shutil.copytree(first.path, folder / way), threads=threads)
        began = time.perf_counter()
        grove.add(rows(added, "a"), concatenate=way == "concatenated")
        seconds, report = time.perf_counter() - began, grove.score()
        means = [report.edges.filter(report.edges["strength"] >= least)["embed_sim"].mean() for least in THRESHOLDS]
        ranking = report.ranking.filter(k=RANKED).drop("level").mean()
        print(
            f"  {way}: {seconds:.1f} s, levels {grove.tree.level_sizes}, tree_f1 {tree_f1(shared, grove, base, 'b')} "
            f"and {tree_f1(shared, grove, added, 'a')}, top-level ids kept {surviving(first.tree, grove.tree):.0%}\n"
            f"    EmbedSim from Ψ = {THRESHOLDS}: {[mean and round(mean, 3) for mean in means]}\n"
            f"    ranking quality, mean of the levels: {ranking.to_dicts()}",
            flush=True,
        )
    if arguments.plots:
        from topicgrove.views.plots.plot import plot

        for kind in ("edges", "compare"):
            plot(groves, kind, arguments.plots / f"merging-{name}-{kind}.png")


def narrow(arguments, folder):
    posts = [own for own in arguments.shared.documents("newsgroups_en") if own["label"].startswith("computers")]
    flood(arguments, folder, "narrow", arguments.shared.documents("wikispeedia_en"), posts)


def vast(arguments, folder):
    articles = random.Random(0).sample(arguments.shared.documents("wikispeedia_en"), 750)
    flood(arguments, folder, "vast", articles, arguments.shared.documents("newsgroups_en"))


def held_back(arguments, _):
    """The subject comes mixed with as many posts again on the others."""
    posts = arguments.shared.documents("newsgroups_en")
    subject, others = ([own for own in posts if (own["label"] == HELD_BACK) == wanted] for wanted in (True, False))
    grove = tg.build(rows(others[len(subject) :], ""), threads=arguments.threads)
    before, changes = grove.tree, grove.add(rows(subject + others[: len(subject)], ""))
    ids = {str(own["id"]) for own in subject}
    paths = [path.split("/") for id, path in grove.documents.select("id", "path").iter_rows() if id in ids]
    f1 = {topic.id: 2 * sum(topic.id in path for path in paths) / (len(ids) + topic.documents) for topic in grove.tree}
    best = grove.tree[max(f1, key=f1.get)]
    print(
        f"held-back: {HELD_BACK} is {best.name} (level {best.level}, new: {best.id not in before.positions}), "
        f"F1 {f1[best.id]:.2f}; top-level ids kept {surviving(before, grove.tree):.0%}; {changes.moved:,} moved"
    )


def append(arguments, folder):
    """The large grove is of pieces of the articles, 100 words each."""
    texts = (own["text"].split() for own in arguments.shared.documents("wikispeedia_en"))
    pieces = [" ".join(words[start : start + 100]) for words in texts for start in range(0, len(words) - 99, 100)]
    grove = tg.build(pieces[:100_000], threads=arguments.threads, output=folder / "large")
    posts = rows(arguments.shared.documents("newsgroups_en")[:300], "")
    for start in range(0, len(posts), 100):
        (folder / "more.jsonl").write_text("\n".join(map(json.dumps, posts[start : start + 100])), "utf-8")
        command = ["topicgrove", "add", grove.path, folder / "more.jsonl", "--threads", str(arguments.threads)]
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", *command], check=True, stdout=subprocess.DEVNULL)
        print(f"append: 100 to {100_000 + start:,} in {time.perf_counter() - began:.2f} s, start-up included")


CASES = {"narrow": narrow, "vast": vast, "held-back": held_back, "append": append}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--only", choices=CASES, action="append")
    options.add_argument("--plots", type=Path, help="a folder for the plots")
    given = options.parse_args()
    for case in given.only or CASES:
        with TemporaryDirectory() as scratch:
            CASES[case](given, Path(scratch))
