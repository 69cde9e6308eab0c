"""What `models.py`, `tags.py` and `tables.py` add to the view."""

from collections.abc import Iterator, Mapping

from ...ir import types as ir
from ...ir.values import Value
from .. import naming
from ..backend.view import BindingView, DefinitionView, FieldView, MemberView
from ..layout import Doc, flat_text
from . import code, defaults, names
from .escapes import docstring, string
from .syntax import EXTENSIONS, FUTURE, MODEL, TYPING
from .types import Types


def _described(item: ir.Definition | ir.Field, depth: int) -> str:
    return docstring(f"Deprecated.\n\n{item.doc}" if item.deprecated else item.doc, depth)


def _parts_first(definitions: Mapping[str, ir.Definition]) -> Iterator[ir.Definition]:
    """Each after those that it names, so that only a cycle needs a name in quotes."""
    waiting = dict(definitions)
    pending = [(name, False) for name in reversed(waiting)]
    while pending:
        name, ready = pending.pop()
        if ready:
            yield definitions[name]
        elif definition := waiting.pop(name, None):
            parts = [part.id for part in ir.walk(definition.body) if isinstance(part, ir.Ref)]
            pending += [(name, True), *((part, False) for part in reversed(parts))]


class Attribute(FieldView[Types]):
    @property
    def docstring(self) -> str:
        return _described(self.ir, 1)

    @property
    def annotation(self) -> str:
        """Split over lines if the field does not fit on one."""
        types, hint = self.spelling, self.spelling.of(self._shape)
        if self.name != self.key:
            hint = hint.given(alias=self.key)
        line = flat_text(types.doc(hint))
        if self._fits(line):
            return line
        # Only `Annotated` gives a long field a place to split that black keeps.
        split = types.doc(hint if hint.is_annotated else hint.given(alias=self.key), broken=True)
        return code.printed(split, 1)

    @property
    def initializer(self) -> str:
        """Empty, or ` = ` and what the field has if it is not given."""
        value = self._preset
        if not value:
            return ""
        if "\n" not in self.annotation:
            return f" = {flat_text(value)}"
        if isinstance(value, str):
            return code.bound("] = ", value, 1).removeprefix("]")
        return code.printed(["] = ", value], 1).removeprefix("]")

    def _fits(self, annotation: str) -> bool:
        ending = [" = ", value] if (value := self._preset) else []
        return code.fits(flat_text([self.name, ": ", annotation, ending]), 1)

    @property
    def _shape(self) -> ir.Type:
        reads_as_none = not (self.required or self.default or self.type.nullable)
        return ir.Nullable(self.ir.type) if reads_as_none else self.ir.type

    @property
    def _preset(self) -> Doc:
        shape, default = self.ir.type, self.ir.default
        if self.fixed and self.required:
            return code.call("rt.required", code.literal(self.fixed.data))
        if self.required:
            return ""
        if default is None:
            return "rt.NULLABLE" if self.type.nullable else "rt.OPTIONAL"
        is_constant = isinstance(shape.inner if isinstance(shape, ir.Checked) else shape, ir.Const)
        if is_constant and not self.fixed:
            # The runtime takes a Literal with a plain default for a tag.
            return code.call("rt.default", code.literal(default.data))
        return self._default(shape, default)

    def _default(self, shape: ir.Type, default: Value) -> Doc:
        types, data = self.spelling, default.data
        if defaults.is_literal(types.binding.schema, shape, data):
            return code.literal(data)
        if enum := defaults.enum_of(types.binding.schema, shape, default):
            return f"{types.type_name(enum)}.{types.member_name(enum, default)}"
        return code.call("rt.default", code.literal(data))

    @property
    def row(self) -> Doc:
        with self.spelling.syntax.quoting():
            cells: list[Doc] = [*map(string, (self.key, self.name, str(self.type)))]
        if self.default:
            cells.append(["default=", code.literal(self.default.data)])
        if self.required:
            cells.append("required=True")
        return code.call("Row", *cells)


