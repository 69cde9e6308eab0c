"""The view of `decoders.ts`: one function of straight-line checks for each definition."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...ir import types as ir
from ...ir.checks import Check
from ...ir.values import KINDS
from ..layout import Doc
from . import code, escapes
from .code import array, call, conditional, declaration, literal, members, signature, statement
from .functions import Arm, Function, switch
from .names import reader_name
from .syntax import CHECKS, MODELS, READERS
from .types import Types

_SCALARS = {ir.Json: "json", ir.Null: "nothing", ir.Boolean: "boolean", ir.Number: "number"}
_FORMATS = {"date-time": "dateTime", "date": "date", "uuid": "uuid"}
_INLINED = ("rt.string", "rt.boolean", "rt.integer", "rt.number")
_PROTOTYPE = escapes.INHERITED | {"__proto__"} | {
    f"__{verb}{side}etter__" for verb in ("define", "lookup") for side in "GS"
}  # fmt: skip
_PARAMETERS = ("value: unknown", "depth: number")


class Decoders:
    def __init__(self, types: Types) -> None:
        self._binding, self._types = types.binding, types
        self._scope, self._checks, self._use = types.scope, types.checks, types.syntax.use

    def view(self) -> dict[str, Any]:
        enums, functions = [], []
        for definition in self._binding.definitions:
            if isinstance(definition.body, ir.Enum) and not definition.checks:
                left = f"export const {self._name(definition.id)}"
                enums.append(declaration(left, self._reader(definition.body)))
            else:
                functions += self._functions(definition)
        if enums or functions:
            # Readers are spelled with plain text, and this imports their module.
            self._use(READERS["Fields"])
        return {
            "enums": enums,
            "validators": self._checks.take_validators(),
            "functions": functions,
        }

    def _name(self, definition: str) -> str:
        return reader_name(self._types.names[definition])

    def _functions(self, definition: ir.Definition) -> list[Function]:
        name, body = self._types.names[definition.id], definition.body
        result = "" if self._types.in_place(definition.id) else self._use(MODELS[name])
        public = signature(f"export function {reader_name(name)}", _PARAMETERS, result)
        if not isinstance(body, ir.Record | ir.Union | ir.Tuple):
            return [self._delegating(public, name, self._reader(body), definition.checks)]
        if not definition.checks:
            return [self._structured(public, name, body)]
        shape = self._scope.name(f"read {name} shape")
        inner = self._structured(signature(f"function {shape}", _PARAMETERS, result), name, body)
        return [inner, self._delegating(public, name, shape, definition.checks)]

    def _with_constants(self, function: Function) -> Function:
        constants = self._scope.take_constants()
        return replace(function, constants=constants) if constants else function

    def _delegating(self, head: str, name: str, read: Doc, checks: tuple[Check, ...]) -> Function:
        whole = self._scope.hoist(f"{name} reader", self._checked(read, checks))
        return self._with_constants(Function(head, (), statement(*_returning(whole))))

    def _structured(self, head: str, name: str, body: ir.Record | ir.Union | ir.Tuple) -> Function:
        if isinstance(body, ir.Record):
            return self._with_constants(self._record(head, name, body))
        if isinstance(body, ir.Union):
            return self._with_constants(self._union(head, name, body))
        items = self._scope.hoist(f"{name} items", array([*map(self._reader, body.items)]))
        rest = [self._named(f"{name} rest", body.rest)] if body.rest else []
        last = statement(*_returning("rt.tuple", items, str(body.required), *rest))
        return self._with_constants(Function(head, (), last))

    def _checked(self, read: Doc, checks: tuple[Check, ...]) -> Doc:
        return (
            call(self._use(CHECKS["checked"]), read, *map(self._checks.inline, checks))
            if checks
            else read
        )

    def _reader(self, shape: ir.Shape) -> Doc:
        match shape:
            case ir.Ref(name):
                return self._name(name)
            case ir.String(name):
                return f"rt.{_FORMATS.get(name or '', 'string')}"
            case ir.Integer(wide, unsigned):
                return "rt.uint64" if unsigned else "rt.int64" if wide else "rt.integer"
            case ir.Const(value):
                return call("rt.literal", literal([value.data]))
            case ir.Enum(values):
                return call("rt.literal", literal([value.data for value in values]))
            case ir.ListOf(item):
                return call("rt.listOf", self._reader(item))
            case ir.MapOf(inner):
                return call("rt.mapOf", self._reader(inner))
            case ir.Nullable(inner):
                return call("rt.nullable", self._reader(inner))
            case ir.Checked(inner, checks):
                return self._checked(self._reader(inner), checks)
        return f"rt.{_SCALARS[type(shape)]}"

    def _named(self, hint: str, shape: ir.Type) -> str:
        return self._scope.hoist(hint, self._reader(shape))

    def _record(self, head: str, name: str, record: ir.Record) -> Function:
        declared = call("new rt.Keys", *(escapes.string(member.key) for member in record.fields))
        keys = self._scope.hoist(f"{name} keys", declared)
        lines = ["const r = new rt.Fields(value, depth);"]
        lines += ["const { input } = r;"] if record.fields else []
        lines += [self._field(name, member) for member in record.fields]
        if record.extra is None:
            last = call("r.closed", keys)
        elif record.extra == ir.Json():
            last = call("r.open", keys)
        else:
            last = call("r.open", keys, self._named(f"{name} others", record.extra))
        return Function(head, lines, statement("return ", last))

    def _field(self, owner: str, member: ir.Field) -> str:
        key, value = escapes.string(member.key), _access(member.key)
        if member.fixed is not None:
            method = "r.constant" if member.required else "r.tag"
            if member.null_is_absent:
                value = code.operation(value, "??", "undefined")
            return statement(call(method, key, value, literal(member.fixed.data)))
        shape = member.type.inner if isinstance(member.type, ir.Nullable) else member.type
        read = [self._read(f"{owner} {member.key}", shape, key, value)]
        accepts_null = shape is not member.type or isinstance(shape, ir.Json | ir.Null)
        if member.required and accepts_null:
            return conditional(call("r.notNull", key, value), read)
        if member.required:
            return statement(*read)
        if member.null_is_absent:
            return conditional(call("r.present", key, value), read)
        test = ("!=", "null") if accepts_null else ("!==", "undefined")
        return conditional(code.operation(value, *test, is_test=True), read)

    def _read(self, hint: str, shape: ir.Type, key: str, value: Doc) -> Doc:
        if isinstance(shape, ir.ListOf):
            return call("r.list", key, value, self._named(f"{hint} item", shape.item))
        if isinstance(shape, ir.MapOf):
            return call("r.map", key, value, self._named(f"{hint} entry", shape.value))
        reader = self._named(hint, shape)
        if reader in _INLINED:
            return call(f"r.{reader.removeprefix('rt.')}", key, value)
        return call("r.read", key, value, reader)

    def _union(self, head: str, name: str, union: ir.Union) -> Function:
        usable = list(_reachable(union))
        readers = {b: self._named(f"{name} {b.label or 'member'}", b.type) for b in usable}
        last, subject = "throw rt.noBranch();", call("rt.kindOf", "value")
        if union.tag is not None:
            table = members(((tag, readers[b]) for b in usable for tag in b.tags), broken=True)
            tags = self._scope.hoist(f"{name} tags", call("rt.branches", table))
            last = statement(*_returning("rt.byTag", escapes.string(union.tag), tags))
            subject = call("rt.untaggedKind", "value", escapes.string(union.tag))
        elif not usable:
            last = "return rt.unguarded(value, depth);"
        arms = self._arms(name, union, readers)
        return Function(head, (), last, switch(subject) if arms else "", arms)

    def _arms(self, name: str, union: ir.Union, readers: dict[ir.Branch, str]) -> list[Arm]:
        """One for each set of kinds that have the same branches to try."""
        guards: dict[ir.Branch, str] = {}
        by_statements: dict[tuple[str, ...], list[str]] = {}
        for kind in KINDS:
            lines = []
            for branch in (branch for branch in readers if kind in branch.kinds):
                action = _returning(readers[branch])
                if branch.guard is None:
                    lines.append(statement(*action, depth=3))
                    break
                if branch not in guards:
                    hint = f"{name} is {branch.label}"
                    guards[branch] = self._scope.hoist(hint, self._checks.inline(branch.guard))
                test = call(self._use(CHECKS["passes"]), guards[branch], "value", "depth")
                lines.append(conditional(test, action, depth=3))
            else:
                if lines:
                    lines.append("break;" if union.tag else "return rt.unguarded(value, depth);")
            if lines:
                by_statements.setdefault(tuple(lines), []).append(f"case {escapes.string(kind)}")
        return [Arm(labels, lines) for lines, labels in by_statements.items()]


def _reachable(union: ir.Union) -> Iterator[ir.Branch]:
    """A branch is never picked if earlier ones with no guard take all of its kinds."""
    taken: set[str] = set()
    for branch in union.branches:
        if branch.tags or not taken.issuperset(branch.kinds):
            yield branch
        if branch.guard is None:
            taken.update(branch.kinds)


def _returning(reader: str, *arguments: Doc) -> list[Doc]:
    return ["return ", call(reader, "value", "depth", *arguments)]


def _access(key: str) -> Doc:
    if key in _PROTOTYPE:
        return call("rt.own", "input", escapes.string(key))
    return code.subscript("input", key)
