"""topicgrove place"""

import argparse

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, utf8_stdout
from topicgrove.sources.options import ReadOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    flags.add_sources(parser)
    parser.add_argument("--shares", action="store_true", help="add a column of shares for each topic")
    flags.add_threads(parser)
    flags.add_json(parser)
    flags.add_settings(parser, "reading", ReadOptions)


def run(arguments: argparse.Namespace) -> None:
    from topicgrove.views.spreadsheet import write_csv

    grove = topicgrove.open(arguments.grove, threads=arguments.threads)
    placed = grove.placing(flags.sources(arguments), **flags.given(arguments, ReadOptions))
    table = placed.homes()
    if not arguments.json:
        # Ids are unique only within a source.
        table = table.select("id", "path", *(["source"] if len(arguments.sources) > 1 else []))
    if arguments.shares:
        table = table.hstack(placed.shares().drop(placed.keys.columns))
    print_json(table.to_dicts()) if arguments.json else write_csv(table, utf8_stdout())
