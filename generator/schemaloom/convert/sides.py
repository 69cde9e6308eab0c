"""The two versions of a step, as one direction sees them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from ..ir.checks import ALWAYS, Check, call, matches
from ..ir.overlap import Footprints
from ..ir.schema import Schema, Snapshot
from ..ir.types import Branch, Checked, Const, Definition, Field, Record, Ref, Type, Union, children
from .implication import Equivalence
from .rounding import DOUBLES, Rounding
from .rules import Rule, Rules

T = TypeVar("T")


@dataclass(frozen=True)
class VersionStep:
    """Two adjacent versions, and the rules between them."""

    old: Snapshot
    new: Snapshot
    rules: Rules


@dataclass
class Lineage:
    """Which definition of the older version each one of the newer comes from."""

    step: VersionStep
    old: Schema
    """With each type that became several as a union of those of its values that each takes."""
    new: Schema
    renames: dict[str, str] = field(default_factory=dict)
    """The newer id of each renamed definition, by the older."""
    splits: dict[str, list[str]] = field(default_factory=dict)
    """The newer ids of each definition that became several."""

    @cached_property
    def ruled(self) -> set[str]:
        """The ids of the places that hold a rule which applies even where nothing changed."""
        acting = (rule for rule in self.step.rules.rules.values() if rule.acts_unprompted)
        places = {"".join(rule.path[: at + 1]) for rule in acting for at in range(len(rule.path))}
        return {*self.renames, *self.renames.values(), *places}

    @cached_property
    def unchanged(self) -> frozenset[str]:
        """The definitions that are the same in both, with all that they reach, and have no rule."""
        before = {**self.old.definitions, **self.old.unnamed_validators}
        after = {**self.new.definitions, **self.new.unnamed_validators}
        ruled = self.ruled
        heirs = {name for name, d in self.old.definitions.items() if not ruled.isdisjoint(d.bases)}
        changed = [n for n in before if before[n] != after.get(n) or n in ruled or n in heirs]
        users: dict[str, list[str]] = {}
        for name in before if changed else ():
            for inner in self.old.references(name):
                users.setdefault(inner, []).append(name)
        for name in changed:
            changed += users.pop(name, ())
        return frozenset(before).difference(changed)


def lineage_of(step: VersionStep) -> Lineage:
    old, new = dict(step.old.schema.definitions), dict(step.new.schema.definitions)
    renames: dict[str, str] = {}
    several: dict[str, list[Rule]] = {}
    for rule in step.rules.rules.values():
        former = step.old.declared.get(rule.former_type or "")
        if former and rule.subject in new and not rule.when:
            renames[former.id] = rule.subject
        elif former and rule.subject in new and _can_choose(step.old.schema, former, rule):
            several.setdefault(former.id, []).append(rule)
    for name, rules in several.items():
        old |= {piece.id: piece for piece in _pieces(step.old.schema, old[name], rules)}
        renames |= {f"{name}@{rule.subject}": rule.subject for rule in rules}
        heirs = tuple(Branch(Ref(rule.subject), kinds=("object",)) for rule in rules)
        new[f"{name}@split"] = Definition(f"{name}@split", Union(heirs))
    schemas = (
        Schema(definitions, snapshot.schema.unnamed_validators)
        for definitions, snapshot in ((old, step.old), (new, step.new))
    )
    splits = {name: [rule.subject for rule in rules] for name, rules in several.items()}
    return Lineage(step, next(schemas), next(schemas), renames, splits)


def _can_choose(schema: Schema, former: Definition, rule: Rule) -> bool:
    assert rule.when
    key, value = rule.when
    fields = former.body.fields if isinstance(former.body, Record) else ()
    return any(member.key == key and schema.accepts(member.type, value.data) for member in fields)


def _pieces(schema: Schema, whole: Definition, rules: list[Rule]) -> Iterator[Definition]:
    """A record for each value of the choosing field, one for any other, and their union."""
    record = whole.body
    assert isinstance(record, Record)
    chosen = {rule.subject: rule.when[1] for rule in rules if rule.when}
    (chooser,) = (m for m in record.fields if rules[0].when and m.key == rules[0].when[0])

    def piece(name: str, member: Field) -> Definition:
        fields = tuple(member if other is chooser else other for other in record.fields)
        return replace(whole, id=f"{whole.id}@{name}", body=replace(record, fields=fields))

    branches = []
    for name, value in chosen.items():
        required = chooser.required or chooser.default != value
        yield piece(name, Field(chooser.key, Const(value), required, value, place=chooser.place))
        marks = call("prop", chooser.key, Check("among", (value,)))
        guard = call("all_of", call("required", chooser.key) if required else ALWAYS, marks)
        branches.append(Branch(Ref(f"{whole.id}@{name}"), name, kinds=("object",), guard=guard))
    known = Footprints(schema).values(chooser.type)
    is_always_set = chooser.required or chooser.default in chosen.values()
    if known is None or not is_always_set or not set(known) <= set(chosen.values()):
        others = Checked(chooser.type, (call("none_of", Check("among", (*chosen.values(),))),))
        yield piece("other", replace(chooser, type=others, required=True))
        branches.append(Branch(Ref(f"{whole.id}@other"), "other", kinds=("object",)))
    yield replace(whole, body=Union(tuple(branches)), checks=(), bases=())


class Sides:
    def __init__(self, lineage: Lineage, *, upgrade: bool) -> None:
        step = lineage.step
        self.lineage, self.upgrade, self.rules = lineage, upgrade, step.rules
        self.source_version, self.target_version = self.by_age(step.old, step.new)
        self.source, self.target = self.by_age(lineage.old, lineage.new)
        self.destination = f"version {self.target_version.version}"
        """What a refusal's reason calls the target."""
        self.source_prints, self.target_prints = Footprints(self.source), Footprints(self.target)
        self.equivalence = Equivalence(self.source, self.target, lineage.unchanged)
        self.rounding = Rounding(self.source, self.in_source)
        self.renames: Mapping[str, str] = dict(self.by_age(*p) for p in lineage.renames.items())
        """The target's id of each renamed definition, by the source's."""
        self._taken = {*self.renames.values(), *(() if upgrade else lineage.splits)}

    def by_age(self, old: T, new: T) -> tuple[T, T]:
        """The source's and the target's from the older and the newer, or the other way round."""
        return (old, new) if self.upgrade else (new, old)

    def by_direction(self, up: T, down: T) -> T:
        return up if self.upgrade else down

    def counterpart(self, definition: str) -> str | None:
        """The id that a definition of the source has in the target, if nothing else took it."""
        if definition in self.renames:
            return self.renames[definition]
        if self.upgrade and definition in self.lineage.splits:
            return None
        return None if definition in self._taken else definition

    def is_unchanged(self, shape: Type) -> bool:
        """Whether a type that both versions spell alike is surely the same in both."""
        return shape.id in self.lineage.unchanged if isinstance(shape, Ref) else not children(shape)

    def are_same(self, source: Type, target: Type) -> bool:
        """Whether two types accept the same, however they are spelled."""
        return self.equivalence.same(self.source.check_of(source), self.target.check_of(target))

    def in_source(self, check: Check) -> Check:
        return check.substitute(lambda name: matches(f"{self.by_direction('old', 'new')} {name}"))

    def in_target(self, check: Check) -> Check:
        return check.substitute(lambda name: matches(f"{self.by_direction('new', 'old')} {name}"))

    def validator(self, name: str) -> Check:
        """What `matches(name)` stands for in a check of `in_source`, `in_target` or `rounding`."""
        side, _, own = name.partition(" ")
        if side == DOUBLES:
            return self.rounding.check_of(self.source.definitions[own].body)
        if side == self.by_direction("new", "old"):
            return self.in_target(self.target.validator(own))
        return self.in_source(self.source.validator(own))
