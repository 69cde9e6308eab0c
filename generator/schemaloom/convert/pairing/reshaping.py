"""Planning for the rules that give a value another form: `wrap`, `entries`, `cast` and `scale`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ...ir import ids
from ...ir.checks import ALWAYS, Check, call
from ...ir.schema import Schema
from ...ir.types import Field, Integer, Json, ListOf, MapOf, Number, Record, String, Type
from ...ir.values import SAFE_INTEGER
from ..context import Context
from ..plan import (
    Cast,
    Fill,
    FromEntries,
    OnItem,
    OnItems,
    OnOthers,
    Refusal,
    Require,
    Scale,
    Step,
    ToEntries,
    Unwrap,
    Wrap,
)
from ..rules import Rule
from ..sites import Site, Use
from ..sketch import Effect, Entry
from .completion import NO_FIELDS
from .fields import shared_field, target_only_field
from .moves import Traffic, object_entries
from .shapes import Resolved, resolved, without_null
from .values import scalar_checks

Operation = Literal["wrap", "entries", "cast", "scale"]
_PER_SECOND = {"seconds": 1, "milliseconds": 1000}
_NUMBERS = frozenset(["integer", "fraction"])
_SAFE = call("all_of", call("minimum", 1 - SAFE_INTEGER), call("maximum", SAFE_INTEGER - 1))
_PAST_64_BITS = call("any_of", call("exclusive_maximum", -(2**63)), call("minimum", float(2**64)))


def reshaping_rule(
    context: Context, source: Type, target: Type, site: Site
) -> tuple[Rule, Operation] | None:
    """The outermost operation of a rule at this place that fits the two types."""
    for rule in context.rules.at(site) if context.rules.rules else ():
        if rule.is_wildcard and not rule.relocation and _are_same(context, source, target):
            continue
        operations: tuple[Operation, ...] = ("wrap", "entries", "cast", "scale")
        for name in operations:
            is_due = getattr(rule, name) and (rule.subject, name) not in site.applied
            if is_due and fits(context, rule, name, source, target):
                return rule, name
    return None


def _are_same(context: Context, source: Type, target: Type) -> bool:
    return context.equivalence.same(
        context.source.check_of(source), context.target.check_of(target)
    )


def fits(context: Context, rule: Rule, name: Operation, source: Type, target: Type) -> bool:
    sides = [(context.source, source), (context.target, target)]
    kinds = [schema.kinds(shape) - {"null"} for schema, shape in sides]
    if name == "wrap":
        return abs(_depth(*sides[0]) - _depth(*sides[1])) == 1
    if name == "entries":
        return any(_entry_parts(rule, *one, *two) for one, two in (sides, sides[::-1]))
    if name == "scale":
        return all(own and own <= _NUMBERS for own in kinds)
    # With `scale`, the number need be whole only once it is scaled.
    numbers = [{"integer"}, _NUMBERS] if rule.scale else [{"integer"}]
    return any(one in numbers and two == {"string"} for one, two in (kinds, kinds[::-1]))


def _depth(schema: Schema, shape: Type) -> int:
    body, _ = schema.resolve(without_null(shape))
    return 1 + _depth(schema, body.item) if isinstance(body, ListOf) else 0


def _entry_parts(
    rule: Rule, map_schema: Schema, map_type: Type, list_schema: Schema, list_type: Type
) -> tuple[Type, Type, dict[str, Field]] | None:
    """The map's value type, the list's item type, and that item's fields."""
    assert rule.entries
    key, value = rule.entries
    (mapping, _), (listing, _) = map_schema.resolve(map_type), list_schema.resolve(list_type)
    if not isinstance(mapping, MapOf) or not isinstance(listing, ListOf):
        return None
    fields = {member.key: member for member in list_schema.fields(without_null(listing.item))}
    if key not in fields or "string" not in list_schema.kinds(fields[key].type):
        return None
    holder, _ = map_schema.resolve(without_null(mapping.value))
    can_join = isinstance(holder, Record) and all(member.key != key for member in holder.fields)
    return (
        (mapping.value, listing.item, fields) if (value in fields if value else can_join) else None
    )


