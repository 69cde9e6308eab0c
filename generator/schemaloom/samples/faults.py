"""The invalid samples of one definition."""

from collections.abc import Iterator
from typing import Any

from ..ir.types import (
    Checked,
    Const,
    Definition,
    Enum,
    Json,
    Nullable,
    Record,
    Ref,
    Shape,
    Tuple,
    Union,
)
from ..ir.values import kind_of
from .cases import UNDECLARED, Sample, Sampler, seed_of, unknown_member
from .choices import negation
from .scalars import Seed
from .solver import NONE

_OF_EACH_KIND: tuple[Any, ...] = (1.5, "text", True, [], {}, None)
_LONGEST_FAULT = 300
_FAULTS_BY_CHECK = 4


def invalid(sampler: Sampler, definition: Definition, base: Any) -> Iterator[Sample]:
    """Values with one thing changed. A few may turn out to be valid, or NONE."""
    match body := definition.body:
        case Record():
            yield from _of_record(sampler, body, base)
        case Enum(open=False):
            yield "unknown member", unknown_member(body)
        case Union(_, str(tag)):
            yield "unknown tag", {tag: "no such tag"}
        case Tuple(_, required) if required:
            yield "too short", base[: required - 1]
        case _:
            yield "wrong kind", _of_another_kind(sampler, body)
    if definition.checks:
        yield from _breaches(sampler, Ref(definition.id), seed_of(definition))


def _of_record(sampler: Sampler, record: Record, base: dict[str, Any]) -> Iterator[Sample]:
    fields = record.fields
    for member in [m for m in fields if m.required][-1:]:
        yield f"no {member.key}", {k: v for k, v in base.items() if k != member.key}
    for member in [m for m in fields if not isinstance(m.type, Json | Const)][:1]:
        if (wrong := _of_another_kind(sampler, member.type)) is not NONE:
            yield f"wrong kind of {member.key}", base | {member.key: wrong}
    if record.extra is None:
        yield "undeclared field", base | {UNDECLARED: True}
    bounded = [m for m in fields if isinstance(_present(m.type), Checked)]
    for member in bounded[:_FAULTS_BY_CHECK]:
        for label, value in _breaches(sampler, _present(member.type), Seed(member.key)):
            yield f"{member.key} {label}", base | {member.key: value}


def _of_another_kind(sampler: Sampler, shape: Shape) -> Any:
    kinds = sampler.schema.kinds(shape)
    return next((value for value in _OF_EACH_KIND if kind_of(value) not in kinds), NONE)


def _breaches(sampler: Sampler, shape: Shape, seed: Seed) -> Iterator[Sample]:
    """Short values that fail one check of a type, and pass all the rest."""
    body, checks = sampler.schema.resolve(shape)
    for op, check in [*{check.op: check for check in checks}.items()][:_FAULTS_BY_CHECK]:
        if op.startswith("max_") and check.args[0] > _LONGEST_FAULT:
            continue
        others = (other for other in checks if other is not check)
        if (value := sampler.find(body, seed, *others, negation(check))) is not NONE:
            yield f"breaks {op}", value


def _present(shape: Shape) -> Shape:
    return shape.inner if isinstance(shape, Nullable) else shape
