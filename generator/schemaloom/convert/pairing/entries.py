"""Planning for `entries`: a map in one version, and a list of objects in the other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...ir import ids
from ...ir.checks import ALWAYS, call
from ...ir.schema import Schema
from ...ir.types import Field, Json, ListOf, MapOf, Record, String, Type
from ..plan import Fill, FromEntries, OnItems, OnOthers, ToEntries
from ..rules import Rule
from ..sites import Site
from ..sketch import Entry
from .completion import NO_FIELDS
from .fields import shared_field, target_only_field
from .moves import Traffic, object_entries
from .reshaper import Reshaper
from .shapes import resolved, without_null


@dataclass(frozen=True)
class Layout:
    value: Type
    """That of the map's values."""
    item: Type
    """That of the list's items, which have the fields below."""
    key: Field
    holder: Field | None
    """The field that holds the map's value. With none, the key joins that value's own object."""


def layout_of(
    rule: Rule, mapping: tuple[Schema, Type], listing: tuple[Schema, Type]
) -> Layout | None:
    """None if the two types are not what the rule says."""
    assert rule.entries
    key, holder = rule.entries
    (map_body, _), (list_body, _) = mapping[0].resolve(mapping[1]), listing[0].resolve(listing[1])
    if not isinstance(map_body, MapOf) or not isinstance(list_body, ListOf):
        return None
    fields = {member.key: member for member in listing[0].fields(without_null(list_body.item))}
    if key not in fields or "string" not in listing[0].kinds(fields[key].type):
        return None
    if holder is not None:
        fits = holder in fields
    else:
        value, _ = mapping[0].resolve(without_null(map_body.value))
        fits = isinstance(value, Record) and all(member.key != key for member in value.fields)
    held = None if holder is None else fields.get(holder)
    return Layout(map_body.value, list_body.item, fields[key], held) if fits else None


def entries_steps(reshaper: Reshaper) -> Iterator[Entry]:
    context = reshaper.context
    source, target = (context.source, reshaper.source.type), (context.target, reshaper.target.type)
    if layout := layout_of(reshaper.rule, source, target):
        yield from _to_list(reshaper, layout)
    elif layout := layout_of(reshaper.rule, target, source):
        yield from _to_map(reshaper, layout)
    yield reshaper.require(call("all_of", *reshaper.target.checks))


def _entry_site(reshaper: Reshaper, layout: Layout) -> Site:
    """Rules may name an entry's fields by either version's path, or by its own type."""
    context, site = reshaper.context, reshaper.site
    types = [Json() if layout.holder else without_null(layout.value), without_null(layout.item)]
    sites = [site.child(ids.ENTRY), site.child(ids.ITEM)]
    if isinstance(reshaper.source.body, ListOf):
        types.reverse()
        sites.reverse()
    older, newer = context.by_age(*sites)
    return newer.also(*older.lookups, *context.entered(types[0], types[1], newer).lookups)


def _value_site(reshaper: Reshaper, entry: Site, holder: Field) -> Site:
    return reshaper.holding(entry.at_key(holder.key).also(*reshaper.site.child(ids.ENTRY).lookups))


def _to_list(reshaper: Reshaper, layout: Layout) -> Iterator[Entry]:
    """The values are converted while they are in the map, so that pointers lead into the input."""
    context, site = reshaper.context, _entry_site(reshaper, layout)
    key, holder, item = layout.key, layout.holder, without_null(layout.item)
    entry = resolved(context.target, item)
    after: list[Entry] = []
    if holder:
        function = context.pair(layout.value, holder.type, _value_site(reshaper, site, holder))
        for member in (m for m in context.target.fields(item) if m not in (key, holder)):
            after += target_only_field(context, member, site.at_key(member.key, member.place))
    else:
        own = resolved(context.source, without_null(layout.value))
        traffic = Traffic(arriving={(key.key,): reshaper.use})
        function = context.node(site, list(object_entries(context, own, entry, site, traffic)))
    fits = ALWAYS if key.type == String() else context.target.check_of(key.type)
    after.append(reshaper.require(call("all_of", call("prop", key.key, fits), *entry.checks)))
    refusal, effect = reshaper.refusal(f"an entry is null, or has a {key.key} of its own")
    yield context.holder(reshaper.site.child(ids.ENTRY), lambda: OnOthers((), function))
    yield Entry(ToEntries(key.key, holder.key if holder else None, refusal), (effect,))
    yield Entry(OnItems(0, context.node(site, after)))


def _to_map(reshaper: Reshaper, layout: Layout) -> Iterator[Entry]:
    context, site = reshaper.context, _entry_site(reshaper, layout)
    key, holder = layout.key, layout.holder
    entry = resolved(context.source, without_null(layout.item))
    inside = [Entry(Fill(key.key, key.default, False) if key.default else None)]
    if holder:
        needed = Field(holder.key, layout.value, required=True)
        inside += shared_field(context, holder, needed, _value_site(reshaper, site, holder))
        # FromEntries itself refuses an undeclared key.
        fields = context.source.fields(entry.type)
        entry, value = replace(entry, body=Record(fields, None), checks=()), NO_FIELDS
    else:
        value = resolved(context.target, without_null(layout.value))
    traffic = Traffic({(member.key,): reshaper.use for member in (key, holder) if member})
    inside += object_entries(context, entry, value, site, traffic)
    refusal, effect = reshaper.refusal("an entry repeats a key, lacks one, or holds more")
    items = reshaper.site.child(ids.ITEM)
    yield context.holder(items, lambda: OnItems(0, context.node(site, inside)))
    yield Entry(FromEntries(key.key, holder.key if holder else None, refusal), (effect,))
    yield reshaper.require(call("other_props", (), (), call("all_of", *value.checks)))
