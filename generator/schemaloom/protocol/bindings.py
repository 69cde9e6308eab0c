"""A snapshot as the Binding that targets print: message unions, validators and field tables."""

from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase

from ..ir import ids
from ..ir.checks import reachable
from ..ir.schema import Schema, Snapshot
from ..ir.sharing import place_of, with_shared_unions
from ..ir.types import Branch, Definition, Enum, Field, Record, Ref, Union, checks_in
from ..load.protocols import ProtocolSettings
from ..targets.package import Binding

_ALL_MESSAGES = "@"


def binding_of(
    snapshot: Snapshot,
    settings: ProtocolSettings,
    first_version: Callable[[str], int],
    *,
    with_root: bool = False,
) -> Binding:
    """`with_root` keeps a root that accepts anything, which is of use only to `replay`."""
    unions = {}
    if snapshot.messages:
        doc = "Any message of this protocol."
        unions[_ALL_MESSAGES] = _message_union(
            snapshot, _ALL_MESSAGES, "Message", doc, snapshot.declared
        )
    groups = {}
    for name, keys in sorted(settings.groups.items()):
        union = _message_union(
            snapshot, f"@{name}", f"{name} message", f"A message of the group {name}.", keys
        )
        if isinstance(union.body, Union) and union.body.branches:
            groups[name], unions[union.id] = union.id, union
    shared = with_shared_unions(snapshot.schema.definitions, first_version)
    schema = Schema(shared | unions, snapshot.schema.unnamed_validators)
    shown = with_root or snapshot.has_root
    definitions = tuple(
        d for name, d in sorted(schema.definitions.items()) if shown or name != ids.ROOT
    )
    tables = {
        definition.id: table_rows(definition.body.fields, table)
        for key, table in sorted(settings.field_tables.items())
        if (definition := snapshot.declared.get(key)) and isinstance(definition.body, Record)
    }
    validators = reachable((c for d in definitions for c in checks_in(d)), schema.validator)
    message = _ALL_MESSAGES if snapshot.messages else None
    return Binding(
        snapshot.version,
        schema,
        definitions,
        validators,
        message,
        groups,
        tables,
        lambda subject: first_version(place_of(subject)),
    )


def _message_union(
    snapshot: Snapshot, own_id: str, name: str, doc: str, keys: Iterable[str]
) -> Definition:
    wanted = {snapshot.declared[key].id for key in keys if key in snapshot.declared}
    branches = (
        Branch(Ref(member), tag, (tag,))
        for tag, member in snapshot.messages.items()
        if member in wanted
    )
    return Definition(own_id, Union(tuple(branches), snapshot.tag), name=name, doc=doc)


def table_rows(fields: Iterable[Field], table: Mapping[str, list[str]]) -> tuple[Field, ...]:
    def listed(member: Field, patterns: list[str]) -> bool:
        return any(fnmatchcase(member.key, pattern) for pattern in patterns)

    included = (member for member in fields if listed(member, table.get("include", ["*"])))
    return tuple(member for member in included if not listed(member, table.get("exclude", [])))


def subjects(snapshot: Snapshot) -> set[str]:
    """The id of everything in a version that gets a name in code."""
    found = {_ALL_MESSAGES, *snapshot.schema.definitions}
    for name, definition in snapshot.schema.definitions.items():
        match definition.body:
            case Record(fields, _):
                found.update(ids.field_id(name, member.key) for member in fields)
            case Enum(values):
                found.update(ids.aspect_id(name, str(value.data)) for value in values)
            case Union(branches, _):
                found.update(ids.aspect_id(name, branch.label) for branch in branches)
    return found
