"""A bz2 Wikipedia dump to counts, beside gensim's WikiCorpus; and peak memory as the dump grows tenfold.

The dump repeats the pages of the sample dumps. Each contender runs in a fresh process, imports included, and its
memory is the peak of all its processes together. gensim makes its counts in one pass, not in its usual two.
"""

import bz2
import json
import re
import tempfile
from pathlib import Path

from xopen import xopen

from benchmarks.judge import parser
from benchmarks.running import called

HEADER = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">\n'


def write_dump(samples, megabytes, path):
    """Write at least so many megabytes of XML as a multistream dump, and return how many."""
    pages = []
    for sample in sorted(samples.iterdir()):
        with xopen(sample, "rb", threads=0) as file:
            data = file.read()
        pages += re.findall(r"<page>.*?</page>", data.decode(json.detect_encoding(data)), re.DOTALL)
    # Every fourth page makes a stream, so that small dumps have the same mix of languages as large ones.
    parts = ["\n".join(pages[start::4]).encode() for start in range(4)]
    streams = [bz2.compress(part) for part in parts]
    size = written = 0
    with path.open("wb") as file:
        file.write(bz2.compress(HEADER.encode()))
        while size < megabytes * 1e6:
            file.write(streams[written % 4])
            size += len(parts[written % 4])
            written += 1
        file.write(bz2.compress(b"</mediawiki>\n"))
    return size / 1e6


def gensim_counts(dump, threads):
    from gensim.corpora import Dictionary, WikiCorpus

    dictionary = Dictionary()
    texts = WikiCorpus(dump, processes=threads, dictionary={}).get_texts()
    return sum(bool(dictionary.doc2bow(text, allow_update=True)) for text in texts)


def topicgrove_reading(dump, threads):
    from topicgrove.shards.workers import Workers
    from topicgrove.sources.read import read

    return sum(1 for _ in read(dump, workers=Workers(threads)))


def topicgrove_counts(dump, threads):
    from topicgrove.corpus.count import count
    from topicgrove.shards.workers import Workers
    from topicgrove.sources.read import read
    from topicgrove.text.settings import TextSettings

    workers = Workers(threads)
    with tempfile.TemporaryDirectory() as folder:
        return count(read(dump, workers=workers), Path(folder), TextSettings(), workers).counts.shape[0]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--megabytes", type=float, default=200, help="the size of the dump's XML")
    options = arguments.parse_args()
    samples = options.shared.folder / "data" / "dumps"
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        small, full = Path(folder) / "small.xml.bz2", Path(folder) / "full.xml.bz2"
        sizes = {
            small: write_dump(samples, options.megabytes / 10, small),
            full: write_dump(samples, options.megabytes, full),
        }
        called(topicgrove_counts, small, options.threads)  # fills the compile cache
        print(f"{'':20} {'XML MB':>7} {'articles':>9} {'seconds':>8} {'peak MB':>8}")
        runs = [(contender, dump) for contender in (topicgrove_reading, topicgrove_counts) for dump in (small, full)]
        for contender, dump in [*runs, (gensim_counts, full)]:
            articles, seconds[contender], peak = called(contender, dump, options.threads)
            print(
                f"{contender.__name__:20} {sizes[dump]:7.0f} {articles:9} {seconds[contender]:8.1f} {peak:8.0f}",
                flush=True,
            )
    print(
        f"Dump to counts: {seconds[gensim_counts] / seconds[topicgrove_counts]:.1f} times gensim's speed (target: 2)."
    )


if __name__ == "__main__":
    main()
