"""The codec of each IR type: the value that reads and writes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...ir import types as ir
from ...ir.checks import Check
from ...ir.checks import call as check_call
from ..backend.code import Call, Code, Joined, Literal, Symbol
from ..layout import Doc
from .code import call
from .escapes import string
from .syntax import WIRE
from .types import Types, scalar


@dataclass(frozen=True)
class Codec:
    """The functions that read and write one place."""

    read: str
    write: str


class Codecs:
    def __init__(self, types: Types) -> None:
        self._types, self._syntax = types, types.syntax
        self._definitions = types.binding.schema.definitions
        self._unions = {
            each.id: types.scope.name(f"as {each.name}")
            for each in types.binding.definitions
            if isinstance(each.body, ir.Union)
        }
        self._variables: dict[tuple[ir.Type, str], str] = {}

    def functions(self, shape: ir.Type, place: str) -> Codec:
        """For code that runs for each value. A codec with checks is named after its place."""
        shape, use = self._types.simplify(shape), self._syntax.use
        if isinstance(shape, ir.Ref) and shape.id not in self._unions:
            held = "Model" if self._types.is_pointer(shape.id) else "Value"
            return Codec(use(WIRE[f"Read{held}"]), use(WIRE[f"Write{held}"]))
        variable = self._variable(shape, self._describe(shape) or place)
        return Codec(f"{variable}.Read", f"{variable}.Write")

    def _variable(self, shape: ir.Type, hint: str) -> str:
        if (shape, hint) not in self._variables:
            code = self._code(shape)
            if isinstance(code, Symbol):
                return self._syntax.use(code)
            self._variables[shape, hint] = self._types.scope.hoist(f"as {hint}", code)
        return self._variables[shape, hint]

    def inline(self, shape: ir.Type) -> str:
        """For code that runs once."""
        return self._syntax.line(self._code(shape))

    def of_value(self, definition: ir.Definition) -> Codec:
        """That of what an alias or an open enum stands for, with the definition's own checks."""
        body = definition.body
        if isinstance(body, ir.Enum):
            body = ir.String() if body.values[0].kind == "string" else ir.Integer()
        assert not isinstance(body, ir.Nominal)
        shape = ir.Checked(body, definition.checks) if definition.checks else body
        return self.functions(shape, f"{definition.name} value")

    def declare(self, definition: ir.Definition) -> str:
        """The variable of a union, and nothing for any other type."""
        if not isinstance(definition.body, ir.Union):
            return ""
        codec: Code = self._union(definition.id, definition.body)
        if definition.checks:
            codec = self._checked(codec, definition.checks)
        return self._syntax.text(Joined([f"var {self._unions[definition.id]} = ", codec]))

    def _describe(self, shape: ir.Type) -> str:
        """Words for a type that needs no place to tell it from others, or else nothing."""
        match shape := self._types.simplify(shape):
            case ir.Checked() | ir.Const():
                return ""
            case ir.Ref(name):
                return self._definitions[name].name
            case ir.Nullable(inner) | ir.ListOf(inner) | ir.MapOf(inner):
                word = {ir.Nullable: "or null", ir.ListOf: "list", ir.MapOf: "map"}[type(shape)]
                described = self._describe(inner)
                return f"{described} {word}" if described else ""
        return scalar(shape)[1].removeprefix("As")

    def _code(self, shape: ir.Type) -> Code:
        match shape := self._types.simplify(shape):
            case ir.Ref(name) if name in self._unions:
                return self._unions[name]
            case ir.Ref(name):
                function = WIRE["AsModel" if self._types.is_pointer(name) else "AsValue"]
                return Joined([function, f"[{self._types.type_name(name)}]()"])
            case ir.Nullable(inner):
                return Call(WIRE["OrNull"], [self._code(inner)])
            case ir.ListOf(inner):
                return Call(WIRE["AsList"], [self._code(inner)])
            case ir.MapOf(inner) if self._types.simplify(inner) == ir.Json():
                return WIRE["AsJSONMap"]
            case ir.MapOf(inner):
                return Call(WIRE["AsMap"], [self._code(inner)])
            case ir.Checked(inner, checks):
                return self._checked(self._code(inner), checks)
            case ir.Const(value):
                return Call(WIRE["AsConst"], [Literal(value.data, stored=True)])
        return WIRE[scalar(shape)[1]]

    def _checked(self, codec: Code, checks: Sequence[Check]) -> Code:
        check = self._types.checks.inline(check_call("all_of", *checks))
        return Call(WIRE["Checked"], [codec, check])

    def _union(self, name: str, union: ir.Union) -> Doc:
        use, interface = self._syntax.use, self._types.type_name(name)
        cases = [self._case(name, branch) for branch in union.branches]
        if union.tag is None:
            return call(f"{use(WIRE['AsUnion'])}[{interface}]", cases)
        return call(f"{use(WIRE['AsTaggedUnion'])}[{interface}]", [string(union.tag), *cases])

    def _case(self, union: str, branch: ir.Branch) -> Doc:
        syntax = self._syntax
        function = f"{syntax.use(WIRE['Case'])}[{self._types.member(union, branch)}]"
        case = [call(function, [string(tag) for tag in branch.tags])]
        if branch.fallback:
            case.append(".Otherwise()")
        if branch.kinds:
            kinds = ", ".join(syntax.line(syntax.kind(kind)) for kind in branch.kinds)
            case.append(f".For({kinds})")
        if branch.guard:
            case.append(call(".If", [self._types.checks.inline(branch.guard)]))
        return case
