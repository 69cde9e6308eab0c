"""Reads a step's rule file."""

import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from ..base.findings import Finding, InputError
from ..ir import ids
from ..ir.values import Value
from ..load.toml import TomlFile
from .rules import WHEN_USED, Example, HookRule, Keys, Pair, Relocation, Rule, Rules
from .sites import Path, key_of, without_aspects

_LARGEST_FACTOR = 10**15
_HOOK_KEYS = {"hook", "old", "new", "examples"}


def read_rules(file: TomlFile) -> Rules:
    """Raises InputError."""
    findings = list(_unquoted_ids(file))
    table = {} if findings else file.validated("rules", "invalid-rule")
    found = []
    for subject in sorted(table):
        try:
            found.append(_rule(subject, table[subject]))
        except ValueError as error:
            findings.append(file.error((subject,), "invalid-rule", f"{subject}: {error}"))
    rules = Rules(file, found)
    if findings := findings + list(_conflicts(rules)):
        raise InputError(*findings)
    return rules


def _unquoted_ids(file: TomlFile) -> Iterator[Finding]:
    for owner, table in file.data.items():
        for key, value in table.items() if isinstance(table, dict) else ():
            if isinstance(value, dict) and key not in WHEN_USED:
                fix = f'Put the whole id in quotes: "{owner}.{key}" = {{ ... }}'
                yield file.error((owner, key), "invalid-rule", "TOML splits a key at its dots", fix)


def _rule(subject: str, table: Mapping[str, Any]) -> Rule:
    if not (path := ids.split_parts(subject)):
        raise ValueError("this is not an id. Put a key that holds punctuation in backticks")
    drop = table.get("drop", [])
    if drop is False:
        raise ValueError("`drop = false` decides nothing; write `refuse` with a reason")
    named = [] if drop is True else [drop] if isinstance(drop, str) else drop
    own = "".join(without_aspects(path))
    fill = _value(table, "fill")
    pairs = tuple(_pair(subject, entry) for entry in table.get("map", ()))
    is_type = len(path) == 1 or not path[-1].startswith(".")
    parts = [f"drop {place}" for place in ([own] if drop is True else named)]
    parts += [pair.use[1] for pair in pairs]
    parts += [key for key in WHEN_USED if key in table and key not in ("drop", "map", "fill")]
    rule = Rule(
        subject,
        path,
        drops_itself=drop is True or own in named,
        drops=tuple(place for place in named if place != own),
        reason=table.get("refuse"),
        fill=fill,
        keep="keep" in table,
        pairs=pairs,
        relocation=_relocation(subject, path, table, is_type=is_type),
        former_type=table.get("renamed_from") if is_type else None,
        when=_when(table, is_type=is_type),
        wrap=table.get("wrap", False),
        cast=table.get("cast", False),
        scale=_factor(table["scale"]) if "scale" in table else None,
        entries=_entries(table),
        hook=_hook(table),
        parts=(*parts, "fill") if fill else tuple(parts),
    )
    if rule.is_wildcard and (rule.hook or rule.former_type or rule.relocation and path[-1] == ".*"):
        raise ValueError("a hook, or the new name in a rename, cannot be `*`")
    return rule


def _pair(subject: str, entry: Mapping[str, Any]) -> Pair:
    old, new = _value(entry, "old"), _value(entry, "new")
    if old is None or new is None:
        raise ValueError("each entry of `map` needs `old` and `new`")
    return Pair(old, new, (subject, f"map {old.text} to {new.text}"))


def _split(path: Path) -> tuple[Path, Keys]:
    """What a place starts from, and the keys that follow: `A[].b.c` is `A[]`, then b and c."""
    start = len(path)
    while start > 1 and path[start - 1].startswith("."):
        start -= 1
    return path[:start], tuple(map(key_of, path[start:]))


def _relocation(
    subject: str, path: Path, table: Mapping[str, Any], *, is_type: bool
) -> Relocation | None:
    if "renamed_from" in table and "moved_from" in table:
        raise ValueError("a field is either renamed or moved; `moved_from` can do both")
    if "moved_from" in table:
        (owner, new), (former, old) = _split(path), _split(ids.parts(table["moved_from"]))
        if not old or not new or former != owner:
            raise ValueError(f"both places must be fields under one type, as in {path[0]}.a.b")
        return Relocation(owner, old, new, (subject, "moved_from"))
    if "renamed_from" not in table or is_type:
        return None
    old, new = (table["renamed_from"],), (key_of(path[-1]),)
    return Relocation(path[:-1], old, new, (subject, "renamed_from"))


def _when(table: Mapping[str, Any], *, is_type: bool) -> tuple[str, Value] | None:
    if "when" not in table:
        return None
    if not is_type or "renamed_from" not in table:
        raise ValueError("`when` goes with the `renamed_from` of a type")
    ((key, value),) = table["when"].items()
    return key, Value.of(value)


def _factor(number: float | str) -> Fraction:
    factor = Fraction(str(number))
    if max(factor.numerator, factor.denominator) > _LARGEST_FACTOR:
        raise ValueError("`scale` can have 15 digits at most")
    return factor


def _entries(table: Mapping[str, Any]) -> tuple[str, str | None] | None:
    if "entries" not in table:
        return None
    key, value = table["entries"]["key"], table["entries"].get("value")
    if key == value:
        raise ValueError("`key` and `value` must be two fields")
    if "wrap" in table:
        raise ValueError("a list is made by `wrap` or by `entries`, not both")
    return key, value


def _hook(table: Mapping[str, Any]) -> HookRule | None:
    if _HOOK_KEYS.isdisjoint(table):
        return None
    if not table.keys() >= _HOOK_KEYS:
        raise ValueError("a hook needs `hook`, `old`, `new` and `examples`")
    examples = []
    for entry in table["examples"]:
        old, new = _value(entry, "old"), _value(entry, "new")
        if old is None or new is None or {old.kind, new.kind} != {"object"}:
            raise ValueError("each example needs `old` and `new`, which are tables of fields")
        examples.append(Example(old, new, entry.get("only")))
    return HookRule(table["hook"], tuple(table["old"]), tuple(table["new"]), tuple(examples))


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


def overlap(a: Keys, b: Keys) -> bool:
    """Whether one field is the other, or lies inside it."""
    return a[: len(b)] == b[: len(a)]


def _conflicts(rules: Rules) -> Iterator[Finding]:
    groups: dict[object, list[Rule]] = {}
    for rule in rules.rules.values():
        former = rule.former_type and ("type", rule.former_type)
        hook = rule.hook and ("hook", rule.hook.name)
        for group in filter(None, [former, hook, rule.relocation and rule.relocation.owner]):
            for other in groups.setdefault(group, []):
                if message := _conflict(rule, other):
                    yield rules.error(rule.subject, "conflicting-rules", message)
            groups[group].append(rule)


def _conflict(rule: Rule, other: Rule) -> str:
    if rule.former_type and rule.former_type == other.former_type:
        one, two = rule.when, other.when
        if not (one and two and one[0] == two[0] and one[1] != two[1]):
            return (
                f"{other.subject} is renamed from {rule.former_type} too. If that type became "
                "several, give each a `when` with its own value of one field"
            )
    if rule.hook and other.hook and rule.hook.name == other.hook.name:
        return f"the rule for {other.subject} has a hook of this name too"
    a, b = rule.relocation, other.relocation
    if a and b and a.owner == b.owner and (overlap(a.old, b.old) or overlap(a.new, b.new)):
        return f"the rule for {other.subject} moves the same value"
    return ""
