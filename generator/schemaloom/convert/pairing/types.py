"""Finds the pairs of types, and hands each to the module for its shape."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...ir import ids
from ...ir.checks import ALWAYS, has_kind
from ...ir.types import (
    Definition,
    Json,
    ListOf,
    MapOf,
    Null,
    Nullable,
    Record,
    Ref,
    Tuple,
    Type,
    Union,
)
from ...ir.values import NULL
from ..context import Context
from ..plan import Case, Choose, Refuse
from ..sides import Lineage, VersionStep
from ..sites import Site
from ..sketch import NOTHING, Effect, Entry, Node
from ..travel import top_level
from .conditions import with_conditions
from .lists import list_entries
from .maps import replacements
from .moves import object_entries
from .reshaping import reshaped, reshaping_rule
from .shapes import Resolved, alias_chain, resolved, without_null
from .unions import union_entries
from .values import (
    few_values,
    forbid_rounding,
    forbid_values,
    narrowing,
    require_checks,
    scalar_checks,
)

_PASS_NULL = Case(has_kind(["null"]), None)


class Pairing(Context):
    def __init__(self, lineage: Lineage, earlier: Sequence[VersionStep], *, upgrade: bool) -> None:
        super().__init__(lineage, earlier, upgrade=upgrade)
        self._pairs: dict[tuple[Type, Type, Site], str] = {}
        self._pending: deque[tuple[str, Type, Type, Site]] = deque()

    def sketch(self) -> dict[str, str]:
        """Fills `nodes`, and gives the node of each declared type, by its key."""
        declared = self.source_version.declared
        self.top_level = top_level(self)
        entries = {key: self._entry(self.source.definitions[d.id]) for key, d in declared.items()}
        while self._pending:
            name, source, target, site = self._pending.popleft()
            self.nodes[name].entries.extend(self._convert(source, target, site))
        return entries

    def _entry(self, source: Definition) -> str:
        site = Site.of(source.id, source.place)
        if self.upgrade and source.id in self.lineage.splits:
            return self.pair(source.type, Ref(f"{source.id}@split"), site)
        target = self.target.definitions.get(self.counterpart(source.id) or "")
        if target is None or target.key is None:
            effect = replace(self.only_in_source(site, "type"), types=(source.type, None))
            options = ("refuse",) if source.id in self.top_level else ()
            refusal, effect = self.decide(replace(effect, options=options), site)
            return self.node(site, [Entry(Refuse(refusal), (effect,))])
        old, new = self.by_age(source, target)
        site = Site.of(new.id, new.place)
        function = self.pair(_whole(source), _whole(target), site)
        if old.id not in self.lineage.renames:
            return function
        summary, uses = f"was renamed from {old.key}", ((new.id, "renamed_from"), (new.id, "when"))
        effect = Effect(new.id, "type-renamed", summary, "decided", "renamed", new.place, uses)
        return self.node(site, [replace(self.applying(function), effects=(effect,))])

    def pair(self, source: Type, target: Type, site: Site) -> str:
        entries, site = replacements(self, source, target, site)
        takes_null, keeps_null = (isinstance(t, Json | Null | Nullable) for t in (source, target))
        if takes_null and not keeps_null:
            entries += forbid_values(self, {NULL} - site.mapped, site)
        if isinstance(source, Null):
            return self.node(site, entries)
        function = self._not_null(without_null(source), without_null(target), site)
        if not entries and (function == NOTHING or not takes_null):
            return function
        if not (takes_null and keeps_null):
            return self.node(site, [*entries, self.applying(function)])
        past_null = Choose(None, (), (_PASS_NULL, Case(ALWAYS, function)))
        return self.node(site, [*entries, Entry(past_null)])

    def _not_null(self, source: Type, target: Type, site: Site) -> str:
        if reshaping_rule(self, source, target, site) is None:
            if source == target and self.is_unchanged(source) and not self._is_ruled(site):
                return NOTHING
            site = self.entered(source, target, site)
        if (source, target, site) not in self._pairs:
            name = self._pairs[source, target, site] = str(len(self.nodes))
            self.nodes[name] = Node(site.id)
            self._pending.append((name, source, target, site))
        return self._pairs[source, target, site]

    def _is_ruled(self, site: Site) -> bool:
        """Whether a rule reaches inside an inline type by way of this place."""
        return any("".join(path) in self.lineage.ruled for path in site.lookups)

    def entered(self, source: Type, target: Type, site: Site) -> Site:
        sources, targets = alias_chain(self.source, source), alias_chain(self.target, target)
        if not sources and not targets:
            return site
        olds, news = self.by_age(sources, targets)
        known = {self.lineage.renames.get(name, name) for d in olds for name in (d.id, *d.bases)}
        shared = [name for d in news for name in (d.id, *d.bases) if name in known]
        own = next((d for d in reversed(news) if d.id in known), None)
        if own is None and sources and targets and sources[0].key and targets[0].key:
            self.replaced_types.add((sources[0].id, targets[0].id))
        own = own or self._deciding(source, target, [*news[-1:], *olds[-1:]])
        if own is not None:
            site = _site_of(own, [d.id for d in news if d.key is not None], site)
        bases = tuple(dict.fromkeys(name for name in shared if not _is_placeless(name)))
        return replace(site.also(*map(ids.parts, bases)), bases=bases)

    def _deciding(self, source: Type, target: Type, found: list[Definition]) -> Definition | None:
        """The definition after which two different types' changes are named, if not their place."""
        bodies = [self.source.resolve(source)[0], self.target.resolve(target)[0]]
        has_fields = any(isinstance(body, Record | Tuple) for body in bodies)
        if not has_fields and not all(isinstance(b, Union | ListOf | MapOf) for b in bodies):
            return None
        if self.source.kinds(source).isdisjoint(self.target.kinds(target)) or Json() in bodies:
            return None
        unions = [d for d in found if isinstance(d.body, Union)]
        return next(iter(unions or [d for d in found if isinstance(d.body, Record | Tuple)]), None)

    def _convert(self, source: Type, target: Type, site: Site) -> Iterator[Entry]:
        replaced, site = replacements(self, source, target, site)
        yield from replaced
        if rule := reshaping_rule(self, source, target, site):
            yield from reshaped(self, rule, source, target, site)
            return
        own, other = resolved(self.source, source), resolved(self.target, target)
        kinds = self.source.kinds(source) - {"null"}
        values = None if isinstance(own.body, ListOf | MapOf) else few_values(self, source)
        if values is not None and (site.mapped or kinds & self.target.kinds(target)):
            lacking = (v for v in values if not self.target.accepts(target, v.data))
            yield from forbid_values(self, [v for v in lacking if v not in site.mapped], site)
        elif kinds:
            yield from with_conditions(self, own, other, site, self._shapes)

    def _shapes(self, source: Resolved, target: Resolved, site: Site) -> Iterator[Entry]:
        """Converts what two types hold, and requires the target's checks."""
        own, other = source.body, target.body
        kinds = self.source.kinds(source.type) - {"null"}
        types = (source.type, target.type)
        if isinstance(other, Json):
            if not isinstance(own, Record | Union | Json):
                source = scalar_checks(self.source, source)
            yield from require_checks(self, source, target.checks, site)
            yield from forbid_rounding(self, own, [other], site)
        elif isinstance(own, Json):
            if not self.are_same(source.type, target.type):
                check = self.target.check_of(target.type)
                yield narrowing(self, check, site.aspect("type"), "a narrower type")
        elif isinstance(own, Union) or isinstance(other, Union):
            yield from union_entries(self, source, target, site)
        elif kinds.isdisjoint(self.target.kinds(target.type)):
            change = site.aspect("number" if "fraction" in kinds else min(kinds))
            effect = replace(self.only_in_source(change, "branch"), types=types)
            refusal, effect = self.decide(effect, change)
            yield Entry(Refuse(refusal), (effect,))
        elif isinstance(own, Record | MapOf) and isinstance(other, Record | MapOf):
            yield from object_entries(self, source, target, site)
        elif isinstance(own, ListOf | Tuple) and isinstance(other, ListOf | Tuple):
            yield from list_entries(self, source, target, site)
        else:
            wanted = scalar_checks(self.target, target, like=own).checks
            yield from require_checks(self, scalar_checks(self.source, source), wanted, site)
            yield from forbid_rounding(self, own, [other], site)


def _site_of(own: Definition, aliases: list[str], site: Site) -> Site:
    """A named type is a place of its own. An inline one stays under the way that led to it."""
    path, place = ids.parts(own.id), own.place or site.place
    if _is_placeless(own.id) and own.id not in site.inside:
        return replace(site, inside=site.inside | {own.id}, place=place)
    if path in site.lookups and own.key is None:
        return site
    fresh = Site(path, tuple(map(ids.parts, aliases)), place=place).also(path)
    is_same_place = path in site.lookups
    return replace(fresh, applied=site.applied, mapped=site.mapped) if is_same_place else fresh


def _is_placeless(name: str) -> bool:
    return any(piece.startswith("@") for piece in ids.parts(name))


def _whole(definition: Definition) -> Type:
    body = definition.body
    return body if isinstance(body, Json | Null) and not definition.checks else definition.type