def reshaped(
    context: Context, found: tuple[Rule, Operation], source: Type, target: Type, site: Site
) -> Iterator[Entry]:
    rule, name = found
    use = (rule.subject, name)
    site = replace(site, applied=site.applied | {use})
    planner = _Reshaper(
        context, rule, use, resolved(context.source, source), resolved(context.target, target), site
    )
    plans = {"wrap": planner.wrap, "entries": planner.entries}
    yield Entry(None, (planner.effect,))
    yield from plans.get(name, planner.scalar)()


class _Reshaper:
    def __init__(
        self, context: Context, rule: Rule, use: Use, source: Resolved, target: Resolved, site: Site
    ) -> None:
        self._context, self._rule, self._use, self._site = context, rule, use, site
        self._source, self._target = source, target
        # `cast` does its rule's `scale` as well.
        uses = (use, (rule.subject, "scale")) if use[1] == "cast" else (use,)
        change = site.aspect(use[1])
        summary = {
            "wrap": "is a list in one version, and one value in the other",
            "entries": "is a map in one version, and a list in the other",
            "cast": "is a number in one version, and text in the other",
            "scale": f"is {float(rule.scale or 1):g} times what it was",
        }[use[1]]
        detail = "converted, or refused where that is not exact,"
        self.effect = Effect(change.id, "reshaped", summary, "decided", detail, site.place, uses)

    def _refusal(self, what: str) -> tuple[Refusal, Effect]:
        reason = f"{self._context.destination} cannot hold {self._site.id}: {what}"
        return self._context.refusal_by(self._use, reason, self._site)

    def _require(self, check: Check, what: str = "the result is not valid") -> Entry:
        refusal, effect = self._refusal(what)
        step = Require(self._context.in_target(check), refusal)
        return Entry(None) if check == ALWAYS else Entry(step, (effect,))

    def _inner_site(self, *pieces: str) -> Site:
        """The rule's other operations apply to what the list or map holds."""
        inner = self._site
        for piece in pieces:
            inner = inner.child(piece)
        return replace(inner.also(*self._site.lookups), applied=self._site.applied)

    def wrap(self) -> Iterator[Entry]:
        context, source, target = self._context, self._source, self._target
        inner = self._inner_site(ids.ITEM)
        if _depth(context.source, source.type) < _depth(context.target, target.type):
            assert isinstance(target.body, ListOf)
            yield context.applying(context.pair(source.type, target.body.item, inner))
            yield Entry(Wrap())
            yield self._require(call("all_of", *target.checks))
            return
        assert isinstance(source.body, ListOf)
        empty = self._require(call("min_items", 1), "the list is empty")
        if self._rule.wrap == "first" and self._site.id in context.droppable:
            assert isinstance(empty.step, Require)
            refusal = replace(empty.step.refusal, scopes=(self._site.id,))
            effect = replace(empty.effects[0], drops=((self._site.id, self._use),))
            empty = Entry(replace(empty.step, refusal=refusal), (effect,))
        yield empty
        if self._rule.wrap != "first":
            yield self._require(call("max_items", 1), "the list has several items")
        yield Entry(OnItem(0, context.pair(source.body.item, target.type, inner)))
        yield Entry(Unwrap())

    def scalar(self) -> Iterator[Entry]:
        context, rule = self._context, self._rule
        refusal, effect = self._refusal("converting it would not be exact")
        steps: list[Step] = []
        if rule.scale:
            times, over = context.by_age(rule.scale.numerator, rule.scale.denominator)
            steps.append(Scale(times, over, refusal))
        if self._use[1] == "cast":
            per_second = _PER_SECOND.get(str(rule.cast), 1)
            if "string" in context.source.kinds(self._source.type):
                steps.insert(
                    0, Cast("integer" if rule.cast is True else "epoch", refusal, per_second)
                )
            else:
                steps.append(
                    Cast("string" if rule.cast is True else "date-time", refusal, per_second)
                )
        yield from (Entry(step, (effect,)) for step in steps)
        yield self._require(self._held_by_every_binding())

    def _held_by_every_binding(self) -> Check:
        """The target's checks, less what the steps ensure, and the range that its type holds."""
        body, ensured = self._target.body, [call("has_kind", "string")]
        if self._rule.cast in _PER_SECOND:
            ensured.append(call("has_format", "date-time"))
        is_wide = isinstance(body, Integer) and body.wide
        shape = scalar_checks(self._context.target, self._target, None if is_wide else Json())
        checks = [check for check in shape.checks if check not in ensured]
        if isinstance(body, Number):
            # Between these, `Scale` gives an integer that a double may not hold.
            checks.append(call("any_of", _SAFE, _PAST_64_BITS))
        elif isinstance(body, Integer) and not is_wide:
            checks.append(_SAFE)
        return call("all_of", *checks)

    def entries(self) -> Iterator[Entry]:
        context, rule = self._context, self._rule
        sides = [(context.source, self._source.type), (context.target, self._target.type)]
        if parts := _entry_parts(rule, *sides[0], *sides[1]):
            yield from self._to_entries(*parts)
        elif parts := _entry_parts(rule, *sides[1], *sides[0]):
            yield from self._from_entries(*parts)
        yield self._require(call("all_of", *self._target.checks))

    def _entry_site(self, value: Type, item: Type) -> Site:
        """Rules may name an entry's fields by either version's path, or by its own type."""
        context, pieces = self._context, (ids.ITEM, ids.ENTRY)
        is_list_newer = isinstance(context.by_age(self._source, self._target)[1].body, ListOf)
        newer, older = (self._site.child(p) for p in (pieces if is_list_newer else pieces[::-1]))
        types = (value, item) if isinstance(self._source.body, MapOf) else (item, value)
        entered = context.entered(without_null(types[0]), without_null(types[1]), newer)
        return newer.also(*older.lookups, *entered.lookups)

    def _value_site(self, entry: Site, key: str) -> Site:
        own = entry.at_key(key).also(*self._site.child(ids.ENTRY).lookups, *self._site.lookups)
        return replace(own, applied=self._site.applied)

    def _to_entries(self, value: Type, item: Type, fields: dict[str, Field]) -> Iterator[Entry]:
        context = self._context
        assert self._rule.entries
        key, holder = self._rule.entries
        entry = resolved(context.target, without_null(item))
        checks = [call("prop", key, context.target.check_of(fields[key].type)), *entry.checks]
        if fields[key].type == String():
            checks.pop(0)
        after: list[Entry] = []
        if holder:
            site = self._entry_site(Json(), item)
            function = context.pair(value, fields[holder].type, self._value_site(site, holder))
            for member in (m for m in fields.values() if m.key not in (key, holder)):
                after += target_only_field(context, member, site.at_key(member.key, member.place))
        else:
            site, own = self._entry_site(value, item), resolved(context.source, without_null(value))
            traffic = Traffic(arriving={(key,): self._use})
            function = context.node(site, list(object_entries(context, own, entry, site, traffic)))
        refusal, effect = self._refusal(f"an entry is null, or has a {key} of its own")
        yield context.holder(self._site.child(ids.ENTRY), lambda: OnOthers((), function))
        yield Entry(ToEntries(key, holder, refusal), (effect,))
        after.append(self._require(call("all_of", *checks)))
        yield Entry(OnItems(0, context.node(site, after)))

    def _from_entries(self, value: Type, item: Type, fields: dict[str, Field]) -> Iterator[Entry]:
        context = self._context
        assert self._rule.entries
        key, holder = self._rule.entries
        entry, checks = resolved(context.source, without_null(item)), ALWAYS
        usual = fields[key].default
        inside = [Entry(Fill(key, usual, False) if usual else None)]
        if holder:
            site = self._entry_site(Json(), item)
            needed = Field(holder, value, required=True)
            inside += shared_field(context, fields[holder], needed, self._value_site(site, holder))
            assert isinstance(entry.body, Record)
            entry = replace(entry, body=Record(entry.body.fields, None), checks=())
            other = NO_FIELDS
        else:
            site, other = (
                self._entry_site(value, item),
                resolved(context.target, without_null(value)),
            )
            checks = call("other_props", (), (), call("all_of", *other.checks))
        traffic = Traffic({(own,): self._use for own in (key, holder) if own})
        inside += object_entries(context, entry, other, site, traffic)
        refusal, effect = self._refusal("an entry repeats a key, lacks one, or holds more")
        yield context.holder(
            self._site.child(ids.ITEM), lambda: OnItems(0, context.node(site, inside))
        )
        yield Entry(FromEntries(key, holder, refusal), (effect,))
        yield self._require(checks)
