"""Planning for objects, field by field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..ir import ids
from ..ir.checks import ALWAYS, Check
from ..ir.types import Field, Json, Nullable, Place, Record, Type
from ..ir.values import NULL, Value
from .context import Context
from .plan import (
    Fill,
    LeaveOut,
    Need,
    OnField,
    OnOthers,
    Refusal,
    Refuse,
    Replace,
    Require,
    SkipNull,
)
from .rules import Use
from .sketch import Effect, Entry
from .values import few_values

_REQUIRED = "it is required"


@dataclass(frozen=True)
class Settled(Field):
    """A field that a move has already converted and put in its place."""


def record_entries(
    context: Context,
    source: Record,
    target: Record,
    checks: Sequence[Check],
    site: str,
    place: Place | None,
    *,
    renamed: bool,
) -> Iterator[Entry]:
    targets = {member.key: member for member in target.fields}
    for member in source.fields:
        own = ids.field_id(site, member.key)
        if member.key in targets:
            yield from shared_field(context, member, targets[member.key], own, retag=renamed)
        elif context.containment and target.extra:
            yield Entry(
                OnField(member.key, context.position(member.type, target.extra, own, place))
            )
        else:
            yield source_only_field(context, member, own)
    declared = {member.key for member in source.fields}
    for member in target.fields:
        if member.key not in declared:
            yield from _target_only_field(
                context, source.extra, member, ids.field_id(site, member.key)
            )
    if source.extra:
        others = site + ids.ENTRY
        if target.extra:
            function = context.position(source.extra, target.extra, others, place)
        else:
            kind = context.by_direction("closed", "opened")
            summary = f"undeclared fields are {context.by_direction('no longer', 'now')} allowed"
            reason = f"{context.destination} allows no undeclared field in {site}"
            refusal, effect = context.decide(
                Effect(others, kind, summary, "refused", reason, place)
            )
            function = context.node(others, [Entry(Refuse(refusal), (effect,))])
        counted = any(check.op == "min_properties" for check in checks)
        step = OnOthers(tuple(sorted(declared | targets.keys())), function)
        yield context.holder(step, others, "its map has minProperties" if counted else "")


def shared_field(
    context: Context, source: Field, target: Field, site: str, *, retag: bool = False
) -> Iterator[Entry]:
    """Steps at the source's key. Its own default is converted like any value; others are not."""
    place = context.newer(source.place, target.place)
    presence = None if source.required else _presence(context, source, target, site, place)
    source_type, target_type = source.type, target.type
    if source.null_is_absent and (presence or not target.null_is_absent):
        yield Entry(SkipNull(source.key))
    elif source.null_is_absent:
        source_type, target_type = Nullable(source_type), Nullable(target_type)
    own_default = Fill(source.key, source.default, False) if source.default else None
    early = presence and own_default and presence.step == own_default
    if presence and early:
        yield presence
    if retag and source.fixed and target.fixed and source.fixed != target.fixed:
        swap = Entry(Replace(((source.fixed, target.fixed),), lossy=False))
        yield Entry(OnField(source.key, context.node(site, [swap])))
    elif not isinstance(source, Settled):
        function = context.position(source_type, target_type, site, place)
        yield context.holder(OnField(source.key, function), site, _REQUIRED * target.required)
    if presence and not early:
        yield presence


def _presence(
    context: Context, source: Field, target: Field, site: str, place: Place | None
) -> Entry | None:
    """What to do when an optional field of the source has no value."""
    if target.required:
        now = context.by_direction("required", "optional")
        change = ids.aspect_id(site, "required")
        effect = Effect(change, f"became-{now}", f"is now {now}", "carried", place=place)
    elif source.default != target.default and not context.containment:
        old, new = (source, target) if context.upgrade else (target, source)
        was, now = (member.default.text if member.default else "none" for member in (old, new))
        change, summary = ids.aspect_id(site, "default"), f"was {was}, and is {now}"
        effect = Effect(change, "default-changed", summary, "carried", place=place)
    else:
        return None
    default = None if context.containment else source.default
    if default and not context.target.accepts(target.type, default.data):
        if filled := _fill_by_rule(context, source.key, target, effect):
            return filled
        if default == NULL and not target.required and target.default is None:
            return Entry(None, (effect,))
    if default:
        return _fill(source.key, default, effect)
    return _supply(context, source.key, target, effect, site)


