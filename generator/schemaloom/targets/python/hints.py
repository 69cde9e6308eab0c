"""Types as annotations. The runtime reads these back to decode."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ...ir import types as ir
from ...ir.checks import Check
from ...ir.schema import Schema
from ..layout import Doc, flat_text
from . import code
from .checks import Checks
from .escapes import string

_FORMATS = {"date-time": "dt.datetime", "date": "dt.date", "uuid": "UUID"}
_SIMPLE = {ir.Json: "JsonValue", ir.Null: "None", ir.Boolean: "bool", ir.Number: "float"}


@dataclass(frozen=True)
class Hint:
    base: Doc
    marks: tuple[Doc, ...] = ()

    def marked(self, *marks: Doc) -> "Hint":
        return Hint(self.base, self.marks + marks)


class Hints:
    """With no `checks`, it gives only what a type checker sees."""

    def __init__(self, schema: Schema, names: Mapping[str, str], checks: Checks | None) -> None:
        self._schema, self._names, self._checks = schema, names, checks
        self.undefined: set[str] = set()
        """Definitions that come later in the module, which are named in quotes."""
        self.used: set[str] = set()
        """The names that must be imported."""

    def use(self, name: str) -> str:
        self.used.add(name.partition(".")[0])
        return name

    def doc(self, hint: Hint, *, broken: bool = False) -> Doc:
        if not hint.marks:
            return hint.base
        return code.subscript(self.use("Annotated"), hint.base, *hint.marks, broken=broken)

    def spelled(self, shape: ir.Shape) -> Doc:
        return self.doc(self.of(shape))

    def checked(self, hint: Hint, checks: Sequence[Check]) -> Hint:
        return hint.marked(*map(self._checks.print, checks)) if self._checks else hint

    def of(self, shape: ir.Shape) -> Hint:
        match shape:
            case ir.Checked(inner, checks):
                return self.checked(self.of(inner), checks)
            case ir.Ref(name):
                target = self._schema.definitions[name]
                text = self._names[name]
                hint = Hint(string(text) if name in self.undefined else text)
                # An enum class has no place for checks.
                return self.checked(hint, target.checks if type(target.body) is ir.Enum else ())
            case ir.Tuple():
                return self._tuple(shape)
            case ir.Union():
                return self._union(shape)
            case ir.ListOf() | ir.MapOf():
                return Hint(self._generic(shape, lambda: self._plain(shape)))
        return Hint(self._plain(shape))

    def _generic(self, shape: ir.Shape, spell: Callable[[], Doc]) -> Doc:
        """All in quotes if it names a later alias: mypy finds no cycle through `list["A"]`."""
        later = self.undefined
        if not later or not any(isinstance(p, ir.Ref) and p.id in later for p in ir.walk(shape)):
            return spell()
        self.undefined = set()
        text = flat_text(spell())
        self.undefined = later
        return string(text)

    def _plain(self, shape: ir.Shape) -> Doc:
        match shape:
            case ir.String(name):
                return self.use(_FORMATS.get(name or "", "str"))
            case ir.Integer():
                return self.use("rt.UInt64") if shape.unsigned and self._checks else "int"
            case ir.Const(value):
                return code.subscript(self.use("Literal"), code.literal(value.data))
            case ir.ListOf(item):
                return code.subscript("list", self.spelled(item))
            case ir.MapOf(item):
                return code.subscript("dict", "str", self.spelled(item))
            case ir.Nullable(inner):
                return self._either([self.spelled(inner), "None"])
        return self.use(_SIMPLE[type(shape)])

    def _either(self, options: Sequence[Doc]) -> Doc:
        if len(options) == 1:
            return options[0]
        quoted = any(isinstance(option, str) and option[-1] in "'\"" for option in options)
        # A long chain of `|` is a deep tree to Python's compiler.
        if quoted or len(options) > 3:
            return code.subscript(self.use("Union"), *options)
        return code.either(options)

    def _tuple(self, shape: ir.Tuple) -> Hint:
        hint = Hint(self._generic(shape, lambda: self._tuple_forms(shape)))
        if shape.required == len(shape.items) and not shape.rest:
            return hint
        arguments = [*map(self.spelled, shape.items), f"required={shape.required}"]
        if shape.rest:
            arguments.append(["rest=", self.spelled(shape.rest)])
        return hint.marked(code.call(self.use("rt.Items"), *arguments))

    def _tuple_forms(self, shape: ir.Tuple) -> Doc:
        items = [self.spelled(item) for item in shape.items]
        forms = [items[:length] for length in range(shape.required, len(items) + 1)]
        if shape.rest:
            rest = self.spelled(shape.rest)
            tail: list[Doc] = [["*", code.subscript("tuple", rest, "...")]]
            forms[-1] = items + tail if items else [rest, "..."]
        return self._either([code.subscript("tuple", *(form or ["()"])) for form in forms])

    def _union(self, union: ir.Union) -> Hint:
        kinds = [kind for branch in union.branches for kind in branch.kinds]
        overlap = len(kinds) != len(set(kinds))
        options = []
        for branch in union.branches:
            hint = self.of(branch.type)
            if overlap and branch.kinds or not self._is_evident(branch, union.tag):
                hint = hint.marked(self._when(branch))
            options.append(self.doc(hint))
        hint = Hint(self._either(options))
        if union.tag is None:
            return hint
        return hint.marked(code.call(self.use("rt.Tagged"), string(union.tag)))

    def _is_evident(self, branch: ir.Branch, tag: str | None) -> bool:
        """Whether the runtime can tell from the branch's type which values it takes."""
        body, _ = self._schema.resolve(branch.type)
        if branch.guard or isinstance(body, ir.Union | ir.Json | ir.Nullable):
            return False
        if tag is not None and isinstance(body, ir.Record):
            named = isinstance(branch.type, ir.Ref) and self._schema.definitions[branch.type.id]
            fixed = tuple(m.fixed.data for m in body.fields if m.key == tag and m.fixed)
            return bool(named and named.body is body and not branch.kinds and branch.tags == fixed)
        return not branch.tags and set(branch.kinds) == self._schema.kinds(body)

    def _when(self, branch: ir.Branch) -> Doc:
        arguments: list[Doc] = [*map(string, branch.kinds)]
        if branch.tags:
            arguments.append(["tags=", code.literal(branch.tags)])
        if branch.guard and self._checks:
            arguments.append(["guard=", self._checks.print(branch.guard)])
        return code.call(self.use("rt.When"), *arguments)
