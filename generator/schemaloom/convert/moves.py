"""Planning for renamed and moved fields.

Each value is converted where it stands, and then moved. What follows is planned against the
source record as it looks after the move.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..ir import ids
from ..ir.schema import Schema
from ..ir.types import Definition, Field, Json, Nullable, Record, Ref, Type
from ..ir.values import Value
from .context import Context
from .plan import LeaveOut, Move, OnField, Refusal, Route
from .records import Settled, shared_field, source_only_field
from .rules import Relocation
from .sketch import Effect, Entry

Keys = tuple[str, ...]
REARRANGED = "@moved"


@dataclass(frozen=True)
class _Trip:
    rule: Relocation
    source: list[Field]
    target: list[Field]
    """The fields on the way, and last the one that moves."""


def _record_in(schema: Schema, shape: Type) -> Record | None:
    body, _ = schema.resolve(shape.inner if isinstance(shape, Nullable) else shape)
    return body if isinstance(body, Record) else None


def _follow(schema: Schema, record: Record | None, keys: Keys) -> list[Field]:
    """The fields along a path, as far as it exists."""
    found = []
    for key in keys:
        if not record or not (member := next((m for m in record.fields if m.key == key), None)):
            break
        found.append(member)
        record = _record_in(schema, member.type)
    return found


def _keys(fields: Sequence[Field]) -> Keys:
    return tuple(member.key for member in fields)


def _always_there(fields: Sequence[Field]) -> bool:
    return all(member.required and not isinstance(member.type, Nullable) for member in fields)


def moved(
    context: Context, source: Record, target: Record, site: str
) -> tuple[list[Entry], Record]:
    """The steps that move this record's fields, and the record that they leave."""
    trips = []
    for rule in context.rules.relocations.get(site, ()):
        start, end = (rule.old, rule.new) if context.upgrade else (rule.new, rule.old)
        trip = _Trip(
            rule, _follow(context.source, source, start), _follow(context.target, target, end)
        )
        if (_keys(trip.source), _keys(trip.target)) == (start, end):
            trips.append(trip)
    if not trips:
        return [], source

    entries, routes, effects, rest = [], [], [], source
    for trip in trips:
        *parents, member = trip.source
        needed = replace(trip.target[-1], required=all(m.required for m in trip.target))
        steps = list(shared_field(context, member, needed, trip.rule.use[0]))
        entries += _under(context, _keys(parents), steps, site)
        kept = _follow(context.target, target, _keys(parents))
        keep = next((at for at, m in enumerate(kept) if not m.required), len(kept))
        routes.append(Route(_keys(trip.source), _keys(trip.target), keep))
        rest = _without(context, rest, _keys(trip.source), keep)
        verb = trip.rule.use[1].removesuffix("_from")
        place = context.newer(member.place, needed.place)
        summary = f"was {verb} from {'.'.join(trip.rule.old)}"
        effects.append(
            Effect(
                trip.rule.use[0], f"field-{verb}", summary, "decided", verb, place, (trip.rule.use,)
            )
        )
    refusal = Refusal(f"the place that this field has in {context.destination} is taken")
    vacated = {_keys(trip.source) for trip in trips}
    for trip in trips:
        entries += _clear_the_way(context, source, _keys(trip.target), vacated, site, refusal)
    for trip in trips:
        member, final = trip.source[-1], trip.target[-1]
        ensured = member.required or all(m.required for m in trip.target)
        certain = ensured and _always_there(trip.source[:-1])
        settled = Settled(final.key, final.type, certain, final.default, place=final.place)
        rest = _with(context, rest, _keys(trip.target), settled)
    return [*entries, Entry(Move(tuple(routes), refusal), tuple(effects))], rest


def _under(context: Context, keys: Keys, entries: list[Entry], site: str) -> list[Entry]:
    for depth in range(len(keys), 0, -1):
        place = ".".join([site, *map(ids.quoted, keys[:depth])])
        entries = [Entry(OnField(keys[depth - 1], context.node(place, entries)))]
    return entries


def _clear_the_way(
    context: Context, source: Record, keys: Keys, vacated: set[Keys], site: str, refusal: Refusal
) -> list[Entry]:
    """Deals with whatever the source may hold where a moved value is going."""
    there = _follow(context.source, source, keys)
    if any(keys[:end] in vacated for end in range(1, len(keys) + 1)):
        return []
    holder = _record_in(context.source, there[-1].type) if there else source
    if len(there) == len(keys) or holder is None:
        if any(path[: len(there)] == _keys(there) for path in vacated):
            return []
        own = ".".join([site, *map(ids.quoted, _keys(there))])
        return _under(
            context, _keys(there[:-1]), [*source_only_field(context, there[-1], own)], site
        )
    undeclared = [Entry(LeaveOut(keys[len(there)], (), refusal))]
    return _under(context, _keys(there), undeclared, site) if holder.extra else []


def _rearranged(context: Context, member: Field, edit: Callable[[Record], Record]) -> Field:
    inner = member.type.inner if isinstance(member.type, Nullable) else member.type
    origin = context.source.definitions[inner.id] if isinstance(inner, Ref) else None
    base = origin.id.partition(REARRANGED)[0] if origin else ""
    name = f"{base}{REARRANGED}{len(context.added_definitions)}"
    body = edit(_record_in(context.source, inner) or Record((), None))
    context.added_definitions[name] = Definition(name, body, place=origin.place if origin else None)
    return replace(
        member, type=Nullable(Ref(name)) if isinstance(member.type, Nullable) else Ref(name)
    )


def _without(context: Context, record: Record, keys: Keys, keep: int) -> Record:
    fields = []
    for member in record.fields:
        if member.key != keys[0]:
            fields.append(member)
        elif len(keys) > 1:
            member = _rearranged(
                context, member, lambda r: _without(context, r, keys[1:], keep - 1)
            )
            left = _record_in(context.source, member.type)
            if keep <= 0 and left and not any(m.required for m in left.fields):
                emptied = member.default if left.fields else Value("{}")
                member = replace(member, required=False, default=emptied)
            fields.append(member)
    return Record(tuple(fields), record.extra)


def _with(context: Context, record: Record, keys: Keys, settled: Field) -> Record:
    others = tuple(member for member in record.fields if member.key != keys[0])
    if len(keys) == 1:
        return Record((*others, settled), record.extra)
    existing = (m for m in record.fields if m.key == keys[0] and _record_in(context.source, m.type))
    parent = next(existing, Field(keys[0], Json()))

    def edit(inner: Record) -> Record:
        if not parent.required:
            # The move may make this object, with nothing else in it.
            inner = Record(tuple(replace(m, required=False) for m in inner.fields), inner.extra)
        return _with(context, inner, keys[1:], settled)

    holder = replace(
        _rearranged(context, parent, edit), required=parent.required or settled.required
    )
    return Record((*others, holder), record.extra)
