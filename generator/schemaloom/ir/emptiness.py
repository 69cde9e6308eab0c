"""Which types provably accept nothing."""

from collections.abc import Sequence

from .checks import ALWAYS, Check
from .schema import Schema
from .types import Checked, ListOf, MapOf, Record, Ref, Shape, Tuple, Union
from .values import Kind

_RANGES: dict[tuple[str, str], set[Kind]] = {
    ("minimum", "maximum"): {"integer", "fraction"},
    ("min_length", "max_length"): {"string"},
    ("min_items", "max_items"): {"array"},
    ("min_properties", "max_properties"): {"object"},
}


def empty_types(schema: Schema) -> set[str]:
    """Their ids. A record that must hold itself is among them, as no message is endless."""
    empty = set(schema.definitions)

    users: dict[str, list[str]] = {}
    for name in schema.definitions:
        for used in schema.references(name):
            users.setdefault(used, []).append(name)
    pending = list(empty)
    while pending:
        definition = schema.definitions[name := pending.pop()]
        if (
            name in empty
            and schema.kinds(Ref(name))
            and may_accept(schema, empty, definition.body, definition.checks)
        ):
            empty.remove(name)
            pending += users.get(name, ())
    return empty


def may_accept(schema: Schema, empty: set[str], shape: Shape, checks: Sequence[Check] = ()) -> bool:
    def may(part: Shape) -> bool:
        return may_accept(schema, empty, part)

    if any(check.op == "none_of" and ALWAYS in check.args for check in checks):
        return False
    match shape:
        case Ref(name) if name in empty:
            return False
        case Checked(inner, more):
            return bool(schema.kinds(shape)) and may_accept(schema, empty, inner, (*checks, *more))
        case Record(fields) if not all(may(m.type) for m in fields if m.required):
            return False
        case Tuple(items, required) if not all(map(may, items[:required])):
            return False
        case Union(branches) if not any(may(branch.type) for branch in branches):
            return False
        case ListOf(inner) | MapOf(inner) if not may(inner):
            return not any(c.op in ("min_items", "min_properties") and c.args[0] for c in checks)
    return bool(schema.kinds(shape) - _crossed(checks))


def _crossed(checks: Sequence[Check]) -> set[Kind]:
    """The kinds of which no value lies between the bounds."""
    return {
        kind
        for (low, high), kinds in _RANGES.items()
        for a in checks
        for b in checks
        if a.op.endswith(low) and b.op.endswith(high)
        if a.args > b.args or a.args == b.args and (a.op, b.op) != (low, high)
        for kind in kinds
    }
