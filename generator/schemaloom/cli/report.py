"""The one place where findings and progress are printed."""

import json
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ..base.findings import Finding
from ..output.folders import Change

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})
_DRIFT = {
    **dict.fromkeys(("stale-output", "missing-output", "orphaned-output"), "generate"),
    **dict.fromkeys(("stale-vendor", "missing-vendor"), "vendor"),
}
"""The rules that only follow from a change elsewhere, each with the command that mends it."""
_LISTED = 20


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("text", "json", "github"),
        default="text",
        help="how to print findings (default: text)",
    )


def report(options: Namespace, findings: Iterable[Finding], summary: str = "") -> int:
    """Prints the findings, and returns the exit code that they call for.

    JSON and annotations go to standard output. So does text, if findings are the command's
    result. The summary is for people, and never joins JSON.
    """
    findings = sorted(set(findings), key=_causes_first)
    style = getattr(options, "format", "text")
    if style == "github":
        findings = _with_drift_as_one(findings)
    if style == "json":
        print(json.dumps({"findings": [*map(_as_json, findings)]}, indent=2))
    for finding in findings:
        if style == "github":
            print(_annotation(finding, options.root))
        elif style != "json":
            print(printable(str(finding)), file=sys.stdout if options.checking else sys.stderr)
    if summary:
        print(printable(summary), file=sys.stderr if style == "json" else sys.stdout)
    return int(any(finding.severity == "error" for finding in findings))


def _causes_first(finding: Finding) -> tuple[int, Finding]:
    """Changed releases and sources, other faults, what `generate` and `vendor` mend, warnings."""
    if finding.severity == "warning":
        return 4, finding
    if finding.rule in _DRIFT:
        return (2 if _DRIFT[finding.rule] == "generate" else 3), finding
    return (0 if finding.rule.endswith(("-release", "-draft")) else 1), finding


def _with_drift_as_one(findings: list[Finding]) -> list[Finding]:
    """GitHub shows only ten errors a step, so all that one command mends is one annotation."""
    merged = []
    for command, group in groupby(findings, lambda finding: _DRIFT.get(finding.rule)):
        first, *others = group
        if command and others:
            paths = [other.location.path for other in others]
            if paths[_LISTED:]:
                paths[_LISTED:] = [f"and {len(paths) - _LISTED} more"]
            fix = f"{first.fix}\n`schemaloom {command}` also mends: {', '.join(paths)}"
            merged.append(replace(first, fix=fix))
        else:
            merged += [first, *others]
    return merged


def verdict(options: Namespace, findings: Iterable[Finding]) -> int:
    """Reports the result of a check."""
    findings = set(findings)
    errors = [finding for finding in findings if finding.severity == "error"]
    return report(options, findings, f"Found {count(errors, 'error')}." if errors else "No errors.")


def tally(changes: Sequence[Change]) -> str:
    written = [change for change in changes if change.new is not None]
    if not changes:
        return "Up to date."
    return f"Wrote {count(written, 'file')}, removed {len(changes) - len(written)}."


def count(items: Sized, noun: str) -> str:
    return f"{len(items)} {noun}{'' if len(items) == 1 else 's'}"


def printable(text: str) -> str:
    """Users' text, unable to steer a terminal or to give a CI runner a command."""
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return re.sub(r"(?m)^(\s*:):|(##)(?=\[)", lambda m: f"{m[1]} :" if m[1] else "## ", text)


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """On a terminal, shows what is going on and for how long, once it has taken a moment."""
    if not sys.stderr.isatty():
        yield
        return
    from itertools import count as counter
    from threading import Event, Thread

    finished = Event()

    def tick() -> None:
        line = ""
        for halves in counter(1):
            if finished.wait(0.5):
                break
            line = f"{doing}... {halves / 2:.1f} s"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)

    ticker = Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        finished.set()
        ticker.join()


def _as_json(finding: Finding) -> dict[str, object]:
    return {
        "file": finding.location.path,
        "line": finding.location.line,
        "column": finding.location.column,
        "severity": finding.severity,
        "rule": finding.rule,
        "message": finding.message,
        "fix": finding.fix,
    }


def _annotation(finding: Finding, root: Path) -> str:
    """GitHub wants a path from the top of the repository, which need not be the project's."""
    from ..programs.git import top_of

    where = finding.location
    path = Path(os.path.normpath(root / where.path))
    top = top_of(root) or root
    file = path.relative_to(top).as_posix() if path.is_relative_to(top) else where.path
    text = "\n".join([finding.message, *finding.fix.splitlines()]).translate(_DATA)
    place = f"file={file.translate(_PROPERTY)},line={where.line},col={where.column}"
    return f"::{finding.severity} " + printable(f"{place},title={finding.rule}::{text}")
