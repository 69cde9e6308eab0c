"""Planning for an object whose fields are renamed, moved or taken over by a hook.

Each moved value is converted where it stands, so that pointers lead into the input. Then it is
taken out, the rest of the object is converted, and the value is put in its new place.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...ir.checks import call
from ...ir.schema import Schema
from ...ir.types import Field, Json, Nullable, Record, Type
from ...ir.values import NULL, Value
from ..context import Context
from ..plan import Case, Choose, Fill, LeaveOut, Move, OnField, Replace, SkipNull
from ..rules import Keys
from ..sites import Site, Use
from ..sketch import Effect, Entry
from .completion import NO_FIELDS, by_path, completed
from .fields import (
    shared_field,
    undeclared_key,
)
from .hooks import hook_entries, hooks_of
from .keys import BY_KEY, room_for
from .records import as_record, field_site, record_entries
from .shapes import Resolved, resolved, without_null
from .trips import Trip, trips_of
from .values import forbid_values, require_checks

_EMPTY = Value("{}")


@dataclass(frozen=True)
class Traffic:
    """The fields that rules take out of an object and bring into it, by their keys under it."""

    leaving: Mapping[Keys, Use] = field(default_factory=dict)
    arriving: Mapping[Keys, Use] = field(default_factory=dict)

    def under(self, key: str) -> "Traffic":
        leaving, arriving = (
            {keys[1:]: use for keys, use in side.items() if keys[0] == key and keys[1:]}
            for side in (self.leaving, self.arriving)
        )
        return Traffic(leaving, arriving)


def object_entries(
    context: Context, source: Resolved, target: Resolved, site: Site, outer: Traffic | None = None
) -> Iterator[Entry]:
    """With `outer`, the caller moves some fields too, and requires the target's checks."""
    own, other = as_record(source.body), as_record(target.body)
    trips, hooks = trips_of(context, own, other, site), hooks_of(context, own, other, site)
    leaving, arriving = (dict(outer.leaving), dict(outer.arriving)) if outer else ({}, {})
    leaving |= {trip.start: trip.use for trip in trips}
    arriving |= {trip.end: trip.use for trip in trips}
    for hook in hooks:
        leaving |= {(key,): hook.use for key in hook.takes}
        arriving |= {(key,): hook.use for key in hook.gives}
    rest = list(_staying(context, source, target, site, Traffic(leaving, arriving)))
    for trip in trips:
        if trip.carries_null and len(trip.start) > 1:
            yield _respelled(context, trip, NULL, Value.of({trip.start[1]: None}))
        yield from _converted_in_place(context, trip, site)
    for trip in trips:
        yield from _default_to_move_into(context, trip, site)
    # A plain rename is in the way of nothing else, so the rest need not wait for it to be out.
    unfilled = {(member.key,) for member in other.fields} - arriving.keys()
    if all(len(t.start) == len(t.end) == 1 and t.start not in unfilled for t in trips):
        yield from rest
        rest = []
    if trips:
        yield _move(context, trips, context.node(site, rest), site)
        for trip in (trip for trip in trips if trip.carries_null and len(trip.end) > 1):
            made = Value.of(trip.starts(trips)[0].data | {trip.end[1]: None})
            yield _respelled(context, trip, made, NULL)
        yield from completed(context, own, other, trips, site)
    for hook in hooks:
        yield from hook_entries(context, hook, site)
    if outer is None:
        wanted = [check for check in target.checks if check.op not in BY_KEY]
        yield from require_checks(context, source, wanted, site)


def _respelled(context: Context, trip: Trip, before: Value, after: Value) -> Entry:
    swap = Entry(Replace(((before, after),), lossy=False))
    return Entry(OnField(trip.start[0], context.node(trip.site, [swap])))


def _inner(schema: Schema, member: Field) -> Resolved:
    return resolved(schema, without_null(member.type))


def _staying(
    context: Context, source: Resolved, target: Resolved, site: Site, traffic: Traffic
) -> Iterator[Entry]:
    """Converts the object as it is while the moved values are out of it."""
    own, other = as_record(source.body), as_record(target.body)
    sources, targets = ({m.key: m for m in record.fields} for record in (own, other))
    taken, given = ({keys[0] for keys in side} for side in (traffic.leaving, traffic.arriving))
    for key in sorted(taken | given):
        below, first, second = traffic.under(key), sources.get(key), targets.get(key)
        stays = (key,) not in traffic.leaving and (key,) not in traffic.arriving
        if first and second and stays and _holds_fields(context, first, second):
            yield from _shared_object(context, first, second, site, below)
            taken.add(key)
            given.add(key)
        elif first and below.leaving:
            yield from _emptied_object(context, first, site, below)
        elif second and not first and (room := room_for(context.source, source, own, key)):
            use = next(use for keys, use in traffic.arriving.items() if keys[0] == key)
            member = second if (key,) in traffic.arriving else replace(second, default=None)
            place = field_site(context, site, None, second)
            yield from undeclared_key(context, member, place, room, use)
    yield from record_entries(context, source, target, site, taken, given)


