"""The valid samples of one definition, as values of that definition."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..ir.checks import ALWAYS, Check, call
from ..ir.codec import Codec, FaultError, branch_for
from ..ir.schema import Schema
from ..ir.types import (
    Branch,
    Definition,
    Enum,
    Field,
    Json,
    ListOf,
    MapOf,
    Nullable,
    Record,
    Ref,
    Shape,
    String,
    Tuple,
    Union,
)
from ..ir.values import DataPath, Value
from .choices import negation
from .history import FirstVersions, arrivals, eras, oldest_first
from .plain import Builder
from .scalars import Seed
from .solver import NONE, Solver

Sample = tuple[str, Any]

UNDECLARED = "x-undeclared"


def holding(path: DataPath, check: Check) -> Check:
    """Passes a value that has something at the path, which passes the check."""
    for step in reversed(path):
        if isinstance(step, str):
            parts = call("has_kind", "object"), call("required", step), call("prop", step, check)
        else:
            parts = (
                call("has_kind", "array"),
                call("min_items", step + 1),
                call("item", step, check),
            )
        check = call("all_of", *parts)
    return check


def put(tree: Any, path: DataPath, value: Any) -> Any:
    if not path:
        return value
    step = path[0]
    inner = put(tree[step], path[1:], value) if len(path) > 1 else value
    return (
        tree | {step: inner} if isinstance(step, str) else [*tree[:step], inner, *tree[step + 1 :]]
    )


class _RememberingCodec(Codec):
    """Reads each object once for a type, since samples share their parts."""

    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self._read: dict[tuple[str, int, int], tuple[Any, Any]] = {}

    def read(self, shape: Shape, data: Any, path: DataPath = ()) -> Any:
        if type(data) is not dict or not isinstance(shape, Ref):
            return super().read(shape, data, path)
        key = shape.id, id(data), len(path)
        if key not in self._read:
            # The data is kept, so that no other object gets its id.
            self._read[key] = data, super().read(shape, data, path)
        return self._read[key][1]


class Sampler:
    """A sample spells out one definition, and holds only the minimal values of the others. So a
    new optional field changes the samples of its own type alone."""

    def __init__(self, schema: Schema, since: FirstVersions) -> None:
        self.schema, self._since = schema, since
        preferred = oldest_first(schema, since)
        self.codec = _RememberingCodec(schema)
        self._solver = Solver(preferred)
        self._builder = Builder(preferred, self._solver)
        self._typical: dict[tuple[Shape, Seed], Any] = {}

    def find(self, shape: Shape, seed: Seed, *checks: Check) -> Any:
        if not checks:
            return self._builder.build(shape, seed)
        return self._solver.find(call("all_of", self.schema.check_of(shape), *checks), seed)

    def minimal(self, definition: Definition) -> Any:
        return self.find(Ref(definition.id), seed_of(definition))

    def placed(self, definition: Definition, base: Any, path: DataPath, value: Any) -> Any:
        """A value of the definition with `value` at the path, and else like `base` if it can be."""
        if value is NONE:
            return NONE
        whole = put(base, path, value)
        if len(path) == 1 and not definition.checks and isinstance(definition.body, Record):
            return whole
        with suppress(FaultError):
            self.codec.read(Ref(definition.id), whole)
            return whole
        wanted = holding(path, Check("among", (Value.of(value),)))
        return self.find(Ref(definition.id), seed_of(definition), wanted) if path else NONE

    def typical(self, shape: Shape, seed: Seed) -> Any:
        """A value that shows what the place is for: not null, and not an empty list or map."""
        if (value := self._typical.get((shape, seed), NONE)) is NONE:
            value = self._typical[shape, seed] = self._make_typical(shape, seed)
        return value

    def _make_typical(self, shape: Shape, seed: Seed) -> Any:
        if isinstance(shape, Nullable):
            value = self.typical(shape.inner, seed)
            return None if value is NONE else value
        body, checks = self.schema.resolve(shape)
        value = NONE
        match body:
            case Json():
                value = {seed.name: [seed.number, "text", None]}
            case ListOf(item) if (inner := self.typical(item, seed)) is not NONE:
                value = [inner]
            case MapOf(entry) if (inner := self.typical(entry, seed)) is not NONE:
                value = {"key": inner}
        if value is not NONE and all(self.schema.passes(check, value) for check in checks):
            return value
        if isinstance(body, ListOf | MapOf):
            size = call("min_items" if isinstance(body, ListOf) else "min_properties", 1)
            value = self.find(shape, seed, size)
            return self.find(shape, seed) if value is NONE else value
        return self.find(shape, seed)

    def field_value(self, member: Field) -> Any:
        """Not the default if it can be helped, since converters treat the default apart."""
        value = self.typical(member.type, Seed(member.key))
        if value is not NONE and member.default and Value.of(value) == member.default:
            return self.typical(member.type, Seed(member.key, 1))
        return value

    def _with_field(self, definition: Definition, base: Any, member: Field) -> Any:
        whole = self.placed(definition, base, (member.key,), self.field_value(member))
        return self._with_key(definition, member.key) if whole is NONE else whole

    def _with_key(self, definition: Definition, key: str) -> Any:
        return self.find(Ref(definition.id), seed_of(definition), holding((key,), ALWAYS))

    def slots(self, definition: Definition, base: Any) -> Iterator[tuple[Shape, DataPath, Any]]:
        """Each type directly inside a definition, its path, and a value of the whole with it."""
        seed = seed_of(definition)
        match body := definition.body:
            case Record(fields, extra):
                for member in fields:
                    yield member.type, (member.key,), self._with_field(definition, base, member)
                if extra and extra != Json() and all(m.key != UNDECLARED for m in fields):
                    value = self.typical(extra, seed)
                    yield (
                        extra,
                        (UNDECLARED,),
                        self.placed(definition, base, (UNDECLARED,), value),
                    )
            case Tuple(items, _, rest):
                values: list[Any] = []
                for at, item in enumerate([*items, *filter(None, [rest])]):
                    values.append(self.typical(item, Seed(seed.name, at)))
                    if values[-1] is NONE:
                        break
                    yield (
                        item,
                        (at,),
                        self.placed(definition, [*values, *base[at + 1 :]], (at,), values[-1]),
                    )
            case Union(branches):
                for branch in branches:
                    yield branch.type, (), self._of_branch(definition, body, branch)
            case Enum():
                pass
            case _:
                yield body, (), self.typical(Ref(definition.id), seed)

    def _of_branch(self, definition: Definition, union: Union, branch: Branch) -> Any:
        """A value for which decoders pick this branch, unless earlier branches take them all."""
        seed, own = seed_of(definition), Ref(definition.id)
        value = self.typical(branch.type, seed)
        tagged = []
        if union.tag is not None and branch.tags and isinstance(value, dict):
            value = value if union.tag in value else {union.tag: branch.tags[0], **value}
            tagged = [call("required", union.tag)]
        if value is NONE or (
            branch_for(self.schema, union, value) is branch
            and (not definition.checks or self.schema.accepts(own, value))
        ):
            return value
        earlier = union.branches[: union.branches.index(branch)]
        rivals = [b.guard or call("has_kind", *b.kinds) for b in earlier if b.kinds and not tagged]
        found = self.find(branch.type, seed, *definition.checks, *tagged, negation(*rivals))
        return self.find(branch.type, seed, *definition.checks) if found is NONE else found

    def valid(self, definition: Definition, base: Any) -> Iterator[Sample]:
        """Some may be NONE, and some may repeat: the name that says most comes first."""
        match definition.body:
            case Record() as record:
                yield "minimal", base
                yield from self._of_record(definition, record, base)
            case Enum(members) as enum:
                yield from ((f"member {member.data}", member.data) for member in members)
                if enum.open:
                    yield "unknown member", unknown_member(enum)
            case Union(branches) as union:
                for branch in branches:
                    value = self._of_branch(definition, union, branch)
                    yield f"branch {branch.label}", value
                    for tag in branch.tags[1:] if isinstance(value, dict) else ():
                        yield f"tag {tag}", self.placed(definition, value, (str(union.tag),), tag)
            case _:
                yield "minimal", base
                wholes = [
                    whole for _, _, whole in self.slots(definition, base) if whole is not NONE
                ]
                yield "full", wholes[-1] if wholes else NONE
        for regex in (check.args[0] for check in definition.checks if check.op == "pattern_props"):
            if (key := self.find(String(), Seed("key"), call("pattern", regex))) is not NONE:
                yield f"with {key}", self._with_key(definition, key)

    def _of_record(self, definition: Definition, record: Record, base: Any) -> Iterator[Sample]:
        # A later field comes by itself too, since in the full sample one refusal hides the rest.
        apart = arrivals(definition.id, record, self._since)
        for part, fields in eras(definition.id, record, self._since):
            typical = {member.key: self.field_value(member) for member in fields}
            if record.extra:
                typical.setdefault(UNDECLARED, self.typical(record.extra, Seed("extra")))
            yield f"full{part}", (full := self._with_most(definition, base, typical))
            apart += [member for member in fields if member.key not in full]
            nulls = {m.key: None for m in fields if self._takes_null(m)}
            yield f"nulls{part}", self._with_most(definition, base, nulls)
            defaults = {m.key: m.default.data for m in fields if m.default}
            yield f"defaults{part}", self._with_most(definition, base, defaults)
        for member in apart:
            yield f"with {member.key}", self._with_field(definition, base, member)

    def _takes_null(self, member: Field) -> bool:
        return member.null_is_absent or "null" in self.schema.kinds(member.type)

    def _with_most(self, definition: Definition, base: Any, values: dict[str, Any]) -> Any:
        """`base` with as many of these fields as the definition's checks allow together."""

        def fits(whole: dict[str, Any]) -> bool:
            return all(self.schema.passes(check, whole) for check in definition.checks)

        values = {key: value for key, value in values.items() if value is not NONE}
        if fits(base | values):
            return base | values
        for key, value in values.items():
            base = base | {key: value} if fits(base | {key: value}) else base
        return base


def unknown_member(enum: Enum) -> Any:
    last = max(member.data for member in enum.values)
    return last + ("?" if isinstance(last, str) else 1)


def seed_of(definition: Definition) -> Seed:
    return Seed(definition.name or "value")
