"""Planning where either version has a union.

A value is converted as the branch that its tag names. With no tag, an object or array is
converted as each branch that it fits, and any other value as the branch that a decoder picks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...ir import ids
from ...ir.checks import ALWAYS, Check, call, has_kind
from ...ir.overlap import Footprints, all_disjoint
from ...ir.schema import Schema
from ...ir.types import Branch, Json, Ref, Type, Union
from ...ir.values import Kind, Value, in_order
from ..context import Context
from ..plan import Case, Choose, Expect, Expectation, FirstOf, Merge, Part, Refuse, Require
from ..sites import Site
from ..sketch import Entry
from .branches import Matcher, Option
from .overlaps import Reading, expectations, newly_overlap, overlap_effect, overlap_refusal
from .shapes import Resolved, resolved
from .telling import exact_test, rough_test
from .values import few_values, forbid_values, is_exclusivity, narrowing, require_checks

_CONTAINERS: tuple[Kind, ...] = ("array", "object")


def union_entries(
    context: Context, source: Resolved, target: Resolved, site: Site
) -> Iterator[Entry]:
    sources, targets = (
        _Side(context.source, context.source_prints, source),
        _Side(context.target, context.target_prints, target),
    )
    planner = _Planner(context, Matcher(context, sources.branches, targets.branches), site)
    entry = planner.entry(sources)
    if not isinstance(target.body, Union):
        yield entry
        return
    readings = list(planner.readings(sources, targets))
    is_new = targets.tag is None and newly_overlap(context, readings)
    yield _expecting(context, entry, readings, targets, site, is_new=is_new)
    was_exclusive = any(map(is_exclusivity, source.checks))
    for check in target.checks:
        if was_exclusive and is_exclusivity(check):
            yield _still_exclusive(context, check, source, targets, site, is_new=is_new)
        else:
            yield from require_checks(context, source, [check], site)


class _Side:
    """One version's union, or its one type as a union of that alone."""

    def __init__(self, schema: Schema, prints: Footprints, shape: Resolved) -> None:
        self._schema, self._prints = schema, prints
        self.union = shape.body if isinstance(shape.body, Union) else None
        alone = Branch(shape.type, kinds=in_order(schema.kinds(shape.type) - {"null"}))
        self.branches = self.union.branches if self.union else (alone,)
        self.tag = self.union.tag if self.union else None
        self.is_exclusive = bool(self.union) and any(map(is_exclusivity, shape.checks))
        self.rivals = {k: [b for b in self.branches if k in b.kinds] for k in _CONTAINERS}
        self._types = {k: [b.type for b in rivals] for k, rivals in self.rivals.items()}

    def are_apart(self, kind: Kind) -> bool:
        prints = [self._prints.of(shape) for shape in self._types[kind]]
        return all_disjoint([replace(p, kinds=frozenset([kind]), values=None) for p in prints])

    def is_rough(self, kind: Kind) -> bool:
        return self.tag is not None and kind == "object"

    def test(self, branch: Branch, kind: Kind) -> Check:
        """Whether a valid value of this kind, with no tag, fits the branch."""
        if len(self._types[kind]) < 2:
            return ALWAYS
        if self.is_rough(kind):
            return rough_test(self._schema, branch.type, self._types[kind])
        return exact_test(self._schema, self._prints, branch.type, self._types[kind])


def _has_key(key: str) -> Check:
    return call("all_of", has_kind(["object"]), call("required", key))


def _expecting(
    context: Context,
    entry: Entry,
    readings: list[Reading],
    target: _Side,
    site: Site,
    *,
    is_new: bool,
) -> Entry:
    if not readings or target.is_exclusive:
        return entry
    found, at_risk = expectations(context, readings)
    if target.tag is not None:
        found.insert(0, Expectation(_has_key(target.tag), ALWAYS, last=True))
        at_risk = {at + 1: check for at, check in at_risk.items()}
    refusal, effect = overlap_refusal(context, site, is_new=is_new)
    effect = replace(effect, is_explained=any(not reading.sources for reading in readings))
    step = Expect(context.node(site, [entry]), tuple(found), refusal)
    return Entry(step, (effect,), at_risk=at_risk)


