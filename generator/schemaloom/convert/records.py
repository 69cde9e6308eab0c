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
            other = targets[member.key]
            yield from shared_field(
                context, member, other, own, retag=renamed, checked=bool(checks)
            )
        elif context.containment and target.extra:
            yield _as_undeclared(context, member, target.extra, own)
        else:
            yield from source_only_field(context, member, own, target.extra)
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
    context: Context,
    source: Field,
    target: Field,
    site: str,
    *,
    retag: bool = False,
    checked: bool = False,
) -> Iterator[Entry]:
    """Steps at the source's key. Its own default is converted like any value; others are not.

    `checked` says that the target record has checks, which a needless field could break.
    """
    place = context.newer(source.place, target.place)
    presence = None if source.required else _presence(context, source, target, site, place, checked)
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
    context: Context, source: Field, target: Field, site: str, place: Place | None, checked: bool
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
        if checked and source.default is None:
            # The target reads its own default whether or not it is written.
            return Entry(None, (effect,))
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


def source_only_field(
    context: Context, member: Field, site: str, room: Type | None = None
) -> Iterator[Entry]:
    """`room` is the type of the target's undeclared fields, if it has any."""
    effect = replace(context.only_in_source(site, "field", member.place), type=member.type)
    if room and (rule := context.rules.rules.get(site)) and rule.keep:
        kept = replace(effect, outcome="decided", detail="kept", uses=((site, "keep"),))
        yield Entry(SkipNull(member.key) if member.null_is_absent else None, (kept,))
        yield _as_undeclared(context, member, room, site)
        return
    defaults = [] if context.containment else [member.default, member.null_is_absent and NULL]
    quiet = tuple(dict.fromkeys(value for value in defaults if value))
    if _is_always_among(context, member, quiet):
        carried = replace(effect, outcome="carried", detail="left out")
        yield Entry(LeaveOut(member.key, quiet, Refusal(effect.detail)), (carried,))
        return
    context.droppable.add(site)
    options = ("keep", *effect.options) if room else effect.options
    refusal, decided = context.decide(replace(effect, options=options))
    filled = _fill_rule(context, member, site, in_target=False)
    if site in refusal.scopes:
        decided = replace(decided, detail="dropped", uses=((decided.subject, f"drop {site}"),))
    elif not filled:
        yield Entry(LeaveOut(member.key, quiet, refusal), (decided,))
        return
    elif _is_always_among(context, member, (*quiet, filled[0])):
        decided = replace(effect, outcome="decided", detail="dropped")
    else:
        # What a fill writes in the other direction can go, since it would be written again.
        only = Entry(Require(Check("among", (*quiet, filled[0])), refusal), (decided,))
        yield Entry(OnField(member.key, context.node(site, [only])))
    yield Entry(LeaveOut(member.key, quiet, None), (decided,))


def _is_always_among(context: Context, member: Field, values: Sequence[Value]) -> bool:
    body = context.source.resolve(member.type)[0]
    if isinstance(body, Record) and not body.fields and member.default == Value("{}"):
        return True
    own = few_values(context, member.type)
    return own is not None and set(own) <= set(values)


def _as_undeclared(context: Context, member: Field, room: Type, site: str) -> Entry:
    return Entry(OnField(member.key, context.position(member.type, room, site, member.place)))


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
