"""The `schemaloom` command. Exit 0: fine. Exit 1: findings. Exit 2: could not run."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..findings import CommandError, InputError

COMMANDS = {
    "replay": "run messages through a binding built with the real toolchain",
}
"""Each is a module here with `configure(parser)` and `run(options) -> int`, imported on use."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Passes over a snapshot recurse once for each reference in a chain of lists and unions.
    sys.setrecursionlimit(10_000)
    parser = argparse.ArgumentParser(prog="schemaloom")
    parser.add_argument("--version", action="version", version=f"schemaloom {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except (InputError, CommandError) as error:
        print(error, file=sys.stderr)
        return 2
