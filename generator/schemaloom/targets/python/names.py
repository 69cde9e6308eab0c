"""What types, fields, members, constants and modules are called."""

from collections.abc import Collection, Mapping, Sequence

from ...ir import ids
from ...ir.types import Record
from .. import naming
from ..backend.names import Names
from ..backend.place import WINDOWS_DEVICES
from ..naming import Claim
from ..package import Binding
from .escapes import identifier

# Types start with a capital and fields never do, so a field cannot hide a type.
_MODULE_NAMES = frozenset(
    "Annotated Any Check ClassVar Final IntEnum JsonValue Literal StrEnum TYPES TypeAliasType"
    " UUID Union".split()
)
_FIELD_NAMES = frozenset(
    "bool ck dict dt float int list rt str tuple"
    " construct copy from_orm json mro parse_file parse_obj parse_raw register schema schema_json"
    " update_forward_refs validate model_computed_fields model_config model_construct model_copy"
    " model_dump model_dump_json model_extra model_fields model_fields_set model_json_schema"
    " model_parametrized_name model_post_init model_rebuild model_validate model_validate_json"
    " model_validate_strings".split()
)
_LONGEST_PRIVATE, _LONGEST_WORD = 48, 24


def _type(text: str) -> str:
    name = identifier(naming.pascal(text), "Type")
    return identifier(name if name[0].isupper() else f"Type{name}", "Type", _MODULE_NAMES)


def _field(text: str) -> str:
    return identifier(naming.snake(text), "field_", _FIELD_NAMES)


def constant(text: str) -> str:
    return identifier(naming.screaming(text), "VALUE_")


def private(text: str) -> str:
    """A long name loses its middle, so that calls of it fit on a line."""
    words = naming.snake(text).split("_")
    while len(words) > 2 and len("_".join(words)) > _LONGEST_PRIVATE:
        del words[len(words) // 2]
    return identifier(f"_{'_'.join(word[:_LONGEST_WORD] for word in words)}", "")


class PythonNames(Names):
    """They are the same in the models and in every plain style."""

    def __init__(self, binding: Binding, overrides: Mapping[str, str]) -> None:
        super().__init__(binding, _legal(overrides, _MODULE_NAMES))
        self.types = self.assign(naming.definition_claim(d, _type) for d in binding.definitions)
        self.name_members(constant)
        self.overrides = _legal(overrides, _FIELD_NAMES)
        for each in binding.definitions:
            fields = each.body.fields if isinstance(each.body, Record) else ()
            claims = (Claim(ids.field_id(each.id, f.key), f.key, _field) for f in fields)
            self.fields |= self.assign(claims)


def _legal(names: Mapping[str, str], reserved: Collection[str]) -> dict[str, str]:
    return {subject: identifier(name, "", reserved) for subject, name in names.items()}


def protocol_modules(protocols: Sequence[str]) -> dict[str, str]:
    def spell(text: str) -> str:
        return identifier(naming.snake(text), "protocol_", WINDOWS_DEVICES)

    return naming.assign(Claim(name, name, spell) for name in protocols)


def version_modules(versions: Sequence[str]) -> dict[str, str]:
    def spell(text: str) -> str:
        return identifier("v" + naming.snake(text).removeprefix("v"), "")

    return naming.assign((Claim(v, v, spell) for v in versions), first_version=versions.index)
