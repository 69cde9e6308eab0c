"""Planning for what a place accepts: values, bounds and other checks, and `map` rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...base.findings import InputError
from ...ir.checks import Check, Regex, call, conjuncts
from ...ir.schema import Schema
from ...ir.types import Boolean, Integer, Shape, Type
from ...ir.values import NULL, Value
from ..context import Context
from ..implication import is_implied, with_keys
from ..plan import Refusal, Replace, Require
from ..rules import Pair
from ..sites import Site, without_aspects
from ..sketch import Effect, Entry
from .shapes import Resolved

_ASPECTS = {
    "has_kind": "type",
    "has_format": "format",
    "among": "enum",
    "exclusive_minimum": "minimum",
    "exclusive_maximum": "maximum",
    "none_of": "not",
    "if_else": "if",
    "prop_names": "propertyNames",
    "pattern_props": "patternProperties",
    "other_props": "additionalProperties",
}


def _aspect(op: str) -> str:
    first, *rest = op.split("_")
    return _ASPECTS.get(op) or first + "".join(word.title() for word in rest)


def _described(check: Check) -> str:
    if is_exclusivity(check):
        return "its oneOf condition"
    words = [
        arg.source if isinstance(arg, Regex) else arg.text if isinstance(arg, Value) else str(arg)
        for arg in check.args[:6]
    ]
    if any(isinstance(arg, Check | tuple) for arg in check.args) or check.op == "matches":
        return f"its {_aspect(check.op)} condition"
    name = check.op.replace("_", " ") if "exclusive" in check.op else _aspect(check.op)
    more = ", …" if len(check.args) > 6 else ""
    return f"{name} {', '.join(words)}{more}".strip()


def is_exclusivity(check: Check) -> bool:
    return check.op == "one_of" or check.op == "if_else" and check.args[2].op == "one_of"


def mapped_pairs(context: Context, site: Site) -> list[Pair]:
    rules = {r.subject: r for r in (*context.rules.at(site), *context.rules.owned_by(site))}
    return [pair for rule in rules.values() for pair in rule.pairs]


def replacements(
    context: Context, source: Type, target: Type, site: Site
) -> tuple[list[Entry], Site]:
    """The `map` rules of a place, and the place once they have been applied."""
    if not context.rules.rules:
        return [], site
    pairs = [pair for pair in mapped_pairs(context, site) if pair.use not in site.applied]
    if source == target and context.is_unchanged(source):
        pairs = [pair for pair in pairs if not context.rules.rules[pair.use[0]].is_wildcard]
    partners: dict[Value, Value] = {}
    effects: dict[Value, Effect] = {}
    for pair in _pairs_that_apply(context, pairs, source, target):
        before, after = context.by_age(pair.old, pair.new)
        is_kept = context.target.accepts(target, before.data)
        if before in site.mapped:
            continue
        first = partners.setdefault(before, after)
        # Several values may fall back to one, which takes its first pair on the way back.
        if first != after and (is_kept or context.source.accepts(source, after.data)):
            message = f"{before.text} is mapped to both {first.text} and {after.text}"
            raise InputError(context.rules.error(pair.use[0], "conflicting-rules", message))
        effect = context.only_in_source(value_site(site, before), "value")
        if is_kept:
            effect = replace(effect, kind="value-mapped", summary="has another meaning")
        effect = replace(effect, outcome="decided", detail=f"becomes {after.text}")
        effect = effects.setdefault(before, effect)
        effects[before] = replace(effect, uses=(*effect.uses, pair.use))
    if not partners:
        return [], site
    uses = {use for effect in effects.values() for use in effect.uses}
    entry = Entry(Replace(tuple(partners.items()), lossy=True), tuple(effects.values()))
    return [entry], replace(site, applied=site.applied | uses, mapped=site.mapped | set(partners))


def _pairs_that_apply(
    context: Context, pairs: Sequence[Pair], source: Type, target: Type
) -> list[Pair]:
    """A value that the target can hold is left alone where its partner is new to the source, as
    when a new member falls back to an old one."""

    def both_accept(first: Value, second: Value) -> bool:
        is_sent = context.source.accepts(source, first.data)
        return is_sent and context.target.accepts(target, second.data)

    ends = {pair: context.by_age(pair.old, pair.new) for pair in pairs}
    valid = [pair for pair in pairs if both_accept(*ends[pair])]
    applied = [
        pair
        for pair in valid
        if not context.target.accepts(target, ends[pair][0].data) or both_accept(*ends[pair][::-1])
    ]
    for pair in applied:
        applied += [o for o in valid if o not in applied and ends[o][0] == ends[pair][1]]
    return applied


def value_site(site: Site, value: Value) -> Site:
    plain = value.kind == "string" and value.data not in ("null", "true", "false")
    return site.aspect(value.data if plain else value.text)


def few_values(context: Context, source: Shape) -> Sequence[Value] | None:
    """Every value of a source type, when it has only a few."""
    if isinstance(context.source.resolve(source)[0], Boolean):
        return [Value("false"), Value("true")]
    values = context.source_prints.values(source)
    return values and [value for value in values if context.source.accepts(source, value.data)]


def forbid_values(context: Context, values: Iterable[Value], site: Site) -> Iterator[Entry]:
    """One change for each value, and one step for those that are refused alike."""
    groups: dict[Refusal, dict[Value, Effect]] = {}
    for value in values:
        refusal, effect = context.decide(_lost_value(context, value, site), value_site(site, value))
        groups.setdefault(refusal, {})[value] = effect
    for refusal, effects in groups.items():
        check = call("none_of", Check("among", tuple(effects)))
        yield Entry(Require(check, refusal), tuple(effects.values()))


def _lost_value(context: Context, value: Value, site: Site) -> Effect:
    """Its reason never quotes the message's value."""
    if value != NULL:
        effect = context.only_in_source(value_site(site, value), "value")
        reason = f"{context.destination} does not allow this value in {site.id}"
        return replace(effect, detail=reason)
    return replace(
        context.only_in_source(value_site(site, value), "null"),
        summary=context.by_direction("is no longer allowed", "is now allowed"),
        detail=f"{context.destination} does not allow null in {site.id}",
    )