def _still_exclusive(
    context: Context, check: Check, source: Resolved, target: _Side, site: Site, *, is_new: bool
) -> Entry:
    change, is_same = site.aspect("oneOf"), context.equivalence.is_among(check, source.checks)
    effect = replace(
        overlap_effect(context, change, is_new=is_new), kind="broken", is_explained=not is_same
    )
    tested = check
    if target.tag is not None and check.op == "if_else":
        tests = [target.test(branch, "object") for branch in target.rivals["object"]]
        if all(set(branch.kinds) <= {"object"} for branch in target.branches):
            tested = call("if_else", check.args[0], ALWAYS, Check("one_of", tuple(tests)))
        effect = replace(effect, detail=f"{effect.detail}: give it its {target.tag}")
    refusal, effect = context.decide(effect, change)
    step = Require(context.in_target(tested), refusal)
    return Entry(step, (effect,), recheck=check if is_same else None)


class _Planner:
    def __init__(self, context: Context, matcher: Matcher, site: Site) -> None:
        self._context, self._matcher, self._site = context, matcher, site
        self._functions: dict[Type, str] = {}
        self._targets: dict[Type, Type] = {}
        self._becomes: dict[Type, set[int]] = {}
        """The indexes of the target's branches that each source branch may become."""

    def entry(self, source: _Side) -> Entry:
        context = self._context
        if source.union is None:
            return context.applying(self._function(source.branches[0], alone=True))
        by_tag = tuple((tag, self._function(b)) for b in source.branches for tag in b.tags)
        cases = [
            Case(
                context.in_source(call("all_of", has_kind(kinds), b.guard or ALWAYS)),
                self._function(b),
            )
            for b in source.branches
            if (kinds := set(b.kinds) - set(_CONTAINERS))
        ]
        for kind, rivals in source.rivals.items():
            if rivals:
                cases.append(Case(has_kind([kind]), self._among(source, kind)))
        entry = Entry(Choose(source.tag, by_tag, tuple(cases)))
        if source.tag is None or (fallback := source.union.fallback) is None:
            return entry
        known = Check("among", tuple(Value.of(tag) for tag, _ in by_tag))
        unknown = call(
            "all_of", _has_key(source.tag), call("prop", source.tag, call("none_of", known))
        )
        others = Case(ALWAYS, context.node(self._site, [entry]))
        return Entry(Choose(None, (), (Case(unknown, self._function(fallback)), others)))

    def _among(self, source: _Side, kind: Kind) -> str:
        """The node for a value of this kind that has no tag."""
        context, rivals = self._context, source.rivals[kind]
        functions = [self._function(branch) for branch in rivals]
        if len(rivals) == 1:
            return functions[0]
        tests = [source.test(branch, kind) for branch in rivals]
        is_rough = source.is_rough(kind)
        if not is_rough and (source.is_exclusive or source.are_apart(kind)):
            cases = tuple(map(Case, map(context.in_source, tests), functions))
            return context.node(self._site, [Entry(Choose(None, (), cases), exclusive=True)])
        is_lost = [not self._becomes[branch.type] for branch in rivals]
        entries = []
        if any(is_lost) and not is_rough:
            picks = [branch.guard or ALWAYS for branch in rivals]
            refusing = [f if lost else None for f, lost in zip(functions, is_lost, strict=True)]
            entries.append(
                Entry(Choose(None, (), tuple(map(Case, map(context.in_source, picks), refusing))))
            )
            tests = self._with_keys_of_their_own(rivals, tests, is_lost)
        parts = tuple(map(Part, map(context.in_source, tests), functions))
        refusal, effect = overlap_refusal(context, self._site, is_new=False)
        types = tuple((b.type, self._targets.get(b.type)) for b in rivals)
        entries.append(Entry(Merge(parts, None, refusal), (effect,), parts=types, rough=is_rough))
        return context.node(self._site, entries)

    def _with_keys_of_their_own(
        self, rivals: Sequence[Branch], tests: Sequence[Check], is_lost: Sequence[bool]
    ) -> list[Check]:
        """A lost branch that a value merely fits too matters only for keys that no other reads."""
        schema = self._context.source
        readers: dict[str, list[Check]] = {}
        for at, branch in enumerate(rivals):
            for member in () if is_lost[at] else schema.fields(branch.type):
                readers.setdefault(member.key, []).append(tests[at])
        found, kept = list(tests), len(rivals) - sum(is_lost)
        for at in (at for at, lost in enumerate(is_lost) if lost):
            unread = [
                call(
                    "all_of", call("required", key), call("none_of", *others) if others else ALWAYS
                )
                for key in (member.key for member in schema.fields(rivals[at].type))
                if len(others := readers.get(key, [])) < kept
            ]
            found[at] = call("all_of", call("any_of", *unread), tests[at])
        return found

    def readings(self, source: _Side, target: _Side) -> Iterator[Reading]:
        context = self._context
        index = {branch.type: at for at, branch in enumerate(target.branches)}
        for kind, rivals in target.rivals.items():
            if len(rivals) < 2 or target.are_apart(kind):
                continue
            origins: dict[int, list[tuple[Type, Check]]] = {}
            for branch in source.branches:
                for at in self._becomes.get(branch.type, ()):
                    origins.setdefault(at, []).append(
                        (branch.type, self._was(source, branch, kind))
                    )
            for branch in rivals:
                sources = origins.get(index[branch.type], [])
                fits = target.test(branch, kind)
                picks = fits if target.is_rough(kind) else branch.guard or ALWAYS
                if target.is_rough(kind):
                    now, before = (
                        fits,
                        [
                            source.test(b, kind)
                            for b in source.rivals[kind]
                            if b.type in dict(sources)
                        ],
                    )
                else:
                    now, before = (
                        context.target.check_of(branch.type),
                        [context.source.check_of(t) for t, _ in sources],
                    )
                is_same = any(context.equivalence.same(own, now) for own in before)
                picks = call("all_of", has_kind([kind]), picks)
                yield Reading(branch, picks, fits, sources, now if is_same else None)

    def _was(self, source: _Side, branch: Branch, kind: Kind) -> Check:
        """Whether a valid value of the source fitted this branch."""
        if source.union is None:
            return ALWAYS
        untagged = (
            source.test(branch, kind)
            if kind in branch.kinds
            else self._context.source.check_of(branch.type)
        )
        if source.tag is None or not branch.tags:
            return untagged
        tagged = call("prop", source.tag, Check("among", tuple(map(Value.of, branch.tags))))
        return call("if_else", _has_key(source.tag), tagged, untagged)

    def _function(self, branch: Branch, *, alone: bool = False) -> str:
        context = self._context
        if branch.type not in self._functions:
            label = branch.label or in_order(context.source.kinds(branch.type) or ["null"])[-1]
            change = replace(self._site.aspect(label), mapped=self._site.mapped)
            self._becomes[branch.type] = set()
            entries = list(self._convert(branch, self._site if alone else change, change))
            self._functions[branch.type] = context.node(change, entries)
        return self._functions[branch.type]

    def _convert(self, branch: Branch, site: Site, change: Site) -> Iterator[Entry]:
        context, source = self._context, branch.type
        own = resolved(context.source, source)
        if namesake := self._matcher.namesake(source):
            candidates = [namesake]
        elif isinstance(own.body, Union):
            yield self.entry(_Side(context.source, context.source_prints, own))
            inner = (self._becomes.get(b.type, set()) for b in own.body.branches)
            self._becomes[source] = set().union(*inner)
            return
        else:
            candidates = self._matcher.candidates(branch)
        self._becomes[source] = {option.top for option in candidates}
        if candidates:
            self._targets[source] = candidates[0].type
        functions = tuple(self._into(own, option, site) for option in candidates)
        if len(functions) == 1:
            yield context.applying(functions[0])
            return
        checks = (call("all_of", context.target.check_of(o.type), *o.checks) for o in candidates)
        accepted, kinds = call("any_of", *checks), context.source.kinds(source)
        is_mixed = isinstance(own.body, Json) or kinds.isdisjoint(_CONTAINERS) and len(kinds) > 1
        values = few_values(context, source)
        if values is not None and (candidates or site.mapped):
            lacking = (value for value in values if not context.target.passes(accepted, value.data))
            yield from forbid_values(context, [v for v in lacking if v not in site.mapped], site)
        elif candidates and is_mixed:
            yield narrowing(context, accepted, change, "another set of branches")
        else:
            yield self._lost(source, functions, change)

    def _lost(self, source: Type, tries: tuple[str, ...], change: Site) -> Entry:
        """A branch that goes with its whole type is decided by that type's rule too."""
        context = self._context
        effect = context.only_in_source(change, "branch")
        name = source.id if isinstance(source, Ref) else ""
        is_gone = name and context.counterpart(name) not in context.target.definitions
        if is_gone and context.source.definitions[name].key is not None:
            change = change.also(ids.parts(name))
            if name in context.top_level and not context.deciding_rule(change):
                own = Site.of(name, context.source.definitions[name].place)
                effect = replace(context.only_in_source(own, "type"), options=("refuse",))
        refusal, effect = context.decide(effect, change)
        step = FirstOf(tries, refusal) if tries else Refuse(refusal)
        return Entry(step, (effect,), quiet=True)

    def _into(self, source: Resolved, option: Option, site: Site) -> str:
        context = self._context
        function = context.pair(source.type, option.type, site)
        around = list(require_checks(context, replace(source, checks=()), option.checks, site))
        return context.node(site, [context.applying(function), *around]) if around else function
