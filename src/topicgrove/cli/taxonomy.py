"""topicgrove taxonomy"""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text, width
from topicgrove.views.taxonomy import KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    parser.set_defaults(act=lambda _: parser.print_help())

    def action(act: Callable[[argparse.Namespace], None], name: str, purpose: str) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        own.set_defaults(act=act, action=name)
        if name not in ("evaluate", "embed"):
            flags.add_grove(own)
        flags.add_json(own)
        return own

    own = action(_build, "build", "find the is-a pairs in a grove's documents, embed them, and store them in it")
    own.add_argument("--min-confidence", type=float, metavar="P", help="keep the pairs that are at least so sure")
    own.add_argument("--filter", help="none; inverse (the default); or 2 or 3, for pairs seen so often")
    own.add_argument("--spacy", metavar="NAME", help="find noun phrases with a pipeline such as en_core_web_sm")
    flags.add_cluster(own)
    _add_embedding(own)
    for name, purpose in {"isa": "say what a term is", "kinds": "list the kinds and instances of a term"}.items():
        own = action(_related, name, purpose)
        own.add_argument("term", nargs="+", metavar="TERM")
        own.add_argument("--limit", type=int, metavar="N", help="show so many pairs")
        own.add_argument("--evidence", type=int, metavar="N", help="with so many sentences each (default: 1)")
    own = action(_near, "near", "list the terms nearest to one in hyperbolic space")
    own.add_argument("term", nargs="+", metavar="TERM")
    own.add_argument("--limit", type=int, metavar="N", help="show so many terms (default: 10)")
    own = action(_score, "score", "rate any pair with every scorer")
    own.add_argument("narrower", metavar="NARROWER")
    own.add_argument("broader", metavar="BROADER")
    own = action(_topics, "topics", "read the hyperbolic space as a tree, and match it with the grove's topics")
    own.add_argument("--depth", type=int, default=2, metavar="N", help="so many levels (default: 2)")
    own = action(_evaluate, "evaluate", "run the detection, direction and HyperLex protocols")
    own.add_argument("pairs", type=Path, metavar="GROVE|FILE", help="a grove, or a file of pairs with their counts")
    own.add_argument("benchmarks", type=Path, metavar="FOLDER", help="the folder with bless.tsv and the others")
    own.add_argument("--scorer", type=_names, help="any of count, ppmi, svd and, for a grove, combined and embedding")
    own.add_argument("--filter", type=_names, default=["none"], help="any of none (the default), inverse, 2 and 3")
    own = action(_embed, "embed", "embed any pairs, and report how well the embedding holds them")
    own.add_argument("pairs", type=Path, metavar="GROVE|FILE", help="a grove, or a file with a pair on each line")
    _add_output(own, "write the points in word2vec's text format", required=False)
    _add_embedding(own)
    own.add_argument("--negatives", type=int, metavar="N", help="contrast each pair with so many terms (default: 50)")
    own.add_argument("--closure", action="store_true", help="add the pairs that follow from chains of pairs")
    own.add_argument("--hold-out", type=float, metavar="SHARE", help="also fit without this share, and rank it")
    own = action(_export, "export", "write the taxonomy to a file")
    _add_output(own, "NAME.csv for the pairs, NAME.ttl for SKOS, NAME.vec for word2vec vectors", required=True)
    own.add_argument("--base", metavar="URI", help="what the addresses of SKOS concepts begin with")
    own = action(_plot, "plot", "draw the taxonomy as PNG or SVG")
    own.add_argument("kind", choices=KINDS, metavar="KIND", help="; ".join(map(": ".join, KINDS.items())))
    own.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="the PNG or SVG file to write")
    own.add_argument("--term", help="draw the kinds of this term")


def _add_embedding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dimensions", type=int, metavar="N", help="of the hyperbolic space (default: 10)")
    parser.add_argument("--epochs", type=int, metavar="N", help="passes over the pairs")
    parser.add_argument("--manifold", choices=("poincare", "lorentz"), help="the model of the space to train in")
    parser.add_argument("--seed", type=int, metavar="N", help="the random seed (default: 0)")
    flags.add_threads(parser)


def _add_output(parser: argparse.ArgumentParser, purpose: str, required: bool) -> None:
    parser.add_argument("-o", "--output", type=Path, required=required, metavar="FILE", help=purpose)
    parser.add_argument("--overwrite", action="store_true", help="replace a file that is already there")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def run(arguments: argparse.Namespace) -> None:
    arguments.act(arguments)


def _given(arguments: argparse.Namespace, *names: str, **renamed: str) -> dict[str, Any]:
    values = {name: getattr(arguments, flag) for name, flag in ({name: name for name in names} | renamed).items()}
    return {name: value for name, value in values.items() if value is not None}


def _report(arguments: argparse.Namespace, value: Any, text: str) -> None:
    print_json(value) if arguments.json else print_text(text)


