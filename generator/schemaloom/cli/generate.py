"""`schemaloom generate`."""

import argparse
import os
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.findings import InputError
from ..generation.run import Generation
from ..load.settings import SETTINGS_FILES
from ..output.cache import input_paths
from . import guarded
from .report import add_format, count, progress, report, tally

_POLL_SECONDS = 0.2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--watch", action="store_true", help="run again whenever an input changes, until Ctrl-C"
    )
    add_format(parser)
    parser.epilog = """\
Writes only the files that changed, and removes only those that it wrote earlier.

examples:
  schemaloom generate
  schemaloom generate --watch -C protocols/"""


def run(options: argparse.Namespace) -> int:
    return _watch(options) if options.watch else _generate(options)


def _generate(options: argparse.Namespace) -> int:
    with progress("Generating"):
        generation = Generation(options.root)
        changes = generation.write()
        remarks = generation.remarks
    summary = tally(changes)
    if undecided := [finding for finding in remarks if finding.rule == "undecided-change"]:
        summary += (
            f"\n{count(undecided, 'undecided change')}: converters refuse what they cannot carry."
            " `schemaloom check` shows how to decide."
        )
    others = (replace(f, severity="warning") for f in remarks if f.rule != "undecided-change")
    return report(options, others, summary)


def _watch(options: argparse.Namespace) -> int:
    seen = None
    while True:
        if (now := _state(options.root)) != seen:
            seen = now
            guarded(_generate, options)
            sys.stdout.flush()
            print("Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
        time.sleep(_POLL_SECONDS)


def _state(root: Path) -> list[tuple[str, int, int, int]]:
    """Enough to notice a change. Files may come and go, and settings be broken, mid-edit."""
    paths = [str(root / name) for name in SETTINGS_FILES]
    with suppress(InputError, OSError):
        paths = list(input_paths(root))
    state = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            state.append((path, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    return state
