"""Planning where either version has a union.

A value is converted as the branch that its tag names. With no tag, an object or array is
converted as each branch that it fits, and any other value as the branch that a decoder picks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...ir import ids
from ...ir.checks import ALWAYS, Check, call, has_kind
from ...ir.types import Branch, Json, Ref, Type, Union
from ...ir.values import Kind, Value, in_order
from ..context import Context
from ..plan import Case, Choose, FirstOf, Merge, Part, Refuse, Require
from ..sites import Site
from ..sketch import Effect, Entry
from .branches import Matcher, Option
from .overlaps import are_singled_out, overlap_refusal, unambiguous
from .shapes import Resolved, resolved
from .telling import CONTAINERS, Alternatives, has_key
from .values import few_values, forbid_rounding, forbid_values, narrowing, require_checks


def union_entries(
    context: Context, source: Resolved, target: Resolved, site: Site
) -> Iterator[Entry]:
    own = Alternatives(context.source, context.source_prints, source)
    other = Alternatives(context.target, context.target_prints, target)
    planner = _Planner(context, Matcher(context, own.branches, other.branches), site)
    entry = planner.entry(own, is_singled_out=are_singled_out(own, other))
    if other.union is None:
        yield entry
        return
    yield from _newly_known_tags(context, own, other, site)
    yield from unambiguous(context, entry, own, other, planner.becomes, site)
    rest = [
        check for check in target.checks if not (own.exclusivity and check == other.exclusivity)
    ]
    yield from require_checks(context, source, rest, site)


def _newly_known_tags(
    context: Context, source: Alternatives, target: Alternatives, site: Site
) -> Iterator[Entry]:
    """A tag that the source keeps as unknown must not become a branch of the target's."""
    assert target.union
    fallback = source.union.fallback if source.union else None
    if not fallback or not target.union.fallback or not source.tag or source.tag != target.tag:
        return
    context.open_tags[fallback.type] = source.tag
    known = {tag for branch in source.branches for tag in branch.tags}
    for branch in target.branches:
        if tags := [Value.of(tag) for tag in branch.tags if tag not in known]:
            change = site.aspect(branch.label)
            reason = f"{context.destination} would read this as {change.id}, which it is not"
            kind, summary = context.by_direction(
                ("branch-added", "is new"), ("branch-removed", "was removed")
            )
            effect = Effect(change.id, kind, summary, "refused", reason, site.place)
            refusal, effect = context.decide(
                replace(effect, follows=True, is_explained=True), change
            )
            check = call("prop", source.tag, call("none_of", Check("among", tuple(tags))))
            yield Entry(Require(check, refusal), (effect,))


class _Planner:
    def __init__(self, context: Context, matcher: Matcher, site: Site) -> None:
        self._context, self._matcher, self._site = context, matcher, site
        self._functions: dict[Type, str] = {}
        self._targets: dict[Type, Type] = {}
        self.becomes: dict[Type, set[int]] = {}
        """The indexes of the target's branches that each source branch may become."""

    def entry(self, source: Alternatives, *, is_singled_out: bool = False) -> Entry:
        """With `is_singled_out`, just one branch's rough test passes a value with no tag."""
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
            if (kinds := set(b.kinds) - set(CONTAINERS))
        ]
        for kind, rivals in source.rivals.items():
            if rivals:
                cases.append(Case(has_kind([kind]), self._among(source, kind, is_singled_out)))
        entry = Entry(Choose(source.tag, by_tag, tuple(cases)))
        if source.tag is None or (fallback := source.union.fallback) is None:
            return entry
        known = Check("among", tuple(Value.of(tag) for tag, _ in by_tag))
        unknown = call(
            "all_of", has_key(source.tag), call("prop", source.tag, call("none_of", known))
        )
        others = Case(ALWAYS, context.node(self._site, [entry]))
        return Entry(Choose(None, (), (Case(unknown, self._function(fallback)), others)))

    def _among(self, source: Alternatives, kind: Kind, is_singled_out: bool) -> str:
        """The node for a value of this kind that has no tag."""
        context, rivals = self._context, source.rivals[kind]
        functions = [self._function(branch) for branch in rivals]
        if len(rivals) == 1:
            return functions[0]
        tests = [source.test(branch, kind) for branch in rivals]
        is_rough = source.is_rough(kind) and not is_singled_out
        if not is_rough and (source.exclusivity or source.are_apart(kind)):
            cases = tuple(map(Case, map(context.in_source, tests), functions))
            return context.node(self._site, [Entry(Choose(None, (), cases), exclusive=True)])
        is_lost = [not self.becomes[branch.type] for branch in rivals]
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

    def _function(self, branch: Branch, *, alone: bool = False) -> str:
        context = self._context
        if branch.type not in self._functions:
            label = branch.label or in_order(context.source.kinds(branch.type) or ["null"])[-1]
            change = replace(self._site.aspect(label), mapped=self._site.mapped)
            self.becomes[branch.type] = set()
            entries = list(self._convert(branch, self._site if alone else change, change))
            self._functions[branch.type] = context.node(change, entries)
        return self._functions[branch.type]

    def _convert(self, branch: Branch, site: Site, change: Site) -> Iterator[Entry]:
        context, source = self._context, branch.type
        own = resolved(context.source, source)
        if namesake := self._matcher.namesake(source):
            candidates = [namesake]
        elif isinstance(own.body, Union):
            yield self.entry(Alternatives(context.source, context.source_prints, own))
            inner = (self.becomes.get(b.type, set()) for b in own.body.branches)
            self.becomes[source] = set().union(*inner)
            return
        else:
            candidates = self._matcher.candidates(branch)
        self.becomes[source] = {option.top for option in candidates}
        if candidates:
            self._targets[source] = candidates[0].type
        functions = tuple(self._into(own, option, site) for option in candidates)
        if len(functions) == 1:
            yield context.applying(functions[0])
            return
        checks = (call("all_of", context.target.check_of(o.type), *o.checks) for o in candidates)
        accepted, kinds = call("any_of", *checks), context.source.kinds(source)
        is_mixed = isinstance(own.body, Json) or kinds.isdisjoint(CONTAINERS) and len(kinds) > 1
        values = few_values(context, source)
        if values is not None and (candidates or site.mapped):
            lacking = (value for value in values if not context.target.passes(accepted, value.data))
            yield from forbid_values(context, [v for v in lacking if v not in site.mapped], site)
        elif candidates and is_mixed:
            yield narrowing(context, accepted, change, "another set of branches")
            yield from forbid_rounding(context, own.body, (o.type for o in candidates), site)
        else:
            yield self._lost(source, functions, change)

    def _lost(self, source: Type, tries: tuple[str, ...], change: Site) -> Entry:
        """A branch that goes with its whole type is decided by that type's rule too."""
        context = self._context
        name = source.id if isinstance(source, Ref) else ""
        if (whole := name.removesuffix("@other")) != name and whole in context.lineage.splits:
            change = Site.of(whole, change.place).aspect("other")
        effect = context.only_in_source(change, "branch")
        is_gone = name and context.counterpart(name) not in context.target.definitions
        if is_gone and (name in context.top_level or name in context.rules.rules):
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
