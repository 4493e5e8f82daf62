"""topicgrove serve"""

import argparse
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from topicgrove.cli import flags
from topicgrove.cli.printing import print_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    add_serving(parser)


def add_serving(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, metavar="N", help="default: 8765, or any free port if that is taken")
    parser.add_argument("--no-open", action="store_true", help="do not open the map in a browser")


def run(arguments: argparse.Namespace) -> None:
    serve(arguments.grove, arguments)


def serve(grove: Path, arguments: argparse.Namespace) -> None:
    from topicgrove.web.server import Server

    server = Server(grove, arguments.port)
    with suppress(KeyboardInterrupt):
        print_text(f"The map of {grove} is at {server.url}  (Ctrl+C stops it.)")
        sys.stdout.flush()
        if not arguments.no_open and _has_screen():
            # Opening can wait for the browser, which waits for the server.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run()


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser over the terminal, and the map needs more than that."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
