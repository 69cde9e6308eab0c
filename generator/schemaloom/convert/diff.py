"""Compares two versions: the changes, what each does in each direction, and the two hops."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..base.findings import Finding, InputError, Location
from ..ir import ids
from ..ir.schema import Snapshot
from ..ir.types import Place
from ..load.toml import TomlFile, toml_string
from .plan import Converter, Hop, Lifetime
from .planner import Planner
from .prune import Pruner
from .rules import Rules
from .sketch import Effect, Outcome

_SEVERITY: tuple[Outcome, ...] = ("carried", "decided", "refused")


@dataclass(frozen=True)
class Fate:
    outcome: Outcome = "carried"
    detail: str = ""
    options: tuple[str, ...] = ()
    """The operations that could decide it, while it needs a decision."""


@dataclass(frozen=True)
class Change:
    id: str
    kind: str
    summary: str
    up: Fate
    down: Fate
    place: Place | None = None
    rename_of: str | None = None
    """The old key of a removed field or type that looks like this new one."""

    @property
    def undecided(self) -> bool:
        return bool(self.up.options or self.down.options)


@dataclass(frozen=True)
class Report:
    old: str
    new: str
    changes: tuple[Change, ...]
    up: Hop
    down: Hop
    rules: Rules

    def undecided(self) -> list[Finding]:
        return [self._finding(change) for change in self.changes if change.undecided]

    def refusal_line(self, change: Change) -> str:
        """A rule that keeps refusing, with a reason for the maintainer to improve."""
        reason = (change.down if change.down.options else change.up).detail
        return f"{toml_string(change.id)} = {{ refuse = {toml_string(reason)} }}"

    def _choices(self, change: Change) -> Iterator[tuple[str, str]]:
        """The bodies of the rules that could settle a change, each with when to pick it."""
        if change.rename_of is not None:
            yield f"renamed_from = {toml_string(change.rename_of)}", "if it was renamed"
        options = {*change.up.options, *change.down.options}
        fill = ["fill = <value>"] * ("fill" in options)
        if parts := fill + ["drop = true"] * ("drop" in options):
            yield ", ".join(parts), "if the other version can do without it"
        if "keep" in options:
            yield ", ".join([*fill, "keep = true"]), "if its readers use it, though undeclared"

    def _finding(self, change: Change) -> Finding:
        subject, file = toml_string(change.id), self.rules.file.label
        lines = [f"{subject} = {{ {body} }}  # {when}" for body, when in self._choices(change)]
        lines.append(f"{self.refusal_line(change)}  # if it changes what the message means")
        if change.kind.startswith(("branch", "value", "null")) and len(lines) == 1:
            lines.append('# Or `drop = "ID"` removes an enclosing optional field, item or entry.')
        blocked = [
            v for v, fate in ((self.old, change.down), (self.new, change.up)) if fate.options
        ]
        how = "Add to its rule" if change.id in self.rules.rules else "Decide"
        fix = "\n  ".join(
            [f"Some messages cannot go to {' or '.join(blocked)}. {how} in {file}:", *lines]
        )
        location = change.place.locate() if change.place else Location(file)
        return Finding(location, "undecided-change", f"{change.id} {change.summary}", fix)


def compare(old: Snapshot, new: Snapshot, rules: Rules | None = None) -> Report:
    """Raises InputError for a rule that is unused, conflicting or ill-typed."""
    rules = rules or Rules(TomlFile("rules.toml", ""))
    unchanged = _unchanged(old, new, rules)
    planners = [Planner(old, new, rules, unchanged, upgrade=upgrade) for upgrade in (True, False)]
    up, down = (Pruner(planner, planner.sketch()) for planner in planners)
    hops = up.hop(), down.hop()
    changes = _merged(up.effects(), down.effects(), planners[0])
    unused = rules.unused(up.uses | down.uses, [change.id for change in changes])
    if findings := [*up.findings, *down.findings, *unused]:
        raise InputError(*findings)
    return Report(old.version, new.version, changes, *hops, rules)


def not_accepted(source: Snapshot, target: Snapshot) -> list[Effect]:
    """Why the target may reject a value of the source's root or, if it has none, of its types."""
    rules = Rules(TomlFile("rules.toml", ""))
    planner = Planner(
        source, target, rules, _unchanged(source, target, rules), upgrade=True, containment=True
    )
    effects = Pruner(planner, planner.sketch()).effects()
    return sorted((e for e in effects if e.outcome == "refused"), key=lambda effect: effect.id)


