"""The statements that read a record's fields."""

from ...ir import types as ir
from ...ir.checks import Check
from ..layout import Doc
from . import code, escapes
from .code import block, call, conditional, declaration, literal, statement
from .readers import MOST_COMPARED, Readers, scalar_name
from .syntax import CHECKS, RESERVED

_METHODS = ("string", "boolean", "integer", "number")
"""The readers that `Fields` has a method for."""
_FAILS_IF = {"minimum": "<", "exclusive_minimum": "<=", "maximum": ">", "exclusive_maximum": ">="}
_IN_LINE = {
    "string": {"min_length", "max_length", "pattern"},
    "integer": set(_FAILS_IF),
    "number": set(_FAILS_IF),
}
"""The checks that are tested in line, which is several times as fast as calling one."""
_PROTOTYPE = escapes.INHERITED | {"__proto__"} | {
    f"__{verb}{side}etter__" for verb in ("define", "lookup") for side in "GS"
}  # fmt: skip


class FieldReads:
    def __init__(self, readers: Readers, owner: str, record: ir.Record) -> None:
        self._readers, self._owner, self._record = readers, owner, record
        self._scope, self._syntax = readers.types.scope, readers.types.syntax
        self._locals: set[str] = set()

    def statements(self) -> list[str]:
        return [line for member in self._record.fields for line in self._field(member)]

    def _field(self, member: ir.Field) -> list[str]:
        key, value = escapes.string(member.key), self._access(member.key)
        if member.fixed is not None:
            constant = literal(member.fixed.data)
            if member.null_is_absent:
                value = code.operation(value, "??", "undefined")
            return [
                statement(call("r.constant" if member.required else "r.tag", key, value, constant))
            ]
        shape = member.type.inner if isinstance(member.type, ir.Nullable) else member.type
        test = _presence(member, key, value)
        if isinstance(shape, ir.Checked) and _is_in_line(shape):
            lines = self._checked(member.key, shape, value, depth=2 if test else 1)
            return [block(test, lines)] if test else lines
        read = self._read(member.key, shape, value)
        return [conditional(test, [read]) if test else statement(read)]

    def _access(self, key: str) -> Doc:
        if key in _PROTOTYPE:
            return call(self._readers.runtime("own"), "input", escapes.string(key))
        return code.subscript("input", key)

    def _read(self, name: str, shape: ir.Type, value: Doc) -> Doc:
        key, hint, named = escapes.string(name), f"{self._owner} {name}", self._readers.named
        if isinstance(shape, ir.ListOf):
            return call("r.list", key, value, named(f"{hint} item", shape.item))
        if isinstance(shape, ir.MapOf):
            return call("r.map", key, value, named(f"{hint} entry", shape.value))
        if (method := scalar_name(shape)) in _METHODS:
            return call(f"r.{method}", key, value)
        method = "r.member" if self._is_short_enum(shape) else "r.read"
        return call(method, key, value, named(hint, shape))

    def _is_short_enum(self, shape: ir.Type) -> bool:
        if not isinstance(shape, ir.Ref):
            return False
        definition = self._readers.types.binding.schema.definitions[shape.id]
        body = definition.body
        if not isinstance(body, ir.Enum) or body.open or definition.checks:
            return False
        return body.values[0].kind == "string" and len(body.values) <= MOST_COMPARED

    def _checked(self, key: str, shape: ir.Checked, value: Doc, depth: int) -> list[str]:
        local = self._local(key)
        lines = [declaration(f"const {local}", self._read(key, shape.inner, value), depth)]
        for check in shape.checks:
            doubt, whole = self._doubt(f"{self._owner} {key}", local, check)
            lines.append(conditional(doubt, [call("r.check", escapes.string(key), whole)], depth))
        return lines

    def _doubt(self, hint: str, local: str, check: Check) -> tuple[Doc, Doc]:
        """A test that holds of every value which fails the check, and the check itself."""
        use, (argument,) = self._syntax.use, check.args
        if check.op == "pattern":
            regex = self._scope.hoist(f"{hint} pattern", self._syntax.regex(argument.source))
            return call(f"!{regex}.test", local), call(use(CHECKS["pattern"]), regex)
        whole, bound = self._readers.types.checks.inline(check), escapes.number(argument)
        if check.op == "min_length":
            return call(use(CHECKS["isShorter"]), local, bound), whole
        if check.op == "max_length":
            return code.operation(f"{local}.length", ">", bound, is_test=True), whole
        return code.operation(local, _FAILS_IF[check.op], bound, is_test=True), whole

    def _local(self, key: str) -> str:
        """A variable that hides no reader, and no constant that is named after the record."""
        name = escapes.value_name(key)
        may_hide = name.startswith(("read", escapes.value_name(self._owner))) and not name.islower()
        if may_hide or name in RESERVED:
            name += "_"
        while name in self._locals:
            name += "_"
        self._locals.add(name)
        return name


def _is_in_line(shape: ir.Checked) -> bool:
    known = _IN_LINE.get(scalar_name(shape.inner) or "", set())
    return all(check.op in known for check in shape.checks)


def _presence(member: ir.Field, key: str, value: Doc) -> Doc | None:
    """The test of whether there is something to read, unless there must be."""
    if isinstance(member.type, ir.Nullable | ir.Json | ir.Null):
        return call("r.notNull", key, value) if member.required else call("r.has", value)
    if member.required:
        return None
    if member.null_is_absent:
        return call("r.present", key, value)
    return code.operation(value, "!==", "undefined", is_test=True)
