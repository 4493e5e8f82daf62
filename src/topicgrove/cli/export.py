"""topicgrove export"""

import argparse
from pathlib import Path

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="where to write the files")
    lists = {
        "--include": "more to write: phi, psi, vocabulary, counts, dropped, or all",
        "--in-map": "what map.html may hold besides topics and titles: ids (which can be file paths), metadata, texts",
    }
    for flag, purpose in lists.items():
        parser.add_argument(
            flag, action="extend", type=lambda text: text.split(","), default=[], metavar="LIST", help=purpose
        )
    parser.add_argument("--overwrite", action="store_true", help="replace files that no export wrote")
    flags.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    grove = topicgrove.open(arguments.grove)
    options = {"in_map": arguments.in_map, "overwrite": arguments.overwrite}
    files = topicgrove.export(grove, arguments.output, arguments.include, **options)
    print_json({"files": files}) if arguments.json else print_text("\n".join(map(str, files)))
