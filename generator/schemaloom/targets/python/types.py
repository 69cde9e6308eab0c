"""Types as the annotations from which pydantic builds its schemas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...ir import types as ir
from ...ir.checks import Check
from ..backend.scope import Scope
from ..backend.spelling import CodeSpelling
from ..backend.symbols import Module, Symbol
from ..backend.syntax import call
from . import constraints
from .escapes import string
from .names import PythonNames
from .syntax import MARKS, MODEL, PYDANTIC, TYPING

_DATETIME, _UUID = Module("datetime", "dt"), Module("uuid")
_FORMATS = {"date-time": _DATETIME["datetime"], "date": _DATETIME["date"], "uuid": _UUID["UUID"]}
_SIMPLE: dict[type, Symbol | str] = {
    ir.Json: MARKS["JsonValue"],
    ir.Null: "None",
    ir.Boolean: "bool",
    ir.Integer: "int",
    ir.Number: "float",
    ir.String: "str",
}


@dataclass(frozen=True)
class Hint:
    base: str
    marks: tuple[str, ...] = ()
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """Those of its `Field`, which comes before the marks."""
    is_exact: bool = False
    """Whether a mark already keeps it to the contract outside a generated model."""

    @property
    def is_annotated(self) -> bool:
        return bool(self.marks or self.arguments)

    def marked(self, *marks: str) -> "Hint":
        return replace(self, marks=self.marks + marks)

    def given(self, **arguments: Any) -> "Hint":
        return replace(self, arguments={**self.arguments, **arguments})


def _subscript(name: str, *items: str) -> str:
    return f"{name}[{', '.join(items)}]"


class Types(CodeSpelling[PythonNames]):
    def __init__(self, names: PythonNames, scope: Scope) -> None:
        super().__init__(names, scope)
        self._schema, self.use = self.binding.schema, self.syntax.use
        self._taken = set(names.types.values())
        self._with_checks = True
        self.undefined: set[str] = set()
        """Definitions that come later in the module, which are named in quotes."""

    def type(self, shape: ir.Type) -> str:
        """Only what a type checker sees."""
        self._with_checks = False
        text = self.spelled(shape)
        self._with_checks = True
        return text

    def _imported(self, symbol: Symbol) -> str:
        """A type of the schema keeps its name, and then the symbol comes from the runtime."""
        return self.use(MODEL[symbol.name] if symbol.name in self._taken else symbol)

    def _by_name(self, arguments: Mapping[str, Any]) -> list[str]:
        return [f"{name}={self.syntax.literal(value)}" for name, value in arguments.items()]

    def annotation(self, hint: Hint) -> str:
        if not hint.is_annotated:
            return hint.base
        marks = list(hint.marks)
        if hint.arguments:
            marks.insert(0, call(self._imported(PYDANTIC["Field"]), *self._by_name(hint.arguments)))
        return _subscript(self.use(TYPING["Annotated"]), hint.base, *marks)

    def spelled(self, shape: ir.Shape) -> str:
        return self.annotation(self.of(shape))

    def check(self, checks: Sequence[Check]) -> str:
        keywords = self._by_name(constraints.keywords(checks))
        return call(self.use(MODEL["Check"]), self.checks.inline(*checks), *keywords)

    def checked(self, shape: ir.Shape, checks: Sequence[Check]) -> Hint:
        return self._with(self.of(shape), shape, checks)

    def _with(self, hint: Hint, shape: ir.Shape, checks: Sequence[Check]) -> Hint:
        if not self._with_checks:
            return hint
        arguments, left = constraints.split(shape, checks)
        hint = hint.given(**arguments)
        return hint.marked(self.check(left)) if left else hint

    def of(self, shape: ir.Shape) -> Hint:
        match shape:
            case ir.Checked(inner, checks):
                return self.checked(inner, checks)
            case ir.Ref(name):
                return self._reference(self.definitions[name])
            case ir.Integer(unsigned=True) if self._with_checks:
                return Hint("int", (self.use(MODEL["UINT64"]),))
            case ir.Tuple():
                return self._tuple(shape)
            case ir.Union():
                return self._union(shape)
            case ir.ListOf() | ir.MapOf():
                return Hint(self._generic(shape, lambda: self._plain(shape)))
        return Hint(self._plain(shape))

    def _reference(self, target: ir.Definition) -> Hint:
        name, body = self.reference(target.id), target.body
        if not isinstance(body, ir.Enum):
            return Hint(string(name) if target.id in self.undefined else name)
        hint = Hint(name)
        if body.open:
            others = "str" if body.values[0].kind == "string" else "int"
            hint = Hint(f"{name} | {others}")
            if self._with_checks:
                hint = hint.marked(self.use(MODEL["OPEN"]))
        # An enum class has no place for checks.
        return self._with(hint, body, target.checks)

    def _generic(self, shape: ir.Shape, spell: Callable[[], str]) -> str:
        """All in quotes if it names a later alias: mypy finds no cycle through `list["A"]`."""
        later = self.undefined
        if not later or not any(isinstance(p, ir.Ref) and p.id in later for p in ir.walk(shape)):
            return spell()
        self.undefined = set()
        text = spell()
        self.undefined = later
        return string(text)

    def _plain(self, shape: ir.Shape) -> str:
        match shape:
            case ir.String("date-time") if self._with_checks:
                return self._imported(PYDANTIC["AwareDatetime"])
            case ir.String(str(name)) if name in _FORMATS:
                return self.use(_FORMATS[name])
            case ir.Number(decimal=True):
                return self._imported(Module("decimal")["Decimal"])
            case ir.Const(value):
                return _subscript(self.use(TYPING["Literal"]), self.syntax.literal(value.data))
            case ir.ListOf(item):
                return _subscript("list", self.spelled(item))
            case ir.MapOf(item):
                return _subscript("dict", "str", self.spelled(item))
            case ir.Nullable(inner):
                return self._either([self.spelled(inner), "None"])
        return self.use(_SIMPLE[type(shape)])

    def _either(self, options: Sequence[str]) -> str:
        if len(options) == 1:
            return options[0]
        quoted = any(option[-1] in "'\"" for option in options)
        # A long chain of `|` is a deep tree to Python's compiler.
        if quoted or len(options) > 3:
            return _subscript(self.use(TYPING["Union"]), *options)
        return " | ".join(options)

    def _tuple(self, shape: ir.Tuple) -> Hint:
        hint = Hint(self._generic(shape, lambda: self._tuple_forms(shape)))
        if shape.required == len(shape.items) and not shape.rest:
            return hint
        arguments = [*map(self.spelled, shape.items), f"required={shape.required}"]
        if shape.rest:
            arguments.append(f"rest={self.spelled(shape.rest)}")
        return hint.marked(call(self.use(MODEL["Items"]), *arguments))

    def _tuple_forms(self, shape: ir.Tuple) -> str:
        items = [self.spelled(item) for item in shape.items]
        forms = [items[:length] for length in range(shape.required, len(items) + 1)]
        if shape.rest:
            rest = self.spelled(shape.rest)
            forms[-1] = [*items, f"*tuple[{rest}, ...]"] if items else [rest, "..."]
        return self._either([_subscript("tuple", *(form or ["()"])) for form in forms])

    def _union(self, union: ir.Union) -> Hint:
        """pydantic tells apart branches of different kinds. The runtime does the rest."""
        kinds = [kind for branch in union.branches for kind in branch.kinds]
        evident = [self._is_evident(branch, union.tag) for branch in union.branches]
        hints = [self.of(branch.type) for branch in union.branches]
        if union.tag is None and all(evident) and len(kinds) == len(set(kinds)):
            return Hint(self._either([*map(self.annotation, hints)])) if hints[1:] else hints[0]
        options = []
        for branch, hint, is_evident in zip(union.branches, hints, evident, strict=True):
            is_tagged = is_evident and branch.tags
            options.append(self.annotation(hint if is_tagged else hint.marked(self._when(branch))))
        mark = call(self.use(MODEL["Branches"]))
        if union.tag is not None:
            mark = call(self.use(MODEL["Tagged"]), string(union.tag))
        return Hint(self._either(options), (mark,), is_exact=True)

    def _is_evident(self, branch: ir.Branch, tag: str | None) -> bool:
        """Whether the runtime can tell from the branch's type which values it takes."""
        body, _ = self._schema.resolve(branch.type)
        if branch.guard or branch.fallback or isinstance(body, ir.Union | ir.Json | ir.Nullable):
            return False
        if tag is not None and isinstance(body, ir.Record):
            named = isinstance(branch.type, ir.Ref) and self.definitions[branch.type.id]
            fixed = tuple(m.fixed.data for m in body.fields if m.key == tag and m.fixed)
            return bool(named and named.body is body and not branch.kinds and branch.tags == fixed)
        return not branch.tags and set(branch.kinds) == self._schema.kinds(body)

    def _when(self, branch: ir.Branch) -> str:
        arguments = [*map(string, branch.kinds)]
        if branch.tags:
            arguments.append(f"tags={self.syntax.literal(branch.tags)}")
        if branch.guard and self._with_checks:
            arguments.append(f"guard={self.checks.inline(branch.guard)}")
        if branch.fallback:
            arguments.append("fallback=True")
        return call(self.use(MODEL["When"]), *arguments)
