"""The rule that probably fits a change. It is only ever offered, never assumed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from fractions import Fraction

from ..ir import ids
from ..ir.types import ListOf, MapOf, Nominal, String, Type
from ..load.toml import toml_string
from .context import Context
from .pairing.shapes import without_null
from .sites import Path, key_of, without_aspects
from .sketch import Effect

_UNITS = {
    name: (measure, Fraction(size))
    for measure, sizes in {
        "time": {
            "ns nanos nanoseconds": 1,
            "us micros microseconds": 10**3,
            "ms msec millis milliseconds": 10**6,
            "s sec secs second seconds": 10**9,
            "min mins minute minutes": 60 * 10**9,
            "h hr hrs hour hours": 3600 * 10**9,
            "day days": 86400 * 10**9,
        },
        "size": {"b bytes": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9},
        "binary size": {"kib": 1, "mib": 2**10, "gib": 2**20},
        "money": {"cent cents": 1, "dollars euros usd eur": 100},
        "length": {"mm": 1, "cm": 10, "m meters metres": 10**3, "km": 10**6},
        "weight": {"mg": 1, "g grams": 10**3, "kg": 10**6},
        "share": {"bps": 1, "pct percent": 100, "ratio fraction": 10**4},
    }.items()
    for names, size in sizes.items()
    for name in names.split()
}
_ALIKE = 0.6
"""How similar two names must be to suggest a rename together with a change of form."""


@dataclass(frozen=True)
class Suggestion:
    subject: str
    operations: str
    """As they are written in the rule."""
    when: str
    former: str | None = None
    """The old key, if it is a rename."""
    is_likely: bool = False


def suggestions(
    up: Context, down: Context, ups: Mapping[str, Effect], downs: Mapping[str, Effect]
) -> dict[str, Suggestion]:
    """By the id of the change that each would settle."""
    removed: dict[Path, list[tuple[str, Type]]] = {}
    found: dict[str, Suggestion] = {}
    for effect in (effect for effect in ups.values() if effect.outcome == "refused"):
        path, (old, new) = ids.parts(effect.id), effect.types
        if old and not new:
            removed.setdefault(path[:-1], []).append((key_of(path[-1]), old))
        elif old and new:
            place = "".join(without_aspects(path))
            if suggestion := _in_place(up, place, old, new):
                opposite = (name for name in downs if name.startswith(f"{place}("))
                found |= dict.fromkeys([effect.id, *opposite], suggestion)
    for effect in (effect for effect in downs.values() if effect.outcome == "refused"):
        path, (new, old) = ids.parts(effect.id), effect.types
        if new and not old:
            key = key_of(path[-1])
            options = _renames(up, effect.id, key, new, removed.get(path[:-1], []))
            if best := max(options, key=lambda s: _likeness(s.former or "", key), default=None):
                found[effect.id] = best
    return found


def _likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, old.lower(), new.lower()).ratio()


def _renames(
    up: Context, subject: str, key: str, new: Type, removed: list[tuple[str, Type]]
) -> Iterator[Suggestion]:
    is_type = len(ids.parts(subject)) == 1
    for former, old in sorted(removed, key=lambda pair: pair[0]):
        rename, when = f"renamed_from = {toml_string(former)}", "if it was renamed"
        if is_type:
            is_in_its_place = (ids.quoted(former), subject) in up.replaced_types
            if (
                is_in_its_place
                and _are_alike(up, old, new)
                or _is_rich(up, old)
                and up.are_same(old, new)
            ):
                yield Suggestion(subject, rename, when, former, is_likely=True)
        elif _is_number(up, old, new) and (factor := _unit_factor(former, key)):
            yield Suggestion(subject, f"{rename}, scale = {factor}", "if its unit changed", former)
        elif up.are_same(old, new):
            yield Suggestion(subject, rename, when, former)
        elif _likeness(former, key) >= _ALIKE and (form := _form(up, old, new, former)):
            yield Suggestion(subject, f"{rename}, {form}", f"{when} and reshaped", former)


def _are_alike(up: Context, old: Type, new: Type) -> bool:
    """Whether two types share at least half of their fields, if they have any."""
    sides = (up.source.fields(without_null(old)), up.target.fields(without_null(new)))
    before, after = ({member.key for member in fields} for fields in sides)
    return 2 * len(before & after) >= max(len(before), len(after))


def _is_rich(up: Context, shape: Type) -> bool:
    """Two plain strings are equal by chance, but hardly two records or enums."""
    return isinstance(up.source.resolve(without_null(shape))[0], Nominal)


def _is_number(up: Context, old: Type, new: Type) -> bool:
    kinds = up.source.kinds(old) | up.target.kinds(new)
    return kinds <= {"integer", "fraction", "null"}


def _unit(key: str) -> tuple[str, Fraction] | None:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", key.replace("iB", "ib"))
    units = (_UNITS.get(word.lower()) for word in reversed(words))
    return next(filter(None, units), None)


def _unit_factor(old: str, new: str) -> str | None:
    """What a number is multiplied by, if the two names differ by a unit."""
    was, now = _unit(old), _unit(new)
    if was == now:
        return None
    if not was or not now or was[0] != now[0]:
        return "<new divided by old>"
    factor = was[1] / now[1]
    if factor.denominator == 1:
        return str(factor.numerator)
    is_decimal = Fraction(repr(float(factor))) == factor
    return repr(float(factor)) if is_decimal else toml_string(str(factor))


def _in_place(up: Context, place: str, old: Type, new: Type) -> Suggestion | None:
    when = "if it holds the same thing in another form"
    if form := _form(up, old, new, place):
        return Suggestion(place, form, when)
    if ids.parts(place)[-1].startswith("."):
        for member in up.target.fields(new):
            if up.are_same(old, without_null(member.type)):
                subject = ids.field_id(place, member.key)
                return Suggestion(subject, f"moved_from = {toml_string(place)}", when)
    return None


def _form(up: Context, old: Type, new: Type, former: str) -> str | None:
    """The operation that gives one type the other's form."""
    sides = [(up.source, without_null(old)), (up.target, without_null(new))]
    for (schema, shape), (other_schema, other) in (sides, sides[::-1]):
        body, other_body = schema.resolve(shape)[0], other_schema.resolve(other)[0]
        if schema.kinds(shape) == {"integer"} and isinstance(other_body, String):
            if other_body.format != "date-time":
                return "cast = true"
            is_fine = _unit(former) == _UNITS["ms"]
            return f'cast = "{"milliseconds" if is_fine else "seconds"}"'
        if not isinstance(other_body, ListOf) or isinstance(body, ListOf):
            continue
        fields = other_schema.fields(other_body.item)
        keys = [m.key for m in fields if other_schema.kinds(m.type) == {"string"} and m.required]
        if isinstance(body, MapOf) and keys:
            own = {member.key for member in schema.fields(body.value)}
            key = min(keys, key=lambda key: (key in own, key not in ("name", "key", "id")))
            rest = [member.key for member in fields if member.key != key]
            value = f", value = {toml_string(rest[0])}" if rest and not own else ""
            return f"entries = {{ key = {toml_string(key)}{value} }}"
        if schema.kinds(shape) & other_schema.kinds(other_body.item):
            return "wrap = true"
    return None
