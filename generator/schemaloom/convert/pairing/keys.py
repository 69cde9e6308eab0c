"""Planning for the entries of an object whose type depends on their key: `patternProperties`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ...ir.checks import ALWAYS, NEVER, Check, Regex, call
from ...ir.codec import governs
from ...ir.schema import Schema
from ...ir.types import Json, MapOf, Record, Type
from ...ir.values import Value
from ..context import Context
from ..plan import Merge, OnOthers, Part
from ..sites import Site
from ..sketch import Entry
from .overlaps import overlap_refusal
from .shapes import Resolved, as_type
from .values import narrowing

BY_KEY = ("pattern_props", "other_props")


@dataclass(frozen=True)
class _Group:
    """Some keys, and the type of their values."""

    name: object
    """Equal for the same keys in both versions."""
    keys: Check
    type: Type
    check: Check


def room_for(schema: Schema, shape: Resolved, record: Record, key: str) -> Type | None:
    """The type of a key that the record does not declare, or None if it is not allowed."""
    checks = [c.args[-1] for c in shape.checks if c.op in BY_KEY and governs(c, key)]
    if record.extra is None or not checks:
        return record.extra
    whole = call("all_of", schema.check_of(record.extra), *checks)
    return None if whole == NEVER else as_type(schema, whole)


def _groups(schema: Schema, shape: Resolved) -> list[_Group]:
    body = shape.body
    assert isinstance(body, Record | MapOf)
    fields, extra = (body.fields, body.extra) if isinstance(body, Record) else ((), body.value)
    found = []
    for check in (check for check in shape.checks if check.op in BY_KEY):
        name: object = check.args[0]
        if isinstance(name, Regex):
            keys = call("pattern", name)
        else:
            name = frozenset(check.args[0]) - {m.key for m in fields}, frozenset(check.args[1])
            patterns = (call("pattern", regex) for regex in check.args[1])
            spared = Check("among", tuple(map(Value.of, sorted(name[0]))))
            keys = call("none_of", *patterns, *([spared] if spared.args else []))
        found.append(_Group(name, keys, as_type(schema, check.args[-1]), check))
    if extra and extra != Json():
        declared = tuple(member.key for member in fields)
        check = call("other_props", declared, (), schema.check_of(extra))
        found.append(_Group("any", ALWAYS, extra, check))
    return found


def by_key_entries(
    context: Context,
    source: Resolved,
    target: Resolved,
    known: tuple[str, ...],
    site: Site,
    cannot_drop: str,
) -> Iterator[Entry]:
    """All that is done to the undeclared keys, if either version has such checks. Else nothing."""
    if not any(check.op in BY_KEY for check in (*source.checks, *target.checks)):
        return
    sources, targets = _groups(context.source, source), _groups(context.target, target)
    pairs = [(own, other) for own in sources for other in targets if own.name == other.name]
    left = [own for own in sources if all(own is not paired for paired, _ in pairs)]
    new = [other for other in targets if all(other is not paired for _, paired in pairs)]
    # Where the patterns changed, a key may be in any old one and any new one.
    pairs += [(own, other) for own in left for other in new if _may_pair(context, own, other)]

    def step(own: _Group, other: _Group) -> OnOthers:
        keys = call("all_of", own.keys, other.keys)
        return OnOthers(known, context.pair(own.type, other.type, site), keys=keys)

    entries = [context.holder(site, partial(step, *pair), cannot_drop) for pair in pairs]
    yield _together(context, entries, site)
    owner = Site(site.path[:-1], tuple(path[:-1] for path in site.lookups), place=site.place)
    for other in new:
        word = "patternProperties" if other.check.op == "pattern_props" else "additionalProperties"
        yield narrowing(context, other.check, owner.aspect(word), f"its {word} condition")


def _may_pair(context: Context, own: _Group, other: _Group) -> bool:
    shared = context.source.kinds(own.type) & context.target.kinds(other.type)
    return bool(shared) and not any(g.check.args[-1] == NEVER for g in (own, other))


def _together(context: Context, entries: Sequence[Entry], site: Site) -> Entry:
    """A key can be in several groups, and must not be converted twice."""
    if len(entries) < 2:
        return entries[0] if entries else Entry(None)
    parts = tuple(Part(ALWAYS, context.node(site, [entry])) for entry in entries)
    refusal, effect = overlap_refusal(context, site, is_new=False)
    return Entry(Merge(parts, None, refusal), (effect,))
