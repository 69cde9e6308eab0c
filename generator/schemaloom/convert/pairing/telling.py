"""The least that a converter must test to tell a union's branches apart, in a valid message."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...ir.checks import ALWAYS, NEVER, Check, call, conjuncts, has_kind
from ...ir.overlap import Footprints, all_disjoint, are_disjoint, witness
from ...ir.schema import Schema
from ...ir.types import Branch, Json, Nullable, Record, Type, Union
from ...ir.values import Kind, Value, in_order
from ..implication import Equivalence
from .shapes import Resolved
from .values import is_exclusivity

CONTAINERS: tuple[Kind, ...] = ("array", "object")
_FEW = 40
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
        self._exact = _Exact(schema, prints, self._types["object"])
        self._tests: dict[tuple[Type, Kind], Check] = {}

    def are_apart(self, kind: Kind) -> bool:
        prints = [self._prints.of(shape) for shape in self._types[kind]]
        return all_disjoint([replace(p, kinds=frozenset([kind]), values=None) for p in prints])

    def is_rough(self, kind: Kind) -> bool:
        return self.tag is not None and kind == "object"

    def test(self, branch: Branch, kind: Kind) -> Check:
        """Whether a valid value of this kind, with no tag, fits the branch."""
        if (branch.type, kind) not in self._tests:
            self._tests[branch.type, kind] = self._test(branch, kind)
        return self._tests[branch.type, kind]

    def _test(self, branch: Branch, kind: Kind) -> Check:
        if len(self._types[kind]) < 2:
            return ALWAYS
        if kind == "array":
            return self._schema.check_of(branch.type)
        if self.is_rough(kind):
            return _rough_test(self._schema, branch.type, self._types[kind], self._shared)
        return self._exact.test(branch.type)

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


class _Exact:
    """Of the objects that fit some of a union's branches, passes just those that fit one."""

    def __init__(self, schema: Schema, prints: Footprints, branches: Sequence[Type]) -> None:
        self._schema, self._prints = schema, prints
        self._leaves = list(dict.fromkeys(leaf for b in branches for leaf in self._flat(b)))
        self._same = Equivalence(schema, schema, frozenset(schema.definitions)).same

    def _flat(self, shape: Type) -> Iterator[Type]:
        body, checks = self._schema.resolve(shape)
        if isinstance(body, Union) and not checks:
            yield from (leaf for branch in body.branches for leaf in self._flat(branch.type))
        elif "object" in self._schema.kinds(shape):
            yield shape

    def test(self, own: Type) -> Check:
        if len(self._leaves) > _FEW:
            return self._schema.check_of(own)
        leaves = list(self._flat(own))
        rivals = [leaf for leaf in self._leaves if leaf not in leaves]
        return call("any_of", *(self._of_leaf(leaf, rivals) for leaf in leaves))

    def _of_leaf(self, own: Type, rivals: Sequence[Type]) -> Check:
        body, checks = self._schema.resolve(own)
        if not isinstance(body, Record):
            return self._schema.check_of(own)
        (outline,) = self._prints.of(own).outlines
        parts = conjuncts([self._schema.check_of(body), *checks])
        proofs: list[Check] = []
        needed: set[Check] = set()
        for rival in rivals:
            found = [witness(outline, other) for other in self._prints.of(rival).outlines]
            if all(found):
                proofs += filter(None, found)
            elif (key := self._telling_key(body, rival)) is not None:
                needed.update(part for part in parts if part.op == "prop" and part.args[0] == key)
            else:
                needed.update(self._open_questions([p for p in parts if p not in needed], rival))
        if len(needed) == len(parts) - 1:
            return self._schema.check_of(own)
        return call("all_of", *proofs, *(part for part in parts if part in needed))

    def _telling_key(self, own: Record, rival: Type) -> str | None:
        """A key that the rival requires, with a value that `own` never has there."""
        required = {m.key: m.type for m in self._schema.fields(rival) if m.required}
        for member in (m for m in own.fields if m.key in required and not m.null_is_absent):
            if are_disjoint(self._prints.of(member.type), self._prints.of(required[member.key])):
                return member.key
        return None

    def _open_questions(self, parts: Sequence[Check], rival: Type) -> Iterator[Check]:
        """The checks that an object of another type might fail."""
        body, _ = self._schema.resolve(rival)
        record = body if isinstance(body, Record) else Record((), Json())
        fields = {member.key: member for member in record.fields}
        for part in parts:
            if part.op == "prop" and (member := fields.get(part.args[0])):
                shape = Nullable(member.type) if member.null_is_absent else member.type
                passes = self._same(part.args[1], self._schema.check_of(shape))
            elif part.op == "prop":
                passes = record.extra is None
            elif part.op == "required":
                passes = all(key in fields and fields[key].required for key in part.args)
            elif part.op == "other_props":
                passes = record.extra is None and fields.keys() <= set(part.args[0])
            else:
                passes = part == has_kind(["object"])
            if not passes:
                yield part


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
