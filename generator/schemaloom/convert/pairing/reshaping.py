"""Planning for the rules that give a value another form: `wrap`, `entries`, `cast` and `scale`."""

from collections.abc import Iterator
from dataclasses import replace

from ...ir import ids
from ...ir.checks import Check, call
from ...ir.schema import Schema
from ...ir.types import Integer, Json, ListOf, Number, Type
from ...ir.values import SAFE_INTEGER
from ..context import Context
from ..plan import Cast, OnItem, Require, Scale, Step, Unwrap, Wrap
from ..rules import Rule
from ..sites import Site
from ..sketch import Effect, Entry
from .entries import entries_steps, layout_of
from .reshaper import Reshaper
from .shapes import resolved, without_null
from .values import scalar_checks

_SUMMARIES = {
    "wrap": "is a list in one version, and one value in the other",
    "entries": "is a map in one version, and a list in the other",
    "cast": "is a number in one version, and text in the other",
    "scale": "has another unit",
}
"""By operation, the outermost first."""
_PER_SECOND = {"seconds": 1, "milliseconds": 1000}
_NUMBERS = frozenset(["integer", "fraction"])
_SAFE = call("all_of", call("minimum", 1 - SAFE_INTEGER), call("maximum", SAFE_INTEGER - 1))
_PAST_64_BITS = call("any_of", call("exclusive_maximum", -(2**63)), call("minimum", float(2**64)))


def reshaping_rule(
    context: Context, source: Type, target: Type, site: Site
) -> tuple[Rule, str] | None:
    """A rule at this place, with its outermost operation that fits the two types."""
    for rule in context.rules.at(site) if context.rules.rules else ():
        if rule.is_wildcard and not rule.relocation and context.are_same(source, target):
            continue
        for name in _SUMMARIES:
            is_due = getattr(rule, name) and (rule.subject, name) not in site.applied
            if is_due and _fits(rule, name, (context.source, source), (context.target, target)):
                return rule, name
    return None


def _fits(rule: Rule, name: str, one: tuple[Schema, Type], other: tuple[Schema, Type]) -> bool:
    if name == "wrap":
        return abs(_depth(*one) - _depth(*other)) == 1
    if name == "entries":
        return bool(layout_of(rule, one, other) or layout_of(rule, other, one))
    kinds = [schema.kinds(shape) - {"null"} for schema, shape in (one, other)]
    if name == "scale":
        return all(own and own <= _NUMBERS for own in kinds)
    # With `scale`, the number need be whole only once it is scaled.
    numbers = [{"integer"}, _NUMBERS] if rule.scale else [{"integer"}]
    return any(a in numbers and b == {"string"} for a, b in (kinds, kinds[::-1]))


def _depth(schema: Schema, shape: Type) -> int:
    body, _ = schema.resolve(without_null(shape))
    return 1 + _depth(schema, body.item) if isinstance(body, ListOf) else 0


def reshaped(
    context: Context, found: tuple[Rule, str], source: Type, target: Type, site: Site
) -> Iterator[Entry]:
    rule, name = found
    use = (rule.subject, name)
    # `cast` does its rule's `scale` as well.
    uses = (use, (rule.subject, "scale")) if name == "cast" else (use,)
    change, summary = site.aspect(name).id, _SUMMARIES[name]
    detail = "converted exactly or refused"
    yield Entry(None, (Effect(change, "reshaped", summary, "decided", detail, site.place, uses),))
    own, other = resolved(context.source, source), resolved(context.target, target)
    reshaper = Reshaper(context, rule, use, own, other, replace(site, applied=site.applied | {use}))
    if name == "entries":
        yield from entries_steps(reshaper)
    elif name != "wrap":
        yield from _scalar_steps(reshaper)
    elif _depth(context.source, source) < _depth(context.target, target):
        yield from _wrap_steps(reshaper)
    else:
        yield from _unwrap_steps(reshaper)


def _wrap_steps(reshaper: Reshaper) -> Iterator[Entry]:
    context, target = reshaper.context, reshaper.target
    assert isinstance(target.body, ListOf)
    inner = reshaper.holding(reshaper.site.child(ids.ITEM))
    yield context.applying(context.pair(reshaper.source.type, target.body.item, inner))
    yield Entry(Wrap())
    yield reshaper.require(call("all_of", *target.checks))


def _unwrap_steps(reshaper: Reshaper) -> Iterator[Entry]:
    context, source, site = reshaper.context, reshaper.source, reshaper.site
    assert isinstance(source.body, ListOf)
    refusal, effect = reshaper.refusal("the list is empty")
    if reshaper.rule.wrap == "first" and site.id in context.droppable:
        refusal = replace(refusal, scopes=(site.id,))
        effect = replace(effect, drops=((site.id, reshaper.use),))
    yield Entry(Require(call("min_items", 1), refusal), (effect,))
    if reshaper.rule.wrap != "first":
        yield reshaper.require(call("max_items", 1), "the list has several items")
    inner = reshaper.holding(site.child(ids.ITEM))
    yield Entry(OnItem(0, context.pair(source.body.item, reshaper.target.type, inner)))
    yield Entry(Unwrap())


def _scalar_steps(reshaper: Reshaper) -> Iterator[Entry]:
    context, rule = reshaper.context, reshaper.rule
    refusal, effect = reshaper.refusal("converting it would not be exact")
    steps: list[Step] = []
    if rule.scale:
        times, over = context.by_age(rule.scale.numerator, rule.scale.denominator)
        steps.append(Scale(times, over, refusal))
    if reshaper.use[1] == "cast":
        is_plain, unit = rule.cast is True, _PER_SECOND.get(str(rule.cast), 1)
        if "string" in context.source.kinds(reshaper.source.type):
            steps.insert(0, Cast("integer" if is_plain else "epoch", refusal, unit))
        else:
            steps.append(Cast("string" if is_plain else "date-time", refusal, unit))
    yield from (Entry(step, (effect,)) for step in steps)
    yield reshaper.require(_held_by_every_binding(reshaper))


def _held_by_every_binding(reshaper: Reshaper) -> Check:
    """The target's checks, less what the steps ensure, and the range that its type holds."""
    body, ensured = reshaper.target.body, [call("has_kind", "string")]
    if reshaper.rule.cast in _PER_SECOND:
        ensured.append(call("has_format", "date-time"))
    is_wide = isinstance(body, Integer) and body.wide
    shape = scalar_checks(reshaper.context.target, reshaper.target, None if is_wide else Json())
    checks = [check for check in shape.checks if check not in ensured]
    if isinstance(body, Number):
        # Between these, `Scale` gives an integer that a double may not hold.
        checks.append(call("any_of", _SAFE, _PAST_64_BITS))
    elif isinstance(body, Integer) and not is_wide:
        checks.append(_SAFE)
    return call("all_of", *checks)
