"""topicgrove search"""

import argparse
import os
import sys
from pathlib import Path

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, printable, utf8_stdout, width
from topicgrove.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    # With nargs="*", argparse would refuse words that follow a flag.
    parser.add_argument("query", nargs="+", metavar="QUERY", help="the words to search for").required = False
    parser.add_argument("--file", metavar="FILE", help="find documents like this file, or - for standard input")
    parser.add_argument("--related", metavar="ID", help="find documents like this one of the grove's")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="show so many (default: 10)")
    parser.add_argument("--offset", type=int, default=0, metavar="N", help="after passing over so many")
    group = parser.add_argument_group("filters")
    group.add_argument("--topic", help="only in this topic; on its own, list the topic's documents")
    group.add_argument("--source", help="only from this source; with --related, the source of that document")
    group.add_argument("--language", metavar="XX", help="only in this language")
    group.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="only with this value, or in a range such as year=2019..2021; may be repeated for other columns",
    )
    flags.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    ways = sum(map(bool, (arguments.query, arguments.file, arguments.related)))
    if ways > 1 or not (ways or arguments.topic):
        raise InputError("Give one thing to search by: some words, --file FILE or --related ID.")
    options = {name: getattr(arguments, name) for name in ("limit", "offset", "topic", "source", "language")}
    options["where"] = _conditions(arguments.where)
    grove = topicgrove.open(arguments.grove)
    if arguments.file == "-":
        from topicgrove.sources.read import read

        results = grove.search_like(read("-"), **options)
    elif arguments.file:
        results = grove.search_like(Path(arguments.file), **options)
    elif arguments.related:
        results = grove.related(arguments.related, **options)
    elif arguments.query:
        results = grove.search(" ".join(arguments.query), **options)
    else:
        results = grove.browse(**options)
    if arguments.json:
        print_json(results.to_json())
    else:
        mark = _bold if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else printable
        print(results.to_text(max(width(), 20), mark, printable), file=utf8_stdout())


def _conditions(given: list[str]) -> dict[str, str]:
    conditions: dict[str, str] = {}
    for condition in given:
        name, equals, value = condition.partition("=")
        if not equals or name.endswith(("<", ">", "!")):
            raise InputError(f"--where {condition}: give COLUMN=VALUE, or a range such as year=2019.. or year=..2021.")
        if name in conditions:
            raise InputError(f"--where names {name!r} twice. Give it one value, or a range such as 2019..2021.")
        conditions[name] = value
    return conditions


def _bold(word: str) -> str:
    return f"\x1b[1m{printable(word)}\x1b[0m"
