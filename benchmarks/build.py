"""The `build` command from raw file to saved grove: its time beside BigARTM's fit, its memory, and start-up times."""

import os
import tempfile
from pathlib import Path

from benchmarks.judge import parser
from benchmarks.running import TOPICGROVE, measured, peer

LEVELS = "10,50,200"


def speed(arguments, folder):
    shared, grove = arguments.shared, folder / "news.grove"
    [corpus] = shared.corpus_files("newsgroups_en")
    build = [
        *TOPICGROVE,
        "build",
        corpus,
        "-o",
        grove,
        "--levels",
        LEVELS,
        "--threads",
        arguments.threads,
        "--overwrite",
    ]
    seconds, peak = sorted(measured(build) for _ in range(3))[1]
    measured([*TOPICGROVE, "export", grove, "-o", folder / "out"])
    print(f"build: {seconds:.1f} s (median of 3), {peak:.0f} MB")
    print(shared.yardstick.score_map(corpus, folder / "out" / "documents.csv"))
    for words in (["--help"], ["show", grove], ["show", grove, "t1"], ["search", grove, "orbit"]):
        print(f"{words[0]} {words[2:]}: {min(measured([*TOPICGROVE, *words])[0] for _ in range(3)):.2f} s")
    if arguments.bigartm:
        files = shared.count_files("newsgroups_en")[:2]
        fit = peer(
            arguments.bigartm, "big_artm", "bigartm-newsgroups_en", arguments.threads, *files, LEVELS, 20, fresh=True
        )
        print(f"BigARTM hARTM, fit alone: {fit['seconds']:.1f} s, {fit['seconds'] / seconds:.1f} times as long")


def memory(arguments, folder):
    files = arguments.shared.corpus_files("wikipedia_en")
    seconds, peak = measured(
        [*TOPICGROVE, "build", *files, "-o", folder / "wiki.grove", "--threads", arguments.threads]
    )
    print(f"default build of wikipedia_en: {seconds:.1f} s, peak {peak:.0f} MB")


def compiling(arguments, folder):
    [corpus] = arguments.shared.corpus_files("wikinews_ru")
    build = [*TOPICGROVE, "build", corpus, "-o", folder / "small.grove", "--overwrite"]
    cold, warm = (measured(build, env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")})[0] for _ in range(2))
    print(f"first run: {cold - warm:.1f} s of compiling")


PARTS = {"speed": speed, "memory": memory, "compiling": compiling}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options.add_argument("--bigartm", metavar="PYTHON", help="the Python of an environment that has BigARTM")
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        for part in given.parts:
            PARTS[part](given, Path(temporary))
