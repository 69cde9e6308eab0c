"""Runs a plan directly. The generated tests hold every language to the results found here."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn, assert_never

from ..ir.checks import Check
from ..ir.evaluate import Evaluator
from ..ir.values import DataPath, Value, pointer
from . import plan, scalars, trees
from .plan import Converter, Hop, Refusal, Step
from .trees import ABSENT

_OnObject = (
    plan.SkipNull | plan.LeaveOut | plan.Undeclared | plan.Fill | plan.Need
    | plan.OnField | plan.OnOthers | plan.Move | plan.Hook | plan.ToEntries
)  # fmt: skip
_OnArray = plan.OnItem | plan.OnItems | plan.Unwrap | plan.FromEntries


@dataclass(frozen=True)
class Loss:
    path: str
    """A pointer into the message as it entered the step."""
    source: str
    target: str
    kind: str
    """ "dropped", "replaced" or "filled"."""


class RefusedError(Exception):
    def __init__(self, path: DataPath, hop: Hop, refusal: Refusal) -> None:
        super().__init__(refusal.reason)
        self.path, self.source, self.target = pointer(path), hop.source, hop.target
        self.refusal = refusal


class HookError(Exception):
    """The result depends on a hook, which the generator never runs."""


def hops_between(converter: Converter, source: str, target: str) -> tuple[Hop, ...]:
    start, end = converter.versions.index(source), converter.versions.index(target)
    return converter.ups[start:end] if start <= end else converter.downs[end:start][::-1]


def convert(
    converter: Converter, key: str, message: Any, source: str, target: str
) -> tuple[str, Any, list[Loss]]:
    """The type's key in the target, the converted message, and its losses."""
    losses: list[Loss] = []
    passed: list[str] = []
    for hop in hops_between(converter, source, target):
        key, message, lost = Runner(hop).convert(key, message, passed)
        losses += lost
        passed.append(hop.source)
    return key, message, losses


