"""Planning where either version has a union: which branch becomes which."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..ir import ids
from ..ir.checks import ALWAYS, Check, call, has_kind
from ..ir.overlap import Footprint
from ..ir.types import Branch, Json, Place, Record, Ref, Type, Union
from ..ir.values import in_order
from .context import Context
from .plan import Case, Choose, FirstOf, Refuse, delegate
from .sketch import Entry
from .values import few_values, forbid_values, narrowing, require_checks


@dataclass(frozen=True)
class _Option:
    """A branch of the target at any depth, with the checks of the unions around it."""

    type: Type
    label: str
    checks: tuple[Check, ...]
    is_union: bool


def _options(
    context: Context, target: Type, label: str, checks: tuple[Check, ...], seen: set[Type]
) -> Iterator[_Option]:
    if target in seen:
        return
    seen.add(target)
    body, own = context.target.resolve(target)
    yield _Option(target, label, checks, isinstance(body, Union))
    for branch in body.branches if isinstance(body, Union) else ():
        yield from _options(context, branch.type, branch.label, checks + own, seen)


class UnionPlanner:
    """Plans a source against a target, of which at least one is a union."""

    def __init__(self, context: Context, target: Type, site: str, place: Place | None) -> None:
        self._context, self._site, self._place = context, site, place
        body, _ = context.target.resolve(target)
        branches = body.branches if isinstance(body, Union) else (Branch(target),)
        seen: set[Type] = set()
        self._options = [o for b in branches for o in _options(context, b.type, b.label, (), seen)]
        self._by_type = {option.type: option for option in self._options}
        self._claimed: set[Type] = set()
        self._planned: dict[Type, str] = {}

    def entries(self, source: Type) -> list[Entry]:
        body, _ = self._context.source.resolve(source)
        if not isinstance(body, Union):
            return [Entry(delegate(self._branch(Branch(source), alone=True)))]
        if not self._context.containment:
            self._claimed |= {o.type for b in body.branches if (o := self._namesake(b.type))}
        functions = [(branch, self._branch(branch)) for branch in body.branches]
        by_tag = tuple((tag, function) for branch, function in functions for tag in branch.tags)
        cases = tuple(
            Case(
                self._context.in_source(
                    call("all_of", has_kind(branch.kinds), branch.guard or ALWAYS)
                ),
                function,
            )
            for branch, function in functions
            if branch.kinds
        )
        return [Entry(Choose(body.tag, by_tag, cases))]

    def _namesake(self, source: Type) -> _Option | None:
        name = self._context.counterpart(source.id) if isinstance(source, Ref) else None
        option = self._by_type.get(Ref(name)) if name is not None else None
        if option and self._context.target.kinds(option.type) & self._context.source.kinds(source):
            return option
        return None

    def _branch(self, branch: Branch, *, alone: bool = False) -> str:
        if branch.type not in self._planned:
            label = (
                branch.label or in_order(self._context.source.kinds(branch.type) or ["null"])[-1]
            )
            site = ids.aspect_id(self._site, label)
            entries = list(self._convert(branch, self._site if alone else site, site))
            self._planned[branch.type] = self._context.node(site, entries)
        return self._planned[branch.type]

    def _convert(self, branch: Branch, site: str, change: str) -> Iterator[Entry]:
        context, source = self._context, branch.type
        body, _ = context.source.resolve(source)
        kinds = context.source.kinds(source)
        if namesake := self._namesake(source):
            candidates = [namesake]
        elif isinstance(body, Union):
            yield from self.entries(source)
            return
        else:
            candidates = self._candidates(branch, isinstance(body, Record))
        if not candidates:
            refusal, effect = context.decide(context.only_in_source(change, "branch", self._place))
            yield Entry(Refuse(refusal), (effect,))
            return
        functions = [self._into(source, option, site) for option in candidates]
        if len(candidates) == 1:
            yield Entry(delegate(functions[0]))
            return
        accepted = call(
            "any_of",
            *(call("all_of", context.target.check_of(o.type), *o.checks) for o in candidates),
        )
        if (values := few_values(context, source)) is not None:
            lacking = [value for value in values if not context.target.passes(accepted, value.data)]
            yield from forbid_values(context, lacking, site, self._place)
        elif isinstance(body, Json) or kinds.isdisjoint({"object", "array"}) and len(kinds) > 1:
            yield narrowing(context, accepted, change, "another set of branches", self._place)
        else:
            refusal, effect = context.decide(context.only_in_source(change, "branch", self._place))
            yield Entry(FirstOf(tuple(functions), refusal), (effect,), quiet=True)

    def _into(self, source: Type, option: _Option, site: str) -> str:
        context = self._context
        function = context.core(source, option.type, site, self._place)
        around = list(require_checks(context, source, (), option.checks, site, self._place))
        return context.node(site, [Entry(delegate(function)), *around]) if around else function

    def _candidates(self, branch: Branch, is_record: bool) -> list[_Option]:
        context = self._context
        check = context.source.check_of(branch.type)

        def is_same(option: _Option) -> bool:
            return context.equivalence.same(check, context.target.check_of(option.type))

        twin = self._by_type.get(branch.type)
        if twin and not isinstance(twin.type, Ref) and is_same(twin):
            return [twin]
        own = context.source_prints.of(branch.type)
        prints = {o: context.target_prints.of(o.type) for o in self._options if not o.is_union}
        found = [option for option, other in prints.items() if own.kinds & other.kinds]
        if is_record:
            free = [o for o in found if o.type not in self._claimed]
            alike = (option for option in free if not _tagged_apart(own, prints[option]))
            found = [option for option in alike if not self._is_unrelated(branch.type, option.type)]
        if len(found) < 2:
            return found
        if twin := next(filter(is_same, found), None):
            return [twin]
        namesakes = [option for option in found if is_record and option.label == branch.label]
        return namesakes[:1] or sorted(
            found, key=lambda option: -self._shared_keys(branch.type, option.type)
        )

    def _is_unrelated(self, source: Type, target: Type) -> bool:
        """A named record that another cannot hold is a lost branch, not a set of lost fields."""
        context = self._context
        if context.containment or not isinstance(source, Ref):
            return False
        needed = {m.key for m in context.source.fields(source) if m.required and not m.default}
        declared = {member.key for member in context.target.fields(target)}
        is_named = context.source.definitions[source.id].key is not None
        return is_named and bool(declared) and not needed <= declared

    def _shared_keys(self, source: Type, target: Type) -> int:
        own = {member.key for member in self._context.source.fields(source)}
        return sum(member.key in own for member in self._context.target.fields(target))


def _tagged_apart(source: Footprint, target: Footprint) -> bool:
    """Whether two records hold different constants under one key, which makes them different
    things even if the rest of them could be converted."""
    return any(
        key in other.choices
        and {v for v in values if v.kind != "null"}.isdisjoint(other.choices[key])
        for own in source.outlines
        for other in target.outlines
        for key, values in own.choices.items()
        if len({v for v in values if v.kind != "null"}) == 1 or key in own.required
    )
