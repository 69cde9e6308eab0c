"""Runs a plan directly. The generated tests hold every language to the results found here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..ir.evaluate import Evaluator
from ..ir.values import DataPath, Value, pointer
from . import plan
from .plan import Converter, Hop, Refusal, Step

_GONE = object()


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


def hops_between(converter: Converter, source: str, target: str) -> tuple[Hop, ...]:
    start, end = converter.versions.index(source), converter.versions.index(target)
    return converter.ups[start:end] if start <= end else converter.downs[end:start][::-1]


def convert(
    converter: Converter, key: str, message: Any, source: str, target: str
) -> tuple[str, Any, list[Loss]]:
    """The type's key in the target, the converted message, and its losses."""
    losses: list[Loss] = []
    for hop in hops_between(converter, source, target):
        key, message, lost = Runner(hop).convert(key, message)
        losses += lost
    return key, message, losses


class Runner:
    def __init__(self, hop: Hop) -> None:
        self._hop = hop
        self._steps = {function.id: function.steps for function in hop.functions}
        self._passes = Evaluator(hop.validators.__getitem__).passes
        self._losses: list[Loss] = []
        self._outcomes: dict[object, tuple[Any, Any, list[Loss]]] = {}

    def convert(self, key: str, message: Any) -> tuple[str, Any, list[Loss]]:
        self._losses, self._outcomes = [], {}
        message = self._call(self._hop.entries.get(key), message, ())
        return self._hop.renames.get(key, key), message, self._losses

    def _lose(self, path: DataPath, kind: str) -> None:
        self._losses.append(Loss(pointer(path), self._hop.source, self._hop.target, kind))

    def _call(self, function: str | None, value: Any, path: DataPath) -> Any:
        for step in self._steps[function] if function else ():
            if isinstance(step, plan.Replace):
                if (partner := dict(step.pairs).get(Value.of(value))) is not None:
                    if step.lossy:
                        self._lose(path, "replaced")
                    return partner.data
            else:
                value = self._step(step, value, path)
        return value

    def _attempt(
        self, function: str, value: Any, path: DataPath, caught: Callable[[Refusal], bool]
    ) -> Any:
        mark = len(self._losses)
        try:
            return self._call(function, value, path)
        except RefusedError as error:
            if not caught(error.refusal):
                raise
            del self._losses[mark:]
            return _GONE

    def _first_of(self, functions: tuple[str, ...], value: Any, path: DataPath) -> Any:
        """Remembers each outcome, or nested unions would take exponential time."""
        key, mark = (functions, id(value), path), len(self._losses)
        if key not in self._outcomes:
            results = (self._attempt(function, value, path, bool) for function in functions)
            result = next((result for result in results if result is not _GONE), _GONE)
            self._outcomes[key] = (value, result, self._losses[mark:])
        _, result, self._losses[mark:] = self._outcomes[key]
        return result

    def _within(
        self, step: plan.OnField | plan.OnOthers | plan.OnItems, value: Any, path: DataPath
    ) -> Any:
        result = self._attempt(step.function, value, path, lambda r: step.scope in r.scopes)
        if result is _GONE:
            self._lose(path, "dropped")
        return result

    def _step(self, step: Step, value: Any, path: DataPath) -> Any:
        match step:
            case plan.Refuse(refusal):
                raise RefusedError(path, self._hop, refusal)
            case plan.Require(check, refusal) if not self._passes(check, value):
                raise RefusedError(path, self._hop, refusal)
            case plan.Choose(tag, by_tag, cases):
                if isinstance(value, dict) and tag in value:
                    chosen = next((f for name, f in by_tag if name == value[tag]), None)
                else:
                    chosen = next((c.function for c in cases if self._passes(c.check, value)), None)
                return self._call(chosen, value, path)
            case plan.FirstOf(functions, refusal):
                if (result := self._first_of(functions, value, path)) is _GONE:
                    raise RefusedError(path, self._hop, refusal)
                return result
            case plan.OnItem(at, function) if isinstance(value, list) and at < len(value):
                return [*value[:at], self._call(function, value[at], (*path, at)), *value[at + 1 :]]
            case plan.OnItems(start, _, _) if isinstance(value, list):
                rest = [
                    self._within(step, value[at], (*path, at)) for at in range(start, len(value))
                ]
                return [*value[:start], *(item for item in rest if item is not _GONE)]
        return self._on_object(step, value, path) if isinstance(value, dict) else value

    def _on_object(self, step: Step, value: dict[str, Any], path: DataPath) -> dict[str, Any]:
        edits: dict[str, Any] = {}
        match step:
            case plan.SkipNull(key) if key in value and value[key] is None:
                edits[key] = _GONE
            case plan.LeaveOut(key, quiet, refusal) if key in value:
                if Value.of(value[key]) not in quiet:
                    if refusal:
                        raise RefusedError((*path, key), self._hop, refusal)
                    self._lose((*path, key), "dropped")
                edits[key] = _GONE
            case plan.Fill(key, filler, lossy) if key not in value:
                if lossy:
                    self._lose((*path, key), "filled")
                edits[key] = filler.data
            case plan.Need(key, refusal) if key not in value:
                raise RefusedError((*path, key), self._hop, refusal)
            case plan.OnField(key, _, _) if key in value:
                edits[key] = self._within(step, value[key], (*path, key))
            case plan.OnOthers(known, _, _):
                for key in sorted(value.keys() - set(known)):
                    edits[key] = self._within(step, value[key], (*path, key))
            case plan.Move():
                return self._move(step, value, path)
        return {k: v for k, v in (value | edits).items() if v is not _GONE} if edits else value

    def _move(self, step: plan.Move, value: dict[str, Any], path: DataPath) -> dict[str, Any]:
        taken = []
        for route in step.routes:
            value, moved = _take(value, route.source, route.keep)
            if moved is not _GONE:
                taken.append((route, moved))
        for route, moved in taken:
            value = _put(value, route.target, moved)
            if value is _GONE:
                raise RefusedError((*path, *route.source), self._hop, step.refusal)
        return value


def _take(holder: Any, keys: tuple[str, ...], keep: int) -> tuple[Any, Any]:
    if not isinstance(holder, dict) or keys[0] not in holder:
        return holder, _GONE
    rest = dict(holder)
    if len(keys) == 1:
        return rest, rest.pop(keys[0])
    rest[keys[0]], moved = _take(holder[keys[0]], keys[1:], keep - 1)
    if moved is not _GONE and keep <= 0 and not rest[keys[0]]:
        del rest[keys[0]]
    return rest, moved


def _put(holder: Any, keys: tuple[str, ...], moved: Any) -> Any:
    if not isinstance(holder, dict) or (len(keys) == 1 and keys[0] in holder):
        return _GONE
    inner = moved if len(keys) == 1 else _put(holder.get(keys[0], {}), keys[1:], moved)
    return _GONE if inner is _GONE else holder | {keys[0]: inner}
