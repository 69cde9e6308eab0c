"""What `check` asks a maintainer to decide, with the lines to paste."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..base.findings import Finding, Location
from ..ir import ids
from ..load.toml import toml_string
from .changes import Change
from .rules import Rules
from .sites import without_aspects


@dataclass(frozen=True)
class Decision:
    """One or more changes that one rule can settle."""

    subject: str
    changes: tuple[Change, ...]

    @property
    def refusal_line(self) -> str:
        """A rule that keeps refusing, with a reason for the maintainer to improve."""
        first = self.changes[0]
        reason = (first.down if first.down.options else first.up).detail
        if self.subject.startswith("*"):
            reason = reason.replace(ids.parts(first.id)[0] + ".", "", 1)
        return f"{toml_string(self.subject)} = {{ refuse = {toml_string(reason)} }}"

    def _choices(self) -> Iterator[tuple[str, str, str]]:
        """The other rules that could settle it: a subject, a body, and when to pick it."""
        suggested = [change.suggestion for change in self.changes]
        if (first := suggested[0]) and all(
            s and s.operations == first.operations for s in suggested
        ):
            subject = first.subject
            if self.subject.startswith("*"):
                subject = "".join(["*", *ids.parts(subject)[1:]])
            yield subject, first.operations, first.when
        each = [{*change.up.options, *change.down.options} for change in self.changes]
        options = set.intersection(*each)
        fill = ["fill = <value>"] if "fill" in options else []
        if parts := [*fill, "drop = true"] if "drop" in options else fill:
            yield self.subject, ", ".join(parts), "if the other version can do without it"
        if "keep" in options:
            body = ", ".join([*fill, "keep = true"])
            yield self.subject, body, "if its readers use it, though undeclared"

    def finding(self, old: str, new: str, rules: Rules) -> Finding:
        first, file = self.changes[0], rules.file.label
        lines = [f"{toml_string(s)} = {{ {body} }}  # {when}" for s, body, when in self._choices()]
        lines.append(f"{self.refusal_line}  # if it changes what the message means")
        if first.kind.startswith(("branch", "value", "null")) and len(lines) == 1:
            lines.append('# Or `drop = "ID"` removes an enclosing optional field, item or entry.')
        blocked = [old] if any(change.down.options for change in self.changes) else []
        blocked += [new] if any(change.up.options for change in self.changes) else []
        how = "Add to its rule" if self.subject in rules.rules else "Decide"
        fix = "\n  ".join(
            [f"Some messages cannot go to {' or '.join(blocked)}. {how} in {file}:", *lines]
        )
        message = f"{self.subject} {first.summary}"
        if self.subject.startswith("*"):
            types = ", ".join(ids.parts(change.id)[0] for change in self.changes)
            message += f" in {len(self.changes)} types"
            fix = f"They are {types}. A rule for one of them wins over the `*`.\n{fix}"
        elif len(self.changes) > 1:
            message = "; ".join(f"{change.id} {change.summary}" for change in self.changes)
        location = first.place.locate() if first.place else Location(file)
        return Finding(location, "undecided-change", message, fix)


def decisions(changes: Sequence[Change], rules: Rules) -> list[Decision]:
    """The same change in several types is one decision, and so is one change of a field's form."""
    undecided = [change for change in changes if change.undecided]
    by_tail: dict[tuple[str, ...], list[Change]] = {}
    for change in undecided:
        _, *tail = ids.parts(change.id)
        # A type's own rule would keep the `*` from applying to it.
        if tail and tail[0].startswith(".") and change.id not in rules.rules:
            by_tail.setdefault(tuple(tail), []).append(change)
    subjects: dict[str, str] = {}
    for pieces, alike in by_tail.items():
        subject = "".join(["*", *pieces])
        if len(alike) > 1 and len({c.kind for c in alike}) == 1 and subject not in rules.rules:
            subjects |= {change.id: subject for change in alike}
    groups: dict[str, list[Change]] = {}
    for change in undecided:
        place = "".join(without_aspects(ids.parts(change.id)))
        is_reshaped = change.suggestion and change.suggestion.former is None
        subject = subjects.get(change.id, place if is_reshaped else change.id)
        groups.setdefault(subject, []).append(change)
    return [Decision(subject, tuple(group)) for subject, group in groups.items()]
