"""topicgrove remove"""

import argparse

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    parser.add_argument("ids", nargs="+", metavar="ID", help="a document's id")
    parser.add_argument("--source", help="the documents' source, where several use an id")
    flags.add_threads(parser)
    flags.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    changes = topicgrove.open(arguments.grove, threads=arguments.threads).remove(arguments.ids, arguments.source)
    print_json(changes.to_json()) if arguments.json else print_text(str(changes))
