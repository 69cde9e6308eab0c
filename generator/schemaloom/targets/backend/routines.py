"""The functions that a hop is printed as: trivial ones are inlined, and huge ones are split."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ...convert import plan
from ...convert.steps import callees
from . import operations as op
from .layout import batches
from .operations import Argument, Choice, Guard, Operation, Ref, Statement, operation

T = TypeVar("T")

_ON_ONE_FIELD = (
    plan.SkipNull | plan.LeaveOut | plan.Undeclared | plan.Fill | plan.Need | plan.OnField
)
_DEEPEST_BLOCK = 3
_LONGEST_HEAD = 36
"""The most text before a block, so that its first line never needs breaking."""
_MOST_BYTES, _LEAST_BYTES = 20_000, 200
"""Rough sizes in bytecode, of a function and of a statement. The JVM limits a method to 64 KB, and
Python cannot compile a long chain of `elif`."""


@dataclass(frozen=True)
class Routine:
    id: str
    hint: str
    """What its name is made from."""
    statements: tuple[Statement, ...]


class Routines:
    def __init__(self, hop: plan.Hop) -> None:
        self._plans = {function.id: function for function in hop.functions}
        self._drafts: dict[str, Routine] = {}
        self._uses = Counter(hop.entries.values())
        pending = [*self._uses]
        for id in pending:
            for callee in (name for step in self._plans[id].steps for name in callees(step)):
                pending += [] if callee in self._uses else [callee]
                self._uses[callee] += 1
        for id in pending:
            self._draft(self._plans[id])
        self._wanted: set[str] = set()
        self._pending: list[str] = []
        self.entries = {
            key: self._refer(self._entry(hop, key)).id
            for key in sorted({*hop.entries, *hop.splits})
        }
        """The id of the routine for a whole message, by its type's key."""
        found = [part for id in self._pending for part in _split(self._finish(self._drafts[id]))]
        self.all = sorted(found, key=lambda routine: (routine.hint, routine.id))

    def _add(self, id: str, hint: str, body: Sequence[Statement]) -> Ref:
        self._drafts[id] = Routine(id, hint, tuple(body))
        return Ref(id)

    def _draft(self, function: plan.Function) -> None:
        body: list[Statement] = []
        for at, step in enumerate(self._flattened(function.steps)):
            tagged = None
            if isinstance(step, plan.Choose) and step.by_tag and step.cases:
                hint = f"{function.name} by tag"
                tagged = self._add(f"{function.id}\0{at}", hint, [op.by_tag(step)])
            body += op.statements(step, tagged)
        self._add(function.id, function.name, body)

    def _flattened(self, steps: Sequence[plan.Step]) -> Iterator[plan.Step]:
        """If the rest of an object converts without a look at what moves, it can go first."""
        for step in steps:
            if isinstance(step, plan.Move) and step.function and op.are_renames(step.routes):
                rest = self._plans[step.function].steps
                if all(_ignores(each, {r.source[0] for r in step.routes}) for each in rest):
                    is_shared = self._uses[step.function] > 1
                    yield from [plan.delegate(step.function)] if is_shared else rest
                    step = replace(step, function=None)
            yield step

    def _entry(self, hop: plan.Hop, key: str) -> Ref:
        if key not in hop.splits:
            return Ref(hop.entries[key])
        arms = ((operation("passes", c), operation("become", to)) for c, to in hop.splits[key])
        first = [Ref(hop.entries[key])] if key in hop.entries else []
        return self._add(f"{key}\0split", f"{key} and split", [*first, Choice(tuple(arms))])

    def _refer(self, ref: Ref) -> Ref:
        """A function that only calls another gives way to it."""
        seen = {ref}
        while len(body := self._drafts[ref.id].statements) == 1:
            if not isinstance(body[0], Ref) or body[0] in seen:
                break
            seen.add(ref := body[0])
        if ref.id not in self._wanted:
            self._wanted.add(ref.id)
            self._pending.append(ref.id)
        return ref

    def _finish(self, draft: Routine) -> Routine:
        body = [self._statement(each, draft) for each in draft.statements]
        if body and isinstance(last := body[-1], Guard):
            body[-1] = last.test
        return replace(draft, statements=tuple(body))

    def _statement(self, statement: Statement, owner: Routine) -> Statement:
        match statement:
            case Ref():
                return self._refer(statement)
            case Operation():
                return self._operation(statement, owner, 1)
            case Choice(arms, otherwise, tag):
                own = tuple((test, self._referred(action)) for test, action in arms)
                return Choice(own, self._referred(otherwise), tag)
        return statement

    def _referred(self, part: Any) -> Any:
        """An action or an argument, in which each function is one that will be printed."""
        if isinstance(part, tuple):
            return tuple(map(self._referred, part))
        return self._refer(part) if isinstance(part, Ref) else part

    def _operation(self, call: Operation, owner: Routine, depth: int) -> Operation:
        arguments = list(call.arguments)
        # What `part` runs is remembered by the function's identity, which a block lacks.
        if arguments and isinstance(arguments[-1], Ref | Operation) and call.name != "part":
            may_nest = depth < _DEEPEST_BLOCK and _is_short(arguments[:-1])
            last = self._last(arguments.pop(), owner, depth, may_nest=may_nest)
            return Operation(call.name, (*map(self._referred, arguments), last))
        return Operation(call.name, tuple(map(self._referred, arguments)))

    def _last(self, last: Argument, owner: Routine, depth: int, *, may_nest: bool) -> Argument:
        if isinstance(last, Operation):
            if may_nest:
                return self._operation(last, owner, depth + 1)
            hint = f"{last.arguments[0]} or drop"
            return self._refer(self._add(f"{owner.id}\0{last}", hint, [last]))
        assert isinstance(last, Ref)
        body = self._drafts[last.id].statements
        if may_nest and self._uses[last.id] == 1 and len(body) == 1:
            only = body[0].test if isinstance(body[0], Guard) else body[0]
            if isinstance(only, Operation):
                return self._operation(only, owner, depth + 1)
        return self._refer(last)


