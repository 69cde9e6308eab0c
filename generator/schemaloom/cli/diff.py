"""`schemaloom diff`."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ..comparisons import Comparison, comparisons
from ..convert import describe
from ..findings import CommandError
from ..markdown_text import text
from ..output.folders import Change, Folder
from ..output.write import commit
from .report import count, printable, report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="A", help="[PROTOCOL@]VERSION, [REVISION:]FILE or REVISION")
    parser.add_argument("new", metavar="B", help="one of the same kind; `.` is the working tree")
    parser.add_argument(
        "--format",
        choices=("text", "json", "markdown", "github"),
        default="text",
        help="markdown is a changelog; github annotates the undecided changes (default: text)",
    )
    parser.add_argument(
        "--write-rules", action="store_true", help="add a `refuse` rule for each undecided change"
    )
    parser.set_defaults(needs_project=lambda options: False)
    parser.epilog = """\
Exits 1 if a change is undecided or, for two files, if B may reject something that A accepts.

examples:
  schemaloom diff 1 2
  schemaloom diff orders@1 orders@3 --format markdown
  schemaloom diff stub.json handler.json
  schemaloom diff main ."""


def run(options: argparse.Namespace) -> int:
    found = comparisons(options.root, options.old, options.new)
    if options.write_rules:
        _write_rules(found)
        found = comparisons(options.root, options.old, options.new)
    if options.format == "json":
        print(json.dumps({"steps": list(map(_as_data, found))}, indent=2))
    elif options.format == "github":
        report(options, (finding for c in found for finding in c.report.undecided()))
    else:
        show = _as_markdown if options.format == "markdown" else _as_text
        print(printable("\n\n".join(map(show, found))))
    return int(any(c.rejected[0] if c.rejected else c.report.undecided() for c in found))


def _containment(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    old, new = comparison.report.old, comparison.report.new
    for (source, target), effects in zip(
        ((old, new), (new, old)), comparison.rejected or (), strict=False
    ):
        verdict = "may reject some of what" if effects else "accepts everything that"
        yield (
            f"{target} {verdict} {source} accepts{':' if effects else '.'}",
            sorted({e.detail for e in effects}),
        )


def _as_text(comparison: Comparison) -> str:
    name = f"{comparison.protocol} " if comparison.protocol else ""
    verdicts = ("\n  ".join([verdict, *reasons]) for verdict, reasons in _containment(comparison))
    return "\n\n".join([name + describe.plain(comparison.report), *verdicts])


def _as_markdown(comparison: Comparison) -> str:
    verdicts = (
        "\n- ".join(map(text, [verdict, *reasons])) for verdict, reasons in _containment(comparison)
    )
    return "\n\n".join(
        [describe.markdown(comparison.report, comparison.protocol).rstrip(), *verdicts]
    )


def _as_data(comparison: Comparison) -> dict[str, Any]:
    data = {"protocol": comparison.protocol, **describe.data(comparison.report)}
    for key, effects in zip(
        ("new_accepts_old", "old_accepts_new"), comparison.rejected or (), strict=False
    ):
        data[key] = not effects
    return data


def _write_rules(found: Sequence[Comparison]) -> None:
    changes = []
    for comparison in found:
        step, path = comparison.report, comparison.rules_path
        if path is None:
            raise CommandError("--write-rules needs two versions of one of the project's protocols")
        undecided = [change for change in step.changes if change.undecided]
        ruled = [change for change in undecided if change.id in step.rules.rules]
        for change in ruled:
            print(
                printable(f"{change.id} has a rule already: add `refuse` to it."), file=sys.stderr
            )
        if lines := [
            step.refusal_line(change) + "\n" for change in undecided if change not in ruled
        ]:
            old = path.read_bytes() if path.exists() else None
            # They go first: after a [table] heading, TOML would read them as part of that table.
            kept = step.rules.file.text
            tables = any(line.lstrip().startswith("[") for line in kept.split("\n"))
            parts = ["".join(lines), kept] if tables else [kept.rstrip("\n") + "\n", "".join(lines)]
            new = "\n".join(part for part in parts if part.strip())
            label = step.rules.file.label
            changes.append(
                Change(
                    Folder(path.parent, label.rpartition("/")[0], ""), path.name, old, new.encode()
                )
            )
            print(printable(f"Added {count(lines, 'rule')} to {label}."), file=sys.stderr)
    commit(changes)
