"""A step's rules: what a maintainer decided, by the id of a change or of its place."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from ..base.findings import Finding, suggestion
from ..ir import ids
from ..ir.values import Value
from ..load.toml import TomlFile
from .sites import Path, Site, Use, widening

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Pair:
    old: Value
    new: Value
    use: Use


@dataclass(frozen=True)
class Relocation:
    """A field's keys under one record, in the older version and in the newer."""

    owner: Path
    old: Keys
    new: Keys
    use: Use


@dataclass(frozen=True)
class Example:
    old: Value
    new: Value
    only: str | None = None
    """ "up" or "down", if it does not hold both ways."""


@dataclass(frozen=True)
class HookRule:
    name: str
    old: Keys
    new: Keys
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Rule:
    subject: str
    path: Path
    drops_itself: bool = False
    drops: tuple[str, ...] = ()
    """The ids of the enclosing places whose value may be dropped."""
    reason: str | None = None
    fill: Value | None = None
    keep: bool = False
    pairs: tuple[Pair, ...] = ()
    relocation: Relocation | None = None
    former_type: str | None = None
    when: tuple[str, Value] | None = None
    """The field and value that mark the messages of `former_type` which become this type."""
    wrap: bool | str = False
    cast: bool | str = False
    scale: Fraction | None = None
    entries: tuple[str, str | None] | None = None
    hook: HookRule | None = None
    parts: tuple[str, ...] = ()
    """Each thing that it says, which must have an effect."""

    @property
    def is_wildcard(self) -> bool:
        return "*" in self.path or ".*" in self.path

    @property
    def decides(self) -> bool:
        return self.drops_itself or bool(self.drops) or self.reason is not None or self.keep

    @property
    def acts_unprompted(self) -> bool:
        """Whether it applies even where the two versions are the same."""
        acts = self.pairs or self.relocation or self.former_type or self.scale or self.hook
        return bool(acts or self.wrap or self.cast or self.entries)


def fits(pattern: Path, path: Path) -> bool:
    """`*` stands for one type's or field's name."""
    return len(pattern) == len(path) and all(
        want in (piece, "*") or (want == ".*" and piece.startswith("."))
        for want, piece in zip(pattern, path, strict=True)
    )


class Rules:
    def __init__(self, file: TomlFile, rules: Iterable[Rule] = ()) -> None:
        self.file = file
        self.rules = {rule.subject: rule for rule in rules}
        self._exact = {rule.path: rule for rule in self.rules.values() if not rule.is_wildcard}
        wild = (rule for rule in self.rules.values() if rule.is_wildcard)
        self._wild = sorted(wild, key=_stars)
        self._by_owner: dict[Path, list[Rule]] = {}
        for rule in self._exact.values():
            if (owner := _owner(rule)) is not None:
                self._by_owner.setdefault(owner, []).append(rule)
        self.clashes: set[Finding] = set()
        """Wildcards that were found to decide one change, with neither the more exact."""

    def error(self, subject: str, rule: str, message: str, fix: str = "") -> Finding:
        return self.file.error((subject,), rule, f"{subject}: {message}", fix)

    def at(self, site: Site) -> Iterator[Rule]:
        """The rules for this very place, the most exact first."""
        return (rule for rule, _ in self._matching([(path, 0) for path in site.lookups]))

    def covering(self, site: Site) -> Iterator[tuple[Rule, int]]:
        """The rules that can decide a change, each with how many pieces wider its place is."""
        places = [pair for path in site.lookups for pair in enumerate(widening(path))]
        return self._matching([(path, wider) for wider, path in sorted(places, key=lambda p: p[0])])

    def owned_by(self, site: Site) -> Iterator[Rule]:
        """The rules that move this place's fields, map its values or hook into it."""
        for path in site.lookups:
            yield from self._by_owner.get(path, ())
        for rule in self._wild:
            if (owner := _owner(rule)) is not None:
                found = (path for path in site.lookups if fits(owner, path))
                if any((*path, *rule.path[len(owner) :]) not in self._exact for path in found):
                    yield rule

    def _matching(self, places: list[tuple[Path, int]]) -> Iterator[tuple[Rule, int]]:
        exact = [(self._exact[path], wider) for path, wider in places if path in self._exact]
        yield from exact
        if any(rule.decides for rule, _ in exact):
            return
        for path, wider in places:
            # A lone `*` is for types that come or go, and hides no change inside one.
            found = [r for r in self._wild if fits(r.path, path) and (path[1:] or not wider)]
            if len(found) > 1 and _stars(found[0]) == _stars(found[1]):
                name = "".join(path)
                message = f"{found[0].subject} decides {name} too"
                fix = f"Give {name} a rule of its own."
                self.clashes.add(self.error(found[1].subject, "conflicting-rules", message, fix))
            if found:
                yield found[0], wider

    def unused(self, used: Collection[Use], changes: Collection[str]) -> Iterator[Finding]:
        places = {path for change in changes for path in widening(ids.parts(change))}
        applied = {subject for subject, _ in used}
        for subject, rule in self.rules.items():
            is_placed = subject in applied or any(fits(rule.path, path) for path in places)
            for part in (part for part in rule.parts if (subject, part) not in used):
                operation = part.partition(" ")[0]
                if is_placed or rule.acts_unprompted and not rule.is_wildcard:
                    message, fix = f"`{part}` never applies", WHEN_USED[operation]
                else:
                    message = "nothing changes here"
                    fix = suggestion(subject, changes) or _REMOVE_IT
                yield self.error(subject, "unused-rule", message, fix)


def _stars(rule: Rule) -> int:
    return sum(piece in ("*", ".*") for piece in rule.path)


def _owner(rule: Rule) -> Path | None:
    if rule.relocation:
        return rule.relocation.owner
    return rule.path[:-1] if rule.path[-1].startswith("(") and (rule.pairs or rule.hook) else None


_REMOVE_IT = "Remove it. `schemaloom diff` lists the changes."
WHEN_USED = {
    "drop": "A drop must name a field, `[]` or `{}` that holds the refused value.",
    "keep": "Only a field can be kept, where the other version allows undeclared fields.",
    "refuse": "Nothing that changes here is left to refuse. Remove it.",
    "fill": "A fill needs a field that one version lacks or may leave out, and a valid value.",
    "map": "`old` must be valid here in the older version, and `new` in the newer.",
    "renamed_from": "The older version must have the old key here, and the newer one the new key.",
    "moved_from": "Each version must have its field, with only plain records on the way to it.",
    "when": "The older type must be a record, with a field that can hold this value.",
    "wrap": "One version must have a list here, and the other one of its items.",
    "cast": "One version must have an integer here, and the other a string.",
    "scale": "Both versions must have a number here.",
    "entries": "One version must have a map here, and the other a list of records with those keys.",
    "hook": "The id must be a record in both versions.",
}
