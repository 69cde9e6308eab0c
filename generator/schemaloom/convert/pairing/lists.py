"""Planning for lists and tuples."""

from collections.abc import Iterator
from dataclasses import replace

from ...ir import ids
from ...ir.checks import ALWAYS, Check, call
from ...ir.types import ListOf, Shape, Tuple, Type
from ..context import Context
from ..plan import Merge, OnItem, OnItems, Part, Require
from ..sites import Site
from ..sketch import Entry
from .overlaps import overlap_refusal
from .shapes import Resolved, applied_type
from .values import after_converting, require_checks


def list_entries(
    context: Context, source: Resolved, target: Resolved, site: Site
) -> Iterator[Entry]:
    own, other = _as_tuple(source.body), _as_tuple(target.body)
    source = replace(source, checks=(*source.checks, *_lengths(source.body)))
    wanted = [*target.checks, *_lengths(target.body)]
    contained = _contained(context, source, target)
    length = max(len(own.items), len(other.items))
    for index in range(length):
        first, second = (t.items[index] if index < len(t.items) else t.rest for t in (own, other))
        if first and second:
            function = _item(context, first, second, contained, site.child(f"[{index}]"))
            yield Entry(OnItem(index, function))
    if (first := own.rest) and (second := other.rest):
        items = site.child(ids.ITEM)
        is_counted = any(c.op == "min_items" and c.args[0] > length for c in wanted)
        yield context.holder(
            items,
            lambda: OnItems(length, _item(context, first, second, contained, items)),
            "its list has minItems" if is_counted else "",
        )
    for check in contained:
        change = site.aspect("contains")
        effect = after_converting(context, change, "its contains condition", follows=True)
        refusal, effect = context.decide(effect, change)
        is_same = context.equivalence.is_among(check, source.checks)
        step = Require(context.in_target(check), refusal)
        yield Entry(step, (effect,), recheck=check if is_same else None)
    yield from require_checks(context, source, [c for c in wanted if c not in contained], site)


def _contained(
    context: Context, source: Resolved, target: Resolved
) -> dict[Check, tuple[Type, Type]]:
    """The types of each `contains` that both versions have, by the target's check."""
    sources, targets = ([c for c in s.checks if c.op == "contains"] for s in (source, target))
    found = {}
    for own, other in zip(sources, targets, strict=False):
        first = applied_type(context.source, own.args[0])
        second = applied_type(context.target, other.args[0])
        if first and second and own.args[1:] == other.args[1:]:
            found[other] = (first, second)
    return dict(found)


def _item(
    context: Context,
    source: Type,
    target: Type,
    contained: dict[Check, tuple[Type, Type]],
    site: Site,
) -> str:
    if not contained:
        return context.pair(source, target, site)
    types = [(source, target), *contained.values()]
    checks = [ALWAYS, *(context.source.check_of(own) for own, _ in types[1:])]
    parts = tuple(
        Part(context.in_source(check), context.pair(*pair, site))
        for check, pair in zip(checks, types, strict=True)
    )
    refusal, effect = overlap_refusal(context, site, is_new=False)
    return context.node(site, [Entry(Merge(parts, None, refusal), (effect,), parts=tuple(types))])


def _as_tuple(shape: Shape) -> Tuple:
    assert isinstance(shape, ListOf | Tuple)
    return shape if isinstance(shape, Tuple) else Tuple((), 0, shape.item)


def _lengths(shape: Shape) -> list[Check]:
    if not isinstance(shape, Tuple):
        return []
    checks = [call("min_items", shape.required)] if shape.required else []
    return checks if shape.rest else [*checks, call("max_items", len(shape.items))]