def narrowing_effect(context: Context, change: Site, what: str) -> Effect:
    kind = context.by_direction("narrowed", "widened")
    summary = context.by_direction(f"is stricter: {what}", f"is looser: it had {what}")
    reason = f"{context.destination} requires {what} in {''.join(without_aspects(change.path))}"
    return Effect(change.id, kind, summary, "refused", reason, change.place)


def narrowing(context: Context, check: Check, change: Site, what: str) -> Entry:
    refusal, effect = context.decide(narrowing_effect(context, change, what), change)
    return Entry(Require(context.in_target(check), refusal), (effect,))


def after_converting(context: Context, change: Site, what: str, *, follows: bool) -> Effect:
    """The effect of a condition that did not change itself, but that converting can break."""
    owner = "".join(change.path[:-1])
    reason = f"after converting, {owner} breaks {what} in {context.destination}"
    summary = "can be broken by converting what it looks at"
    return Effect(change.id, "broken", summary, "refused", reason, change.place, follows=follows)


def scalar_checks(schema: Schema, shape: Resolved, like: Shape | None = None) -> Resolved:
    """With what the body says as checks too. Between integers, that includes their 64 bits."""
    checks = [schema.check_of(shape.body), *shape.checks]
    if isinstance(shape.body, Integer) and isinstance(like or shape.body, Integer):
        least, most = (0, 2**64 - 1) if shape.body.unsigned else (-(2**63), 2**63 - 1)
        for bound in (call("minimum", least), call("maximum", most)):
            if not is_implied(bound, checks, frozenset(["integer"])):
                checks.append(bound)
    return replace(shape, checks=conjuncts(checks))


def renamed_keys(context: Context, site: Site) -> dict[str, str]:
    """The target's key for each field that a rule renames here."""
    moves = (rule.relocation for rule in context.rules.owned_by(site) if rule.relocation)
    renames = [(m.old[0], m.new[0]) for m in moves if len(m.old) == len(m.new) == 1]
    return dict(context.by_age(*pair) for pair in reversed(renames))


def require_checks(
    context: Context, source: Resolved, wanted: Sequence[Check], site: Site
) -> Iterator[Entry]:
    """A step for each check of the target that the source does not already ensure."""
    if not wanted:
        return
    kinds = context.source.kinds(source.type) - {"null"}
    keys = renamed_keys(context, site) if "object" in kinds else {}
    ensured = dict.fromkeys(with_keys(check, context.source, keys) for check in source.checks)
    for check in conjuncts(wanted):
        change = site.aspect(_aspect(check.op))
        if not (is_implied(check, ensured, kinds) or context.equivalence.is_among(check, ensured)):
            yield narrowing(context, check, change, _described(check))
        elif kinds & {"object", "array"}:
            effect = after_converting(context, change, _described(check), follows=False)
            refusal, effect = context.decide(effect, change)
            step = Require(context.in_target(check), refusal)
            yield Entry(step, (effect,), recheck=check, renamed=keys)
