"""Planning for the types that apply under a condition: `then`, `else`, `dependentSchemas`, and
the branches of an `anyOf` or `oneOf` that only refine one type.

Lowering has merged each with the type around it. So each whose condition holds converts the
whole value, and the type around them does only where none holds.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...ir import ids
from ...ir.checks import ALWAYS, NEVER, Check, call, conjuncts, matches
from ...ir.schema import Schema
from ...ir.types import Json, Ref, Type, Union
from ...ir.values import Value
from ..context import Context
from ..implication import assuming, with_keys
from ..plan import Expect, Expectation, Merge, Part, Require
from ..sites import Site
from ..sketch import Effect, Entry
from .keys import BY_KEY
from .maps import mapped_pairs
from .overlaps import overlap_refusal
from .shapes import Resolved, applied_type, resolved, without_null
from .values import after_converting, narrowing_effect, renamed_keys, require_checks

Shapes = Callable[[Resolved, Resolved, Site], Iterator[Entry]]


@dataclass(frozen=True)
class _Conditional:
    keyword: str
    """ "then", "else", or "branch", whose condition is to fit its type."""
    when: Check
    type: Type


_Pair = tuple[_Conditional | None, _Conditional | None]
_Mapped = Mapping[str, Mapping[Value, Value]]


def _split(schema: Schema, shape: Resolved) -> tuple[Resolved, list[_Conditional], list[Check]]:
    """A type without its conditional types; those; and the checks that choose among branches."""
    kinds = schema.kinds(shape.type) - {"null"}
    rest, found, choices = [], [], []
    for check in shape.checks:
        if check.op == "if_else":
            test, *outcomes = check.args
            test = assuming(test, kinds)
            for at, keyword in enumerate(("then", "else")):
                if own := applied_type(schema, outcomes[at]):
                    when = test if keyword == "then" else call("none_of", test)
                    found.append(_Conditional(keyword, when, _narrowed(schema, own, shape)))
                    outcomes[at] = ALWAYS
            rest.append(call("if_else", check.args[0], *outcomes))
        elif branches := _branches(schema, check):
            found += [_Conditional("branch", c, _narrowed(schema, t, shape)) for c, t in branches]
            choices.append(check)
        else:
            rest.append(check)
    return replace(shape, checks=conjuncts(rest)), found, choices


def _branches(schema: Schema, check: Check) -> list[tuple[Check, Type]]:
    """A union's own `oneOf` is a check too, but its branches are no refinements."""
    options = check.args if check.op in ("any_of", "one_of") else (check,)
    types = ((option, applied_type(schema, option)) for option in options)
    return [(option, own) for option, own in types if own and _is_refinement(without_null(own))]


def _is_refinement(shape: Type) -> bool:
    return isinstance(shape, Ref) and ids.parts(shape.id)[-1].startswith(("@anyOf", "@oneOf"))


def _narrowed(schema: Schema, shape: Type, owner: Resolved) -> Type:
    """A schema with no `type` is a union of all kinds, of which only the owner's can occur."""
    shape = without_null(shape)
    body, checks = schema.resolve(shape)
    if isinstance(body, Union) and not checks and not isinstance(owner.body, Union):
        kinds = schema.kinds(owner.type)
        fitting = [branch.type for branch in body.branches if schema.kinds(branch.type) & kinds]
        return fitting[0] if len(fitting) == 1 else shape
    return shape


def with_conditions(
    context: Context, source: Resolved, target: Resolved, site: Site, shapes: Shapes
) -> Iterator[Entry]:
    """`shapes` plans two types that have no conditional types."""
    yield from _unfollowed(context, source, site)
    own, sources, own_choices = _split(context.source, source)
    other, targets, choices = _split(context.target, target)
    if not sources and (not targets or isinstance(source.body, Json)):
        yield from shapes(source, target, site)
        return
    planner = _Conditions(context, own, other, site, shapes)
    yield planner.entry(sources, targets)
    for check in choices:
        yield _choice(context, check, own_choices, site)
    rest = [check for check in other.checks if check.op not in (*BY_KEY, "contains")]
    yield from require_checks(context, own, rest, site)


def _unfollowed(context: Context, source: Resolved, site: Site) -> Iterator[Entry]:
    """Refuses the values of changed types that apply in a way which no step can follow, as under
    an `unevaluatedProperties` that depends on conditions."""

    def forbidden(name: str) -> Check:
        return matches(name) if name in context.lineage.unchanged else NEVER

    def without_changed(check: Check) -> Check:
        op, args = check.op, check.args
        if op in ("prop", "other_props", "items_from"):
            return call(op, *args[:-1], args[-1].substitute(forbidden))
        if op == "if_else":
            return call(op, args[0], *map(without_changed, args[1:]))
        return call(op, *map(without_changed, args)) if op in ("all_of", "any_of") else check

    for check in (check for check in source.checks if check.op not in BY_KEY):
        if (stricter := without_changed(check)) != check:
            change = site.aspect("unevaluated")
            reason = f"no converter can tell the types of what {site.id} leaves unevaluated"
            summary = "holds a type that changed, where no converter can follow"
            effect = Effect(change.id, "unfollowed", summary, "refused", reason, site.place)
            refusal, effect = context.decide(effect, change)
            yield Entry(Require(context.in_source(stricter), refusal), (effect,))


