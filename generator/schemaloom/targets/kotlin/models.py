"""The views of enums, unions and aliases, and what they share with records."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...ir import ids
from ...ir import types as ir
from ...ir.checks import call as check_call
from .. import naming
from ..backend.code import Items
from ..backend.view import BindingView
from .code import Code, assign, block, call, lay
from .escapes import identifier, string, type_name
from .names import RESERVED
from .properties import Records
from .types import Types, typed_literal

COMPANION = "companion object Codec"


@dataclass(frozen=True)
class EnumView:
    preface: str
    name: str
    type: str
    supertypes: str
    members: Sequence[str]
    codec: str
    check: str


@dataclass(frozen=True)
class Wrapper:
    """A branch that holds a value of a `type`, or a constant one that has only an `encoder`."""

    name: str
    type: str = ""
    encoder: str = ""


@dataclass(frozen=True)
class UnionView:
    preface: str
    name: str
    supertypes: str
    properties: Sequence[str]
    wrappers: Sequence[Wrapper]
    codec: str
    branches: str
    check: str


@dataclass(frozen=True)
class AliasView:
    preface: str
    declaration: str
    codec: str
    target: str


@dataclass(frozen=True)
class CatalogView:
    header: str
    codecs: str
    nullable: str


def catalog_view(view: BindingView[Types]) -> CatalogView:
    types, doc = view.spelling, view.spelling.syntax.doc
    named = [d for d in view.definitions if d.key is not None or d is view.message]
    element = f"{types.rt('DefinitionCodec')}<*>"
    codecs = doc(Items([types.codec(ir.Ref(d.id), "") for d in named], element, broken=True))
    keys = [string(d.key) for d in named if d.nullable and d.key is not None]
    nullable = assign(
        "override fun nullable(): Set<String>", doc(Items(keys, "String", is_set=True))
    )
    head = f"object TypeCatalog : {types.rt('CodecCatalog')}"
    return CatalogView(
        lay(call(head, string(view.protocol), "Versions.CURRENT"), 0, " {"),
        lay(assign(f"override fun codecs(): List<{element}>", codecs), 1),
        lay(nullable, 1) if keys else "",
    )


def supertypes(spelling: Types, names: Sequence[str], *, after_parameters: bool) -> str:
    names = names or [spelling.rt("WireModel")]
    opening = " : " if after_parameters or len(names) == 1 else " :\n    "
    return opening + ",\n    ".join(names)


def check_override(spelling: Types, definition: ir.Definition) -> str:
    if not definition.checks:
        return ""
    check = spelling.checks.inline(check_call("all_of", *definition.checks))
    return lay(assign(f"override fun check(): {spelling.rt('TreeCheck')}", check), 2)


def enum_view(spelling: Types, definition: ir.Definition) -> EnumView:
    members = spelling.members(definition)
    own = spelling.name(definition.id, members.values())
    header = spelling.codec_header(COMPANION, "EnumCodec", definition, own, "entries")
    return EnumView(
        spelling.preface(definition),
        spelling.name(definition.id),
        spelling.type(ir.Const(next(iter(members)))),
        supertypes(spelling, spelling.supertypes(definition), after_parameters=True),
        [lay(call(name, typed_literal(value)), 1, ",") for value, name in members.items()],
        lay(header, 1, " {"),
        check_override(spelling, definition),
    )


def alias_view(spelling: Types, definition: ir.Definition) -> AliasView:
    body, name = definition.body, spelling.name(definition.id)
    assert not isinstance(body, ir.Nominal)
    whole = ir.Checked(body, definition.checks) if definition.checks else body
    keyword = f"object {spelling.name(f'{definition.id} codec')}"
    return AliasView(
        spelling.preface(definition),
        lay(assign(f"typealias {name}", spelling.type(whole)), 0),
        lay(spelling.codec_header(keyword, "AliasCodec", definition, name), 0, " {"),
        lay(assign("override fun target()", spelling.codec(whole, definition.name)), 1),
    )


def _wrapper_claim(owner: str, branch: ir.Branch) -> naming.Claim:
    subject = ids.aspect_id(owner, branch.label)
    if isinstance(branch.type, ir.Const):
        text = str(branch.type.value.data)
        return naming.Claim(subject, text, type_name, fallbacks=(f"{text} constant",))
    label = type_name(branch.label.removeprefix("value "))
    return naming.Claim(subject, f"{label} value", type_name)


def union_view(spelling: Types, records: Records, definition: ir.Definition) -> UnionView:
    union, name = definition.body, spelling.name(definition.id)
    assert isinstance(union, ir.Union)
    claims = {
        branch.label: _wrapper_claim(definition.id, branch)
        for branch in union.branches
        if not spelling.nominal(branch.type)
    }
    reserved = {*RESERVED, name, "Branch"}
    names = naming.assign(claims.values(), reserved, spelling.binding.first_version, fold=str.lower)
    hidden = {*names.values(), "Branch"}
    syntax, wrappers, branches = spelling.syntax, [], []
    for branch in union.branches:
        codec = spelling.codec(branch.type, f"{definition.name} {branch.label}", hidden)
        if claim := claims.get(branch.label):
            wrapper = _wrapper(names[claim.id], branch.type, spelling.type(branch.type, hidden))
            wrappers.append(wrapper)
            codec = block(call("wrapped", codec), wrapper.name + ("(it)" if wrapper.type else ""))
        args: list[Code] = [codec, *map(string, branch.tags)]
        if branch.kinds:
            args.append(
                assign("kinds", call("setOf", *(syntax.line(syntax.kind(k)) for k in branch.kinds)))
            )
        if branch.guard:
            args.append(assign("guard", spelling.checks.inline(branch.guard)))
        branches.append(call("branch", *args))
    shared = records.declared[definition.id].items()
    tag = [] if union.tag is None else [assign("tag", string(union.tag))]
    return UnionView(
        spelling.preface(definition),
        name,
        supertypes(spelling, spelling.supertypes(definition), after_parameters=False),
        [f"val {identifier(own)}: {spelling.type(held, hidden)}" for own, held in shared],
        wrappers,
        lay(spelling.codec_header(COMPANION, "UnionCodec", definition, name, *tag), 1, " {"),
        lay(
            assign(
                "override fun branches(): List<Branch>",
                syntax.doc(Items(branches, "Branch", broken=True)),
            ),
            2,
        ),
        check_override(spelling, definition),
    )


def _wrapper(name: str, held: ir.Type, spelled: str) -> Wrapper:
    if not isinstance(held, ir.Const):
        return Wrapper(name, type=spelled)
    encoder = assign("override fun toTree(): Any?", typed_literal(held.value))
    return Wrapper(name, encoder=lay(encoder, 2))
