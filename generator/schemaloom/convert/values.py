"""Planning for what a place accepts: values, bounds and other checks, and `map` rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..base.findings import InputError
from ..ir import ids
from ..ir.checks import Check, Regex, call, conjuncts
from ..ir.types import Boolean, Place, Shape, Type
from ..ir.values import NULL, Kind, Value
from .context import Context
from .implication import is_implied
from .plan import Refusal, Replace, Require
from .rules import Pair
from .sketch import Effect, Entry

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
_ON_ITEMS = ("unique_items", "contains", "item", "items_from")
_ON_ANYTHING = ("among", "all_of", "any_of", "one_of", "none_of", "if_else", "matches")


def _aspect(op: str) -> str:
    first, *rest = op.split("_")
    return _ASPECTS.get(op) or first + "".join(word.title() for word in rest)


def _described(check: Check) -> str:
    if _is_exclusivity(check):
        return "its oneOf condition"
    words = [
        arg.source if isinstance(arg, Regex) else arg.text if isinstance(arg, Value) else str(arg)
        for arg in check.args[:6]
    ]
    if any(isinstance(arg, Check | tuple) for arg in check.args) or check.op == "matches":
        return f"its {_aspect(check.op)} condition"
    name = check.op.replace("_", " ") if "exclusive" in check.op else _aspect(check.op)
    return f"{name} {', '.join(words)}{', …' * (len(check.args) > 6)}".strip()


def replacements(
    context: Context, source: Type, target: Type, site: str, place: Place | None
) -> list[Entry]:
    """The `map` rules of a place. A value that the target can hold is left alone where its
    partner is new to the source, as when a new member falls back to an old one."""

    if site not in context.rules.pairs:
        return []

    def ends(pair: Pair) -> tuple[Value, Value]:
        return (pair.old, pair.new) if context.upgrade else (pair.new, pair.old)

    def both_accept(pair: Pair, first: Value, second: Value) -> bool:
        return context.source.accepts(source, first.data) and context.target.accepts(
            target, second.data
        )

    valid = [pair for pair in context.rules.pairs[site] if both_accept(pair, *ends(pair))]
    applied = [
        pair
        for pair in valid
        if not context.target.accepts(target, ends(pair)[0].data)
        or both_accept(pair, *ends(pair)[::-1])
    ]
    for pair in applied:
        applied += [o for o in valid if o not in applied and ends(o)[0] == ends(pair)[1]]
    pairs: dict[Value, Value] = {}
    effects = []
    for pair in applied:
        before, after = ends(pair)
        if pairs.setdefault(before, after) != after:
            message = f"{before.text} is mapped to both {pairs[before].text} and {after.text}"
            raise InputError(context.rules.error(pair.use[0], "conflicting-rules", message))
        effect = context.only_in_source(value_id(site, before), "value", place)
        kept = context.target.accepts(target, before.data)
        kind, summary = (
            ("value-mapped", "has another meaning") if kept else (effect.kind, effect.summary)
        )
        effects.append(
            Effect(effect.id, kind, summary, "decided", f"becomes {after.text}", place, (pair.use,))
        )
    return [Entry(Replace(tuple(pairs.items()), lossy=True), tuple(effects))] if pairs else []


def replaced_values(entries: Iterable[Entry]) -> set[Value]:
    return {value for e in entries if isinstance(e.step, Replace) for value, _ in e.step.pairs}


def value_id(site: str, value: Value) -> str:
    plain = value.kind == "string" and value.data not in ("null", "true", "false")
    return ids.aspect_id(site, value.data if plain else value.text)


def few_values(context: Context, source: Shape) -> Sequence[Value] | None:
    """Every value of a source type, when it has only a few."""
    if isinstance(context.source.resolve(source)[0], Boolean):
        return [Value("false"), Value("true")]
    values = context.source_prints.values(source)
    return values and [value for value in values if context.source.accepts(source, value.data)]


def forbid_values(
    context: Context, values: Iterable[Value], site: str, place: Place | None
) -> Iterator[Entry]:
    """One change for each value, and one step for those that share a fate."""
    groups: dict[Refusal, dict[Value, Effect]] = {}
    for value in values:
        refusal, effect = context.decide(_lost_value(context, value, site, place))
        groups.setdefault(refusal, {})[value] = effect
    for refusal, effects in groups.items():
        check = call("none_of", Check("among", tuple(effects)))
        yield Entry(Require(check, refusal), tuple(effects.values()))


def _lost_value(context: Context, value: Value, site: str, place: Place | None) -> Effect:
    """Its reason never quotes the message's value."""
    if value != NULL:
        effect = context.only_in_source(value_id(site, value), "value", place)
        return replace(effect, detail=f"{context.destination} does not allow this value in {site}")
    return replace(
        context.only_in_source(value_id(site, value), "null", place),
        summary=context.by_direction("is no longer allowed", "is now allowed"),
        detail=f"{context.destination} does not allow null in {site}",
    )


def narrowing(context: Context, check: Check, change: str, what: str, place: Place | None) -> Entry:
    kind = context.by_direction("narrowed", "widened")
    summary = context.by_direction(f"is stricter: {what}", f"is looser: it had {what}")
    reason = f"{context.destination} requires {what} in {ids.without_aspects(change)}"
    refusal, effect = context.decide(Effect(change, kind, summary, "refused", reason, place))
    return Entry(Require(context.in_target(check), refusal), (effect,))


def require_checks(
    context: Context,
    source: Shape,
    known: Sequence[Check],
    wanted: Sequence[Check],
    site: str,
    place: Place | None,
) -> Iterator[Entry]:
    """A step for each check of the target that the source does not already ensure."""
    kinds = context.source.kinds(source) - {"null"}
    ensured = dict.fromkeys(conjuncts(known))
    was_exclusive = any(map(_is_exclusivity, ensured)) and not context.containment
    for check in conjuncts(wanted):
        if is_implied(check, ensured, kinds) or context.equivalence.is_among(check, ensured):
            if _looks_inside(check, kinds):
                yield _safeguard(context, check, site, guard=True)
        elif was_exclusive and _is_exclusivity(check):
            yield _safeguard(context, check, site, guard=False)
        else:
            change = ids.aspect_id(site, _aspect(check.op))
            yield narrowing(context, check, change, _described(check), place)


def _looks_inside(check: Check, kinds: frozenset[Kind]) -> bool:
    """Whether converting a value's fields or items could change the check's verdict."""
    if "object" in kinds and check.op not in ("has_kind", "min_items", "max_items"):
        return True
    return check.op in _ON_ITEMS or "array" in kinds and check.op in _ON_ANYTHING


def _is_exclusivity(check: Check) -> bool:
    return check.op == "one_of" or check.op == "if_else" and check.args[2].op == "one_of"


def _safeguard(context: Context, check: Check, site: str, *, guard: bool) -> Entry:
    """A condition that did not change itself, but that a converted value could break."""
    reason = f"after converting, {site} breaks {_described(check)} in {context.destination}"
    return Entry(Require(context.in_target(check), Refusal(reason)), guard=guard)
