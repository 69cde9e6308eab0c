"""What Go's templates add to the view of a binding and of its types."""

import re
from dataclasses import dataclass
from functools import cached_property

from ...ir import types as ir
from ...ir.checks import call as check_call
from ..backend.code import Joined
from ..backend.place import Place
from ..backend.view import BindingView, BranchView, DefinitionView, MemberView
from .code import filled_slice, short_functions
from .codecs import Codec, Codecs
from .escapes import doc_comment, string
from .fields import DEPRECATED, Field
from .syntax import WIRE
from .types import Types, constant_type, is_boxed

_SUM_TYPE = "//sumtype:decl"
"""With this, go-check-sumtype reports a type switch that leaves out a member."""
_NEEDS_NO_ESCAPE = re.compile(r"[ !#-\[\]-~]*")


@dataclass(frozen=True)
class Functions:
    tree: str
    json: str
    msgpack: str = ""


class Wrapper:
    """The type that makes a branch a member of its union."""

    kind, schema_key = "wrapper", ""

    def __init__(self, union: "Model", branch: BranchView) -> None:
        self._codecs, self._shape = union.codecs, branch.ir.type
        self.name = union.spelling.names.wrapper(union.id, branch.label)
        self.target = branch.type
        self.constant = self._shape.value if isinstance(self._shape, ir.Const) else None
        what = f"the {self.constant.text}" if self.constant else "a member"
        self.comment = doc_comment(f"{self.name} is {what} of [{union.name}].")

    @property
    def value_codec(self) -> Codec:
        return self._codecs.functions(self._shape, f"{self.name} value")


