"""What `models.py`, `tags.py` and `tables.py` add to the view."""

from collections.abc import Iterator, Mapping

from ...ir import types as ir
from ...ir.checks import call
from ...ir.values import Value
from .. import naming
from ..backend.view import BindingView, DefinitionView, FieldView
from ..layout import Doc, flat_text
from . import code, defaults, names
from .escapes import docstring, string
from .syntax import ENUM, EXTENSIONS, FUTURE, MODEL, TYPING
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
    def declaration(self) -> str:
        types, name = self.spelling, self.name
        shape, default = self._shape_and_default()
        ending = [" = ", default] if default else []
        hint = types.of(shape)
        keyed = hint.marked(code.call(types.use(MODEL["Key"]), string(self.key)))
        hint = hint if name == self.key else keyed
        line = flat_text([name, ": ", types.doc(hint), ending])
        if code.fits(line, 1):
            return line
        # Only `Annotated` gives a long field a place to split that black keeps.
        split = types.doc(hint if hint.marks else keyed, broken=True)
        if not isinstance(default, str) or not default:
            return code.printed([name, ": ", split, ending], 1)
        annotation = code.printed([name, ": ", split], 1).removesuffix("]")
        return annotation + code.bound("] = ", default, 1)

    def _shape_and_default(self) -> tuple[ir.Type, Doc]:
        shape, default = self.ir.type, self.ir.default
        if self.fixed and self.required:
            return shape, code.call("rt.required", code.literal(self.fixed.data))
        if self.required:
            return shape, ""
        if default and isinstance(shape, ir.Const) and not self.fixed:
            # The runtime takes a Literal with a plain default for a tag.
            return shape, code.call("rt.default", code.literal(default.data))
        if default:
            return shape, self._default(shape, default)
        return (shape, "rt.NULLABLE") if self.type.nullable else (ir.Nullable(shape), "rt.OPTIONAL")

    def _default(self, shape: ir.Type, default: Value) -> Doc:
        types, data = self.spelling, default.data
        if defaults.is_literal(types.binding.schema, shape, data):
            return code.literal(data)
        if enum := defaults.enum_of(types.binding.schema, shape):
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

    def heading(self, record_base: str) -> str:
        if isinstance(body := self.ir.body, ir.Enum):
            base = self.spelling.use(
                ENUM["StrEnum" if body.values[0].kind == "string" else "IntEnum"]
            )
        else:
            base = record_base or self.spelling.use(MODEL["Model"])
        return code.printed(["class ", code.call(self.name, base), ":"])

    @property
    def settings(self) -> list[str]:
        types, record = self.spelling, self.ir.body
        if not isinstance(record, ir.Record):
            return []
        settings = []
        if record.extra is None:
            settings.append("model_config = rt.CLOSED")
        elif record.extra != ir.Json():
            others = code.subscript(types.use(TYPING["ClassVar"]), types.spelled(record.extra))
            settings.append(code.printed(["__undeclared__: ", others], 1))
        if self.ir.checks:
            check = types.checks.inline(call("all_of", *self.ir.checks))
            settings.append(code.bound("__check__ = ", check, 1))
        return settings

    @property
    def constants(self) -> list[str]:
        return [code.bound(f"{m.name} = ", code.literal(m.value.data), 1) for m in self.members]

    @property
    def alias(self) -> str:
        types = self.spelling
        hint = types.checked(types.of(self.ir.body), self.ir.checks)
        alias = code.call(
            types.use(EXTENSIONS["TypeAliasType"]), string(self.name), types.doc(hint)
        )
        return code.bound(f"{self.name} = ", alias)


class Models:
    def __init__(self, view: BindingView[Types]) -> None:
        self._view, self._types = view, view.spelling
        self._fields = [field for model in view.definitions for field in model.fields]
        self.null_as_absent = any(field.ir.null_is_absent for field in self._fields)
        self.classes = [
            m for kind in ("enum", "record") for m in view.definitions if m.kind == kind
        ]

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