def _holds_fields(context: Context, source: Field, target: Field) -> bool:
    bodies = _inner(context.source, source).body, _inner(context.target, target).body
    return all(isinstance(body, Record) for body in bodies)


def _site_inside(context: Context, source: Type, target: Type, place: Site) -> Site:
    """Rules may name a field on a move's way by its path, or by its own type."""
    return context.entered(without_null(source), without_null(target), place).also(*place.lookups)


def _shared_object(
    context: Context, source: Field, target: Field, site: Site, traffic: Traffic
) -> Iterator[Entry]:
    place = field_site(context, site, source, target)
    inside = _site_inside(context, source.type, target.type, place)
    own, other = _inner(context.source, source), _inner(context.target, target)
    entries = list(object_entries(context, own, other, inside, traffic))
    loses_null = isinstance(source.type, Nullable) and not isinstance(target.type, Nullable)
    nulls = forbid_values(context, [NULL] if loses_null else [], place)
    function = context.node(inside, [*nulls, *entries])
    if traffic.arriving and source.default in (None, NULL):
        # Whether it is there is known only once the values have arrived.
        source = replace(source, default=None)
        target = replace(target, required=False, default=None)
    yield from shared_field(context, source, target, place, function=function)


def _emptied_object(
    context: Context, member: Field, site: Site, traffic: Traffic
) -> Iterator[Entry]:
    """An object that the target lacks goes, once its fields have moved or been left out."""
    place, own = field_site(context, site, member, None), _inner(context.source, member)
    inside = by_path(place, member.type)
    record, usual = as_record(own.body), member.default.data if member.default else None
    defaults = {key: Value.of(value) for key, value in (usual or {}).items()}
    fields = tuple(replace(m, default=m.default or defaults.get(m.key)) for m in record.fields)
    body = Record(fields, None if record.extra == Json() else record.extra)
    entries = object_entries(context, Resolved(Json(), body, ()), NO_FIELDS, inside, traffic)
    yield Entry(OnField(member.key, context.node(inside, list(entries))))
    reason = f"{context.destination} has no place for the rest of {place.id}"
    refusal, effect = context.refusal_by(next(iter(traffic.leaving.values())), reason, place)
    is_idle_null = member.null_is_absent or member.default == NULL
    quiet = (_EMPTY, NULL) if is_idle_null else (_EMPTY,)
    if any(scope == place.id for scope, _ in effect.drops):
        effect = replace(effect, uses=(*effect.uses, *(use for _, use in effect.drops)))
        yield Entry(LeaveOut(member.key, quiet, None), (effect,))
    else:
        yield Entry(LeaveOut(member.key, quiet, refusal), (effect,))


def _under(context: Context, keys: Keys, entries: list[Entry], site: Site) -> list[Entry]:
    if not keys:
        return entries
    inner = _under(context, keys[1:], entries, site.at_key(keys[0]))
    return [Entry(OnField(keys[0], context.node(site.at_key(keys[0]), inner)))]


def _converted_in_place(context: Context, trip: Trip, site: Site) -> Iterator[Entry]:
    *parents, member = trip.source
    for depth, parent in enumerate(parents):
        if parent.default and trip.needs_default_of(depth):
            fill = [Entry(SkipNull(parent.key) if parent.null_is_absent else None)]
            fill.append(Entry(Fill(parent.key, parent.default, False)))
            yield from _under(context, trip.start[:depth], fill, site)
    # Nested, the field is required only where its object is, which `_completed` sees to.
    needed = replace(trip.target[-1], required=trip.is_required, null_is_absent=False)
    steps = shared_field(context, member, needed, trip.site, always_write=trip.hides_default)
    yield from _under(context, trip.start[:-1], list(steps), site)


def _default_to_move_into(context: Context, trip: Trip, site: Site) -> Iterator[Entry]:
    """A move into an absent object starts from that object's default, converted with the rest."""
    is_there = call("required", trip.start[-1])
    for key in reversed(trip.start[:-1]):
        is_there = call("all_of", call("required", key), call("prop", key, is_there))
    for depth, parent in enumerate(trip.destination):
        is_idle_null = parent.null_is_absent or parent.default == NULL
        entries = [Entry(SkipNull(parent.key) if is_idle_null else None)]
        if parent.default and parent.default != NULL:
            entries.append(Entry(Fill(parent.key, parent.default, False)))
        if any(entry.step for entry in entries):
            function = context.node(site, _under(context, trip.end[:depth], entries, site))
            yield Entry(Choose(None, (), (Case(is_there, function),)))


def _move(context: Context, trips: Sequence[Trip], function: str, site: Site) -> Entry:
    effects = []
    for trip in trips:
        verb = trip.use[1].removesuffix("_from")
        summary = f"was {verb} from {'.'.join(context.by_age(trip.start, trip.end)[0])}"
        kind, place = f"field-{verb}", trip.site.place
        effects.append(Effect(trip.site.id, kind, summary, "decided", verb, place, trip.uses))
    reason = f"the place that this field has in {context.destination} is taken"
    refusal, _ = context.refusal_by(trips[0].use, reason, site.child("@move"))
    routes = tuple(trip.route(trips) for trip in trips)
    return Entry(Move(routes, refusal, function), tuple(effects))
