"""The least that a converter must test to tell a union's branches apart, in a valid message."""

from collections.abc import Sequence
from dataclasses import replace

from ...ir.checks import ALWAYS, NEVER, Check, call, conjuncts, has_kind
from ...ir.overlap import Footprints, all_disjoint, witness
from ...ir.schema import Schema
from ...ir.types import Branch, Nullable, Record, Type, Union
from ...ir.values import Kind, Value, in_order
from .shapes import Resolved
from .values import is_exclusivity

CONTAINERS: tuple[Kind, ...] = ("array", "object")
_FEW = 16
"""Among more branches than this, none is compared with each other one."""


def has_key(key: str) -> Check:
    return call("all_of", has_kind(["object"]), call("required", key))


class Alternatives:
    """One version's union, or its one type as a union of that alone."""

    def __init__(self, schema: Schema, prints: Footprints, shape: Resolved) -> None:
        self._schema, self._prints = schema, prints
        self.union = shape.body if isinstance(shape.body, Union) else None
        alone = Branch(shape.type, kinds=in_order(schema.kinds(shape.type) - {"null"}))
        self.branches = self.union.branches if self.union else (alone,)
        self.tag = self.union.tag if self.union else None
        self.exclusivity = next(filter(is_exclusivity, shape.checks if self.union else ()), None)
        """The check that a value fits only one branch, if their shapes do not ensure that."""
        self.rivals = {k: [b for b in self.branches if k in b.kinds] for k in CONTAINERS}
        """The branches that an array, or an object with no tag, can be."""
        self._types = {k: [b.type for b in rivals] for k, rivals in self.rivals.items()}
        required = [{m.key for m in schema.fields(t) if m.required} for t in self._types["object"]]
        self._shared = set.intersection(*required) if required else set()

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
            return _rough_test(self._schema, branch.type, self._types[kind], self._shared)
        return _exact_test(self._schema, self._prints, branch.type, self._types[kind])

    def was(self, branch: Branch, kind: Kind) -> Check:
        """Whether a valid value, with or without its tag, fits the branch."""
        if self.union is None:
            return ALWAYS
        is_rival = kind in branch.kinds
        untagged = self.test(branch, kind) if is_rival else self._schema.check_of(branch.type)
        if self.tag is None or not branch.tags:
            return untagged
        tagged = call("prop", self.tag, Check("among", tuple(map(Value.of, branch.tags))))
        return call("if_else", has_key(self.tag), tagged, untagged)

    def singled_out(self) -> Check:
        """Passes an object that has its tag, or that only one branch's rough test passes."""
        tests = tuple(self.test(branch, "object") for branch in self.rivals["object"])
        return call("any_of", call("required", self.tag), Check("one_of", tests))


def _exact_test(schema: Schema, prints: Footprints, own: Type, rivals: Sequence[Type]) -> Check:
    """Of the objects or arrays that fit some of `rivals`, passes just those that fit `own`."""
    whole = schema.check_of(own)
    if len(rivals) > _FEW or not isinstance(schema.resolve(own)[0], Record):
        return whole
    (outline,) = prints.of(own).outlines
    proofs: list[Check] = []
    needed: set[Check] = set()
    parts = _conjuncts(schema, own)
    for rival in (rival for rival in rivals if rival != own):
        found = [witness(outline, other) for other in prints.of(rival).outlines]
        if all(found):
            proofs += filter(None, found)
        else:
            needed |= set(parts) - set(_conjuncts(schema, rival))
    if len(needed) > len(parts) - 2:
        return whole
    return call("all_of", *proofs, *(part for part in parts if part in needed))


def _conjuncts(schema: Schema, shape: Type) -> tuple[Check, ...]:
    body, checks = schema.resolve(shape)
    return conjuncts([schema.check_of(body), *checks])


def _rough_test(schema: Schema, own: Type, rivals: Sequence[Type], shared: set[str]) -> Check:
    """Passes every object that fits `own`, and few others, without looking inside its fields.

    It is for a union's values that lack their tag, which are too rare to be worth every check.
    All of `rivals` require the keys in `shared`.
    """
    body, _ = schema.resolve(own)
    if not isinstance(body, Record):
        return schema.check_of(own)
    required = {member.key for member in body.fields if member.required}
    keys = tuple(member.key for member in body.fields)
    checks = [call("required", *sorted(required - shared))]
    checks.append(ALWAYS if body.extra else call("other_props", keys, (), NEVER))
    others = [schema.fields(rival) for rival in rivals] if len(rivals) <= _FEW else []
    alike = [m for fields in others if required <= {m.key for m in fields} for m in fields]
    for member in body.fields:
        kinds = schema.kinds(Nullable(member.type) if member.null_is_absent else member.type)
        if any(m.key == member.key and not schema.kinds(m.type) <= kinds for m in alike):
            checks.append(call("prop", member.key, has_kind(kinds)))
    return call("all_of", *checks)
