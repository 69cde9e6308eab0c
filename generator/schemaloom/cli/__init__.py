"""The `schemaloom` command. Exit 0: fine. Exit 1: findings. Exit 2: could not run."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from textwrap import fill

from .. import __version__
from ..base import limits
from ..base.findings import CommandError, InputError
from ..load.settings import find_root
from .report import printable, report

COMMANDS = {
    "init": "start a project with a small working protocol",
    "generate": "write the bindings, converters, tests and reference pages",
    "check": "find drift, edited releases and undecided changes",
    "release": "freeze a draft by its digest",
    "vendor": "copy a self-contained binding into an SDK, or verify such a copy",
    "diff": "show what changed between two schemas, and what happens to messages",
    "import": "make snapshots from schemas, OpenAPI, pydantic models, git history or samples",
    "hook": "start the files of a hand-written conversion",
    "replay": "run messages through a binding built with the real toolchain",
    "schema": "print the JSON Schema of a settings or rule file, for editors",
    "template": "list the built-in templates, or print one to override",
}
"""Each is a module here with `configure(parser)` and `run(options) -> int`, imported on use.

`options.root` is the project's folder.
"""

_INTERRUPTED = 130
_HELP_WIDTH = 78
_EPILOG = """\
Exit 0: fine. Exit 1: findings. Exit 2: could not run.

example:
  schemaloom init && schemaloom generate && schemaloom check"""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.setrecursionlimit(limits.RECURSION)
    # Nearly all that a run makes lives to its end, so collections find nothing, not even on exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    parser = _parser(arguments)
    if not arguments:
        parser.print_help(sys.stderr)
        return 2
    try:
        code = guarded(_run, parser.parse_args(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError:
        # Output has nowhere to go. Python would try once more on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return code


def guarded(run: Callable[[argparse.Namespace], int], options: argparse.Namespace) -> int:
    """The exit code of a command, with its failure told to the user."""
    try:
        return run(options)
    except InputError as error:
        return report(options, error.findings) or 1
    except BrokenPipeError:
        raise
    except CommandError as error:
        reason = str(error)
    except RecursionError:
        reason = "the types refer to one another in too long a chain"
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    print(printable(f"schemaloom: error: {reason}"), file=sys.stderr)
    return 2


def _run(options: argparse.Namespace) -> int:
    os.chdir(options.project)
    options.root = Path.cwd()
    if options.needs_project(options):
        options.root = find_root(options.root)
    return int(options.run(options))


def _wrapped(text: str) -> str:
    """Wraps prose, and leaves alone a paragraph with indented lines, such as examples."""
    return "\n\n".join(p if "\n  " in p else fill(p, _HELP_WIDTH) for p in text.split("\n\n"))


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="schemaloom",
        description="Bindings and version converters from JSON Schema snapshots.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"schemaloom {__version__}")
    _add_project(parser)
    parser.set_defaults(project=".", checking=False, needs_project=lambda options: True)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name,
            help=summary,
            description=_wrapped(description),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name in arguments:
            module = import_module(f"{__name__}.{name}")
            module.configure(command)
            command.epilog = _wrapped(command.epilog or "")
            command.set_defaults(run=module.run)
            _add_project(command)
    return parser


def _add_project(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-C",
        "--project",
        metavar="DIR",
        default=argparse.SUPPRESS,
        help="run as if started in this folder",
    )
