"""The view of a record or a tuple: a data class, or a class that holds its values by name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...ir import ids
from ...ir import types as ir
from .. import naming
from ..backend.code import Entries, Items, Literal
from .code import (
    Code,
    assign,
    call,
    fits,
    flat,
    hanging,
    joined,
    lay,
)
from .escapes import function_name, identifier, string
from .models import COMPANION, check_override, supertypes
from .properties import Records
from .types import Types, typed_literal

_MOST_SLOTS = 240
"""A JVM method has 255. `copy` also needs its receiver, and a mask for every 32 parameters."""
_LONGEST_CONSTANT = 20_000
_INDENT = "    "


@dataclass(frozen=True)
class Property:
    preface: str
    keyword: str
    name: str
    type: str
    initializer: str


@dataclass(frozen=True)
class Member:
    preface: str
    code: str


@dataclass(frozen=True)
class RecordView:
    preface: str
    keyword: str
    name: str
    is_wide: bool
    properties: Sequence[Property]
    supertypes: str
    constructor: str
    getters: Sequence[Member]
    withers: Sequence[Member]
    writer: str
    writes: Sequence[str]
    codec: str
    constants: Sequence[str]
    reader: str
    steps: Sequence[str]
    result: str
    overrides: Sequence[str]


@dataclass(frozen=True)
class _Slot:
    """A property that holds a field, or all the undeclared ones."""

    field: ir.Field
    id: str
    name: str
    value_type: str
    """The type of its value when it is set."""
    method: str
    """How it is read: required, optional, maybe or rest."""
    unset: str

    @property
    def type(self) -> str:
        forms = {"optional": f"{self.value_type}?", "maybe": f"Maybe<{self.value_type}>"}
        return forms.get(self.method, self.value_type)


def record_view(spelling: Types, records: Records, definition: ir.Definition) -> RecordView:
    return _Builder(spelling, records, definition).view()


class _Builder:
    def __init__(self, spelling: Types, records: Records, definition: ir.Definition) -> None:
        self._spelling, self._definition = spelling, definition
        own = records.of(definition.id)
        self._is_tuple, self._fields, self._constants = own.is_tuple, own.fields, own.constants
        self._names, self._hidden, self._overriding = own.names, own.hidden, records.overriding
        self._parts, self._rest = "items" if own.is_tuple else "fields", own.rest
        self._slots = [self._slot(k, f) for k, f in own.fields.items() if k not in own.constants]
        if own.record.extra:
            self._slots.append(self._rest_slot(own.record.extra))
        doubled = (s for s in self._slots if s.method == "required" and self._is_two_slots(s))
        self._is_wide = len(self._slots) + sum(1 for _ in doubled) > _MOST_SLOTS

    def _is_two_slots(self, slot: _Slot) -> bool:
        return isinstance(self._spelling.core(slot.field.type), ir.Integer | ir.Number | ir.Const)

    def _slot(self, own: str, member: ir.Field) -> _Slot:
        if member.required:
            method, unset = "required", ""
        elif isinstance(member.type, ir.Json | ir.Null | ir.Nullable):
            method, unset = "maybe", self._spelling.rt("Absent")
            self._spelling.rt("Maybe")
        else:
            method, unset = "optional", "null"
        name = identifier(self._names[own])
        return _Slot(member, own, name, self._spelling.type(member.type), method, unset)

    def _rest_slot(self, held: ir.Type) -> _Slot:
        whole = self._spelling.type(ir.ListOf(held) if self._is_tuple else ir.MapOf(held))
        unset = "emptyList()" if self._is_tuple else "emptyMap()"
        return _Slot(ir.Field("others", held), "", self._rest, whole, "rest", unset)

    def view(self) -> RecordView:
        definition, slots, wide = self._definition, self._slots, self._is_wide
        rt = self._spelling.rt
        unions = self._spelling.supertypes(definition)
        base, noun = ("TupleModel", "Item") if self._is_tuple else ("RecordModel", "Field")
        reader, steps, result = self._reader(rt(f"{noun}Reader"))
        getters = [*(map(self._stored_getter, slots) if wide else ())]
        return RecordView(
            preface=self._spelling.preface(definition),
            keyword="data class",
            name=self._spelling.name(definition.id),
            is_wide=wide,
            properties=[self._property(slot) for slot in slots],
            supertypes=supertypes(
                self._spelling, [f"{rt(base)}()", *unions], after_parameters=bool(slots)
            ),
            constructor=self._constructor(),
            getters=_spaced([*getters, *self._getters()]),
            withers=[*self._withers()],
            writer=f"{self._parts}: {rt(noun + 'Writer')}",
            writes=[lay(write, 2) for write in self._fitted(self._writes())],
            codec=lay(self._header(), 1, " {"),
            constants=[*self._tags(), *self._table()],
            reader=reader,
            steps=steps,
            result=result,
            overrides=[
                *filter(None, [check_override(self._spelling, definition)]),
                *self._defaults(),
            ],
        )

    def _fitted(self, items: Sequence[Code]) -> Sequence[Code]:
        return self._spelling.syntax.statements(items) if len(items) > _MOST_SLOTS else items

    def _header(self) -> Code:
        body, header = self._definition.body, self._spelling.codec_header
        name = self._spelling.name(self._definition.id)
        if not isinstance(body, ir.Tuple):
            return header(COMPANION, "RecordCodec", self._definition, name)
        sizes = f"{body.required}..{'Int.MAX_VALUE' if body.rest else len(body.items)}"
        return header(COMPANION, "TupleCodec", self._definition, name, assign("sizes", sizes))

    def _property(self, slot: _Slot) -> Property:
        initializer = f" = {slot.unset}" if slot.unset else ""
        above = self._spelling.preface(slot.field, _INDENT)
        return Property(above, self._keyword(slot.id), slot.name, slot.type, initializer)

    def _keyword(self, field_id: str) -> str:
        return "override val" if field_id in self._overriding else "val"

    def _constructor(self) -> str:
        """Java has no default arguments, so it starts from the required fields."""
        required = [slot for slot in self._slots if slot.method == "required"]
        unset = [assign(slot.name, slot.unset) for slot in self._slots if slot.unset]
        if not required or not unset:
            return ""
        parameters = [f"{slot.name}: {slot.type}" for slot in required]
        delegate = call(" : this", *(slot.name for slot in required), unset[0])
        is_short = fits(flat(joined(call("constructor", *parameters), delegate)), 1)
        return lay(joined(call("constructor", *parameters, broken=not is_short), delegate), 1)

    def _getter(self, above: str, name: str, spelled: str, value: Code, own: str = "") -> Member:
        head, body = f"{self._keyword(own)} {name}: {spelled}", assign("get()", value)
        return Member(above, lay(hanging(head, body), 1))

    def _stored_getter(self, slot: _Slot) -> Member:
        key = string(slot.name)
        unset = "emptyList<Any?>()" if self._is_tuple else "emptyMap<String, Any?>()"
        value = (
            call(
                self._spelling.rt("propertyOf"),
                "byName",
                key,
                unset if slot.method == "rest" else slot.unset,
            )
            if slot.unset
            else call(self._spelling.rt("requiredPropertyOf"), "byName", key)
        )
        return self._getter(
            self._spelling.preface(slot.field, _INDENT), slot.name, slot.type, value, slot.id
        )

    def _getters(self) -> Iterator[Member]:
        for own, constant in self._constants.items():
            member = self._fields[own]
            name, spelled = identifier(self._names[own]), self._spelling.type(member.type)
            yield self._getter(self._spelling.preface(member, _INDENT), name, spelled, constant)
        for slot in self._slots:
            if (name := self._names.get(f"{slot.id} default", "")) and slot.field.default:
                member, own = slot.field, "this.field" if slot.name == "field" else slot.name
                default = self._spelling.value(
                    member.type, slot.field.default, self._place(slot), self._hidden
                )
                if slot.method == "optional":
                    value = hanging(own, joined("?: ", default))
                else:
                    value = call(f"{own}.{self._spelling.rt('orElse')}", default)
                above = self._spelling.preface(member, _INDENT, doc=False)
                yield self._getter(above, name, slot.value_type, value)

    def _withers(self) -> Iterator[Member]:
        slots = [slot for slot in self._slots if slot.unset or self._is_wide]
        names = self._spelling.assign(
            naming.Claim(slot.id, f"with {slot.name}", function_name) for slot in slots
        )
        for slot in slots:
            value = f"{self._spelling.rt('Present')}(value)" if slot.method == "maybe" else "value"
            own = self._spelling.name(self._definition.id)
            if self._is_wide:
                body = call(own, f"byName + ({string(slot.name)} to {value})")
            else:
                body = call("copy", assign(slot.name, value))
            signature = call(f"fun {names[slot.id]}", f"value: {slot.value_type}", tail=f": {own}")
            head = flat(signature) if fits(f"{flat(signature)} =", 1) else signature
            yield Member(
                self._spelling.preface(slot.field, _INDENT, doc=False), lay(assign(head, body), 1)
            )

    def _key(self, member: ir.Field) -> list[str]:
        return [] if self._is_tuple else [string(member.key)]

    def _place(self, slot: _Slot) -> str:
        return f"{self._definition.name} {slot.field.key}"

    def _writes(self) -> list[Code]:
        writes = [
            call("fields.required", string(self._fields[own].key), constant)
            for own, constant in self._constants.items()
        ]
        rest = []
        for slot in self._slots:
            value = f"this.{slot.name}" if slot.name == self._parts else slot.name
            if slot.method == "rest":
                rest.append(call(f"{self._parts}.rest", value))
            else:
                method = "required" if slot.field.required else "optional"
                writes.append(call(f"{self._parts}.{method}", *self._key(slot.field), value))
        return [*writes, *rest] if self._is_tuple else [*rest, *writes]

    def _read(self, member: ir.Field, method: str, codec: Code) -> Code:
        if member.null_is_absent:
            codec = call(self._spelling.codecs("nullable"), codec)
        key = [] if method == "rest" else self._key(member)
        return call(f"{self._parts}.{method}", *key, codec)

    def _reader(self, reader: str) -> tuple[str, list[str], str]:
        """The function or its signature, its statements, and its last line."""
        steps: list[Code] = []
        for own, constant in self._constants.items():
            member = self._fields[own]
            method = "required" if member.required else "optional"
            steps.append(
                self._read(member, method, f"{self._spelling.codecs('constant')}({constant})")
            )
        values = []
        for slot in self._slots:
            codec = self._spelling.codec(slot.field.type, self._place(slot), self._hidden)
            target = f"byName[{string(slot.name)}]" if self._is_wide else slot.name
            values.append(assign(target, self._read(slot.field, slot.method, codec)))
        name = self._spelling.name(self._definition.id)
        signature = f"override fun read({self._parts}: {reader}): {name}"
        if self._is_wide:
            steps, result = [*steps, *values], call(name, "byName")
        else:
            result = call(name, *values, broken=len(values) > 1)
        if not steps:
            return lay(assign(signature, result), 2), [], ""
        start = ["val byName = mutableMapOf<String, Any?>()"] if self._is_wide else []
        laid = [lay(step, 3) for step in (*start, *self._fitted(steps))]
        return signature, laid, lay(joined("return ", result), 3)

    def _tags(self) -> Iterator[str]:
        for own, constant in self._constants.items():
            value = self._fields[own].fixed
            assert value
            keyword = "const val" if len(value.text) < _LONGEST_CONSTANT else "val"
            yield lay(assign(f"{keyword} {constant}", typed_literal(value)), 2)

    def _defaults(self) -> Iterator[str]:
        fields = (slot.field for slot in self._slots)
        pairs = [(f.key, Literal(f.default.data)) for f in fields if f.default]
        if pairs:
            entries = self._spelling.syntax.doc(Entries(pairs, broken=True))
            yield lay(assign("override fun defaults(): Map<String, Any?>", entries), 2)

    def _table(self) -> Iterator[str]:
        if (members := self._spelling.binding.tables.get(self._definition.id)) is None:
            return
        rows, syntax, rt = [], self._spelling.syntax, self._spelling.rt
        for member in members:
            name = self._names[ids.field_id(self._definition.id, member.key)]
            with syntax.quoting():
                args: list[Code] = [
                    *map(string, (member.key, name, self._spelling.type(member.type)))
                ]
            if member.required:
                args.append("required = true")
            if member.default:
                args.append(
                    assign("default", call(rt("Present"), syntax.literal(member.default.data)))
                )
            rows.append(call("FieldInfo", *args))
        table = assign(
            f"val FIELDS: List<{rt('FieldInfo')}>",
            syntax.doc(Items(rows, "FieldInfo", broken=True)),
        )
        yield f"@JvmField\n{_INDENT * 2}{lay(table, 2)}"


def _spaced(getters: Sequence[Member]) -> list[Member]:
    """ktlint wants a blank line above a comment or an annotation."""
    return [
        Member("\n" + getter.preface, getter.code) if at and getter.preface else getter
        for at, getter in enumerate(getters)
    ]
