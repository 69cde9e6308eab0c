"""A report as text, as JSON data and as a Markdown changelog."""

from typing import Any

from ..base.markdown_text import code, text
from .changes import Change, Result
from .diff import Report


def _words(result: Result) -> str:
    if result.outcome == "carried":
        return f"carried ({result.detail})" if result.detail else "carried"
    if result.outcome == "decided":
        reason = result.detail.removeprefix("refused: ")
        return (
            f"{result.detail} by rule" if reason == result.detail else f"refused by rule: {reason}"
        )
    return "refused (no rule)" if result.options else "refused"


def _verdict(report: Report) -> str:
    count, open_count = len(report.changes), sum(change.undecided for change in report.changes)
    if not count:
        return "No change in what is accepted."
    noun = f"{count} change{'' if count == 1 else 's'}"
    return f"{noun}, {open_count} undecided." if open_count else f"{noun}, none undecided."


def plain(report: Report) -> str:
    lines = [f"{report.old} -> {report.new}: {_verdict(report)}"]
    for change in report.changes:
        lines += ["", f"{change.id} {change.summary}"]
        lines += [f"  up:   {_words(change.up)}", f"  down: {_words(change.down)}"]
        if change.rename_of is not None:
            lines.append(f"  It may have been renamed from {change.rename_of}.")
    return "\n".join(lines)


def data(report: Report) -> dict[str, Any]:
    def entry(change: Change) -> dict[str, Any]:
        results = {"up": change.up, "down": change.down}
        return {
            "id": change.id,
            "kind": change.kind,
            "summary": change.summary,
            **{side: {"outcome": f.outcome, "detail": f.detail} for side, f in results.items()},
            "undecided": change.undecided,
            "rename_of": change.rename_of,
        }

    return {"old": report.old, "new": report.new, "changes": list(map(entry, report.changes))}


def markdown(report: Report, protocol: str | None = None) -> str:
    old, new = text(report.old), text(report.new)
    name = f"{text(protocol)} " if protocol else ""
    lines = [f"### {name}{old} to {new}", ""]
    if not report.changes:
        return "\n".join([*lines, _verdict(report), ""])
    lines += [f"| Change | Up to {new} | Down to {old} |", "|---|---|---|"]
    for change in report.changes:
        cells = [
            f"{code(change.id)} {text(change.summary)}",
            text(_words(change.up)),
            text(_words(change.down)),
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([*lines, ""])