class Model(DefinitionView[Types]):
    field_view = Attribute

    @property
    def docstring(self) -> str:
        return _described(self.ir, 1 if self.kind in ("record", "enum") else 0)

    @property
    def parent(self) -> str:
        """The base class in its brackets."""
        if isinstance(body := self.ir.body, ir.Enum):
            base = self.spelling.use(
                MODEL["StrEnum" if body.values[0].kind == "string" else "IntEnum"]
            )
        else:
            base = "_Model" if self.spelling.null_as_absent else self.spelling.use(MODEL["Model"])
        start = f"class {self.name}"
        return code.printed([code.call(start, base), ":"]).removeprefix(start).removesuffix(":")

    @property
    def extras(self) -> str:
        """The declaration of the undeclared fields, unless they are free-form or forbidden."""
        if self.kind != "record" or self.extra is None or self.extra.ir == ir.Json():
            return ""
        others = code.subscript("dict", "str", self.spelling.spelled(self.extra.ir))
        return code.printed(["__pydantic_extra__: ", others, " = rt.EXTRAS"], 1)

    @property
    def check(self) -> str:
        """The statement that gives a record its checks, if it has any."""
        if self.kind != "record" or not self.ir.checks:
            return ""
        return code.bound("__check__ = ", self.spelling.check(self.ir.checks), 1)

    def value_of(self, member: MemberView) -> str:
        start = f"{member.name} = "
        return code.bound(start, code.literal(member.value.data), 1).removeprefix(start)

    def docstring_of(self, member: MemberView) -> str:
        return docstring(member.doc, 1)

    @property
    def declaration(self) -> str:
        """That of an alias."""
        types = self.spelling
        hint = types.checked(self.ir.body, self.ir.checks)
        if not hint.is_exact:
            hint = hint.marked(types.use(MODEL["EXACT"]))
        alias = code.call(
            types.use(EXTENSIONS["TypeAliasType"]), string(self.name), types.doc(hint)
        )
        return code.bound(f"{self.name} = ", alias)


class Models:
    def __init__(self, view: BindingView[Types]) -> None:
        self._view, self._types = view, view.spelling
        self._fields = [field for model in view.definitions for field in model.fields]
        self.null_as_absent = self._types.null_as_absent

    @property
    def aliases(self) -> Iterator[DefinitionView[Types]]:
        plain = {m.id: m.ir for m in self._view.definitions if m.kind not in ("enum", "record")}
        self._types.undefined = set(plain)
        for definition in _parts_first(plain):
            yield self._view.by_id[definition.id]
            self._types.undefined.remove(definition.id)

    @property
    def types(self) -> str:
        use, spelled = self._types.use, self._types.spelled
        use(FUTURE["annotations"])
        types = [(key, spelled(model.ir.type)) for key, model in self._view.types.items()]
        start = f"TYPES: {use(TYPING['Final'])}[dict[str, {use(TYPING['Any'])}]] = "
        return code.bound(start, code.mapping(types, broken=True))

    def _constants(self, texts: dict[str, str]) -> dict[str, str]:
        claims = (naming.Claim(key, text, names.constant) for key, text in texts.items())
        return naming.assign(claims, first_version=self._view.ir.first_version)

    def tags(self) -> list[str]:
        tags = [f for f in self._fields if f.ir.tag and f.ir.tag.kind == "string"]
        called = self._constants({f.id: f"{f.owner.name} {f.key}" for f in tags})
        return [code.bound(f"{called[f.id]}: Final = ", string(f.ir.tag.data)) for f in tags]

    def tables(self) -> list[str]:
        tables = self._view.tables
        called = self._constants({model.id: f"{model.name} fields" for model in tables})
        return [
            code.bound(
                f"{called[model.id]}: Final[Sequence[Row]] = ",
                code.listed([field.row for field in model.table]),
            )
            for model in tables
        ]
