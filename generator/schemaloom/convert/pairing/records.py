"""Planning for objects, field by field."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ...ir import ids
from ...ir.types import Field, MapOf, Record, Ref, Shape
from ..context import Context
from ..plan import Fill, OnField, OnOthers, Refuse, Replace
from ..sites import Site, Use
from ..sketch import Effect, Entry
from .fields import shared_field, source_only_field, target_only_field, undeclared_key
from .keys import by_key_entries, room_for
from .returning import returning_field
from .shapes import Resolved


def as_record(body: Shape) -> Record:
    assert isinstance(body, Record | MapOf)
    return body if isinstance(body, Record) else Record((), body.value)


def field_site(context: Context, site: Site, source: Field | None, target: Field | None) -> Site:
    """A field that is just as a base has it is named after that base."""
    old, new = context.by_age(source, target)
    member = new or old
    assert member
    bases = site.bases
    if old:
        renamed = {context.lineage.renames.get(base, base) for base in old.inherited_from}
        bases = tuple(base for base in bases if base in renamed)
    if new:
        bases = tuple(base for base in bases if base in new.inherited_from)
    own = site.at_key(member.key, member.place)
    return replace(own, path=(*ids.parts(bases[-1]), own.path[-1])) if bases else own


def record_entries(
    context: Context,
    source: Resolved,
    target: Resolved,
    site: Site,
    taken: Collection[str] = (),
    given: Collection[str] = (),
) -> Iterator[Entry]:
    """The caller deals with the source's fields in `taken`, and the target's in `given`."""
    own, other = as_record(source.body), as_record(target.body)
    sources = {member.key: member for member in own.fields if member.key not in taken}
    targets = {member.key: member for member in other.fields if member.key not in given}
    declared = {member.key for member in own.fields}
    is_renamed = isinstance(source.type, Ref) and source.type.id in context.renames
    for key, member in sources.items():
        place = field_site(context, site, member, targets.get(key))
        if key not in targets:
            room = None if key in given else room_for(context.target, target, other, key)
            yield from source_only_field(context, member, place, room)
        elif context.open_tags.get(source.type) == key:
            continue
        elif is_renamed and member.tag and (tag := targets[key].tag) and tag != member.tag:
            swap = Entry(Replace(((member.tag, tag),), lossy=False))
            yield Entry(OnField(key, context.node(place, [swap])))
            yield Entry(None if member.required else Fill(key, tag, False))
        else:
            yield from shared_field(context, member, targets[key], place)
    for key, member in targets.items():
        if key not in sources:
            place = field_site(context, site, None, member)
            if key not in declared and (room := room_for(context.source, source, own, key)):
                yield from undeclared_key(
                    context, member, place, room, _chosen_by(context, site, key)
                )
            yield from returning_field(context, site, member, place)
            yield from target_only_field(context, member, place)
    known = tuple(sorted(declared | {member.key for member in other.fields}))
    yield from _other_keys(context, source, target, known, site)


def _chosen_by(context: Context, site: Site, key: str) -> Use | None:
    """The rule whose `when` gives this field its value, going down from one of several types."""
    rules = (rule for rule in context.rules.at(site) if rule.when and rule.when[0] == key)
    return next(((rule.subject, "when") for rule in rules), None)


def _other_keys(
    context: Context, source: Resolved, target: Resolved, known: tuple[str, ...], site: Site
) -> Iterator[Entry]:
    own, other = as_record(source.body).extra, as_record(target.body).extra
    if own is None:
        return
    others = site.child(ids.ENTRY)
    is_counted = any(check.op == "min_properties" for check in target.checks)
    cannot_drop = "its map has minProperties" if is_counted else ""

    def step() -> OnOthers:
        if other:
            return OnOthers(known, context.pair(own, other, others))
        kind = context.by_direction("closed", "opened")
        summary = f"undeclared fields are {context.by_direction('no longer', 'now')} allowed"
        reason = f"{context.destination} allows no undeclared field in {site.id}"
        effect = Effect(others.id, kind, summary, "refused", reason, site.place)
        refusal, effect = context.decide(effect, others)
        return OnOthers(known, context.node(others, [Entry(Refuse(refusal), (effect,))]))

    by_key = list(by_key_entries(context, source, target, known, others, cannot_drop))
    yield from by_key
    if not by_key or other is None:
        yield context.holder(others, step, cannot_drop)
