"""Planning for one field: in both versions, only in the source, or only in the target."""

from collections.abc import Iterator
from dataclasses import replace

from ...ir.checks import ALWAYS
from ...ir.types import Field, Json, Nullable, Record, Type
from ...ir.values import NULL, Value
from ..context import Context, Default
from ..plan import Fill, LeaveOut, Need, OnField, Refusal, Require, SkipNull, Undeclared
from ..sites import Site, Use
from ..sketch import NOTHING, Effect, Entry
from ..spelling import means_the_same, spelled
from .values import few_values


def shared_field(
    context: Context,
    source: Field,
    target: Field,
    site: Site,
    *,
    function: str | None = None,
    always_write: bool = False,
) -> Iterator[Entry]:
    """Steps at the source's key. `function` converts its value, if not the usual one."""
    stays_null = source.null_is_absent and target.null_is_absent
    types = [Nullable(m.type) if stays_null else m.type for m in (source, target)]

    def step() -> OnField:
        return OnField(source.key, function or context.pair(types[0], types[1], site))

    converting = context.holder(site, step, "it is required" if target.required else "")
    assert isinstance(converting.step, OnField)
    skip_null = Entry(SkipNull(source.key) if source.null_is_absent and not stays_null else None)
    before, after = Entry(None), Entry(None)
    differs = target.required or source.default != target.default or always_write
    if source.required:
        pass
    elif source.default and (differs or converting.step.function != NOTHING):
        own = converting.step.function
        context.defaults.append(
            Default(source, target, site, own, skip_null, before, after, always_write)
        )
    elif target.required:
        after = supplied(
            context, source.key, target, site, default_effect(context, source, target, site)
        )
    elif source.default != target.default:
        # The target reads its own default whether or not it is written.
        after = Entry(None, (default_effect(context, source, target, site),))
    yield from (skip_null, before, converting, after)


def default_effect(context: Context, source: Field, target: Field, site: Site) -> Effect:
    """The change that decides what becomes of an optional field with no value."""
    if target.required:
        now, change = context.by_direction("required", "optional"), site.aspect("required")
        return Effect(change.id, f"became-{now}", f"is now {now}", "carried", place=site.place)
    was, now = (m.default.text if m.default else "none" for m in context.by_age(source, target))
    change, summary = site.aspect("default"), f"was {was}, and is {now}"
    return Effect(change.id, "default-changed", summary, "carried", place=site.place)


def _change_site(site: Site, effect: Effect) -> Site:
    """A field's site, or that of the aspect of it which the effect is about."""
    return site if effect.id == site.id else site.child(effect.id.removeprefix(site.id))


def filled_by_rule(
    context: Context, key: str, target: Field, site: Site, effect: Effect
) -> Entry | None:
    found = context.fill_rule(_change_site(site, effect), context.target, target.type)
    if not found:
        return None
    value, use = found
    decided = replace(effect, outcome="decided", detail=f"fills in {value.text}", uses=(use,))
    return Entry(Fill(key, value, True), (decided,))


def supplied(context: Context, key: str, target: Field, site: Site, effect: Effect) -> Entry:
    """For a required field with no value: a rule's value, the target's default, or a refusal."""
    if filled := filled_by_rule(context, key, target, site, effect):
        return filled
    if target.default:
        detail = f"{target.default.text} is written if it is absent"
        return Entry(Fill(key, target.default, False), (replace(effect, detail=detail),))
    reason = f"{context.destination} requires {site.id}"
    missing = replace(effect, outcome="refused", detail=reason, options=("fill", "refuse"))
    refusal, decided = context.decide(missing, _change_site(site, effect), absent=True)
    return Entry(Need(key, refusal), (decided,))


def source_only_field(
    context: Context, member: Field, site: Site, room: Type | None
) -> Iterator[Entry]:
    """`room` is the type that the target allows under this key, undeclared."""
    key = member.key
    effect = replace(context.only_in_source(site, "field"), types=(member.type, None))
    context.droppable.update("".join(path) for path in site.lookups)
    if room and (rule := context.deciding_rule(site)) and rule.keep:
        kept = replace(effect, outcome="decided", detail="kept", uses=((rule.subject, "keep"),))
        yield Entry(SkipNull(key) if member.null_is_absent else None, (kept,))
        yield Entry(OnField(key, context.pair(member.type, room, site)))
        return
    # What the target implies, and what would be read again on the way back.
    fill = differing_fill(context, member, site, in_target=False)
    implied = fill or member.default
    quiet, spelling = _quiet(context, member, implied, site, in_target=False)
    if fill and member.null_is_absent:
        yield Entry(SkipNull(key))
    if fill and member.default and not member.required:
        yield Entry(Fill(key, member.default, False))
    if _is_always_among(context, member, quiet):
        if fill:
            step, effect = (
                LeaveOut(key, (), None),
                replace(effect, outcome="decided", detail="dropped"),
            )
        else:
            step = LeaveOut(key, quiet, Refusal(effect.detail))
            effect = replace(effect, outcome="carried", detail="left out")
        yield Entry(step, (effect,))
        return
    options = ("keep", *effect.options) if room else effect.options
    refusal, decided = context.decide(replace(effect, options=options), site)
    dropped = as_dropped(decided, site)
    if not fill:
        step = LeaveOut(key, quiet, None if dropped else refusal, spelling)
        yield Entry(step, (dropped or decided,))
        return
    if not dropped:
        yield Entry(Undeclared(key, quiet, refusal, spelling), (decided,))
    yield Entry(LeaveOut(key, (), None), (dropped or decided,))


