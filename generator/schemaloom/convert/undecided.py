"""What `check` asks a maintainer to decide, with the lines to paste."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..base.findings import Finding, Location
from ..ir import ids
from ..load.toml import toml_string
from .changes import Change
from .rules import Rules
from .sites import Path, without_aspects

_MANY_TYPES = 3
"""Fewer new or removed types than this are decided one by one."""


@dataclass(frozen=True)
class Decision:
    """One or more changes that one rule can settle."""

    subject: str
    changes: tuple[Change, ...]
    old: str
    new: str

    @property
    def _blocked(self) -> str:
        """The versions that some messages cannot go to."""
        down = any(change.down.options for change in self.changes)
        up = any(change.up.options for change in self.changes)
        return " or ".join(
            version for version, is_blocked in ((self.old, down), (self.new, up)) if is_blocked
        )

    @property
    def refusal_line(self) -> str:
        """A rule that keeps refusing, with a reason for the maintainer to improve."""
        first = self.changes[0]
        reason = (first.down if first.down.options else first.up).detail
        if len(self.changes) > 1:
            what = "type" if self.subject == "*" else self.subject.removeprefix("*.")
            reason = f"version {self._blocked} cannot hold this {what}"
        return f"{toml_string(self.subject)} = {{ refuse = {toml_string(reason)} }}"

    def _choices(self) -> Iterator[tuple[str, str, str]]:
        """The other rules that could settle it: a subject, a body, and when to pick it."""
        suggested = [change.suggestion for change in self.changes]
        first = suggested[0]
        if first and all(each and each.operations == first.operations for each in suggested):
            subject = ids.parts(first.subject)
            head = "*" if self.subject.startswith("*") else subject[0]
            yield "".join([head, *subject[1:]]), first.operations, first.when
        each = [{*change.up.options, *change.down.options} for change in self.changes]
        options = set.intersection(*each)
        fill = ["fill = <value>"] if any("fill" in own for own in each) else []
        if parts := [*fill, "drop = true"] if "drop" in options else fill:
            yield self.subject, ", ".join(parts), "if the other version can do without it"
        if "keep" in options:
            body = ", ".join([*fill, "keep = true"])
            yield self.subject, body, "if its readers use it, though undeclared"

    def finding(self, rules: Rules) -> Finding:
        first, file = self.changes[0], rules.file.label
        lines = [f"{toml_string(s)} = {{ {body} }}  # {when}" for s, body, when in self._choices()]
        lines.append(f"{self.refusal_line}  # if it changes what the message means")
        if first.kind.startswith(("branch", "value", "null")) and len(lines) == 1:
            lines.append('# Or `drop = "ID"` removes an enclosing optional field, item or entry.')
        how = "Add to its rule" if self.subject in rules.rules else "Decide"
        fix = "\n  ".join([f"Some messages cannot go to {self._blocked}. {how} in {file}:", *lines])
        message = f"{first.id} {first.summary}"
        if len(self.changes) > 1:
            message = f"{self.subject} has {len(self.changes)} changes that one rule can decide"
            listed = [f"{change.id} {change.summary}" for change in self.changes]
            fix = "\n".join([*listed, fix, "A rule with one of the ids above wins over it."])
        location = first.place.locate() if first.place else Location(file)
        return Finding(location, "undecided-change", message, fix)


def decisions(changes: Sequence[Change], rules: Rules, old: str, new: str) -> list[Decision]:
    """The changes of one place are one decision, and so are those of one field in many types."""
    by_place: dict[Path, list[Change]] = {}
    for change in (change for change in changes if change.undecided):
        by_place.setdefault(without_aspects(ids.parts(change.id)), []).append(change)
    own = {
        ids.parts(group[0].id) if len(group) == 1 else place: group
        for place, group in by_place.items()
    }
    wildcards = {path: _wildcard(path, group, rules) for path, group in own.items()}
    counts = Counter(wildcards.values())
    groups: dict[str, list[Change]] = {}
    for path, group in own.items():
        wildcard = wildcards[path]
        is_common = counts[wildcard] >= (_MANY_TYPES if wildcard == "*" else 2)
        groups.setdefault(wildcard if wildcard and is_common else "".join(path), []).extend(group)
    return [Decision(subject, tuple(group), old, new) for subject, group in groups.items()]


def _wildcard(path: Path, changes: Sequence[Change], rules: Rules) -> str | None:
    """The id that would decide these changes in any type."""
    subject = "".join(["*", *path[1:]])
    if subject in rules.rules or "".join(path) in rules.rules:
        return None
    if len(path) > 1:
        return subject if path[1].startswith(".") else None
    is_whole_type = all(c.kind in ("type-added", "type-removed") for c in changes)
    return subject if is_whole_type and not changes[0].suggestion else None