def _build(arguments: argparse.Namespace) -> None:
    from topicgrove.views.taxonomy.text import overview

    options = _given(arguments, "min_confidence", "filter", "spacy", "cluster")
    options |= _given(arguments, "dimensions", "epochs", "manifold", "seed")
    taxonomy = topicgrove.open(arguments.grove, threads=arguments.threads).build_taxonomy(**options)
    text = f"{overview(taxonomy, width())}\n`topicgrove taxonomy isa` and `kinds` give a term's pairs, with evidence."
    _report(arguments, taxonomy.summary | {"patterns": taxonomy.patterns.to_dicts()}, text)


def _related(arguments: argparse.Namespace) -> None:
    from topicgrove.views.taxonomy.text import pairs_text

    taxonomy, asked = topicgrove.open(arguments.grove).taxonomy, " ".join(arguments.term)
    pairs = getattr(taxonomy, arguments.action)(asked, **_given(arguments, "limit", "evidence"))
    term = taxonomy.term(asked)
    lacking, other = ("broader", "kinds") if arguments.action == "isa" else ("narrower", "isa")
    text = pairs_text(pairs, width()) or f"No term is {lacking} than {term!r}. Try `topicgrove taxonomy {other}`."
    total = len(getattr(taxonomy, arguments.action)(asked, limit=None, evidence=0))
    if total > len(pairs):
        text += f"\n\n{len(pairs):,} of {total:,} pairs. --limit shows more."
    _report(arguments, {"term": term, "total": total, "pairs": pairs.to_dicts()}, text)


def _near(arguments: argparse.Namespace) -> None:
    near = topicgrove.open(arguments.grove).taxonomy.nearest(" ".join(arguments.term), **_given(arguments, "limit"))
    _report(arguments, near.to_dicts(), "\n".join(f"{far:6.2f}  {term}" for term, far, _ in near.iter_rows()))


def _score(arguments: argparse.Namespace) -> None:
    scores = topicgrove.open(arguments.grove).taxonomy.score(arguments.narrower, arguments.broader)
    _report(arguments, scores, "\n".join(f"{name:10} {value:.4g}" for name, value in scores.items()))


def _topics(arguments: argparse.Namespace) -> None:
    from topicgrove.views.taxonomy.text import topics_text

    topics = topicgrove.open(arguments.grove).taxonomy.topics(arguments.depth)
    value = {"clusters": topics.clusters.to_dicts(), "agreement": topics.agreement}
    _report(arguments, value, topics_text(topics, width()))


def _evaluate(arguments: argparse.Namespace) -> None:
    import polars as pl

    from topicgrove.grove.concepts.scoring import Evidence
    from topicgrove.views.taxonomy.text import evaluation_text

    if arguments.pairs.is_dir():
        evidence, usual = Evidence.of(topicgrove.open(arguments.pairs).taxonomy), ["combined"]
    else:
        evidence, usual = Evidence.read(arguments.pairs), ["count", "ppmi"]
    settings = [(scorer, filter) for scorer in arguments.scorer or usual for filter in arguments.filter]
    results = pl.concat(evidence.evaluate(arguments.benchmarks, *setting) for setting in settings)
    _report(arguments, results.to_dicts(), evaluation_text(results))


def _embed(arguments: argparse.Namespace) -> None:
    from topicgrove.views.taxonomy.export import make_room

    if arguments.output:
        make_room(arguments.output, arguments.overwrite)
    pairs = topicgrove.open(arguments.pairs).taxonomy.pairs if arguments.pairs.is_dir() else arguments.pairs
    renamed = {"n_components": "dimensions", "max_iter": "epochs", "n_negatives": "negatives", "random_state": "seed"}
    model = topicgrove.PoincareEmbedding(**_given(arguments, "manifold", "closure", n_jobs="threads", **renamed))
    measures = (
        {} if arguments.hold_out is None else {"link_prediction": model.link_prediction(pairs, arguments.hold_out)}
    )
    model.fit(pairs)
    if arguments.output:
        model.space_.save_word2vec(arguments.output)
    measures = {"reconstruction": model.reconstruction()} | measures
    lines = [
        f"{name.replace('_', ' ').capitalize()}: {own.pairs:,} pairs, mean rank {own.mean_rank:.3f}, MAP {own.map:.3f}."
        for name, own in measures.items()
    ]
    text = "\n".join([f"Embedded {len(model.terms_):,} terms in {model.n_components} dimensions.", *lines])
    _report(arguments, {"terms": len(model.terms_)} | {name: asdict(own) for name, own in measures.items()}, text)


def _export(arguments: argparse.Namespace) -> None:
    path = topicgrove.export_taxonomy(arguments.grove, arguments.output, **_given(arguments, "base", "overwrite"))
    _report(arguments, {"file": path}, str(path))


def _plot(arguments: argparse.Namespace) -> None:
    topicgrove.plot_taxonomy(arguments.grove, arguments.kind, arguments.output, term=arguments.term)
    _report(arguments, {"file": arguments.output}, str(arguments.output))
