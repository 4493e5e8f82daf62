"""topicgrove export"""

import argparse
from pathlib import Path

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text
from topicgrove.progress import log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="where to write the files")
    lists = {
        "--include": "more to write: texts (a column of documents.csv), phi, psi, vocabulary, counts, dropped, or all",
        "--in-map": "what map.html may hold besides topics and titles: ids (which can be file paths), metadata, texts",
    }
    for flag, purpose in lists.items():
        parser.add_argument(
            flag, action="extend", type=lambda text: text.split(","), default=[], metavar="LIST", help=purpose
        )
    parser.add_argument("--overwrite", action="store_true", help="replace files that no export wrote")
    flags.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    options = {"in_map": arguments.in_map, "overwrite": arguments.overwrite}
    files = topicgrove.export(arguments.grove, arguments.output, arguments.include, **options)
    if not {"texts", "all"} & {*arguments.include}:
        log.info("The texts are left out. `--include texts` adds them to documents.csv, `--in-map texts` to the map.")
    print_json({"files": files}) if arguments.json else print_text("\n".join(map(str, files)))
