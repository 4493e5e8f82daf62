"""One tree across languages: with pairs, with an encoder, and with neither; and the encoder's scoreboard rows."""

import json
import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import topicgrove as tg
from benchmarks.judge import CACHE, parser
from benchmarks.running import called, peer
from benchmarks.scoreboard import CORPORA, LEVELS, MULTILINGUAL, SHOWN_LEVELS, Corpus, row

HELP, NEWS = "libreoffice_help_parallel", "ntrex_parallel"
TIMED_TEXTS = 300


def unlabelled(documents, given=()):
    """Ids, titles and texts, and the pairs that are `given`. Neither labels nor languages."""
    return [
        {key: own[key] for key in ("id", "title", "text")} | {"pair": own["pair"] if own.get("pair") in given else None}
        for own in documents
    ]


def some_pairs(documents, part, seed):
    pairs = sorted({own["pair"] for own in documents})
    return set(random.Random(seed).sample(pairs, round(part * len(pairs))))


def translations(documents, language, given=()):
    """The ids of the English pages whose pair was not given, each with its translation's."""
    theirs = {own["pair"]: own["id"] for own in documents if own["lang"] == language and own["pair"] not in given}
    return [(own["id"], theirs[own["pair"]]) for own in documents if own["lang"] == "en" and own["pair"] in theirs]


def label_scores(shared, paths, documents):
    judge = shared.yardstick
    paths = [judge.split_path(own) if isinstance(own, str) else tuple(own) for own in paths]
    found = judge.label_scores(paths, [judge.split_path(own["label"]) for own in documents])
    return f"AMI {found['ami_best']:.3f}, at the top {found['ami_top']:.3f}, tree F1 {found['tree_f1']:.3f}"


def report_homes(paths, documents, given=()):
    top = {own["id"]: path.split("/")[0] for own, path in zip(documents, paths, strict=True)}
    sizes, languages = Counter(top.values()), [own["lang"] for own in documents]
    agreement = {
        code: np.mean([top[one] == top[other] != "" for one, other in translations(documents, code, given)])
        for code in sorted(set(languages) - {"en"})
    }
    print(f"  {len(sizes)} top-level topics, the largest with {max(sizes.values()) / len(top):.0%}")
    print(f"  AMI with language {adjusted_mutual_info_score(list(top.values()), languages):.4f}")
    print(f"  same top-level home: {', '.join(f'en-{code} {part:.1%}' for code, part in agreement.items())}")


def report_hits(what, find, documents, given, most, within=1):
    """`find` takes an English document and a language."""
    by_id, found = {own["id"]: own for own in documents}, []
    for code in sorted({own["lang"] for own in documents} - {"en"}):
        pairs = translations(documents, code, given)
        pairs = random.Random(0).sample(pairs, min(most or len(pairs), len(pairs)))
        right = [other in [hit.id for hit in find(by_id[one], code, within)] for one, other in pairs]
        found.append(f"en-{code} {np.mean(right):.1%} of {len(right):,}")
    print(f"  {what}: {', '.join(found)}", flush=True)


def report_searches(grove, documents, given, most, by_title=True):
    def related(own, code, limit):
        return grove.related(own["id"], limit=limit, language=code)

    def titled(own, code, limit):
        return grove.search(own["title"], limit=limit, language=code)

    report_hits("the translation is the first hit", related, documents, given, most)
    if by_title:
        report_hits("the English title finds it among three", titled, documents, given, most, 3)


def paired(arguments):
    """Pairs for a part of the pages; scored on the others, which are in the grove."""
    documents = arguments.shared.documents(HELP)
    for seed in range(arguments.seeds):
        given = some_pairs(documents, arguments.part, seed)
        grove = build(arguments, unlabelled(documents, given), seed, pair_column="pair", levels=arguments.levels)
        print(f"{HELP}, {arguments.part:.0%} paired, seed {seed}: {grove.summary.levels} topics")
        print(f"  labels: {label_scores(arguments.shared, grove.documents['path'], documents)}")
        report_homes(grove.documents["path"], documents, given)
        report_searches(grove, documents, given, arguments.queries)


def unseen(arguments):
    """The same, but the other pages come only after the fit."""
    documents = arguments.shared.documents(HELP)
    for seed in range(arguments.seeds):
        given = some_pairs(documents, arguments.part, seed)
        documents.sort(key=lambda own: own["pair"] not in given)
        n_given = sum(own["pair"] in given for own in documents)
        grove = build(
            arguments, unlabelled(documents[:n_given], given), seed, pair_column="pair", levels=arguments.levels
        )
        grove.add(unlabelled(documents[n_given:]), freeze=True)
        print(f"{HELP}, fitted on the paired {arguments.part:.0%} alone, seed {seed}")
        report_homes(grove.documents["path"], documents, given)
        report_searches(grove, documents, given, arguments.queries)