def _fill(key: str, value: Value, effect: Effect) -> Entry:
    return Entry(
        Fill(key, value, False),
        (replace(effect, detail=f"{value.text} is written if it is absent"),),
    )


def _fill_rule(
    context: Context, member: Field, change: str, *, in_target: bool
) -> tuple[Value, Use] | None:
    schema = context.target if in_target else context.source
    for rule in context.rules.covering(change):
        if rule.fill and schema.accepts(member.type, rule.fill.data):
            return rule.fill, (rule.subject, "fill")
    return None


def _fill_by_rule(context: Context, key: str, target: Field, effect: Effect) -> Entry | None:
    if not (found := _fill_rule(context, target, effect.id, in_target=True)):
        return None
    decided = replace(
        effect, outcome="decided", detail=f"fills in {found[0].text}", uses=(found[1],)
    )
    return Entry(Fill(key, found[0], True), (decided,))


def _supply(context: Context, key: str, target: Field, effect: Effect, site: str) -> Entry:
    """For a field that the source has no value for: a rule's, the target's default, or refusal."""
    if target.required and (filled := _fill_by_rule(context, key, target, effect)):
        return filled
    if target.default and not context.containment:
        return _fill(key, target.default, effect)
    reason = f"{context.destination} requires {site}"
    missing = replace(effect, outcome="refused", detail=reason, options=("fill", "refuse"))
    refusal, decided = context.decide(missing, absent=site)
    return Entry(Need(key, refusal), (decided,))


def source_only_field(context: Context, member: Field, site: str) -> Entry:
    effect = replace(context.only_in_source(site, "field", member.place), type=member.type)
    quiet = [member.default, NULL if member.null_is_absent else None]
    if filled := _fill_rule(context, member, site, in_target=False):
        quiet.append(filled[0])
    silent = () if context.containment else tuple(dict.fromkeys(filter(None, quiet)))
    values = few_values(context, member.type)
    body = context.source.resolve(member.type)[0]
    emptied = isinstance(body, Record) and not body.fields and member.default == Value("{}")
    if emptied or values is not None and set(values) <= set(silent):
        carried = replace(effect, outcome="carried", detail="left out")
        return Entry(LeaveOut(member.key, silent, Refusal(effect.detail)), (carried,))
    context.droppable.add(site)
    refusal, effect = context.decide(effect)
    if site in refusal.scopes:
        dropped = replace(effect, detail="dropped", uses=((effect.subject, f"drop {site}"),))
        return Entry(LeaveOut(member.key, silent, None), (dropped,))
    return Entry(LeaveOut(member.key, silent, refusal), (effect,))


def _target_only_field(
    context: Context, extra: Type | None, member: Field, site: str
) -> Iterator[Entry]:
    if extra:
        # An open source may already hold this key, with a value that the target never agreed to.
        if member.null_is_absent:
            yield Entry(SkipNull(member.key))
        yield Entry(OnField(member.key, _undeclared_value(context, extra, member, site)))
    if member.required:
        kind = context.by_direction("field-added", "field-removed")
        summary = context.by_direction("is new", "was removed")
        effect = Effect(site, kind, summary, "carried", place=member.place)
        yield _supply(context, member.key, member, effect, site)


def _undeclared_value(context: Context, extra: Type, member: Field, site: str) -> str:
    """The node for a value that the source holds under a key which only the target declares."""
    if extra != Json() or context.containment:
        return context.position(extra, member.type, f"{site}@undeclared", member.place)
    check = context.in_target(context.target.check_of(member.type))
    reason = f"{context.destination} declares {site}, and this value does not fit it"
    entries = [] if check == ALWAYS else [Entry(Require(check, Refusal(reason)))]
    return context.node(f"{site}@undeclared", entries)
