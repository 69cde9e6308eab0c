"""A step's rule file: what a maintainer decided, by the id of a change or of its place."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..base.findings import Finding, InputError, suggestion
from ..ir import ids
from ..ir.values import Value
from ..load.toml import TomlFile

Use = tuple[str, str]
"""A rule's subject, and the part of the rule that had an effect."""


@dataclass(frozen=True)
class Pair:
    old: Value
    new: Value
    use: Use


@dataclass(frozen=True)
class Relocation:
    """A field's keys under one record, in the older version and in the newer."""

    old: tuple[str, ...]
    new: tuple[str, ...]
    use: Use


@dataclass(frozen=True)
class Rule:
    subject: str
    drops: tuple[str, ...] = ()
    """The ids of the places whose value may be dropped."""
    reason: str | None = None
    fill: Value | None = None
    keep: bool = False


class Rules:
    def __init__(self, file: TomlFile) -> None:
        self.file = file
        self.rules: dict[str, Rule] = {}
        self.pairs: dict[str, list[Pair]] = {}
        self.relocations: dict[str, list[Relocation]] = {}
        self.renamed_types: dict[str, str] = {}
        """The old key of each renamed type, by its new id."""
        self._uses: list[Use] = []
        findings = list(self._unquoted_ids())
        table = {} if findings else file.validated("rules", "invalid-rule")
        for subject in sorted(table):
            try:
                self._add(subject, table[subject])
            except ValueError as error:
                findings.append(self.error(subject, "invalid-rule", str(error)))
        if findings := findings + list(self._conflicts()):
            raise InputError(*findings)

    def error(self, subject: str, rule: str, message: str, fix: str = "") -> Finding:
        return self.file.error((subject,), rule, f"{subject}: {message}", fix)

    def covering(self, change: str) -> Iterator[Rule]:
        """The rules that can decide a change, the most exact first."""
        return (self.rules[place] for place in ids.widening(change) if place in self.rules)

    def unused(self, used: Collection[Use], changes: Collection[str]) -> Iterator[Finding]:
        places = {place for change in changes for place in ids.widening(change)}
        for subject, part in self._uses:
            if (subject, part) in used:
                continue
            operation = part.partition(" ")[0]
            if subject not in places and operation in ("drop", "keep", "refuse", "fill"):
                fix = (
                    suggestion(subject, changes)
                    or "Remove it. `schemaloom diff` lists the changes."
                )
                yield self.error(subject, "unused-rule", "nothing changes here", fix)
            else:
                yield self.error(
                    subject, "unused-rule", f"`{part}` never applies", _WHEN_USED[operation]
                )

    def _unquoted_ids(self) -> Iterator[Finding]:
        for owner, table in self.file.data.items():
            for key, value in table.items() if isinstance(table, dict) else ():
                if isinstance(value, dict) and key not in _WHEN_USED:
                    fix = f'Put the whole id in quotes: "{owner}.{key}" = {{ ... }}'
                    yield self.file.error(
                        (owner, key), "invalid-rule", "TOML splits a key at its dots", fix
                    )

    def _add(self, subject: str, table: Mapping[str, Any]) -> None:
        drop = table.get("drop", [])
        if drop is False:
            raise ValueError("`drop = false` decides nothing; write `refuse` with a reason")
        own = ids.without_aspects(subject)
        drops = (own,) if drop is True else (drop,) if isinstance(drop, str) else tuple(drop)
        rule = Rule(subject, drops, table.get("refuse"), _value(table, "fill"), "keep" in table)
        self.rules[subject] = rule
        parts = [f"drop {place}" for place in drops] + ["keep"] * rule.keep
        parts += ["refuse"] * (rule.reason is not None) + ["fill"] * (rule.fill is not None)
        for entry in table.get("map", ()):
            old, new = _value(entry, "old"), _value(entry, "new")
            if old is None or new is None:
                raise ValueError("each entry of `map` needs `old` and `new`")
            parts.append(f"map {old.text} to {new.text}")
            self.pairs.setdefault(own, []).append(Pair(old, new, (subject, parts[-1])))
        if "renamed_from" in table and "moved_from" in table:
            raise ValueError("a field is either renamed or moved; `moved_from` can do both")
        for operation in table.keys() & {"renamed_from", "moved_from"}:
            parts.append(operation)
            self._relocate((subject, operation), table[operation])
        self._uses += [(subject, part) for part in parts]

    def _relocate(self, use: Use, former: str) -> None:
        subject, operation = use
        owner, new = ids.split_keys(subject)
        old: tuple[str, ...]
        if operation == "moved_from":
            former_owner, old = ids.split_keys(former)
            if not old or not new or former_owner != owner:
                raise ValueError(f"both places must be fields under one type, as in {owner}.a.b")
        elif not new:
            self.renamed_types[subject] = former
            return
        else:
            for key in new[:-1]:
                owner = ids.field_id(owner, key)
            old, new = (former,), new[-1:]
        self.relocations.setdefault(owner, []).append(Relocation(old, new, use))

    def _conflicts(self) -> Iterator[Finding]:
        seen: dict[str, str] = {}
        for subject, former in self.renamed_types.items():
            if seen.setdefault(former, subject) != subject:
                yield self.error(
                    subject, "conflicting-rules", f"{seen[former]} is renamed from {former} too"
                )
        for moves in self.relocations.values():
            for index, move in enumerate(moves):
                for other in moves[:index]:
                    if _overlap(move.old, other.old) or _overlap(move.new, other.new):
                        message = f"the rule for {other.use[0]} moves the same value"
                        yield self.error(move.use[0], "conflicting-rules", message)


_WHEN_USED = {
    "drop": "A drop must name a field, `[]` or `{}` that holds the refused value.",
    "keep": "Only a field can be kept, where the other version allows undeclared fields.",
    "refuse": "Nothing that changes here is left to refuse. Remove it.",
    "fill": "A fill needs a required field that may be absent, and a value valid for it.",
    "map": "`old` must be valid here in the older version, and `new` in the newer.",
    "renamed_from": "The older version must have the old key here, and the newer one the new key.",
    "moved_from": "Each version must have its field, with only records on the way to it.",
}


def _overlap(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    return a[: len(b)] == b[: len(a)]


def _value(table: Mapping[str, Any], key: str) -> Value | None:
    given = [name for name in (key, f"{key}_json") if name in table]
    if not given:
        return None
    if len(given) > 1:
        raise ValueError(f"give `{key}` or `{key}_json`, not both")
    try:
        data = table[key] if key in table else json.loads(table[given[0]])
        json.dumps(data, allow_nan=False, ensure_ascii=False).encode()
        return Value.of(data)
    except (ValueError, RecursionError):
        raise ValueError(f"`{given[0]}` is not JSON") from None