def news(arguments):
    """The encoder, and no pairs."""
    documents = arguments.shared.documents(NEWS)
    vectors = passage_vectors(NEWS, documents, MULTILINGUAL, arguments.threads)
    for seed in range(arguments.seeds):
        grove = build(arguments, unlabelled(documents), seed, vectors=vectors)
        grove.encoder = MULTILINGUAL
        print(f"{NEWS}, encoder, seed {seed}: {grove.summary.levels} topics")
        report_homes(grove.documents["path"], documents)
        report_searches(grove, documents, (), arguments.queries, by_title=not seed)


def apart(arguments):
    """With neither, each language's branch beside a grove of that language alone."""
    documents = arguments.shared.documents(HELP)
    for seed in range(arguments.seeds):
        paths = build(arguments, unlabelled(documents), seed).documents["path"].to_list()
        for code in sorted({own["lang"] for own in documents}):
            own = [document for document in documents if document["lang"] == code]
            branch = [path for path, document in zip(paths, documents, strict=True) if document["lang"] == code]
            branch = [path.partition("/")[2] or path for path in branch]
            alone = build(arguments, unlabelled(own), seed).documents["path"]
            scores = (label_scores(arguments.shared, homes, own) for homes in (branch, alone))
            print("{}, seed {}: branch {}; alone {}".format(code, seed, *scores), flush=True)


def scoreboard(arguments):
    """From this encoder's passages; with --peer-vectors, from BERTopic's vectors of each text's start."""
    for name in arguments.corpora:
        corpus = Corpus(name, arguments.shared, arguments.threads)
        if arguments.peer_vectors:
            vectors = np.load(CACHE / f"{name}.vectors.npz")["vectors"]
        else:
            vectors = passage_vectors(name, corpus.documents, corpus.encoder, arguments.threads)
        groves = (
            build(arguments, unlabelled(corpus.documents), seed, vectors=vectors, levels=LEVELS)
            for seed in range(arguments.seeds)
        )
        who = "hartm with BERTopic's vectors" if arguments.peer_vectors else "hartm with the encoder"
        row(corpus, who, [corpus.scores(grove.documents["path"]) for grove in groves])


def speed(arguments):
    """The paired build, as a command from the raw file, beside BERTopic with the multilingual encoder."""
    documents = arguments.shared.documents(HELP)
    source, texts = CACHE / f"{HELP}.paired.jsonl", CACHE / f"{HELP}.texts.json"
    rows = unlabelled(documents, some_pairs(documents, arguments.part, 0))
    source.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    _, seconds, peak = called(paired_build, source, arguments.threads)
    print(f"paired build: {seconds:.1f} s, {peak:.0f} MB")
    if arguments.bertopic:
        texts.write_text(json.dumps([own["text"] for own in documents]), "utf-8")
        given = texts, MULTILINGUAL, CACHE / f"{HELP}.vectors.npz", SHOWN_LEVELS
        found = peer(arguments.bertopic, "ber_topic", f"bertopic-{HELP}", arguments.threads, *given)
        print(f"BERTopic: {found['seconds']:.0f} s, {label_scores(arguments.shared, found['homes'], documents)}")


def peer_encoding(arguments):
    """BERTopic's first step alone, on a sample: a lower bound of its time that is quick to take."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(arguments.threads)
    texts, network = [own["text"] for own in arguments.shared.documents(HELP)], SentenceTransformer(MULTILINGUAL)
    network.encode(texts[:8])
    began = time.perf_counter()
    network.encode(random.Random(0).sample(texts, TIMED_TEXTS))
    each = (time.perf_counter() - began) / TIMED_TEXTS
    print(f"encoding: {1 / each:.1f} texts a second, so {each * len(texts):.0f} s for all {len(texts):,}")


def paired_build(source, threads):
    tg.build(Path(source), pair_column="pair", levels=LEVELS, threads=threads, progress=False)


def build(arguments, rows, seed, **options):
    return tg.build(rows, seed=seed, threads=arguments.threads, progress=False, **options)


def passage_vectors(name, documents, encoder, threads):
    """What `--encoder` makes of these documents, kept from run to run, since encoding takes nearly all of the time."""
    kept = CACHE / f"{name}.passages.npz"
    if not kept.exists():
        began = time.process_time()
        grove = tg.build(unlabelled(documents), encoder=encoder, threads=threads)
        np.savez(kept, vectors=grove.vectors[:], seconds=time.process_time() - began)
    return np.load(kept)["vectors"]


PARTS = {part.__name__: part for part in (paired, unseen, news, apart, scoreboard, speed, peer_encoding)}

if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--part", type=float, default=0.5, help="the part of the pages that is paired")
    options.add_argument("--levels", type=int, nargs="*", default=LEVELS, help="for the paired groves")
    options.add_argument("--queries", type=int, help="search for only so many pages in each language")
    options.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    options.add_argument("--peer-vectors", action="store_true")
    options.add_argument("--bertopic", metavar="PYTHON", help="the Python of that peer's environment")
    given = options.parse_args()
    given.levels = given.levels or None
    for part in given.parts:
        PARTS[part](given)
