"""Types as annotations. The runtime reads these back to decode."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...ir import types as ir
from ...ir.checks import Check
from ...ir.values import Value
from ..backend.code import Code
from ..backend.scope import Scope
from ..backend.view import Spelling
from ..layout import Doc, flat_text
from ..package import Binding, Bundle
from . import code
from .escapes import string
from .names import Names
from .syntax import DATETIME, MODEL, PYDANTIC, TYPING, UUID

_FORMATS = {"date-time": DATETIME["datetime"], "date": DATETIME["date"], "uuid": UUID["UUID"]}
_SIMPLE: dict[type, Code] = {
    ir.Json: PYDANTIC["JsonValue"],
    ir.Null: "None",
    ir.Boolean: "bool",
    ir.Number: "float",
}


@dataclass(frozen=True)
class Hint:
    base: Doc
    marks: tuple[Doc, ...] = ()

    def marked(self, *marks: Doc) -> "Hint":
        return Hint(self.base, self.marks + marks)


class Types(Spelling):
    def __init__(self, bundle: Bundle, binding: Binding, scope: Scope) -> None:
        super().__init__(binding, scope)
        self.names = Names(bundle, binding)
        self._schema, self._names, self.use = binding.schema, self.names.types, self.syntax.use
        self._with_checks = True
        self.undefined: set[str] = set()
        """Definitions that come later in the module, which are named in quotes."""

    def type_name(self, definition: str) -> str:
        return self._names[definition]

    def field_name(self, owner: str, key: str) -> str:
        return self.names.fields[owner][key]

    def member_name(self, owner: str, value: Value) -> str:
        return self.names.members[owner][value.data]

    def type(self, shape: ir.Type) -> str:
        """Only what a type checker sees."""
        self._with_checks = False
        text = flat_text(self.spelled(shape))
        self._with_checks = True
        return text

    def doc(self, hint: Hint, *, broken: bool = False) -> Doc:
        if not hint.marks:
            return hint.base
        return code.subscript(self.use(TYPING["Annotated"]), hint.base, *hint.marks, broken=broken)

    def spelled(self, shape: ir.Shape) -> Doc:
        return self.doc(self.of(shape))

    def checked(self, hint: Hint, checks: Sequence[Check]) -> Hint:
        return hint.marked(*map(self.checks.inline, checks)) if self._with_checks else hint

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
                return self.use(_FORMATS[name]) if name in _FORMATS else "str"
            case ir.Integer():
                return self.use(MODEL["UInt64"]) if shape.unsigned and self._with_checks else "int"
            case ir.Const(value):
                return code.subscript(self.use(TYPING["Literal"]), code.literal(value.data))
            case ir.ListOf(item):
                return code.subscript("list", self.spelled(item))
            case ir.MapOf(item):
                return code.subscript("dict", "str", self.spelled(item))
            case ir.Nullable(inner):
                return self._either([self.spelled(inner), "None"])
        return self.syntax.doc(_SIMPLE[type(shape)])

    def _either(self, options: Sequence[Doc]) -> Doc:
        if len(options) == 1:
            return options[0]
        quoted = any(isinstance(option, str) and option[-1] in "'\"" for option in options)
        # A long chain of `|` is a deep tree to Python's compiler.
        if quoted or len(options) > 3:
            return code.subscript(self.use(TYPING["Union"]), *options)
        return code.either(options)

    def _tuple(self, shape: ir.Tuple) -> Hint:
        hint = Hint(self._generic(shape, lambda: self._tuple_forms(shape)))
        if shape.required == len(shape.items) and not shape.rest:
            return hint
        arguments = [*map(self.spelled, shape.items), f"required={shape.required}"]
        if shape.rest:
            arguments.append(["rest=", self.spelled(shape.rest)])
        return hint.marked(code.call(self.use(MODEL["Items"]), *arguments))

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
        return hint.marked(code.call(self.use(MODEL["Tagged"]), string(union.tag)))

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
        if branch.guard and self._with_checks:
            arguments.append(["guard=", self.checks.inline(branch.guard)])
        return code.call(self.use(MODEL["When"]), *arguments)
