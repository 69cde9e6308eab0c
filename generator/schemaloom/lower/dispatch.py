"""The fourth pass: decide how a decoder picks the branch of each union."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..ir.checks import ALWAYS, Check, call, conjuncts
from ..ir.overlap import Footprint, Footprints, Outline, are_disjoint, tag_of, witness
from ..ir.schema import Schema
from ..ir.types import Branch, Definition, Union
from ..ir.values import Kind, in_order

_INT64 = (call("minimum", -(2**63)), call("maximum", 2**63 - 1))


def with_dispatch(schema: Schema) -> Schema:
    footprints = Footprints(schema)
    definitions = {
        name: replace(d, body=_dispatched(d.body, schema, footprints, exclusive=_has_one_of(d)))
        if isinstance(d.body, Union)
        else d
        for name, d in schema.definitions.items()
    }
    return Schema(definitions, schema.unnamed_validators)


def _has_one_of(definition: Definition) -> bool:
    return any(part.op == "one_of" for check in definition.checks for part in check.walk())


def _dispatched(union: Union, schema: Schema, footprints: Footprints, *, exclusive: bool) -> Union:
    tag = tag_of(union, footprints)
    ordered = sorted(
        union.branches, key=lambda b: b.fallback and not (tag and footprints.of(b.type).tags(tag))
    )
    if not tag:
        ordered.sort(key=lambda branch: _generality(footprints.of(branch.type)))
        ordered.sort(key=lambda branch: _takes_any_tag(schema, branch))
    prints = [footprints.of(branch.type) for branch in ordered]
    kinds = [_untagged_kinds(own, tag) for own in prints]
    declared = [frozenset(m.key for m in schema.fields(branch.type)) for branch in ordered]
    takers = Counter(kind for own in kinds for kind in own)
    branches = []
    for index, (branch, own) in enumerate(zip(ordered, prints, strict=True)):
        guard = ALWAYS
        if any(takers[kind] > 1 for kind in kinds[index]):
            later = [at for at in range(index + 1, len(prints)) if kinds[at] & kinds[index]]
            guard = _guard(branch, own, [prints[at] for at in later], schema)
            wider = [at for at in later if not exclusive and set() < declared[index] < declared[at]]
            if wider := [at for at in wider if not are_disjoint(own, prints[at])]:
                added = frozenset().union(*(declared[at] for at in wider)) - declared[index]
                extended = _extended(added, [ordered[at] for at in wider], schema)
                guard = call("all_of", guard, call("none_of", extended))
        tags = own.tags(tag) if tag else ()
        guarded = None if guard == ALWAYS else guard
        branch = replace(branch, tags=tags, kinds=in_order(kinds[index]), guard=guarded)
        branches.append(replace(branch, fallback=branch.fallback and bool(tag) and not tags))
    return Union(tuple(branches), tag)


def _extended(added: frozenset[str], extensions: Sequence[Branch], schema: Schema) -> Check:
    """Passes the values of later records that hold a key which those add to an earlier branch.

    That branch gives way, or those fields would be undeclared, and out of any rule's reach.
    """
    holds_one = call("any_of", *(call("required", key) for key in sorted(added)))
    fits_one = call("any_of", *(schema.check_of(branch.type) for branch in extensions))
    return call("all_of", holds_one, fits_one)


def _takes_any_tag(schema: Schema, branch: Branch) -> bool:
    """An open union must not take as unknown what another branch knows."""
    body, _ = schema.resolve(branch.type)
    return isinstance(body, Union) and body.fallback is not None


def _untagged_kinds(footprint: Footprint, tag: str | None) -> frozenset[Kind]:
    """The kinds of value that can reach a branch without a tag."""
    kinds = footprint.kinds - {"null"}
    return kinds - {"object"} if tag and footprint.requires(tag) else kinds


def _generality(footprint: Footprint) -> tuple[bool, int, int]:
    """Where branches overlap, the one that says most about a value gets it."""
    required = min((len(outline.required) for outline in footprint.outlines), default=0)
    return footprint.values is None, len(footprint.kinds), -required


def _guard(branch: Branch, own: Footprint, later: Sequence[Footprint], schema: Schema) -> Check:
    """Passes every value of the branch, and no other that a later branch would take."""
    is_record = own.kinds == {"object"} and len(own.outlines) == 1
    if is_record and (shallow := _shallow_guard(own.outlines[0], later)):
        return shallow
    if not later:
        return ALWAYS
    check = schema.check_of(branch.type)
    if own.kinds == {"integer"} and any("fraction" in rival.kinds for rival in later):
        return call("all_of", check, *_INT64)
    return check


def _shallow_guard(own: Outline, later: Sequence[Footprint]) -> Check | None:
    """A guard that looks only at keys and constants, if those tell the record from the others."""
    proofs = []
    for other in (outline for rival in later for outline in rival.outlines):
        if (proof := witness(own, other)) is None:
            return None
        proofs.append(proof)
    constants = {key: values for key, values in own.choices.items() if len(values) == 1}
    marks = (call("prop", key, Check("among", value)) for key, value in constants.items())
    implied = {call("required", key) for key in own.required}
    further = (part for part in conjuncts(proofs) if part not in implied)
    return call("all_of", call("required", *own.required), *marks, *further)
