"""`schemaloom diff`."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from ..base.findings import CommandError
from ..base.markdown_text import text
from ..convert import describe
from ..diffing.comparisons import Comparison, comparisons
from ..output.folders import Folder
from ..output.write import commit, exclusively
from ..releases.verify import refuse_broken
from .report import count, printable, progress, report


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
    if options.write_rules:
        with exclusively():
            _write_rules(_compared(options))
    found = _compared(options)
    for note in (note for comparison in found for note in comparison.notes):
        print(printable(str(note)), file=sys.stderr)
    if options.format == "json":
        print(json.dumps({"steps": list(map(_as_data, found))}, indent=2))
    elif options.format == "github":
        report(options, (finding for c in found for finding in c.report.undecided()))
    elif not options.write_rules or options.format == "markdown":
        show = _as_markdown if options.format == "markdown" else _as_text
        print(printable("\n\n".join(map(show, found))))
    return int(any(c.rejected[0] if c.rejected else c.report.undecided() for c in found))


def _compared(options: argparse.Namespace) -> list[Comparison]:
    with progress("Comparing"):
        return comparisons(options.root, options.old, options.new)


def _containment(comparison: Comparison) -> Iterator[tuple[str, list[str]]]:
    old, new = comparison.report.old, comparison.report.new
    for (source, target), reasons in zip(
        ((old, new), (new, old)), comparison.rejected or (), strict=False
    ):
        verdict = "may reject some of what" if reasons else "accepts everything that"
        yield (
            f"{target} {verdict} {source} accepts{':' if reasons else '.'}",
            reasons,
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
    for key, reasons in zip(
        ("new_accepts_old", "old_accepts_new"), comparison.rejected or (), strict=False
    ):
        data[key] = not reasons
    return data


def _write_rules(found: Sequence[Comparison]) -> None:
    changes, notes = [], []
    for comparison in found:
        step, files = comparison.report, comparison.files
        if files is None:
            raise CommandError("--write-rules needs two versions of one of the project's protocols")
        # After an edit to a release, the changes are the reverse of what was meant.
        refuse_broken([files])
        path = files.rules_path(step.new)
        decisions = step.decisions()
        ruled = [each.subject for each in decisions if each.subject in step.rules.rules]
        notes += [f"{subject} has a rule already: add `refuse` to it." for subject in ruled]
        if lines := [each.refusal_line for each in decisions if each.subject not in ruled]:
            file = step.rules.file
            folder = Folder(path.parent.resolve(), file.label.rpartition("/")[0], "")
            changes.append(folder.edit(path.name, _with_rules(file.text, lines)))
            notes.append(f"Added {count(lines, 'rule')} to {file.label}.")
    commit(changes)
    for note in notes:
        print(printable(note), file=sys.stderr)


def _with_rules(kept: str, lines: Sequence[str]) -> str:
    parts = [kept.rstrip("\n"), "\n".join(lines)]
    # After a [table] heading, TOML would read the new lines as part of that table.
    if any(line.lstrip().startswith("[") for line in kept.split("\n")):
        parts.reverse()
    return "\n".join(f"{part}\n" for part in parts if part.strip())
