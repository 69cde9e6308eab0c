"""The view of a binding's types, for `models.go.j2` and `codec.go.j2`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ...ir.types import (
    Branch,
    Const,
    Definition,
    Enum,
    Field,
    Json,
    Null,
    Nullable,
    Record,
    Ref,
    Tuple,
    Type,
    Union,
)
from ...ir.values import NULL
from ..layout import Doc
from ..package import Binding
from ..unions import common_fields
from .checks import Checks, Variable, kind_name, variable
from .escapes import call, doc_comment, literal, slice_of, string
from .names import ADDITIONAL, Helpers, Names
from .spelling import Speller, constant_type, is_boxed

_DEPRECATED = "Deprecated: the schema says so."
_SUM_TYPE = "//sumtype:decl"
"""With this, go-check-sumtype reports a type switch that leaves out a member."""
_ONE_LINE_FUNCTION = 90
"""gofmt breaks the braces of a function whose first line is much longer than this."""


@dataclass(frozen=True)
class StructField:
    name: str
    type: str
    doc: list[str]


@dataclass(frozen=True)
class Constant:
    name: str
    value: str
    doc: str = ""


@dataclass(frozen=True)
class Getter:
    name: str
    field: str
    type: str
    result: str


@dataclass(frozen=True)
class Functions:
    tree: str
    json: str


@dataclass(frozen=True)
class Interface:
    """A union. It has functions of its own, since encoding/json cannot fill an interface."""

    embedded: str
    markers: list[str]
    codec: str
    decoders: Functions | None
    encoders: Functions | None
    methods: list[str] = field(default_factory=list)


@dataclass
class Model:
    name: str
    doc: list[str]
    key: str = ""
    underlying: str = "struct{}"
    fields: list[StructField] = field(default_factory=list)
    members: list[Constant] = field(default_factory=list)
    tags: list[Constant] = field(default_factory=list)
    getters: list[Getter] = field(default_factory=list)
    accessors: dict[str, StructField] = field(default_factory=dict)
    """The fields that one of its unions has a method for, by that method's name."""
    union: Interface | None = None
    variables: list[Variable] = field(default_factory=list)
    check: str = ""
    opening: str = ""
    visits: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Table:
    name: str
    record: str
    rows: list[str]