def _choice(context: Context, check: Check, sources: Sequence[Check], site: Site) -> Entry:
    """The converted value must still fit some branch, or exactly one."""
    word = "oneOf" if check.op == "one_of" else "anyOf"
    change, what = site.aspect(word), f"its {word} condition"
    if any((own.op, len(own.args)) == (check.op, len(check.args)) for own in sources):
        effect = after_converting(context, change, f"{what} on branches", follows=True)
    else:
        effect = narrowing_effect(context, change, what)
    refusal, effect = context.decide(effect, change)
    recheck = check if context.equivalence.is_among(check, sources) else None
    return Entry(Require(context.in_target(check), refusal), (effect,), recheck=recheck)


class _Conditions:
    def __init__(
        self, context: Context, source: Resolved, target: Resolved, site: Site, shapes: Shapes
    ) -> None:
        self._context, self._site, self._shapes = context, site, shapes
        self._source, self._target = source, target
        self._keys = renamed_keys(context, site)
        self._source_keys = {target: source for source, target in self._keys.items()}

    def entry(self, sources: list[_Conditional], targets: list[_Conditional]) -> Entry:
        """Converts the value, and refuses it if that turns one of the target's conditions."""
        context, site, pairs = self._context, self._site, self._paired(sources, targets)
        expectations: list[Expectation] = []
        at_risk, is_changed = {}, False
        for own, other in pairs:
            if other is None or other.keyword == "branch":
                continue
            before = self._when(own, other)
            if own and not self._is_alike(own, other):
                is_changed = True
            for now, earlier in ((other.when, before), (_not(other.when), _not(before))):
                if own is None or self._is_same(own.when, other.when):
                    at_risk[len(expectations)] = now
                expectations.append(Expectation(context.in_target(now), earlier))
        change = site.aspect("if")
        if is_changed:
            effect = narrowing_effect(context, change, "its if condition")
        else:
            effect = after_converting(context, change, "its choice of branch", follows=True)
        refusal, effect = context.decide(effect, change)
        step = Expect(context.node(site, [self._merge(pairs)]), tuple(expectations), refusal)
        return Entry(step, (effect,), at_risk=at_risk, renamed=self._keys)

    def _merge(self, pairs: Sequence[_Pair]) -> Entry:
        context, site = self._context, self._site
        parts = tuple(Part(self._when(*pair), self._function(*pair)) for pair in pairs)
        types = tuple(((a or self._source).type, b.type if b else None) for a, b in pairs)
        base = context.node(site, list(self._shapes(self._source, self._target, site)))
        refusal, effect = overlap_refusal(context, site, is_new=False)
        return Entry(Merge(parts, base, refusal), (effect,), parts=types)

    def _is_same(self, own: Check, other: Check, values: _Mapped | None = None) -> bool:
        renamed = with_keys(own, self._context.source, self._keys, values)
        return self._context.equivalence.same(renamed, other)

    def _is_alike(self, own: _Conditional, other: _Conditional) -> bool:
        """Whether two conditions are the same, as they are or once `map` rules are applied."""
        context, values = self._context, {}
        for key in (part.args[0] for part in other.when.walk() if part.op == "prop"):
            newer = context.by_direction(key, self._source_keys.get(key, key))
            pairs = mapped_pairs(context, self._site.at_key(newer))
            values[key] = dict(context.by_age(pair.old, pair.new) for pair in reversed(pairs))
        return self._is_same(own.when, other.when) or self._is_same(own.when, other.when, values)

    def _when(self, own: _Conditional | None, other: _Conditional | None) -> Check:
        """The condition, as put to the value before it is converted."""
        context = self._context
        if own:
            return context.in_source(own.when)
        assert other
        return context.in_target(with_keys(other.when, context.target, self._source_keys))

    def _paired(self, sources: list[_Conditional], targets: list[_Conditional]) -> list[_Pair]:
        """By their conditions, and those that are left in order, if they are as many."""
        pairs: list[_Pair] = []
        left, free = [], list(targets)
        for own in sources:
            alike = (other for other in free if other.keyword == own.keyword)
            same = next((o for o in alike if self._is_alike(own, o)), None)
            if same:
                free.remove(same)
                pairs.append((own, same))
            else:
                left.append(own)
        if [own.keyword for own in left] == [other.keyword for other in free]:
            return [*pairs, *zip(left, free, strict=True)]
        return [*pairs, *((own, None) for own in left), *((None, other) for other in free)]

    def _function(self, own: _Conditional | None, other: _Conditional | None) -> str:
        context = self._context
        if own and other:
            return context.pair(own.type, other.type, self._site)
        source = resolved(context.source, own.type) if own else self._source
        target = resolved(context.target, other.type) if other else self._target
        site = context.entered(source.type, target.type, self._site)
        return context.node(
            site, list(with_conditions(context, source, target, site, self._shapes))
        )


def _not(check: Check) -> Check:
    is_negation = check.op == "none_of" and len(check.args) == 1
    return check.args[0] if is_negation else call("none_of", check)
