"""A set of definitions, and the questions that can be asked of a type among them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..base.findings import Finding
from .checks import NEVER, Check, Regex, call, has_kind, matches
from .evaluate import Evaluator
from .formats import CHECKED_FORMATS
from .types import (
    Boolean,
    Checked,
    Const,
    Definition,
    Enum,
    Field,
    Integer,
    Json,
    ListOf,
    MapOf,
    Null,
    Nullable,
    Number,
    Record,
    Ref,
    Shape,
    String,
    Tuple,
    Union,
    checks_in,
    walk,
)
from .values import ALL_KINDS, Kind

_KINDS: dict[type, frozenset[Kind]] = {
    Json: ALL_KINDS,
    Null: frozenset(["null"]),
    Boolean: frozenset(["boolean"]),
    Integer: frozenset(["integer"]),
    Number: frozenset(["integer", "fraction"]),
    String: frozenset(["string"]),
    ListOf: frozenset(["array"]),
    Tuple: frozenset(["array"]),
    MapOf: frozenset(["object"]),
    Record: frozenset(["object"]),
}
_IS_NULL = has_kind(["null"])
_NO_REGEXES: tuple[Regex, ...] = ()


class Schema:
    def __init__(
        self, definitions: Mapping[str, Definition], validators: Mapping[str, Check] | None = None
    ) -> None:
        self.definitions = definitions
        self.unnamed_validators = validators or {}
        """Checks that are too large or too recursive to spell in place, and have no model."""
        self._validators: dict[str, Check] = {}
        self._kinds: dict[str, frozenset[Kind]] = {}
        self.passes = Evaluator(self.validator).passes

    def resolve(self, shape: Shape) -> tuple[Shape, tuple[Check, ...]]:
        """The shape behind references and checks, and the checks that were met on the way."""
        checks: tuple[Check, ...] = ()
        while isinstance(shape, Ref | Checked):
            if isinstance(shape, Ref):
                definition = self.definitions[shape.id]
                shape, checks = definition.body, checks + definition.checks
            else:
                checks, shape = checks + shape.checks, shape.inner
        return shape, checks

    def fields(self, shape: Shape) -> tuple[Field, ...]:
        """Those of a record, and none for any other type."""
        body, _ = self.resolve(shape)
        return body.fields if isinstance(body, Record) else ()

    def kinds(self, shape: Shape) -> frozenset[Kind]:
        """The kinds of value that a shape may accept."""
        if known := _KINDS.get(type(shape)):
            return known
        match shape:
            case Const(value) | Enum((value, *_)):
                return frozenset([value.kind])
            case Nullable(inner):
                return self.kinds(inner) | _KINDS[Null]
            case Union(branches, _):
                return frozenset().union(*(self.kinds(branch.type) for branch in branches))
            case Ref(name) if name in self._kinds:
                return self._kinds[name]
        body, checks = self.resolve(shape)
        kinds = self.kinds(body)
        for check in checks:
            if check.op == "has_kind" or check == NEVER:
                kinds = kinds.intersection(check.args)
            elif check.op == "among":
                kinds = kinds.intersection(value.kind for value in check.args)
        if isinstance(shape, Ref):
            self._kinds[shape.id] = kinds
        return kinds

    def accepts(self, shape: Shape, data: Any) -> bool:
        return self.passes(self.check_of(shape), data)

    def validator(self, name: str) -> Check:
        """The check that `matches(name)` stands for."""
        if name in self.unnamed_validators:
            return self.unnamed_validators[name]
        if name not in self._validators:
            definition = self.definitions[name]
            whole = call("all_of", self.check_of(definition.body), *definition.checks)
            self._validators[name] = whole
        return self._validators[name]

    def check_of(self, shape: Shape) -> Check:
        """A check that passes exactly the values which the shape accepts."""
        parts: list[Check] = []
        match shape:
            case Ref(name):
                return matches(name)
            case Const(value):
                return Check("among", (value,))
            case Enum(values, open=False):
                return Check("among", values)
            case Nullable(inner):
                return _or_null(self.check_of(inner))
            case Checked(inner, checks):
                return call("all_of", self.check_of(inner), *checks)
            case Union(branches, _):
                return call("any_of", *(self.check_of(branch.type) for branch in branches))
            case String(name) if name in CHECKED_FORMATS:
                parts = [call("has_format", name)]
            case ListOf(item):
                parts = [call("items_from", 0, self.check_of(item))]
            case MapOf(inner):
                parts = [call("other_props", (), _NO_REGEXES, self.check_of(inner))]
            case Tuple(items, required, rest):
                parts = [call("min_items", required)] if required else []
                parts += [call("item", at, self.check_of(item)) for at, item in enumerate(items)]
                parts += [call("items_from", len(items), self.check_of(rest) if rest else NEVER)]
            case Record(fields, extra):
                parts = [call("required", *(member.key for member in fields if member.required))]
                for member in fields:
                    check = self.check_of(member.type)
                    check = _or_null(check) if member.null_is_absent else check
                    parts.append(call("prop", member.key, check))
                keys = tuple(member.key for member in fields)
                others = self.check_of(extra) if extra else NEVER
                parts.append(call("other_props", keys, _NO_REGEXES, others))
        return call("all_of", has_kind(self.kinds(shape)), *parts)

    def references(self, name: str) -> list[str]:
        """The definitions and validators that one of them names directly."""
        definition = self.definitions.get(name)
        checks = checks_in(definition) if definition else [self.unnamed_validators[name]]
        parts = walk(definition.body) if definition else []
        return [part.id for part in parts if isinstance(part, Ref)] + [
            part.args[0].name for check in checks for part in check.walk() if part.op == "matches"
        ]

    def closure(self, names: Iterable[str]) -> set[str]:
        found = set(names)
        pending = list(found)
        while pending:
            fresh = set(self.references(pending.pop())) - found
            found |= fresh
            pending.extend(fresh)
        return found


def _or_null(check: Check) -> Check:
    if check.op == "has_kind":
        return has_kind({*check.args, "null"})
    return call("any_of", _IS_NULL, check)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One version of a protocol."""

    version: str
    schema: Schema
    tag: str | None = None
    """The field that tells one message from another, if the protocol has one."""
    messages: Mapping[str, str] = field(default_factory=dict)
    """The id of the record that each value of the tag stands for."""
    warnings: tuple[Finding, ...] = ()
    lower_again: Callable[[], Schema] | None = None
    """Gives the schema for converters, where that differs."""

    @cached_property
    def for_converters(self) -> "Snapshot":
        """The same types, and what bindings have no use for: each definition's `bases`, integer
        formats as bounds, and a definition for each type that is applied through a check."""
        if self.lower_again is None:
            return self
        return Snapshot(self.version, self.lower_again(), self.tag, self.messages)

    @cached_property
    def declared(self) -> dict[str, Definition]:
        """The definitions that users can name, by key. The root, `#`, is always there."""
        return {d.key: d for d in self.schema.definitions.values() if d.key is not None}

    @property
    def has_root(self) -> bool:
        """Whether the root is a type of its own, and not just a holder of definitions."""
        root = self.declared["#"]
        return root.body != Json() or bool(root.checks) or len(self.declared) == 1
