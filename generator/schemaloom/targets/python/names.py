"""What types, fields, members, constants and modules are called."""

from collections.abc import Collection, Iterable, Mapping

from ...ir import ids
from ...ir.types import Definition, Enum, Field
from .. import naming
from ..naming import Claim, Spell
from ..package import Binding, Bundle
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
_LONGEST_PRIVATE = 48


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
    return identifier(f"_{'_'.join(words)}", "")


def _overrides(bundle: Bundle, reserved: Collection[str]) -> dict[str, str]:
    return {subject: identifier(name, "", reserved) for subject, name in bundle.names.items()}


def type_names(bundle: Bundle, binding: Binding) -> dict[str, str]:
    """The name of each definition's class or alias, by its id."""
    claims = (naming.definition_claim(d, _type) for d in binding.definitions)
    return naming.assign(claims, (), binding.seniority, _overrides(bundle, _MODULE_NAMES))


def field_names(
    bundle: Bundle, binding: Binding, owner: Definition, fields: Iterable[Field]
) -> dict[str, str]:
    """By wire key."""
    claims = [Claim(ids.field_id(owner.id, member.key), member.key, _field) for member in fields]
    names = naming.assign(claims, (), binding.seniority, _overrides(bundle, _FIELD_NAMES))
    return {claim.text: names[claim.id] for claim in claims}


def member_names(bundle: Bundle, binding: Binding, owner: str, body: Enum) -> dict[object, str]:
    """By value."""
    claims = {
        value: Claim(
            ids.aspect_id(owner, str(value)),
            value if isinstance(value, str) else str(value).replace("-", "minus "),
            constant,
        )
        for value in (each.data for each in body.values)
    }
    names = naming.assign(claims.values(), (), binding.seniority, _overrides(bundle, ()))
    return {value: names[claim.id] for value, claim in claims.items()}


def distinct(texts: Mapping[str, str], spell: Spell) -> dict[str, str]:
    """Names that nobody's code depends on, by id."""
    return naming.assign(Claim(key, text, spell) for key, text in texts.items())


def protocol_modules(bundles: Iterable[Bundle]) -> dict[str, str]:
    texts = {bundle.name: bundle.name for bundle in bundles}
    return distinct(texts, lambda text: identifier(naming.snake(text), "protocol_"))


def version_modules(versions: tuple[str, ...]) -> dict[str, str]:
    def spell(text: str) -> str:
        return identifier("v" + naming.snake(text).removeprefix("v"), "")

    return naming.assign((Claim(v, v, spell) for v in versions), seniority=versions.index)
