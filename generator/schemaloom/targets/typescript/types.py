"""How each type is spelled."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ...ir import ids
from ...ir import types as ir
from ...ir.values import Value
from ..backend.scope import Scope
from ..backend.view import Spelling
from ..naming import screaming
from ..package import Binding
from . import escapes
from .code import fits, flat, literal
from .escapes import INDENT
from .names import reader_name, type_names
from .syntax import CODEC

_LONGEST_IN_PLACE = 48


@dataclass(frozen=True)
class Spelled:
    """A type on one line, with the parts that it breaks into."""

    line: str
    form: str = "name"
    """Or "union", "array", "record", "index" or "tuple", or a tuple's "optional" or "rest"."""
    parts: tuple["Spelled", ...] = ()

    def after(self, head: str, tail: str, depth: int) -> str:
        """The lines of `head`, this type and `tail`. The first one's indent is left out."""
        if self.form == "name" or fits(head + self.line + tail, depth):
            return head + self.line + tail
        outer = "\n" + INDENT * depth
        inner = outer + INDENT
        first = self.parts[0]
        if self.form == "union":
            return self._union_after(head, tail, depth)
        if self.form == "rest":
            return first.after(f"{head}...", tail, depth)
        if self.form in ("array", "optional"):
            tail = ("[]" if self.form == "array" else "?") + tail
            if first.is_nullable_object:
                return first.after(f"{head}(", f"){tail}", depth)
            if first.form == "union":
                return f"{head}({inner}{first.after('', '', depth + 1)}{outer}){tail}"
            return first.after(head, tail, depth)
        if self.form == "record":
            value = first.after("", "", depth + 1)
            return f"{head}Record<{inner}string,{inner}{value}{outer}>{tail}"
        if self.form == "index":
            return f"{head}{{{inner}{first.as_index(depth + 1)}{outer}}}{tail}"
        items = "".join(inner + part.after("", ",", depth + 1) for part in self.parts)
        return f"{head}[{items}{outer}]{tail}"

    def as_alias(self, name: str) -> str:
        head = f"export type {name} ="
        lines = self.after(f"{head} ", ";", 0)
        if lines.startswith(f"{head}\n") or _starts_in_width(lines, 0):
            return lines
        return f"{head}\n{INDENT}{self.after('', ';', 1)}"

    def as_index(self, depth: int) -> str:
        """The index signature whose values have this type."""
        lines = self.after("[key: string]: ", ";", depth)
        if _starts_in_width(lines, depth):
            return lines
        line = "\n" + INDENT * depth
        return f"[{line}{INDENT}key: string{line}{self.after(']: ', ';', depth)}"

    @property
    def is_nullable_object(self) -> bool:
        """Prettier never breaks such a union at its bar."""
        if self.form != "union" or self.parts[1:] != (NULL,):
            return False
        first = self.parts[0]
        is_reference = first.line[0] not in "\"'-0123456789" and first.line not in escapes.KEYWORDS
        return first.form in ("record", "index") or first.form == "name" and is_reference

    def _union_after(self, head: str, tail: str, depth: int) -> str:
        first, *others = self.parts
        if self.is_nullable_object:
            return first.after(head, f" | null{tail}", depth)
        depth += bool(head)
        line = "\n" + INDENT * depth
        if head and fits(self.line + tail, depth):
            return head.rstrip() + line + self.line + tail
        tails = [*[""] * len(others), tail]
        members = (f"| {p.after('', t, depth + 1)}" for p, t in zip(self.parts, tails, strict=True))
        return (head.rstrip() + line if head else "") + line.join(members)


def _starts_in_width(lines: str, depth: int) -> bool:
    return fits(lines.partition("\n")[0], depth)


NULL = Spelled("null")
JSON = Spelled("rt.Json")
_SCALARS = {
    ir.Json: JSON,
    ir.Null: NULL,
    ir.Boolean: Spelled("boolean"),
    ir.Integer: Spelled("number"),
    ir.Number: Spelled("number"),
    ir.String: Spelled("string"),
}

_ANY_OTHER = {"string": Spelled("(string & {})"), "integer": Spelled("(number & {})")}
"""A plain `string` would swallow the known members, which editors then no longer suggest."""


def union(members: Iterable[Spelled]) -> Spelled:
    nested = (member.parts if member.form == "union" else [member] for member in members)
    parts = tuple(dict.fromkeys(part for group in nested for part in group))
    if len(parts) < 2:
        return parts[0] if parts else Spelled("never")
    return Spelled(" | ".join(part.line for part in parts), "union", parts)


def _array(item: Spelled) -> Spelled:
    return Spelled(f"{_operand(item)}[]", "array", (item,))