class Models:
    def __init__(
        self,
        binding: Binding,
        helpers: Helpers,
        overrides: Mapping[str, str],
        initialisms: Collection[str] = (),
        reserved: Collection[str] = (),
        suffix: str = "",
        converts: bool = False,
    ) -> None:
        self._binding, self._helpers, self._converts = binding, helpers, converts
        self._names = Names(binding, overrides, initialisms, reserved, suffix)
        self._checks = Checks(binding.validators, helpers)
        self._speller = Speller(binding, self._names, helpers, self._checks)
        self.tables: list[Table] = []
        self._struct_fields: dict[tuple[str, str], StructField] = {}
        built = {d.id: self._models(d) for d in binding.definitions}
        self.models = [model for models in built.values() for model in models]
        for definition in binding.definitions:
            if isinstance(definition.body, Union):
                self._add_accessors(definition.id, definition.body, built)
        self.validators = self._checks.validators()
        self.message = self._speller.spell(Ref(binding.message), "") if binding.message else None

    def codecs(self) -> list[tuple[str, str]]:
        """The key and codec of each type that users can name."""
        keyed = ((d.key, d.type) for d in self._binding.definitions if d.key is not None)
        return [(string(key), self._speller.spell(shape, "").codec) for key, shape in keyed]

    def _models(self, definition: Definition) -> list[Model]:
        name, body = self._names.type(definition.id), definition.body
        model = Model(name, doc_comment(definition.doc, _DEPRECATED * definition.deprecated))
        if isinstance(body, Union):
            return self._union(model, definition, body)
        if definition.key is not None and self._converts:
            model.key = string(definition.key)
        if isinstance(body, Record):
            self._record(model, definition, body)
        elif isinstance(body, Tuple):
            self._tuple(model, definition, body)
        elif isinstance(body, Enum):
            self._enum(model, definition, body)
        elif is_boxed(definition):
            self._box(model, body, definition.name)
        elif isinstance(body, Json | Null | Ref):
            model.underlying = "= " + self._speller.spell(body, "").type.removeprefix("*")
        else:
            spelled = self._speller.spell(body, definition.name)
            model.underlying = spelled.type
            model.visits = [f"{spelled.codec}(c, (*{spelled.type})(m))"]
        if definition.checks:
            model.check = self._checks.hold(definition.checks, definition.name)
        model.variables += self._checks.drain()
        return [model]

    def _box(self, model: Model, shape: Type, place: str) -> None:
        spelled = self._speller.spell(shape, place)
        model.fields = [StructField("Value", spelled.type, [])]
        model.visits = [f"{spelled.codec}(c, &m.Value)"]

    def _enum(self, model: Model, definition: Definition, enum: Enum) -> None:
        names = [self._names.member(definition.id, value) for value in enum.values]
        width = max(map(len, names))
        model.underlying = constant_type(enum.values[0])
        model.members = [
            Constant(name.ljust(width), string(v.data) if v.kind == "string" else v.text)
            for name, v in zip(names, enum.values, strict=True)
        ]
        members = self._helpers.take("all", definition.name)
        model.variables = [variable(members, slice_of(model.name, names))]
        function = "StringEnum" if model.underlying == "string" else "IntEnum"
        model.visits = [f"wire.{function}(c, m, {members})"]

    def _tuple(self, model: Model, definition: Definition, body: Tuple) -> None:
        size = len(body.items)
        model.opening = f"c.Tuple({body.required}, {-1 if body.rest else size}, func() {{"
        for at, item in enumerate(body.items):
            name, required = f"Item{at}", at < body.required
            spelled = self._speller.spell(item, f"{definition.name} {name}")
            held = spelled.type if required else f"wire.Opt[{spelled.type}]"
            note = f"// Item {at}: {'required' if required else 'optional'}."
            model.fields.append(StructField(name, held, [note]))
            visit = "RequiredItem(c" if required else f"OptionalItem(c, {at}"
            model.visits.append(f"wire.{visit}, &m.{name}, {spelled.codec})")
        if body.rest:
            spelled = self._speller.spell(body.rest, f"{definition.name} rest")
            model.fields.append(StructField("Rest", f"[]{spelled.type}", ["// Any further items."]))
            model.visits.append(f"wire.RestItems(c, {size}, &m.Rest, {spelled.codec})")
        model.visits = model.visits or ["// It has no items."]

    def _record(self, model: Model, definition: Definition, record: Record) -> None:
        model.opening = "c.Record(func() {"
        names = self._names.fields(definition.id, record.fields)
        natives = {}
        for member in record.fields:
            if member.fixed is not None:
                self._fixed(model, definition, member)
                natives[member.key] = "", constant_type(member.fixed)
            else:
                name, getter = names[member.key]
                natives[member.key] = name, self._field(model, definition, member, name, getter)
        if record.extra:
            extra = self._speller.spell(record.extra, f"{definition.name} additional")
            note = "// The fields that the schema does not declare."
            model.fields.append(StructField(ADDITIONAL, f"map[string]{extra.type}", [note]))
            model.visits.append(f"wire.Additional(c, &m.{ADDITIONAL}, {extra.codec})")
        else:
            model.visits.append("wire.NoAdditional(c)")
        if (rows := self._binding.tables.get(definition.id)) is not None:
            printed = [_row(member, *natives[member.key]) for member in rows]
            self.tables.append(Table(self._names.table(definition.id), model.name, printed))

    def _fixed(self, model: Model, definition: Definition, member: Field) -> None:
        assert member.fixed is not None
        key, value = string(member.key), literal(member.fixed.data)
        if member.fixed.kind == "string":
            name = self._names.tag(definition.id, member.key)
            doc = doc_comment(f"{name} is the {key} of every [{model.name}].")
            model.tags.append(Constant(name, value, "\n".join(doc)))
            value = name
        visit = "Fixed" if member.required else "Implied" + "OrNull" * member.null_is_absent
        model.visits.append(f"wire.{visit}(c, {key}, {value})")

    def _field(self, model: Model, owner: Definition, member: Field, name: str, getter: str) -> str:
        """Adds a field, and returns the type of its value."""
        shape = self._speller.simplify(member.type)
        nullable = isinstance(shape, Nullable | Json | Null)
        wrapped = isinstance(shape, Nullable) or not member.required
        shape = shape.inner if isinstance(shape, Nullable) else shape
        spelled = self._speller.spell(shape, f"{owner.name} {member.key}")
        held = f"wire.Opt[{spelled.type}]" if wrapped else spelled.type
        model.fields.append(StructField(name, held, _field_doc(member, nullable)))
        self._struct_fields[owner.id, member.key] = model.fields[-1]

        visit = "Required" if member.required else "Optional"
        visit = "NullAsAbsent" if member.null_is_absent else visit + "OrNull" * (wrapped & nullable)
        visit = f"wire.{visit}(c, {string(member.key)}, &m.{name}, {spelled.codec})"
        default = member.default if wrapped else None
        model.visits.append(f"{visit}.Default({string(default.text)})" if default else visit)
        if default and default != NULL and not member.required:
            if (value := self._speller.value(shape, spelled, default)) is None:
                function = "wire.IfUnsetDecode" if nullable else "wire.OrDecode"
                result = f"{function}(m.{name}, {string(default.text)}, {spelled.codec})"
            elif nullable:
                result = f"m.{name}.IfUnset(wire.Some[{spelled.type}]({value}))"
            else:
                result = f"m.{name}.Or({value})"
            model.getters.append(Getter(getter, name, held if nullable else spelled.type, result))
        return spelled.type

    def _union(self, model: Model, definition: Definition, union: Union) -> list[Model]:
        wrappers, members, cases = [], [], []
        keyed = self._converts and bool(union.branches)
        for branch in union.branches:
            if own := self._names.own_member(branch.type):
                members.append(self._names.type(own))
            else:
                wrappers.append(self._wrapper(definition, branch))
                members.append(wrappers[-1].name)
            keyed = keyed and bool(own and self._binding.schema.definitions[own].key is not None)
            cases.append(self._case(members[-1], branch))
        members = list(dict.fromkeys(members))

        codec = call(f"wire.AsUnion[{model.name}]", cases)
        if union.tag is not None:
            codec = call(f"wire.AsTaggedUnion[{model.name}]", [string(union.tag), *cases])
        if definition.checks:
            codec = call("wire.Checked", [codec, self._checks.hold(definition.checks, model.name)])
        spelled = self._speller.spell(Ref(definition.id), "")
        model.variables = [variable(spelled.codec, codec), *self._checks.drain()]
        named = definition.key is not None or definition.id.startswith("@")
        model.union = Interface(
            "wire.Keyed" if keyed else "wire.Model",
            [_marker(member, model.name) for member in members],
            f"wire.NilAsNull({spelled.codec})" if definition.nullable else spelled.codec,
            self._functions(definition, "Decode", "Unmarshal") if named else None,
            self._functions(definition, "Encode", "Marshal")
            if named and definition.checks
            else None,
        )
        if members:
            model.doc = doc_comment(
                definition.doc, _DEPRECATED * definition.deprecated, f"{model.name} is one of:"
            )
            model.doc += [*(f"//   - [*{member}]" for member in members), "//", _SUM_TYPE]
        return [model, *wrappers]

    def _add_accessors(self, name: str, union: Union, built: Mapping[str, list[Model]]) -> None:
        """A method for each field that all members have, unless some member uses its name."""
        owners = [own for branch in union.branches if (own := self._names.own_member(branch.type))]
        interface = built[name][0].union
        if interface is None or len(owners) < len(union.branches):
            return
        models = [built[own][0] for own in owners]
        taken = {part.name for model in models for part in model.fields}
        taken |= {getter.name for model in models for getter in model.getters}
        for member in common_fields(self._binding.schema, union):
            first, *others = (self._struct_fields[own, member.key] for own in owners)
            method = f"Get{first.name}"
            if method not in taken and all(other.name == first.name for other in others):
                interface.methods.append(f"{method}() {first.type}")
                for model in models:
                    model.accessors[method] = first

    def _wrapper(self, definition: Definition, branch: Branch) -> Model:
        name = self._names.wrapper(definition.id, branch.label)
        union = self._names.type(definition.id)
        what = f"the {branch.type.value.text}" if isinstance(branch.type, Const) else "a member"
        model = Model(name, doc_comment(f"{name} is {what} of [{union}]."))
        if isinstance(branch.type, Const):
            model.visits = [f"c.Const({literal(branch.type.value.data)})"]
        else:
            self._box(model, branch.type, name)
        model.variables = self._checks.drain()
        return model

    def _case(self, member: str, branch: Branch) -> Doc:
        case = [call(f"wire.Case[{member}]", [string(tag) for tag in branch.tags])]
        if branch.kinds:
            case.append(f".For({', '.join(map(kind_name, branch.kinds))})")
        if branch.guard:
            case.append(call(".If", [self._checks.print(branch.guard)]))
        return case

    def _functions(self, union: Definition, *verbs: str) -> Functions:
        return Functions(*(self._names.function(verb, union.id) for verb in verbs))


def _marker(member: str, union: str) -> str:
    head = f"func (*{member}) is{union}()"
    return head + (" {}" if len(head.encode()) <= _ONE_LINE_FUNCTION else " {\n}")


def _field_doc(member: Field, nullable: bool) -> list[str]:
    """A comment above every field also keeps gofmt from aligning one with its neighbours."""
    facts = ["required" if member.required else "optional", *["nullable"] * nullable]
    if member.default and len(member.default.text) <= 40:
        facts.append(f"default {member.default.text}")
    summary = f"{string(member.key)}: {', '.join(facts)}."
    return doc_comment(f"{member.doc.strip()}\n{summary}", _DEPRECATED * member.deprecated)


def _row(member: Field, name: str, native: str) -> str:
    cells = [f"Key: {string(member.key)}", f"Name: {string(name)}", f"Type: {string(native)}"]
    if member.default == NULL:
        cells.append("Default: wire.Null[any]()")
    elif member.default:
        cells.append(f"Default: wire.Some[any]({literal(member.default.data, typed=True)})")
    return "{" + ", ".join([*cells, *["Required: true"] * member.required]) + "}"