def as_dropped(effect: Effect, site: Site) -> Effect | None:
    """The effect as that of a step which itself drops the field, if its rule allows that."""
    names = {"".join(path) for path in site.lookups}
    uses = tuple(use for scope, use in effect.drops if scope in names)
    return replace(effect, detail="dropped", uses=uses, drops=()) if uses else None


def differing_fill(context: Context, member: Field, site: Site, *, in_target: bool) -> Value | None:
    """A rule's fill for a field that one version lacks, unless that is its default anyway."""
    schema = context.target if in_target else context.source
    if not (found := context.fill_rule(site, schema, member.type)):
        return None
    default = member.default
    is_default = default and means_the_same(context, schema, member.type, default, found[0], site)
    return None if is_default else found[0]


def _quiet(
    context: Context, member: Field, implied: Value | None, site: Site, *, in_target: bool
) -> tuple[tuple[Value, ...], str | None]:
    """The values that say nothing more than a version without the field does."""
    nulls = (NULL,) if member.null_is_absent and implied in (member.default, None) else ()
    if implied is None:
        return nulls, None
    schema = context.target if in_target else context.source
    value, spelling = spelled(context, schema, member.type, implied, site)
    return tuple(dict.fromkeys((value, *nulls))), spelling


def _is_always_among(context: Context, member: Field, values: tuple[Value, ...]) -> bool:
    if context.source.resolve(member.type)[0] == Record((), None):
        return Value("{}") in values
    own = few_values(context, member.type)
    return own is not None and set(own) <= set(values)


def new_field_effect(context: Context, site: Site) -> Effect:
    """The effect, to begin with, of a field that only the target declares."""
    kind = context.by_direction("field-added", "field-removed")
    summary = context.by_direction("is new", "was removed")
    return Effect(site.id, kind, summary, "carried", place=site.place)


def target_only_field(context: Context, member: Field, site: Site) -> Iterator[Entry]:
    """What is written for a field that the source has no value for."""
    effect = new_field_effect(context, site)
    if member.required:
        yield supplied(context, member.key, member, site, effect)
    elif filled := filled_by_rule(context, member.key, member, site, effect):
        if not differing_fill(context, member, site, in_target=True):
            yield Entry(None, (replace(effect, uses=filled.effects[0].uses),))
            return
        yield Entry(SkipNull(member.key) if member.null_is_absent else None)
        yield filled


def undeclared_key(
    context: Context, member: Field, site: Site, room: Type, by_rule: Use | None = None
) -> Iterator[Entry]:
    """The source may hold this key, of type `room`, which would come alive in the target.

    `by_rule` is the rule that gives the field its value, if one does.
    """
    key, effect = member.key, replace(new_field_effect(context, site), undeclared=True)
    context.droppable.update("".join(path) for path in site.lookups)
    if not by_rule and (rule := context.deciding_rule(site)) and rule.keep:
        yield from _kept_key(context, member, site, room, (rule.subject, "keep"))
        return
    implied = differing_fill(context, member, site, in_target=True) or member.default
    quiet, spelling = _quiet(context, member, implied, site, in_target=True)
    reason = f"{site.id} is undeclared here, and would take effect in {context.destination}"
    if by_rule:
        refusal, decided = context.refusal_by(by_rule, reason, site)
        yield Entry(Undeclared(key, quiet, refusal, spelling), (replace(decided, uses=()),))
        return
    refusal, decided = context.decide(replace(effect, outcome="refused", detail=reason), site)
    dropped = as_dropped(decided, site)
    step = Undeclared(key, quiet, None if dropped else refusal, spelling)
    yield Entry(step, (dropped or replace(decided, options=("keep", "drop", "refuse")),))


def _kept_key(context: Context, member: Field, site: Site, room: Type, use: Use) -> Iterator[Entry]:
    effect = replace(new_field_effect(context, site), undeclared=True, detail="kept", uses=(use,))
    yield Entry(SkipNull(member.key) if member.null_is_absent else None, (effect,))
    if room != Json():
        yield Entry(OnField(member.key, context.pair(room, member.type, site)))
    elif (check := context.in_target(context.target.check_of(member.type))) != ALWAYS:
        reason = f"{context.destination} declares {site.id}, and this value does not fit it"
        refusal, decided = context.refusal_by(use, reason, site)
        fits = Entry(Require(check, refusal), (replace(decided, uses=()),))
        yield Entry(OnField(member.key, context.node(site, [fits])))