def _operand(part: Spelled) -> str:
    return f"({part.line})" if part.form == "union" else part.line


def _index(value: Spelled) -> Spelled:
    return Spelled(f"{{ [key: string]: {value.line} }}", "index", (value,))


def _unknown_tags(binding: Binding) -> Iterator[str]:
    for definition in binding.definitions:
        body = definition.body
        if isinstance(body, ir.Union) and body.tag and body.fallback:
            record = body.fallback.type
            assert isinstance(record, ir.Ref)
            for member in binding.schema.fields(record):
                is_string = isinstance(binding.schema.resolve(member.type)[0], ir.String)
                if member.key == body.tag and is_string:
                    yield ids.field_id(record.id, member.key)


class Types(Spelling):
    def __init__(self, binding: Binding, scope: Scope, overrides: Mapping[str, str]) -> None:
        super().__init__(binding, scope)
        self._definitions = binding.schema.definitions
        self.names = type_names(binding, overrides)
        scope.reserve(map(reader_name, self.names.values()))
        self._in_place: dict[str, Spelled | None] = dict.fromkeys(overrides)
        self.unknown_tags = set(_unknown_tags(binding))
        """The ids of the fields that hold the tag of a union's fallback branch."""

    def type_name(self, definition: str) -> str:
        return self.names[definition]

    def field_name(self, owner: str, key: str) -> str:
        return key

    def member_name(self, owner: str, value: Value) -> str:
        """Only for outputs of a project's own, since an enum is a union of literals."""
        return screaming(str(value.data))

    def type(self, shape: ir.Type) -> str:
        return self.spell(shape).line

    def references(self, shape: ir.Type) -> list[str]:
        found = []
        for name in super().references(shape):
            parts = ir.children(self._definitions[name].body)
            found += (
                [n for p in parts for n in self.references(p)] if self.in_place(name) else [name]
            )
        return found

    def in_place(self, name: str) -> Spelled | None:
        """A short inline enum or union of nameless types, which reads best with no name."""
        if name not in self._in_place:
            definition = self._definitions[name]
            is_inline = definition.key is None and not name.startswith("@")
            self._in_place[name] = None
            if is_inline and self._is_plain(definition.body):
                with self.syntax.quoting():
                    spelling = self.spell(definition.body)
                if len(spelling.line) <= _LONGEST_IN_PLACE:
                    self._in_place[name] = spelling
        return self._in_place[name]

    def _is_plain(self, body: ir.Shape) -> bool:
        """Whether it holds no inline union or tuple, through which it could hold itself."""
        if isinstance(body, ir.Enum) and any(body.docs):
            return False
        inner = [self._definitions[p.id] for p in ir.walk(body) if isinstance(p, ir.Ref)]
        return isinstance(body, ir.Enum | ir.Union) and all(
            d.key is not None or isinstance(d.body, ir.Enum | ir.Record) for d in inner
        )

    def spell(self, shape: ir.Shape, *, in_alias: bool = False) -> Spelled:
        """An alias may refer to itself through an index signature, but not through `Record`."""
        match shape:
            case ir.Ref(name):
                if self.in_place(name):
                    return self.spell(self._definitions[name].body, in_alias=in_alias)
                return Spelled(self.names[name])
            case ir.Json():
                self.syntax.use(CODEC["Json"])
            case ir.Integer(wide=True):
                return union([Spelled("number"), Spelled("bigint")])
            case ir.Const(value):
                return Spelled(flat(literal(value.data)))
            case ir.Enum(values, open=is_open):
                members = [self.spell(ir.Const(value)) for value in values]
                return union([*members, _ANY_OTHER[values[0].kind]] if is_open else members)
        if known := _SCALARS.get(type(shape)):
            return known
        parts = [self.spell(child, in_alias=in_alias) for child in ir.children(shape)]
        match shape:
            case ir.Nullable():
                return union([*parts, NULL])
            case ir.ListOf():
                return _array(parts[0])
            case ir.MapOf() if in_alias:
                return _index(parts[0])
            case ir.MapOf():
                return Spelled(f"Record<string, {parts[0].line}>", "record", (parts[0],))
            case ir.Tuple(items, required, rest):
                slots = parts[:required]
                for part in parts[required : len(items)]:
                    slots.append(Spelled(f"{_operand(part)}?", "optional", (part,)))
                if rest:
                    others = _array(parts[-1])
                    slots.append(Spelled(f"...{others.line}", "rest", (others,)))
                line = f"[{', '.join(slot.line for slot in slots)}]"
                return Spelled(line, "tuple" if slots else "name", tuple(slots))
        return union(parts)
