"""topicgrove score"""

import argparse
from pathlib import Path
from typing import Any

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text, width
from topicgrove.errors import InputError
from topicgrove.sources.options import ReadOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    add_measuring(parser)
    add = parser.add_argument
    add(
        "--held-out",
        nargs="*",
        type=_source,
        metavar="SOURCE",
        help="perplexity on these documents; without any, refit on nine tenths of the grove's and use the rest",
    )
    add("--label-column", metavar="COLUMN", help="compare homes with this column's labels, in which / separates levels")
    add("--refits", type=int, metavar="N", help="fit again from N other seeds, and report how much stays the same")
    add("--write-sheet", type=Path, metavar="FILE", help="only write a CSV file of pairs of topics for people to judge")
    add("--sheet-size", type=int, default=100, metavar="N", help="the pairs on that sheet (default: 100)")
    flags.add_threads(parser)
    flags.add_json(parser)
    flags.add_settings(parser, "reading the reference and held-out sources", ReadOptions)


def add_measuring(parser: argparse.ArgumentParser) -> None:
    """The flags that plots take too."""
    add = parser.add_argument
    add("--top-words", type=int, metavar="N", help="judge a topic by so many words (default: 10)")
    add("--window", type=int, metavar="N", help="count in sliding windows: 110 is usual for C_v, 10 for NPMI and PMI")
    add("--reference", nargs="+", type=_source, metavar="SOURCE", help="count words in these documents instead")
    add("--vectors", type=Path, metavar="FILE", help="word2vec or GloVe vectors (default: learnt from the collection)")
    add("--votes", nargs="+", type=Path, metavar="FILE", help="filled sheets, against which edge measures are checked")


def given(arguments: argparse.Namespace, *others: str) -> dict[str, Any]:
    """Those of the measuring flags, and of the `others`, that were given."""
    names = ("top_words", "window", "vectors", "reference", "votes", *others)
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def run(arguments: argparse.Namespace) -> None:
    grove = topicgrove.open(arguments.grove, threads=arguments.threads)
    if arguments.write_sheet:
        _write_sheet(grove, arguments)
        return
    held_out = arguments.held_out or arguments.held_out is not None
    reading = flags.given(arguments, ReadOptions)
    report = grove.score(held_out=held_out, **given(arguments, "label_column", "refits"), **reading)
    print_json(report.to_json()) if arguments.json else print_text(report.text(width()))


def _source(text: str) -> Path | str:
    return text if text == "-" else Path(text)


def _write_sheet(grove: "topicgrove.Grove", arguments: argparse.Namespace) -> None:
    from topicgrove.grove.scoring.votes import edge_sheet
    from topicgrove.views.spreadsheet import write_csv

    path = arguments.write_sheet
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the sheet is written as CSV, which any spreadsheet opens. End its name in .csv.")
    if path.exists():
        raise InputError(f"{path}: this file is already there, and may hold votes. Give another name.")
    sheet = edge_sheet(grove.tree, arguments.sheet_size)
    write_csv(sheet, path)
    if arguments.json:
        print_json({"sheet": path, "pairs": len(sheet)})
    else:
        print_text(f"Wrote {len(sheet):,} pairs to {path}. Give each judge a copy, and read them back with --votes.")
