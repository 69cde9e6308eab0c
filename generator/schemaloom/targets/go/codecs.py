"""The codec of each IR type: the value that reads and writes it."""

from dataclasses import dataclass

from ...ir import types as ir
from ..backend.syntax import call
from .types import Types, scalar

_CONTAINERS = {
    ir.Nullable: ("OrNull", "or null"),
    ir.ListOf: ("AsList", "list"),
    ir.MapOf: ("AsMap", "map"),
}
"""The function that builds its codec, and the word for it in a variable's name."""


@dataclass(frozen=True)
class Codec:
    """The functions that read and write one place."""

    read: str
    write: str


class Codecs:
    def __init__(self, types: Types) -> None:
        self._types, self._syntax, self._wire = types, types.syntax, types.syntax.wire
        self._unions = {
            each.id: types.scope.name(f"as {each.name}")
            for each in types.binding.definitions
            if isinstance(each.body, ir.Union)
        }

    def functions(self, shape: ir.Type, place: str) -> Codec:
        """For code that runs for each value. A codec with checks is named after its place."""
        shape = self._types.simplify(shape)
        if isinstance(shape, ir.Ref) and shape.id not in self._unions:
            held = "Model" if self._types.is_pointer(shape.id) else "Value"
            return Codec(self._wire(f"Read{held}"), self._wire(f"Write{held}"))
        variable = self._types.scope.hoist(f"as {self._describe(shape) or place}", self.of(shape))
        return Codec(f"{variable}.Read", f"{variable}.Write")

    def _describe(self, shape: ir.Type) -> str:
        """Words for a type that needs no place to tell it from others, or else nothing."""
        match shape := self._types.simplify(shape):
            case ir.Checked() | ir.Const():
                return ""
            case ir.Ref(name):
                return self._types.definitions[name].name
            case ir.Nullable(inner) | ir.ListOf(inner) | ir.MapOf(inner):
                described = self._describe(inner)
                return f"{described} {_CONTAINERS[type(shape)][1]}" if described else ""
        return scalar(shape)[1].removeprefix("As")

    def of(self, shape: ir.Type) -> str:
        """For code that runs once."""
        match shape := self._types.simplify(shape):
            case ir.Ref(name) if name in self._unions:
                return self._unions[name]
            case ir.Ref(name):
                function = self._wire("AsModel" if self._types.is_pointer(name) else "AsValue")
                return f"{function}[{self._types.type_name(name)}]()"
            case ir.MapOf(inner) if self._types.simplify(inner) == ir.Json():
                return self._wire("AsJSONMap")
            case ir.Nullable(inner) | ir.ListOf(inner) | ir.MapOf(inner):
                return call(self._wire(_CONTAINERS[type(shape)][0]), self.of(inner))
            case ir.Checked(inner, checks):
                return call(
                    self._wire("Checked"), self.of(inner), self._types.checks.inline(*checks)
                )
            case ir.Const(value):
                return call(self._wire("AsConst"), self._syntax.literal(value.data, stored=True))
        return self._wire(scalar(shape)[1])
