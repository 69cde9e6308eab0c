"""Planning for what the objects on a move's way still need, once the values have arrived."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...ir import ids
from ...ir.types import Field, Json, Record, Ref, Type
from ...ir.values import NULL
from ..context import Context
from ..plan import Fill, OnField, Require
from ..sites import Site
from ..sketch import Entry
from .fields import default_effect, supplied
from .records import as_record, field_site, record_entries
from .shapes import Resolved, resolved, without_null
from .trips import Trip

NO_FIELDS = Resolved(Json(), Record((), None), ())


def by_path(place: Site, shape: Type) -> Site:
    """The site inside an object that only one version has."""
    inner = without_null(shape)
    return place.also(ids.parts(inner.id)) if isinstance(inner, Ref) else place


def completed(
    context: Context,
    source: Record | None,
    target: Record,
    trips: Sequence[Trip],
    site: Site,
    depth: int = 0,
) -> Iterator[Entry]:
    """`source` is None for a new object. `depth` counts the keys from the moves' own record."""
    sources = {member.key: member for member in source.fields} if source else {}
    for member in target.fields:
        arriving = [t for t in trips if t.end[depth : depth + 1] == (member.key,)]
        leaving = [t for t in trips if t.start[depth:-1][:1] == (member.key,)]
        own = sources.get(member.key)
        if arriving and len(arriving[0].end) == depth + 1:
            if member.required and not arriving[0].is_certain:
                yield _required(context, member, arriving[0].site)
        elif arriving:
            shared = own if len(arriving[0].destination) > depth else None
            yield from _object(context, shared, member, arriving, leaving, site, depth)
        elif leaving and own and context.target.fields(without_null(member.type)):
            yield from _object(context, own, member, [], leaving, site, depth)


def _required(context: Context, member: Field, site: Site) -> Entry:
    effect = default_effect(context, member, member, site)
    return supplied(context, member.key, member, site, effect)


def _object(
    context: Context,
    source: Field | None,
    target: Field,
    arriving: list[Trip],
    leaving: list[Trip],
    site: Site,
    depth: int,
) -> Iterator[Entry]:
    other = resolved(context.target, without_null(target.type))
    record, place = as_record(other.body), field_site(context, site, source, target)
    inside, given = by_path(place, target.type), {trip.end[depth + 1] for trip in arriving}
    if arriving and target.required and not any(trip.is_certain for trip in arriving):
        yield Entry(Fill(target.key, arriving[0].starts(arriving)[depth], False))
    elif source is None and len(arriving) == 1:
        arriving = [replace(arriving[0], is_given=True)]
    entries: list[Entry] = []
    own = None
    if source is None:
        entries += record_entries(context, NO_FIELDS, other, inside, given=given)
    else:
        own = as_record(context.source.resolve(without_null(source.type))[0])
        if arriving and not source.required and source.default in (None, NULL):
            # The move may have made this object, with nothing else in it.
            start = arriving[0].starts(arriving)[depth].data
            lacking = (m for m in record.fields if m.required and m.key not in {*given, *start})
            entries += [_required(context, m, inside.at_key(m.key, m.place)) for m in lacking]
    trips = [*arriving, *(trip for trip in leaving if trip not in arriving)]
    entries += completed(context, own, record, trips, inside, depth + 1)
    for check in other.checks:
        reason = f"after the move, {place.id} is not valid in {context.destination}"
        refusal, effect = context.refusal_by(trips[0].use, reason, place)
        entries.append(Entry(Require(context.in_target(check), refusal), (effect,)))
    yield Entry(OnField(target.key, context.node(inside, entries)))
