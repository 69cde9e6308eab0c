"""The third pass: rewrite a simplified draft with final ids, spelling small types in place."""

from dataclasses import replace

from ..ir.checks import ALWAYS, NEVER, Check, conjuncts, has_kind, matches
from ..ir.schema import Schema
from ..ir.types import (
    Branch,
    Checked,
    Const,
    Definition,
    Field,
    Integer,
    Json,
    ListOf,
    MapOf,
    Null,
    Nullable,
    Record,
    Ref,
    Shape,
    Tuple,
    Type,
    Union,
    in_field_order,
)
from .draft import Draft
from .identify import Identifier, break_alias_cycles
from .labels import Label

_LARGEST_INLINE_CHECK = 24


def finish(draft: Draft, simplified: dict[str, Definition]) -> Schema:
    break_alias_cycles(draft, simplified)
    return _Finisher(draft, simplified).run()


class _Finisher:
    def __init__(self, draft: Draft, simplified: dict[str, Definition]) -> None:
        self._simplified, self._draft = simplified, draft
        self._exact, self._tidy = Schema(draft.definitions), Schema(simplified)
        self._identifier = Identifier(draft, simplified)
        self._types: dict[str, Type] = {}
        self._checks: dict[str, Check] = {}
        self._validators: dict[str, Check] = {}
        self._validator_names: dict[str, str] = {}
        self._owner = ""

    def run(self) -> Schema:
        identities = self._identifier.identities
        definitions = {}
        for name in sorted(self._identifier.models, key=lambda name: identities[name].id):
            self._owner = identities[name].id
            source = self._simplified[name]
            body, checks = self._body(source), self._resolved(source.checks)
            if isinstance(body, Checked):
                checks, body = conjuncts(body.checks + checks), body.inner
            if isinstance(body, Json) and _with_null(_checked(body, checks), source) == Json():
                checks = ()
            nullable = source.nullable and (bool(checks) or not isinstance(body, Json | Null))
            definitions[self._owner] = replace(
                source,
                id=self._owner,
                name=identities[name].name,
                other_names=identities[name].other_names,
                body=body,
                checks=checks,
                nullable=nullable,
                bases=self._final_ids(source.bases),
            )
        return Schema(definitions, self._validators)

    def _final_ids(self, names: tuple[str, ...]) -> tuple[str, ...]:
        models = (name for name in names if name in self._identifier.models)
        found = (self._identifier.identities[name].id for name in models)
        return tuple(name for name in found if name != self._owner)

    def _type(self, shape: Type) -> Type:
        """The final type of a place, null included."""
        if not isinstance(shape, Ref):
            return shape
        return _with_null(self._core(shape), self._simplified[shape.id])

    def _core(self, ref: Type) -> Type:
        if not isinstance(ref, Ref):
            return ref
        if ref.id not in self._types:
            source = self._simplified[ref.id]
            if ref.id in self._identifier.models and not self._is_spelled_in_place(source):
                self._types[ref.id] = Ref(self._identifier.identities[ref.id].id)
            else:
                body = self._body(source)
                assert isinstance(body, Type)
                self._types[ref.id] = _checked(body, self._resolved(source.checks))
        return self._types[ref.id]

    def _is_spelled_in_place(self, source: Definition) -> bool:
        """A name for free-form JSON, null or a constant would hide how a field must be held."""
        is_applied = source.id in self._draft.applied
        while isinstance(source.body, Ref):
            source = self._simplified[source.body.id]
        if isinstance(source.body, Json):
            return not (is_applied and source.checks)
        return isinstance(source.body, Null | Const)

    def _body(self, source: Definition) -> Shape:
        match body := source.body:
            case Ref():
                return self._core(body)
            case ListOf(item):
                return ListOf(self._type(item))
            case MapOf(value):
                return MapOf(self._type(value))
            case Tuple(items, required, rest):
                return Tuple(tuple(map(self._type, items)), required, rest and self._type(rest))
            case Record(fields, extra):
                finished = in_field_order(map(self._field, fields))
                return replace(body, fields=finished, extra=extra and self._type(extra))
            case Union(branches, tag):
                labels = self._identifier.labeller.labels(source.id)
                return Union(tuple(map(self._branch, branches, labels)), tag)
        return body

    def _branch(self, branch: Branch, label: Label) -> Branch:
        return replace(branch, type=self._member(branch.type), label=label.id, name=label.name)

    def _member(self, ref: Type) -> Type:
        """An integer in a union is exact in every language, whatever alias it came through."""
        body, checks = self._tidy.resolve(ref)
        if isinstance(body, Integer):
            return _checked(replace(body, wide=True), self._resolved(checks))
        return self._core(ref)

    def _field(self, member: Field) -> Field:
        assert isinstance(member.type, Ref)
        absent = member.null_is_absent and not self._simplified[member.type.id].nullable
        return replace(
            member,
            type=self._type(member.type),
            null_is_absent=absent,
            inherited_from=member.inherited_from and self._final_ids(member.inherited_from),
        )

    def _resolved(self, checks: tuple[Check, ...]) -> tuple[Check, ...]:
        return conjuncts(check.substitute(self._check) for check in checks) if checks else ()

    def _check(self, name: str) -> Check:
        """What stands for `matches(name)`: a model's validator, a small check, or a named one."""
        if name in self._checks:
            return self._checks[name]
        source = self._simplified[name]
        if name in self._identifier.models and not self._is_spelled_in_place(source):
            own = self._type(Ref(name))
            self._checks[name] = self._exact.check_of(own)
        elif name in self._validator_names:
            self._checks[name] = matches(self._validator_name(name))
        else:
            self._validator_names[name] = ""
            check = self._exact.validator(name).substitute(self._check)
            if name in self._checks or sum(1 for _ in check.walk()) > _LARGEST_INLINE_CHECK:
                self._validators[self._validator_name(name)] = check
                check = matches(self._validator_name(name))
            self._checks[name] = check
        return self._checks[name]

    def _validator_name(self, name: str) -> str:
        if not self._validator_names[name]:
            origin = self._draft.origins.get(name)
            steps = [str(step) for step in origin.path[-2:]] if origin else []
            label = f"{self._owner}@{' '.join(steps)}"
            while label in self._validators:
                label += " inner"
            self._validator_names[name], self._validators[label] = label, NEVER
        return self._validator_names[name]


def _checked(inner: Type, checks: tuple[Check, ...]) -> Type:
    if isinstance(inner, Checked):
        checks, inner = conjuncts(inner.checks + checks), inner.inner
    return Checked(inner, checks) if checks and inner != Null() else inner


def _with_null(core: Type, source: Definition) -> Type:
    if not source.nullable or isinstance(core, Json | Null):
        return core
    if isinstance(core, Checked) and core.inner == Json() and len(core.checks) == 1:
        (check,) = core.checks
        if check.op == "has_kind" and has_kind({*check.args, "null"}) == ALWAYS:
            return Json()
    return Nullable(core)
