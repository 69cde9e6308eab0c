"""Pairs the types of two versions, place by place, and sketches the steps for each pair."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..ir import ids
from ..ir.checks import ALWAYS, Check, call, has_kind
from ..ir.types import (
    Const,
    Definition,
    Json,
    ListOf,
    MapOf,
    Null,
    Nullable,
    Place,
    Record,
    Ref,
    Shape,
    Tuple,
    Type,
    Union,
    children,
)
from ..ir.values import NULL
from .context import Context
from .moves import REARRANGED, moved
from .plan import Case, Choose, OnItem, OnItems, Refuse, delegate
from .records import record_entries
from .sketch import Effect, Entry
from .unions import UnionPlanner
from .values import (
    few_values,
    forbid_values,
    narrowing,
    replaced_values,
    replacements,
    require_checks,
)

_PASS_NULL = Case(has_kind(["null"]), None)


class Planner(Context):
    def sketch(self) -> dict[str, tuple[str, bool]]:
        """Fills `nodes`. Gives each declared type's node, and whether to report what it finds."""
        self._pairs: dict[tuple[Type, Type, str], str] = {}
        self._pending: deque[tuple[str, Type, Type, Place | None]] = deque()
        self._nothing = self.node("", [])
        top_level = self._top_level()
        entries = {
            key: self._entry(definition, definition.id in top_level)
            for key, definition in self.source_version.declared.items()
            if key == ids.ROOT or not (self.containment and self.source_version.has_root)
        }
        while self._pending:
            name, source, target, place = self._pending.popleft()
            self.nodes[name].entries.extend(
                self._convert(source, target, self.nodes[name].site, place)
            )
        return entries

    def _top_level(self) -> set[str]:
        """The types that travel on their own: messages, and those that no other type holds."""
        snapshot = self.source_version
        if self.unchanged.issuperset(snapshot.schema.definitions):
            return set()
        held = {
            inner
            for name in snapshot.schema.definitions
            for inner in self.source.references(name)
            if inner != name
        }
        own = {
            d.id for d in snapshot.declared.values() if not isinstance(d.body, Json | Null | Const)
        }
        return {*snapshot.messages.values(), *(own - held)}

    def _entry(self, source: Definition, top_level: bool) -> tuple[str, bool]:
        name = self.counterpart(source.id)
        target = self.target.definitions.get(name) if name is not None else None
        if target is None or target.key is None:
            effect = replace(self.only_in_source(source.id, "type", source.place), type=source.type)
            refusal, effect = self.decide(replace(effect, options=("refuse",) * top_level))
            return self.node(source.id, [Entry(Refuse(refusal), (effect,))]), True
        old, new = (source, target) if self.upgrade else (target, source)
        function = self.position(_whole(source), _whole(target), new.id, new.place)
        if source.id in self.renames:
            summary, uses = f"was renamed from {old.key}", ((new.id, "renamed_from"),)
            effect = Effect(new.id, "type-renamed", summary, "decided", "renamed", new.place, uses)
            function = self.node(new.id, [Entry(delegate(function), (effect,))])
        # Free-form JSON and constants are spelled where they are used, and decided there.
        in_place = isinstance(source.body, Json | Null | Const)
        is_root = source.key == ids.ROOT and self.source_version.has_root
        return function, self.containment or is_root or not in_place

    def position(self, source: Type, target: Type, site: str, place: Place | None) -> str:
        entries = replacements(self, source, target, site, place)
        takes_null, keeps_null = (isinstance(t, Json | Null | Nullable) for t in (source, target))
        if takes_null and not keeps_null:
            entries += forbid_values(self, {NULL} - replaced_values(entries), site, place)
        if isinstance(source, Null):
            return self.node(site, entries)
        function = self.core(_inner(source), _inner(target), site, place)
        if not entries and (function == self._nothing or not takes_null):
            return function
        past_null = Choose(None, (), (_PASS_NULL, Case(ALWAYS, function)))
        step = past_null if takes_null and keeps_null else delegate(function)
        return self.node(site, [*entries, Entry(step)])

    def core(self, source: Type, target: Type, site: str, place: Place | None) -> str:
        if source == target and site not in self.rules.pairs and self._is_unchanged(source):
            return self._nothing
        if definition := self._deciding(source, target):
            site, place = definition.id.partition(REARRANGED)[0] or site, definition.place or place
        if (source, target, site) not in self._pairs:
            name = self._pairs[source, target, site] = self.node(site, [])
            self._pending.append((name, source, target, place))
        return self._pairs[source, target, site]

    def _is_unchanged(self, shape: Type) -> bool:
        return shape.id in self.unchanged if isinstance(shape, Ref) else not children(shape)

    def _deciding(self, source: Type, target: Type) -> Definition | None:
        """The definition after which this pair's changes are named, if not after their place."""
        sides = [(self.source, source), (self.target, target)]
        found = [
            schema.definitions[t.id]
            for schema, t in (sides[::-1] if self.upgrade else sides)
            if isinstance(t, Ref)
        ]
        if (
            isinstance(source, Ref)
            and isinstance(target, Ref)
            and self.counterpart(source.id) == target.id
        ):
            return found[0]
        bodies = [schema.resolve(shape)[0] for schema, shape in sides]
        has_fields = any(isinstance(body, Record | Tuple) for body in bodies)
        if not has_fields and not all(isinstance(b, Union | ListOf | MapOf) for b in bodies):
            return None
        if self.source.kinds(source).isdisjoint(self.target.kinds(target)) or Json() in bodies:
            return None
        unions = [d for d in found if isinstance(d.body, Union)]
        return next(iter(unions or [d for d in found if isinstance(d.body, Record | Tuple)]), None)

    def _convert(
        self, source: Type, target: Type, site: str, place: Place | None
    ) -> Iterator[Entry]:
        replaced = replacements(self, source, target, site, place)
        yield from replaced
        own, known = self.source.resolve(source)
        other, wanted = self.target.resolve(target)
        kinds = self.source.kinds(source) - {"null"}
        values = few_values(self, source)
        if not kinds:
            return
        if (
            values is not None
            and not isinstance(own, ListOf | MapOf)
            and (replaced or kinds & self.target.kinds(target))
        ):
            skipped = replaced_values(replaced)
            lacking = [
                v for v in values if v not in skipped and not self.target.accepts(target, v.data)
            ]
            yield from forbid_values(self, lacking, site, place)
            return
        if isinstance(other, Json):
            pass
        elif isinstance(own, Json):
            check = self.target.check_of(target)
            if not self.equivalence.same(self.source.check_of(source), check):
                yield narrowing(self, check, ids.aspect_id(site, "type"), "a narrower type", place)
            return
        elif isinstance(own, Union) or isinstance(other, Union):
            yield from UnionPlanner(self, target, site, place).entries(source)
            wanted = wanted if isinstance(other, Union) else ()
        elif kinds.isdisjoint(self.target.kinds(target)):
            change = ids.aspect_id(site, "number" if "fraction" in kinds else min(kinds))
            refusal, effect = self.decide(self.only_in_source(change, "branch", place))
            yield Entry(Refuse(refusal), (effect,))
            return
        elif isinstance(own, Record | MapOf) and isinstance(other, Record | MapOf):
            steps, rest = moved(self, _as_record(own), _as_record(other), site)
            renamed = isinstance(source, Ref) and target == Ref(self.renames.get(source.id, ""))
            yield from steps
            yield from record_entries(
                self, rest, _as_record(other), wanted, site, place, renamed=renamed
            )
        elif isinstance(own, ListOf | Tuple) and isinstance(other, ListOf | Tuple):
            known, wanted = (*known, *_lengths(own)), (*wanted, *_lengths(other))
            yield from self._items(_as_tuple(own), _as_tuple(other), wanted, site, place)
        else:
            known, wanted = (
                (self.source.check_of(own), *known),
                (self.target.check_of(other), *wanted),
            )
        if isinstance(other, Json) and not isinstance(own, Record | Union | Json):
            known = (self.source.check_of(own), *known)
        yield from require_checks(self, source, known, wanted, site, place)

    def _items(
        self, source: Tuple, target: Tuple, checks: Sequence[Check], site: str, place: Place | None
    ) -> Iterator[Entry]:
        length = max(len(source.items), len(target.items))
        for index in range(length):
            own, other = (
                t.items[index] if index < len(t.items) else t.rest for t in (source, target)
            )
            if own and other:
                yield Entry(OnItem(index, self.position(own, other, f"{site}[{index}]", place)))
        if source.rest and target.rest:
            items = site + ids.ITEM
            counted = any(c.op == "min_items" and c.args[0] > length for c in checks)
            function = self.position(source.rest, target.rest, items, place)
            yield self.holder(OnItems(length, function), items, "its list has minItems" * counted)


def _whole(definition: Definition) -> Type:
    body = definition.body
    return body if isinstance(body, Json | Null) and not definition.checks else definition.type


def _inner(shape: Type) -> Type:
    return shape.inner if isinstance(shape, Nullable) else shape


def _as_record(shape: Record | MapOf) -> Record:
    return shape if isinstance(shape, Record) else Record((), shape.value)


def _as_tuple(shape: ListOf | Tuple) -> Tuple:
    return shape if isinstance(shape, Tuple) else Tuple((), 0, shape.item)


def _lengths(shape: Shape) -> list[Check]:
    if not isinstance(shape, Tuple):
        return []
    checks = [call("min_items", shape.required)] if shape.required else []
    return checks if shape.rest else [*checks, call("max_items", len(shape.items))]
