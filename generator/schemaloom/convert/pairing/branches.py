"""Which branch of the target's union each branch of the source becomes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...ir.checks import Check
from ...ir.overlap import Footprint
from ...ir.types import Branch, Json, ListOf, MapOf, Record, Ref, Type, Union, children
from ..context import Context
from ..sites import Site
from .shapes import alias_chain
from .values import renamed_keys

_FEW = 8
"""Among more records than this, a branch is compared only with those that share a rare key."""
_MOST_TRIES = 4
_SHARES = 840
"""Divisible by each number up to `_FEW`."""


@dataclass(frozen=True)
class Option:
    """A branch of the target at any depth, with the checks of the unions around it."""

    type: Type
    label: str
    top: int
    """The index of the outermost branch that it is in."""
    checks: tuple[Check, ...]
    is_union: bool
    is_fallback: bool


def _options(
    context: Context, branch: Branch, top: int, checks: tuple[Check, ...], seen: set[Type]
) -> Iterator[Option]:
    if branch.type in seen:
        return
    seen.add(branch.type)
    body, own = context.target.resolve(branch.type)
    yield Option(branch.type, branch.label, top, checks, isinstance(body, Union), branch.fallback)
    for inner in body.branches if isinstance(body, Union) else ():
        yield from _options(context, inner, top, checks + own, seen)


class Matcher:
    def __init__(
        self, context: Context, sources: Sequence[Branch], targets: Sequence[Branch]
    ) -> None:
        self._context = context
        seen: set[Type] = set()
        options = [o for at, b in enumerate(targets) for o in _options(context, b, at, (), seen)]
        self._by_type = {option.type: option for option in options}
        self._by_name: dict[str, Option] = {}
        for option in options:
            for definition in alias_chain(context.target, option.type):
                self._by_name.setdefault(definition.id, option)
        self._by_name |= {o.type.id: o for o in options if isinstance(o.type, Ref)}
        named = [self.namesake(branch.type) for branch in sources]
        claimed = {option.type for option in named if option}
        self._leaves = [option for option in options if not option.is_union]
        self._free = [o for o in self._leaves if o.type not in claimed]
        records = [o for o in self._free if context.target.fields(o.type)]
        unnamed = [b for b, o in zip(sources, named, strict=True) if not o]
        self._are_enough = sum(bool(context.source.fields(b.type)) for b in unnamed) >= len(records)
        self._by_key: dict[str, list[Option]] = {}
        for option in records:
            for key in self._keys(option):
                self._by_key.setdefault(key, []).append(option)
        self._others = [o for o in self._free if not context.target.fields(o.type)]
        self._is_large = len(records) > _FEW

    def namesake(self, source: Type) -> Option | None:
        """The option of the same name or, for a list or map, of the same spelling."""
        context = self._context
        if children(source) and source in self._by_type:
            return self._by_type[source]
        for definition in alias_chain(context.source, source):
            option = self._by_name.get(context.counterpart(definition.id) or "")
            if option and context.target.kinds(option.type) & context.source.kinds(source):
                return option
        return None

    def _keys(self, option: Option) -> set[str]:
        """A record's keys, and those that its rules say it has in the source."""
        keys = {member.key for member in self._context.target.fields(option.type)}
        if isinstance(option.type, Ref):
            keys |= renamed_keys(self._context, Site.of(option.type.id)).keys()
        return keys

    def candidates(self, branch: Branch) -> list[Option]:
        """The options to try for a branch with no namesake, the most likely first."""
        context, source = self._context, branch.type
        own = context.source_prints.of(source)

        def is_same(option: Option) -> bool:
            return context.are_same(source, option.type)

        twin = self._by_type.get(source)
        if twin and not isinstance(source, Ref) and is_same(twin):
            return [twin]
        if not isinstance(context.source.resolve(source)[0], Record):
            found = [o for o in self._leaves if own.kinds & context.target.kinds(o.type)]
            if twin := next(filter(is_same, found), None):
                return [twin]
            # A free-form branch would take the value with none of its type's rules applied.
            is_container = own.kinds <= {"array", "object"}
            typed = [o for o in found if is_container and o in self._free and self._is_typed(o)]
            return typed or found
        scores = self._scores(source)
        pool = [*(o for o, _ in scores.most_common(_FEW)), *self._others]
        found = [
            o for o in (pool if self._is_large else self._free) if self._may_become(branch, own, o)
        ]
        if len(found) < 2:
            return found
        if twin := next((o for o in found if is_same(o) or o.label == branch.label), None):
            return [twin]
        found = [option for option in found if scores[option]] or found
        found.sort(key=lambda option: -scores[option])
        # Where no branch was split in two, one that is plainly the most alike is the one.
        if len(found) > 1 and self._are_enough and scores[found[0]] > scores[found[1]]:
            return found[:1]
        return found[:_MOST_TRIES] if self._is_large else found

    def _is_typed(self, option: Option) -> bool:
        body, _ = self._context.target.resolve(option.type)
        return body not in (Json(), ListOf(Json()), MapOf(Json()))

    def _scores(self, source: Type) -> Counter[Option]:
        """A shared key counts for less, the more records have it."""
        scores: Counter[Option] = Counter()
        keys = {member.key for member in self._context.source.fields(source)}
        if isinstance(source, Ref):
            keys |= set(renamed_keys(self._context, Site.of(source.id)).values())
        for key in sorted(keys):
            holders = self._by_key.get(key, [])
            if len(holders) <= _FEW:
                scores.update(dict.fromkeys(holders, _SHARES // max(len(holders), 1)))
        return scores

    def _may_become(self, branch: Branch, own: Footprint, option: Option) -> bool:
        other = self._context.target_prints.of(option.type)
        # A branch that the target knows nothing of is lost, even if its tag would be kept.
        if "object" not in other.kinds or option.is_fallback and branch.tags:
            return False
        return not _tagged_apart(own, other) and not self._is_unrelated(branch.type, option)

    def _is_unrelated(self, source: Type, option: Option) -> bool:
        """A named record that another cannot hold is a lost branch, not a set of lost fields."""
        schema = self._context.source
        if not isinstance(source, Ref) or schema.definitions[source.id].key is None:
            return False
        needed = {m.key for m in schema.fields(source) if m.required and not m.default}
        declared = self._keys(option)
        return bool(declared) and not needed <= declared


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