def _ignores(step: plan.Step, keys: set[str]) -> bool:
    if isinstance(step, plan.OnOthers):
        return keys.issubset(step.known)
    return isinstance(step, _ON_ONE_FIELD) and step.key not in keys


def _is_short(head: Sequence[Argument]) -> bool:
    match head:
        case [] | [int()] | [()]:
            return True
        case [str(text)]:
            return len(ascii(text)) + text.count('"') <= _LONGEST_HEAD
    return False


def _size(part: object) -> int:
    match part:
        case Operation(_, parts) | (tuple() as parts):
            return sum(map(_size, parts))
        case Guard(test):
            return _size(test)
        case Choice(arms):
            return _LEAST_BYTES * len(arms)
        case op.Values(values):
            return sum(8 * min(len(value.text), 100) for value in values)
    return 16


def _batches(parts: Sequence[T]) -> Iterator[tuple[T, ...]]:
    return map(tuple, batches(parts, lambda part: max(_size(part), _LEAST_BYTES), _MOST_BYTES))


def _split(routine: Routine) -> list[Routine]:
    """Where one function would be too long, it ends by calling another with the rest."""
    rest: list[Routine] = []

    def continued(body: tuple[Statement, ...]) -> Ref:
        number = len(rest) + 2
        rest.append(Routine(f"{routine.id}\0part {number}", f"{routine.hint} part {number}", body))
        return Ref(rest[-1].id)

    def shortened(statement: Statement) -> Statement:
        if isinstance(statement, Choice):
            *first, last = _batches(statement.arms)
            statement = replace(statement, arms=last)
            for arms in reversed(first):
                statement = replace(statement, arms=arms, otherwise=continued((statement,)))
        return statement

    *first, body = _batches([*map(shortened, routine.statements)])
    for batch in reversed(first):
        body = (*batch, continued(body))
    return [replace(routine, statements=body), *rest]
