"""How each type is spelled."""

from collections.abc import Iterable, Iterator

from ...ir import ids
from ...ir import types as ir
from ..backend.layout import Line
from ..backend.scope import Scope
from ..backend.spelling import CodeSpelling
from ..package import Binding
from .names import TypeScriptNames, reader_name
from .syntax import CODEC

_LONGEST_IN_PLACE = 48
_SCALARS = {
    ir.Null: "null",
    ir.Boolean: "boolean",
    ir.Integer: "number",
    ir.Number: "number",
    ir.String: "string",
}
_ANY_OTHER = {"string": "(string & {})", "integer": "(number & {})"}
"""A plain `string` would swallow the known members, which editors then no longer suggest."""


def _members(type: str) -> list[str]:
    return Line(type).split(" | ") if " | " in type else [type]


def union(types: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(part for each in types for part in _members(each))) or "never"


def _operand(type: str) -> str:
    return f"({type})" if len(_members(type)) > 1 else type


def _unknown_tags(binding: Binding) -> Iterator[str]:
    for definition in binding.definitions:
        body = definition.body
        if isinstance(body, ir.Union) and body.tag and body.fallback:
            record = body.fallback.type
            assert isinstance(record, ir.Ref)
            for member in binding.schema.fields(record):
                is_string = isinstance(binding.schema.resolve(member.type)[0], ir.String)
                if member.key == body.tag and is_string:
                    yield ids.field_id(record.id, member.key)


class Types(CodeSpelling[TypeScriptNames]):
    def __init__(self, names: TypeScriptNames, scope: Scope) -> None:
        super().__init__(names, scope)
        scope.taken.update(map(reader_name, names.types.values()))
        self._in_place = dict.fromkeys(names.overrides, False)
        self.unknown_tags = set(_unknown_tags(self.binding))
        """The ids of the fields that hold the tag of a union's fallback branch."""

    def in_place(self, name: str) -> bool:
        """Whether it is a short inline enum or union of nameless types, which needs no name."""
        if name not in self._in_place:
            definition = self.definitions[name]
            self._in_place[name] = False
            if definition.is_inline and self._is_plain(definition.body):
                with self.syntax.apart():
                    self._in_place[name] = len(self.type(definition.body)) <= _LONGEST_IN_PLACE
        return self._in_place[name]

    def _is_plain(self, body: ir.Shape) -> bool:
        """Whether it holds no inline union or tuple, through which it could hold itself."""
        if isinstance(body, ir.Enum) and any(body.docs):
            return False
        inner = [self.definitions[p.id] for p in ir.walk(body) if isinstance(p, ir.Ref)]
        return isinstance(body, ir.Enum | ir.Union) and all(
            d.key is not None or isinstance(d.body, ir.Enum | ir.Record) for d in inner
        )

    def type(self, shape: ir.Shape, *, in_alias: bool = False) -> str:
        """An alias may refer to itself through an index signature, but not through `Record`."""
        match shape:
            case ir.Ref(name) if self.in_place(name):
                return self.type(self.definitions[name].body, in_alias=in_alias)
            case ir.Ref(name):
                return self.reference(name)
            case ir.Json():
                return self.syntax.use(CODEC["Json"])
            case ir.Integer(wide=True):
                return "number | bigint"
            case ir.Const(value):
                return self.syntax.literal(value.data)
            case ir.Enum(values, open=is_open):
                members = [self.syntax.literal(value.data) for value in values]
                return union([*members, _ANY_OTHER[values[0].kind]] if is_open else members)
        parts = [self.type(child, in_alias=in_alias) for child in ir.children(shape)]
        match shape:
            case ir.Nullable():
                return union([*parts, "null"])
            case ir.ListOf():
                return f"{_operand(parts[0])}[]"
            case ir.MapOf():
                return (
                    f"{{ [key: string]: {parts[0]} }}"
                    if in_alias
                    else f"Record<string, {parts[0]}>"
                )
            case ir.Tuple(items, required, rest):
                optional = [f"{_operand(part)}?" for part in parts[required : len(items)]]
                others = [f"...{_operand(parts[-1])}[]"] if rest else []
                return self.syntax.array([*parts[:required], *optional, *others])
        return _SCALARS.get(type(shape)) or union(parts)
