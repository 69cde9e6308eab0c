"""Planning for `map` rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...base.findings import InputError
from ...ir.checks import Check, call
from ...ir.schema import Schema
from ...ir.types import Type
from ...ir.values import Value
from ..context import Context
from ..plan import Replace, Require
from ..rules import Pair
from ..sites import Site
from ..sketch import Effect, Entry
from .values import value_site

Ends = Mapping[Pair, tuple[Value, Value]]
"""What each pair replaces in one direction, and with what."""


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
    sides = (context.source, source), (context.target, target)
    ends = {pair: context.by_age(pair.old, pair.new) for pair in pairs}
    for pair in _that_apply(ends, *sides):
        before, after = ends[pair]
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
    site = replace(site, applied=site.applied | uses, mapped=site.mapped | set(partners))
    back = _that_apply({pair: (b, a) for pair, (a, b) in ends.items()}, sides[1], sides[0])
    return [entry, *_taken_values(context, back, source, site)], site


def _that_apply(ends: Ends, source: tuple[Schema, Type], target: tuple[Schema, Type]) -> list[Pair]:
    """A value that the target can hold is left alone where its partner is new to the source, as
    when a new member falls back to an old one."""

    def holds(side: tuple[Schema, Type], value: Value) -> bool:
        return side[0].accepts(side[1], value.data)

    valid = [pair for pair, (a, b) in ends.items() if holds(source, a) and holds(target, b)]
    applied = [
        pair for pair in valid if not holds(target, ends[pair][0]) or holds(source, ends[pair][1])
    ]
    for pair in applied:
        applied += [o for o in valid if o not in applied and ends[o][0] == ends[pair][1]]
    return applied


def _taken_values(
    context: Context, pairs: Sequence[Pair], source: Type, site: Site
) -> Iterator[Entry]:
    """Refuses a value that is not mapped itself, but would be on the way back."""
    values = {context.by_age(pair.old, pair.new)[1]: pair for pair in pairs}
    taken = [v for v in values if v not in site.mapped and context.source.accepts(source, v.data)]
    if taken:
        reason = f"in {context.destination}, this value of {site.id} stands for another"
        refusal, effect = context.refusal_by(values[taken[0]].use, reason, site)
        yield Entry(Require(call("none_of", Check("among", tuple(taken))), refusal), (effect,))
