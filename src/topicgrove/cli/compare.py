"""topicgrove compare"""

import argparse
from pathlib import Path

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="GROVE", help="one grove's folder")
    parser.add_argument("second", type=Path, metavar="OTHER", help="the other's")
    parser.add_argument("--depth", type=int, default=1, metavar="N", help="list so many levels (default: 1)")
    flags.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    result = topicgrove.compare(arguments.first, arguments.second)
    print_json(result.to_json()) if arguments.json else print_text(result.to_text(arguments.depth))
