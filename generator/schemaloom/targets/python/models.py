"""The view of a binding's models, tags and field tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...ir import ids
from ...ir import types as ir
from ...ir.checks import call
from ...ir.values import Value
from .. import naming
from ..layout import Doc, flat_text
from ..package import Binding
from . import code, defaults, names
from .checks import Checks
from .escapes import docstring, string
from .hints import Hints

_IMPORTS = {
    "enum": ("IntEnum", "StrEnum"),
    "typing": ("Annotated", "Any", "ClassVar", "Final", "Literal", "Union"),
    "uuid": ("UUID",),
    "pydantic": ("JsonValue",),
    "typing_extensions": ("TypeAliasType", "deprecated"),
}


@dataclass(frozen=True)
class Statement:
    code: str
    doc: str = ""


@dataclass(frozen=True)
class Class:
    heading: str
    doc: str
    deprecated: bool
    settings: list[str]
    members: list[Statement]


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


class Models:
    def __init__(self, binding: Binding, called: names.Names) -> None:
        self._binding = binding
        self._types, self._fields, self._members = called.types, called.fields, called.members
        self.checks = Checks(binding.validators)
        self._hints = Hints(binding.schema, self._types, self.checks)
        self._records = [(d, d.body) for d in binding.definitions if isinstance(d.body, ir.Record)]
        self._null_as_absent = any(m.null_is_absent for _, r in self._records for m in r.fields)

    def view(self) -> dict[str, Any]:
        used = self._hints.used
        used.update(("Any", "Final"))
        classes = [*map(self._enum, self._members), *(self._record(*r) for r in self._records)]
        aliases = list(self._aliases())
        validators = self.checks.validators()
        if any(each.deprecated for each in classes):
            used.add("deprecated")
        types = [
            (d.key, self._hints.spelled(ir.Nullable(ir.Ref(d.id)) if d.nullable else d.type))
            for d in self._binding.definitions
            if d.key is not None
        ]
        imports = [
            f"from {module} import {', '.join(wanted)}"
            for module, offered in _IMPORTS.items()
            if (wanted := [name for name in offered if name in used])
        ]
        third_party = [line for line in imports if "pydantic" in line or "_extensions" in line]
        return {
            "standard_imports": ["import datetime as dt"] * ("dt" in used)
            + [line for line in imports if line not in third_party],
            "other_imports": third_party,
            "uses_checks": self.checks.used,
            "uses_model": "rt" in used,
            "null_as_absent": self._null_as_absent,
            "validators": validators,
            "classes": classes,
            "aliases": aliases,
            "types": code.bound(
                "TYPES: Final[dict[str, Any]] = ", code.mapping(types, broken=True)
            ),
        }

    def _class(
        self, definition: ir.Definition, base: str, settings: list[str], members: list[Statement]
    ) -> Class:
        heading = code.printed(["class ", code.call(self._types[definition.id], base), ":"])
        return Class(heading, _described(definition, 1), definition.deprecated, settings, members)

    def _enum(self, name: str) -> Class:
        values = self._members[name]
        base = self._hints.use("StrEnum" if isinstance(next(iter(values)), str) else "IntEnum")
        members = [Statement(code.bound(f"{n} = ", code.literal(v), 1)) for v, n in values.items()]
        return self._class(self._binding.schema.definitions[name], base, [], members)

    def _record(self, definition: ir.Definition, record: ir.Record) -> Class:
        settings = []
        if record.extra is None:
            settings.append("model_config = rt.CLOSED")
        elif record.extra != ir.Json():
            others = code.subscript(self._hints.use("ClassVar"), self._hints.spelled(record.extra))
            settings.append(code.printed(["__undeclared__: ", others], 1))
        if definition.checks:
            check = self.checks.print(call("all_of", *definition.checks))
            settings.append(code.bound("__check__ = ", check, 1))
        members = [
            Statement(self._field(self._fields[definition.id][m.key], m), _described(m, 1))
            for m in record.fields
        ]
        base = self._hints.use("rt.Model")
        return self._class(
            definition, "_Model" if self._null_as_absent else base, settings, members
        )

    def _field(self, name: str, member: ir.Field) -> str:
        shape = member.type
        default: Doc = ""
        if member.fixed and member.required:
            default = code.call("rt.required", code.literal(member.fixed.data))
        elif member.required:
            pass
        elif member.default and isinstance(shape, ir.Const) and not member.fixed:
            # The runtime takes a Literal with a plain default for a tag.
            default = code.call("rt.default", code.literal(member.default.data))
        elif member.default is not None:
            default = self._default(shape, member.default)
        elif isinstance(shape, ir.Json | ir.Null | ir.Nullable):
            default = "rt.NULLABLE"
        else:
            shape, default = ir.Nullable(shape), "rt.OPTIONAL"
        ending = [" = ", default] if default else []
        hint = self._hints.of(shape)
        keyed = hint.marked(code.call("rt.Key", string(member.key)))
        hint = hint if name == member.key else keyed
        line = flat_text([name, ": ", self._hints.doc(hint), ending])
        if code.fits(line, 1):
            return line
        # Only `Annotated` gives a long field a place to split that black keeps.
        split = self._hints.doc(hint if hint.marks else keyed, broken=True)
        if not isinstance(default, str) or not default:
            return code.printed([name, ": ", split, ending], 1)
        annotation = code.printed([name, ": ", split], 1).removesuffix("]")
        return annotation + code.bound("] = ", default, 1)

    def _default(self, shape: ir.Type, default: Value) -> Doc:
        schema, data = self._binding.schema, default.data
        if defaults.is_literal(schema, shape, data):
            return code.literal(data)
        if enum := defaults.enum_of(schema, shape):
            return f"{self._types[enum]}.{self._members[enum][data]}"
        return code.call("rt.default", code.literal(data))

    def _aliases(self) -> Iterator[Statement]:
        plain = {
            d.id: d
            for d in self._binding.definitions
            if not isinstance(d.body, ir.Record | ir.Enum)
        }
        self._hints.undefined = set(plain)
        for definition in _parts_first(plain):
            name = self._types[definition.id]
            hint = self._hints.checked(self._hints.of(definition.body), definition.checks)
            alias = code.call(self._hints.use("TypeAliasType"), string(name), self._hints.doc(hint))
            yield Statement(code.bound(f"{name} = ", alias), _described(definition, 0))
            self._hints.undefined.remove(definition.id)

    def _constants(self, texts: dict[str, str]) -> dict[str, str]:
        claims = (naming.Claim(key, text, names.constant) for key, text in texts.items())
        return naming.assign(claims, first_version=self._binding.first_version)

    def tags(self) -> list[str]:
        tags = {
            ids.field_id(d.id, m.key): (f"{self._types[d.id]} {m.key}", m.fixed.data)
            for d, record in self._records
            for m in record.fields
            if m.fixed and m.fixed.kind == "string"
        }
        called = self._constants({key: text for key, (text, _) in tags.items()})
        return [code.bound(f"{called[key]}: Final = ", string(v)) for key, (_, v) in tags.items()]

    def tables(self) -> list[str]:
        tables = self._binding.tables
        called = self._constants({owner: f"{self._types[owner]} fields" for owner in tables})
        hints = Hints(self._binding.schema, self._types, None)

        def row(owner: str, member: ir.Field) -> Doc:
            texts = (
                member.key,
                self._fields[owner][member.key],
                flat_text(hints.spelled(member.type)),
            )
            default = [["default=", code.literal(member.default.data)]] if member.default else []
            required = ["required=True"] * member.required
            return code.call("Row", *map(string, texts), *default, *required)

        return [
            code.bound(
                f"{called[owner]}: Final[Sequence[Row]] = ",
                code.listed([row(owner, member) for member in members]),
            )
            for owner, members in tables.items()
        ]
