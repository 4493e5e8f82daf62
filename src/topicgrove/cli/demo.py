"""topicgrove demo"""

import argparse
import shlex
import sys
from pathlib import Path

from topicgrove.cli import flags, serve
from topicgrove.cli.printing import print_text, width
from topicgrove.progress import log
from topicgrove.tree.outline import outline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("demo.grove"), metavar="GROVE", help="default: demo.grove"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace a grove that is not the demo's")
    flags.add_threads(parser)
    serve.add_serving(parser)


def run(arguments: argparse.Namespace) -> None:
    from topicgrove.grove.demo import build_demo

    log.info("Mapping the documentation of NumPy, SciPy and scikit-learn, as installed here.")
    grove = build_demo(arguments.output, overwrite=arguments.overwrite, threads=arguments.threads)
    print_text(f"{outline(grove.tree, depth=2, width=width())}\n\n{grove.summary}")
    # In a script nobody is there to stop a server, unless it asks for one by naming a port.
    if sys.stdout.isatty() or arguments.port is not None:
        serve.serve(grove.path, arguments)
    else:
        print_text(f"Saved {grove.path}. To see its map: topicgrove serve {shlex.quote(str(grove.path))}")
