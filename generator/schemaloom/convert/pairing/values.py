"""Planning for what a place accepts: values, bounds and other checks, and `map` rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...ir.checks import ALWAYS, Check, Regex, call, conjuncts
from ...ir.schema import Schema
from ...ir.types import Boolean, Integer, Json, Number, Shape
from ...ir.values import NULL, Value
from ..context import Context
from ..implication import is_implied, with_keys
from ..plan import Refusal, Require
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


def forbid_rounding(
    context: Context, source: Shape, targets: Iterable[Shape], site: Site
) -> Iterator[Entry]:
    """Refuses the decimals that one of these types would round, as it reads them as doubles."""
    if not any(context.target.resolve(target)[0] in (Number(), Json()) for target in targets):
        return
    if (check := context.rounding.check_of(source)) != ALWAYS:
        change = site.aspect("format")
        summary = context.by_direction("is no longer decimal", "is now decimal")
        reason = f"{context.destination} would round a decimal in {site.id}"
        effect = Effect(change.id, "rounded", summary, "refused", reason, change.place)
        refusal, effect = context.decide(effect, change)
        yield Entry(Require(check, refusal), (effect,))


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
