"""topicgrove plot"""

import argparse
from pathlib import Path

import topicgrove
from topicgrove.cli import flags, score
from topicgrove.cli.printing import print_text
from topicgrove.views.plots import KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("groves", nargs="+", type=Path, metavar="GROVE", help="a grove's folder; several are drawn together")
    add("kind", choices=KINDS, metavar="KIND", help="; ".join(f"{kind}: {about}" for kind, about in KINDS.items()))
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the PNG or SVG file to write")
    add("--topic", metavar="TOPIC", help="draw only this topic's branch of the tree")
    add("--depth", type=int, metavar="N", help="draw so many levels of the tree (default: as many as fit a page)")
    score.add_measuring(parser)
    flags.add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    groves = [topicgrove.open(path, threads=arguments.threads) for path in arguments.groves]
    topicgrove.plot(groves, arguments.kind, arguments.output, **score.given(arguments, "topic", "depth"))
    print_text(str(arguments.output))