class Runner:
    def __init__(
        self,
        hop: Hop,
        steps_of: Callable[[str], Sequence[Step]] | None = None,
        evaluator: Evaluator | None = None,
    ) -> None:
        """The planner gives steps and an evaluator of its own, to run a hop that it is making."""
        self._hop = hop
        self._steps_of = steps_of or {f.id: f.steps for f in hop.functions}.__getitem__
        self._passes = (evaluator or Evaluator(hop.validators.__getitem__)).passes
        self._losses: list[Loss] = []
        self._passed: Collection[str] = ()
        self._outcomes: dict[object, tuple[Any, Any, list[Loss]]] = {}

    def convert(
        self, key: str, message: Any, passed: Collection[str] = ()
    ) -> tuple[str, Any, list[Loss]]:
        """`passed` holds the versions that the message was in before this hop's source."""
        message, losses = self.apply(self._hop.entries.get(key), message, passed)
        split = (to for check, to in self._hop.splits.get(key, ()) if self._passes(check, message))
        return next(split, self._hop.renames.get(key, key)), message, losses

    def apply(
        self, function: str | None, value: Any, passed: Collection[str] = ()
    ) -> tuple[Any, list[Loss]]:
        self._losses, self._outcomes, self._passed = [], {}, passed
        return self._call(function, value, ()), self._losses

    def _lose(self, path: DataPath, kind: str) -> None:
        self._losses.append(Loss(pointer(path), self._hop.source, self._hop.target, kind))

    def _refuse(self, path: DataPath, refusal: Refusal) -> NoReturn:
        raise RefusedError(path, self._hop, refusal)

    def _call(self, function: str | None, value: Any, path: DataPath) -> Any:
        for step in self._steps_of(function) if function else ():
            is_last = isinstance(step, plan.Replace) and Value.of(value) in dict(step.pairs)
            value = self._step(step, value, path)
            if is_last:
                break
        return value

    def _step(self, step: Step, value: Any, path: DataPath) -> Any:
        if isinstance(step, _OnObject):
            return self._on_object(step, value, path) if isinstance(value, dict) else value
        if isinstance(step, _OnArray):
            return self._on_array(step, value, path) if isinstance(value, list) else value
        match step:
            case plan.Refuse(refusal):
                raise RefusedError(path, self._hop, refusal)
            case plan.Require(check, refusal):
                return value if self._passes(check, value) else self._refuse(path, refusal)
            case plan.Replace(pairs, lossy):
                partner = dict(pairs).get(Value.of(value))
                if partner is not None and lossy:
                    self._lose(path, "replaced")
                return value if partner is None else partner.data
            case plan.Choose():
                return self._call(self._chosen(step, value), value, path)
            case plan.FirstOf() | plan.Merge():
                result = self._once(step, value, path)
                return self._refuse(path, step.refusal) if result is ABSENT else result
            case plan.Expect():
                return self._expect(step, value, path)
            case plan.IfFrom(version, function):
                return self._call(function, value, path) if version in self._passed else value
            case plan.Wrap():
                return [value]
            case plan.Respell(format):
                return scalars.respelled(format, value) or value
            case plan.Cast(to, refusal, per_second):
                result = scalars.cast(to, per_second, value)
                return self._refuse(path, refusal) if result is None else result
            case plan.Scale(times, over, refusal):
                result = scalars.scaled(times, over, value)
                return self._refuse(path, refusal) if result is None else result
            case _:
                assert_never(step)

    def _chosen(self, step: plan.Choose, value: Any) -> str | None:
        if isinstance(value, dict) and step.tag in value:
            return next((f for name, f in step.by_tag if name == value[step.tag]), None)
        return next((c.function for c in step.cases if self._passes(c.check, value)), None)

    def _expect(self, step: plan.Expect, value: Any, path: DataPath) -> Any:
        result = self._call(step.function, value, path)
        for expectation in step.expectations:
            if self._passes(expectation.after, result):
                if not self._passes(expectation.before, value):
                    self._refuse(path, step.refusal)
                if expectation.last:
                    break
        return result

    def _once(self, step: plan.FirstOf | plan.Merge, value: Any, path: DataPath) -> Any:
        """Remembers each outcome, or nested unions would take exponential time."""
        key, mark = (id(step), id(value), path), len(self._losses)
        if key not in self._outcomes:
            if isinstance(step, plan.FirstOf):
                result = self._first_of(step, value, path)
            else:
                result = self._merge(step, value, path)
            # Holding the value keeps its id from being used again.
            self._outcomes[key] = (value, result, self._losses[mark:])
        _, result, self._losses[mark:] = self._outcomes[key]
        return result

    def _first_of(self, step: plan.FirstOf, value: Any, path: DataPath) -> Any:
        mark = len(self._losses)
        for function in step.functions:
            try:
                return self._call(function, value, path)
            except RefusedError:
                del self._losses[mark:]
        return ABSENT

    def _merge(self, step: plan.Merge, value: Any, path: DataPath) -> Any:
        parts = [part for part in step.parts if self._passes(part.check, value)]
        if not parts:
            return self._call(step.otherwise, value, path)
        mark = len(self._losses)
        results = [self._call(part.function, value, path) for part in parts]
        self._losses[mark:] = dict.fromkeys(self._losses[mark:])
        whole = results[0]
        try:
            for result in results[1:]:
                whole = trees.merged(value, whole, result)
        except trees.ConflictError:
            return ABSENT
        for part, result in zip(parts, results, strict=True):
            if not all(trees.same(trees.at(whole, p), trees.at(result, p)) for p in part.holds):
                return ABSENT
        return whole

    def _within(
        self, step: plan.OnField | plan.OnOthers | plan.OnItems, value: Any, path: DataPath
    ) -> Any:
        mark = len(self._losses)
        try:
            return self._call(step.function, value, path)
        except RefusedError as error:
            if step.scope not in error.refusal.scopes:
                raise
        del self._losses[mark:]
        self._lose(path, "dropped")
        return ABSENT

    def _on_array(self, step: _OnArray, items: list[Any], path: DataPath) -> Any:
        match step:
            case plan.OnItem(index, function):
                return [
                    self._call(function, item, (*path, at)) if at == index else item
                    for at, item in enumerate(items)
                ]
            case plan.OnItems(start):
                rest = [self._within(step, items[i], (*path, i)) for i in range(start, len(items))]
                return [*items[:start], *(item for item in rest if item is not ABSENT)]
            case plan.Unwrap():
                for at in range(1, len(items)):
                    self._lose((*path, at), "dropped")
                return items[0] if items else items
            case plan.FromEntries():
                return self._from_entries(step, items, path)
            case _:
                assert_never(step)

    def _on_object(self, step: _OnObject, value: dict[str, Any], path: DataPath) -> Any:
        edits: dict[str, Any] = {}
        match step:
            case plan.SkipNull(key):
                if value.get(key, ABSENT) is None:
                    edits[key] = ABSENT
            case plan.LeaveOut(key) | plan.Undeclared(key):
                if key in value:
                    edits[key] = self._left_out(step, value[key], (*path, key))
            case plan.Fill(key, filler, lossy):
                if key not in value:
                    edits[key] = filler.data
                    if lossy:
                        self._lose((*path, key), "filled")
            case plan.Need(key, refusal):
                if key not in value:
                    self._refuse((*path, key), refusal)
            case plan.OnField(key):
                if key in value:
                    edits[key] = self._within(step, value[key], (*path, key))
            case plan.OnOthers():
                for key in self._others(value, step.known, step.keys):
                    edits[key] = self._within(step, value[key], (*path, key))
            case plan.Move():
                return self._move(step, value, path)
            case plan.ToEntries():
                return [self._entry(step, key, value[key], path) for key in sorted(value)]
            case plan.Hook(name, takes):
                edits = dict.fromkeys(takes, ABSENT) | self._hook(name, takes, value)
            case _:
                assert_never(step)
        return trees.present(value | edits) if edits else value

    def _others(self, value: dict[str, Any], known: Sequence[str], keys: Check) -> list[str]:
        return [key for key in sorted(value.keys() - set(known)) if self._passes(keys, key)]

    def _left_out(self, step: plan.LeaveOut | plan.Undeclared, value: Any, path: DataPath) -> Any:
        if Value.of(self._call(step.spelling, value, path)) in step.quiet:
            return value if isinstance(step, plan.Undeclared) else ABSENT
        if step.refusal:
            self._refuse(path, step.refusal)
        self._lose(path, "dropped")
        return ABSENT

    def _move(self, step: plan.Move, value: Any, path: DataPath) -> Any:
        taken = []
        for route in step.routes:
            value, moved = trees.take(value, route.source, route.keep)
            if moved is not ABSENT:
                taken.append((route, moved))
        value = self._call(step.function, value, path)
        for route, moved in taken:
            try:
                value = trees.put(value, route.target, route.starts, moved)
            except trees.ConflictError:
                self._refuse((*path, *route.source), step.refusal)
        return value

    def _entry(self, step: plan.ToEntries, key: str, value: Any, path: DataPath) -> Any:
        if step.value is not None:
            return {step.key: key, step.value: value}
        if not isinstance(value, dict) or step.key in value:
            self._refuse((*path, key), step.refusal)
        return {step.key: key} | value

    def _from_entries(self, step: plan.FromEntries, items: list[Any], path: DataPath) -> Any:
        result: dict[str, Any] = {}
        for at, item in enumerate(items):
            rest, key = trees.take(item, [step.key], 0)
            if not isinstance(key, str) or key in result:
                self._refuse((*path, at), step.refusal)
            if step.value is not None and rest.keys() != {step.value}:
                self._refuse((*path, at), step.refusal)
            result[key] = rest if step.value is None else rest[step.value]
        return result

    def _hook(self, name: str, takes: Sequence[str], value: dict[str, Any]) -> dict[str, Any]:
        """A hook's examples are all that is known of it."""
        taken = Value.of({key: value[key] for key in takes if key in value})
        if (given := dict(self._hop.hooks.get(name, ())).get(taken)) is None:
            raise HookError(name)
        return dict(given.data)
