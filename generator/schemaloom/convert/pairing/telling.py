"""The least that a converter must test to tell a union's branches apart, in a valid message."""

from collections.abc import Sequence

from ...ir.checks import ALWAYS, NEVER, Check, call, conjuncts
from ...ir.overlap import Footprints, witness
from ...ir.schema import Schema
from ...ir.types import Enum, Record, Ref, Type, walk

_FEW = 16
"""Among more branches than this, none is compared with each other one."""


def exact_test(schema: Schema, prints: Footprints, own: Type, rivals: Sequence[Type]) -> Check:
    """Of the objects or arrays that fit some of `rivals`, passes just those that fit `own`."""
    whole = schema.check_of(own)
    if len(rivals) > _FEW or not isinstance(schema.resolve(own)[0], Record):
        return whole
    (outline,) = prints.of(own).outlines
    proofs: list[Check] = []
    needed: set[Check] = set()
    parts = _conjuncts(schema, own)
    for rival in (rival for rival in rivals if rival != own):
        found = [witness(outline, other) for other in prints.of(rival).outlines]
        if all(found):
            proofs += filter(None, found)
        else:
            needed |= set(parts) - set(_conjuncts(schema, rival))
    if len(needed) > len(parts) - 2:
        return whole
    return call("all_of", *proofs, *(part for part in parts if part in needed))


def _conjuncts(schema: Schema, shape: Type) -> tuple[Check, ...]:
    body, checks = schema.resolve(shape)
    return conjuncts([schema.check_of(body), *checks])


def rough_test(schema: Schema, own: Type, rivals: Sequence[Type]) -> Check:
    """Passes every object that fits `own`, and few others, without looking inside its fields.

    It is for a union's values that lack their tag, which are too rare to be worth every check.
    """
    body, _ = schema.resolve(own)
    if not isinstance(body, Record):
        return schema.check_of(own)
    required = {member.key for member in body.fields if member.required}
    keys = tuple(member.key for member in body.fields)
    checks = [call("required", *sorted(required))]
    checks.append(ALWAYS if body.extra else call("other_props", keys, (), NEVER))
    others = [set(schema.fields(r)) for r in rivals if r != own] if len(rivals) <= _FEW else []
    alike = [fields for fields in others if required <= {member.key for member in fields}]
    for member in body.fields:
        is_telling = any(member not in fields for fields in alike)
        if is_telling and not member.null_is_absent and _is_leaf(schema, member.type):
            checks.append(call("prop", member.key, schema.check_of(member.type)))
    return call("all_of", *checks)


def _is_leaf(schema: Schema, shape: Type) -> bool:
    refs = (part for part in walk(shape) if isinstance(part, Ref))
    return all(isinstance(schema.resolve(ref)[0], Enum) for ref in refs)
