"""The last pass: decide how a decoder picks the branch of each union."""

from collections.abc import Sequence
from dataclasses import replace

from ..ir.checks import ALWAYS, Check, call
from ..ir.overlap import Footprint, Footprints, find_tag, witness
from ..ir.schema import Schema
from ..ir.types import Branch, Union
from ..ir.values import Kind, in_order

_INT64 = (call("minimum", -(2**63)), call("maximum", 2**63 - 1))


def with_dispatch(schema: Schema) -> Schema:
    footprints = Footprints(schema)
    definitions = {
        name: replace(d, body=_dispatched(d.body, schema, footprints))
        if isinstance(d.body, Union)
        else d
        for name, d in schema.definitions.items()
    }
    return Schema(definitions, schema.unnamed_validators)


def _dispatched(union: Union, schema: Schema, footprints: Footprints) -> Union:
    tag = find_tag([footprints.of(branch.type) for branch in union.branches], union.tag)
    ordered = (
        union.branches
        if tag
        else sorted(union.branches, key=lambda b: _generality(footprints.of(b.type)))
    )
    prints = [footprints.of(branch.type) for branch in ordered]
    kinds: list[frozenset[Kind]] = [
        p.kinds - {"null"} - ({"object"} if tag and p.requires(tag) else set()) for p in prints
    ]
    contenders = [index for index, own in enumerate(kinds) if own]
    branches = []
    for index, (branch, own) in enumerate(zip(ordered, prints, strict=True)):
        rivals = (
            [at for at in contenders if at != index and kinds[at] & kinds[index]]
            if kinds[index]
            else []
        )
        later = [prints[at] for at in rivals if at > index]
        guard = _guard(branch, own, later, schema) if rivals else ALWAYS
        tags = own.tags(tag) if tag else ()
        branches.append(
            Branch(
                branch.type,
                branch.label,
                tags,
                in_order(kinds[index]),
                None if guard == ALWAYS else guard,
            )
        )
    return Union(tuple(branches), tag)


def _generality(footprint: Footprint) -> tuple[bool, int, int]:
    """Where branches overlap, the one that says most about a value gets it."""
    required = min((len(outline.required) for outline in footprint.outlines), default=0)
    return footprint.values is None, len(footprint.kinds), -required


def _guard(branch: Branch, own: Footprint, later: Sequence[Footprint], schema: Schema) -> Check:
    """Passes every value of the branch, and no other that a later branch would take."""
    if own.kinds == {"object"} and len(own.outlines) == 1:
        (outline,) = own.outlines
        proofs = [witness(outline, other) for rival in later for other in rival.outlines]
        if all(proofs):
            marks = [
                call("prop", k, Check("among", v))
                for k, v in outline.choices.items()
                if len(v) == 1
            ]
            basics = [call("required", *outline.required), *marks]
            implied = {call("required", key) for key in outline.required}
            parts = call("all_of", *basics, *filter(None, proofs))
            return (
                call("all_of", *(p for p in parts.args if p not in implied or p in basics))
                if parts.op == "all_of"
                else parts
            )
    if not later:
        return ALWAYS
    check = schema.check_of(branch.type)
    if own.kinds == {"integer"} and any("fraction" in rival.kinds for rival in later):
        return call("all_of", check, *_INT64)
    return check