def _unchanged(old: Snapshot, new: Snapshot, rules: Rules) -> frozenset[str]:
    """The definitions that are the same in both, with all that they reach, and have no rule."""
    before = {**old.schema.definitions, **old.schema.unnamed_validators}
    after = {**new.schema.definitions, **new.schema.unnamed_validators}
    ruled = [
        *rules.pairs,
        *rules.relocations,
        *rules.renamed_types,
        *map(ids.quoted, rules.renamed_types.values()),
    ]
    owners = {
        place[:end]
        for place in ruled
        for end in range(len(place) + 1)
        if place[end : end + 1] in ".([{"
    }
    changed = [name for name in before if before[name] != after.get(name) or name in owners]
    users: dict[str, list[str]] = {}
    for name in before if changed else ():
        for inner in old.schema.references(name):
            users.setdefault(inner, []).append(name)
    for name in changed:
        changed += users.pop(name, ())
    return frozenset(before).difference(changed)


def _merged(ups: Sequence[Effect], downs: Sequence[Effect], planner: Planner) -> tuple[Change, ...]:
    up, down = (
        {e.id: e for e in sorted(side, key=lambda e: _SEVERITY.index(e.outcome))}
        for side in (ups, downs)
    )
    renames = dict(_likely_renames(ups, downs, planner))

    def fate(effect: Effect | None) -> Fate:
        if effect is None:
            return Fate()
        return Fate(
            effect.outcome, effect.detail, effect.options if effect.outcome == "refused" else ()
        )

    return tuple(
        Change(
            name,
            lead.kind,
            lead.summary,
            fate(up.get(name)),
            fate(down.get(name)),
            lead.place,
            renames.get(name),
        )
        for name, lead in sorted((down | up).items())
    )


def _likely_renames(
    ups: Sequence[Effect], downs: Sequence[Effect], planner: Planner
) -> Iterator[tuple[str, str]]:
    """Pairs each new field or type with the most similarly named removed one of the same type."""

    def split(effect: Effect) -> tuple[tuple[str, ...], str]:
        head, keys = ids.split_keys(effect.id)
        return (
            ((head, *keys[:-1]), keys[-1]) if keys else ((), (ids.split_path(head) or (head,))[0])
        )

    removed: dict[tuple[str, ...], list[Effect]] = {}
    for effect in ups:
        if effect.type and effect.outcome == "refused":
            removed.setdefault(split(effect)[0], []).append(effect)
    for effect in downs:
        owner, key = split(effect)
        if effect.type and effect.outcome == "refused" and owner in removed:
            check = planner.target.check_of(effect.type)
            alike = [
                split(other)[1]
                for other in removed[owner]
                if other.type
                and planner.equivalence.same(planner.source.check_of(other.type), check)
            ]
            if alike:
                yield (
                    effect.id,
                    max(sorted(alike), key=lambda old: SequenceMatcher(None, old, key).ratio()),
                )


def converter_of(snapshots: Sequence[Snapshot], reports: Sequence[Report]) -> Converter:
    open_since: dict[tuple[str, tuple[str, str] | None], str] = {}
    types = []
    previous = ""
    for snapshot in snapshots:
        tags = {name: (snapshot.tag or "", value) for value, name in snapshot.messages.items()}
        present = {(key, tags.get(definition.id)) for key, definition in snapshot.declared.items()}
        types += [
            Lifetime(key, open_since.pop((key, tag)), previous, tag)
            for key, tag in open_since.keys() - present
        ]
        open_since = dict.fromkeys(present, snapshot.version) | open_since
        previous = snapshot.version
    types += [Lifetime(key, first, None, tag) for (key, tag), first in open_since.items()]
    versions = tuple(snapshot.version for snapshot in snapshots)
    types.sort(key=lambda lifetime: (lifetime.key, versions.index(lifetime.first)))
    return Converter(
        versions, tuple(r.up for r in reports), tuple(r.down for r in reports), tuple(types)
    )
