"""topicgrove trends"""

import argparse
from pathlib import Path

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text, utf8_stdout, width
from topicgrove.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    parser.add_argument("--by", metavar="COLUMN", help="a column of dates, numbers or groups; or language, or source")
    parser.add_argument("--topic", help="one topic and its children, instead of a level")
    parser.add_argument("--level", type=int, default=1, metavar="N", help="the level of the topics (default: 1)")
    parser.add_argument("--step", metavar="PERIOD", help="day, week, month, quarter, year, decade or century")
    parser.add_argument(
        "--adjust", action="extend", nargs="+", default=[], metavar="COLUMN", help="hold these columns equal"
    )
    parser.add_argument("--weights", metavar="COLUMN", help="a column of survey weights")
    parser.add_argument("--names", metavar="LANGUAGE", help="name the topics in this language, such as fr")
    parser.add_argument("-o", "--output", metavar="FILE", help="write every figure as CSV; - is standard output")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the shares as a PNG or SVG file")
    flags.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from topicgrove.views.spreadsheet import write_csv

    grove = topicgrove.open(arguments.grove)
    if not arguments.by:
        offered = ", ".join(f'"{own["name"]}"' for own in topicgrove.trend_columns(grove))
        raise InputError(f"Name a column with --by. This grove has: {offered or 'none with dates or groups'}.")
    options = {name: getattr(arguments, name) for name in ("topic", "level", "step", "weights", "names")}
    known = grove.documents.columns
    adjust = [name for given in arguments.adjust for name in ([given] if given in known else given.split(","))]
    result = topicgrove.trends(grove, arguments.by, adjust=adjust, **options)
    if arguments.plot:
        result.plot(arguments.plot)
    if arguments.output == "-":
        write_csv(result.to_frame(), utf8_stdout())
        return
    if arguments.output:
        result.to_csv(arguments.output)
    print_json(result.to_json()) if arguments.json else print_text(result.to_text(max(width(), 40)))
