"""topicgrove add"""

import argparse

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text
from topicgrove.sources.options import ReadOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    flags.add_sources(parser)
    parser.add_argument("--replace", action="store_true", help="let a changed document replace its old self")
    parser.add_argument("--freeze", action="store_true", help="only place the documents, however many they are")
    parser.add_argument("--concatenate", action="store_true", help="fit old and new documents together, afresh")
    flags.add_threads(parser)
    flags.add_json(parser)
    flags.add_settings(parser, "reading", ReadOptions)


def run(arguments: argparse.Namespace) -> None:
    changes = topicgrove.open(arguments.grove, threads=arguments.threads).add(
        flags.sources(arguments),
        replace=arguments.replace,
        freeze=arguments.freeze,
        concatenate=arguments.concatenate,
        **flags.given(arguments, ReadOptions),
    )
    print_json(changes.to_json()) if arguments.json else print_text(str(changes))
