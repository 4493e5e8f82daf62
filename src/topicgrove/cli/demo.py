"""topicgrove demo"""

import argparse
from pathlib import Path

from topicgrove.cli import flags
from topicgrove.cli.printing import print_text, width
from topicgrove.progress import log
from topicgrove.tree.outline import outline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("demo.grove"), metavar="GROVE", help="default: demo.grove"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace a grove that is not the demo's")
    flags.add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    from topicgrove.grove.demo import build_demo

    log.info("Mapping the documentation of NumPy, SciPy and scikit-learn, as installed here.")
    grove = build_demo(arguments.output, overwrite=arguments.overwrite, threads=arguments.threads)
    print_text(f"{outline(grove.tree, depth=2, width=width())}\n\n{grove.summary}")
    print_text(f"Saved {grove.path}. Try: topicgrove show {grove.path} t1")