class Model(DefinitionView[Types]):
    field_view = Field
    binding: "GoBinding"

    @property
    def codecs(self) -> Codecs:
        return self.binding.codecs

    @property
    def comment(self) -> list[str]:
        deprecated = DEPRECATED if self.deprecated else ""
        if not (members := self.member_names):
            return doc_comment(self._named(self.doc) or self._summary, deprecated)
        paragraphs = self._named(self.doc), f"{self.name} is one of:"
        lines = [*doc_comment(*paragraphs), *(f"//   - [*{member}]" for member in members)]
        if deprecated:
            lines += ["//", *doc_comment(deprecated)]
        return [*lines, "//", _SUM_TYPE]

    @property
    def _summary(self) -> str:
        if self.key == "#":
            return f"{self.name} is the root of the schema."
        return f"{self.name} is the schema's {string(self.key or self.id)}."

    def _named(self, doc: str, name: str = "") -> str:
        """A Go comment starts with the name of what it documents."""
        name, doc = name or self.name, doc.strip()
        return doc if not doc or doc.startswith(f"{name} ") else f"{name} - {doc}"

    def member_comment(self, member: MemberView) -> list[str]:
        summary = f"{member.name} is {member.value.json}."
        return doc_comment(self._named(member.doc, member.name) or summary)

    @property
    def is_open(self) -> bool:
        return isinstance(self.ir.body, ir.Enum) and self.ir.body.open

    @property
    def is_boxed(self) -> bool:
        return is_boxed(self.ir)

    @property
    def is_alias(self) -> bool:
        """Whether it is only another name for a type, and so can have no methods."""
        return isinstance(self.ir.body, ir.Json | ir.Null | ir.Ref) and not self.ir.checks

    @property
    def underlying(self) -> str:
        """That of a type that is no struct."""
        body = self.ir.body
        if isinstance(body, ir.Enum):
            return constant_type(body.values[0])
        return str(self.target).removeprefix("*")

    @property
    def required_items(self) -> int:
        return self.ir.body.required if isinstance(self.ir.body, ir.Tuple) else 0

    @property
    def schema_key(self) -> str:
        return string(self.key) if self.key is not None and self.binding.converts else ""

    @property
    def table_name(self) -> str:
        return self.spelling.names.table(self.id)

    @property
    def accessors(self) -> dict[str, Field]:
        """The methods that a union declares for its members' fields, and that a record has."""
        by_id, shared = self.binding.by_id, self.spelling.accessors.get(self.id, {})
        return {
            method: next(field for field in by_id[owner].fields if field.key == key)
            for method, (owner, key) in shared.items()
        }

    @cached_property
    def key_table(self) -> str:
        """The variable that holds a record's keys."""
        fields = self.fields
        last = max((at for at, field in enumerate(fields) if field.required), default=0)
        start = max((at + 1 for at in range(last) if not fields[at].required), default=0)
        lists = {
            "First": fields[:start],
            "Required": [field for field in fields if field.required],
            "Optional": [field for field in fields[start:] if not field.required],
        }
        parts = [
            f"{name}: {filled_slice('string', [string(field.key) for field in members])}"
            for name, members in lists.items()
            if members
        ]
        if not all(_NEEDS_NO_ESCAPE.fullmatch(field.key) for field in fields):
            parts.append("Escaped: true")
        table = Joined([WIRE["KeyTable"], f"{{{', '.join(parts)}}}"])
        return self.spelling.scope.hoist(f"keys {self.ir.name}", table)

    @cached_property
    def member_table(self) -> str:
        """The variable that holds an enum's values."""
        name = "Strings" if self.underlying == "string" else "Integers"
        values = filled_slice(self.underlying, [*map(self.member_value, self.members)])
        table = Joined([WIRE["MemberTable"], f"{{{name}: {values}}}"])
        return self.spelling.scope.hoist(f"members {self.ir.name}", table)

    def member_value(self, member: MemberView) -> str:
        return string(member.value.data) if self.underlying == "string" else member.value.json

    @cached_property
    def required_numbers(self) -> dict[str, int]:
        """By key. The oldest come first, so that a new version's field renumbers no other."""
        required = [field for field in self.fields if field.required]
        required.sort(key=lambda field: self.binding.ir.first_version(field.id))
        return {field.key: number for number, field in enumerate(required)}

    @property
    def check(self) -> str:
        """The variable that holds the checks on a whole record, tuple or enum, if it has any."""
        if not self.ir.checks:
            return ""
        return self.spelling.checks.hoisted(check_call("all_of", *self.ir.checks), self.ir.name)

    @property
    def codec_declaration(self) -> str:
        return self.codecs.declare(self.ir)

    @property
    def codec(self) -> str:
        return self.codecs.inline(ir.Ref(self.id))

    @property
    def message_codec(self) -> str:
        """That of a whole message, which may be null."""
        return self.codecs.inline(self.ir.type)

    @property
    def member_codec(self) -> str:
        use = self.spelling.syntax.use
        return f"{use(WIRE['NilAsNull'])}({self.codec})" if self.nullable else self.codec

    @property
    def value_codec(self) -> Codec:
        return self.codecs.of_value(self.ir)

    @property
    def item_codecs(self) -> list[Codec]:
        places = enumerate(self.items)
        return [self.codecs.functions(item.ir, f"{self.ir.name} item {at}") for at, item in places]

    @property
    def extra_codec(self) -> Codec:
        assert self.extra
        return self.codecs.functions(self.extra.ir, f"{self.ir.name} extra")

    @cached_property
    def wrappers(self) -> list[Wrapper]:
        own_member = self.spelling.names.own_member
        return [Wrapper(self, each) for each in self.branches if not own_member(each.ir.type)]

    @property
    def with_methods(self) -> "list[Model | Wrapper]":
        """The types that read and write themselves: this one, or a union's wrappers."""
        return [*self.wrappers] if self.kind == "union" or self.is_alias else [self]

    @property
    def member_names(self) -> list[str]:
        return list(dict.fromkeys(self.spelling.member(self.id, b.ir) for b in self.branches))

    @property
    def is_keyed(self) -> bool:
        """Whether every member of a union knows its key in the schema."""
        owners = [self.spelling.names.own_member(branch.ir.type) for branch in self.branches]
        keyed = (own and self.binding.by_id[own].key is not None for own in owners)
        return self.binding.converts and bool(owners) and all(keyed)

    @property
    def decoders(self) -> Functions | None:
        """A union has functions of its own, since encoding/json cannot fill an interface."""
        named = self.key is not None or self.id.startswith("@")
        return self._functions("Decode", "Unmarshal", "Unpack") if named else None

    @property
    def encoders(self) -> Functions | None:
        return self._functions("Encode", "Marshal") if self.decoders and self.ir.checks else None

    def _functions(self, *verbs: str) -> Functions:
        return Functions(*(self.spelling.names.function(verb, self.id) for verb in verbs))


class GoBinding(BindingView[Types]):
    short_functions = staticmethod(short_functions)

    def __init__(self, place: Place, types: Types) -> None:
        super().__init__(place, types, Model)
        self.codecs = Codecs(types)
