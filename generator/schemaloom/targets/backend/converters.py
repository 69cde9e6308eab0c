"""Spells the routines of a hop in one language, as the views that its `step` template is given."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, assert_never

from ...convert import plan
from ...ir.checks import Check
from .. import naming
from ..layout import Doc
from . import operations as op
from .code import Call, Code, Items, Literal, Spread
from .place import Place
from .routines import Routine, Routines
from .scope import Checks, Scope
from .validators import SharedValidators

_LONGEST_HINT = 34


@dataclass(frozen=True)
class Arm:
    test: str
    """A switch's label, or a branch's condition. Empty for the arm that takes all else."""
    call: str
    """Empty where the value stays as it is."""


@dataclass(frozen=True)
class StatementView:
    """One of: a `call`, a `guard` that ends the function, a `switch` with its `arms`, or `arms`."""

    call: str = ""
    guard: str = ""
    switch: str = ""
    arms: Sequence[Arm] = ()


@dataclass(frozen=True)
class FunctionView:
    name: str
    statements: Sequence[StatementView]
    constants: Sequence[str]
    """The checks that it is first to use. Beside it, they merge when branches change others."""


@dataclass(frozen=True)
class HopView:
    way: str
    """`up` or `down`."""
    source: str
    target: str
    entries: Sequence[tuple[str, str]]
    """Each type's key, and the name of its function."""
    renames: Sequence[tuple[str, str]]
    functions: Sequence[FunctionView] = field(repr=False)
    validators: Sequence[str]


class Printer(ABC):
    """A language subclasses this in its `converters.py`, to say how it writes a call."""

    nothing: ClassVar[str]
    step_type: ClassVar[Code] = ""
    """The type of a function that converts."""

    def __init__(self, place: Place, scope: Scope, label: str = "") -> None:
        """`label` ends every name, where the steps of all versions share a scope."""
        self.place, self.syntax, self.scope = place, scope.syntax, scope
        self._label = label

    @abstractmethod
    def method(self, name: str) -> str:
        """What calls an operation, given its name in snake case."""

    @abstractmethod
    def with_block(self, method: str, arguments: Sequence[Doc], body: Doc) -> Doc:
        """A call whose last argument is a function with one statement."""

    @abstractmethod
    def apply(self, function: str) -> Code: ...

    @abstractmethod
    def hook(self, name: str, way: str) -> Code:
        """One direction of a hook that has a file."""

    def reference(self, function: str) -> Code:
        return function

    def reason(self, text: str) -> Code:
        return self.syntax.string(text)

    def statement(self, call: Code, depth: int) -> str:
        return self.syntax.text(call, depth)

    def condition(self, keyword: str, test: Code) -> str:
        """The test of an `if`, an `else if`, a `switch` or a `guard`, one level in."""
        return self.syntax.text(test, 1)

    def views(self, down: plan.Hop, up: plan.Hop) -> list[HopView]:
        """A check that both directions use is declared with the first."""
        checks = _StepChecks(self.scope, [down, up], self._label)
        return [_Hop(self, hop, checks, self._label).view() for hop in (down, up)]


class _StepChecks:
    def __init__(self, scope: Scope, hops: Sequence[plan.Hop], label: str) -> None:
        self._validators, self._label = SharedValidators(hops), label
        self._checks = Checks(scope, self._validators.table, f"is {label}")
        self._hoisted: dict[Check, str] = {}
        self.take_validators = self._checks.take_validators

    def hoisted(self, check: Check, place: str, *, upgrade: bool) -> str:
        check = self._validators.shared(check, upgrade=upgrade)
        if check not in self._hoisted:
            hint = f"{_shortened(_validator_of(check) or place)} fits {self._label}"
            self._hoisted[check] = self._checks.hoisted(check, hint)
        return self._hoisted[check]


class _Hop:
    def __init__(self, printer: Printer, hop: plan.Hop, checks: _StepChecks, label: str) -> None:
        self._printer, self._syntax, self._hop, self._checks = printer, printer.syntax, hop, checks
        self._way = "up" if hop.upgrade else "down"
        self._routines = Routines(hop)
        self._hints = {routine.id: _shortened(routine.hint) for routine in self._routines.all}
        self._names = {
            id: printer.scope.name(f"{self._way} {hint} {label}")
            for id, hint in self._hints.items()
        }

    def view(self) -> HopView:
        hop = self._hop
        functions = [*map(self._function, self._routines.all)]
        entries = [(key, self._names[id]) for key, id in self._routines.entries.items()]
        renames, validators = sorted(hop.renames.items()), self._checks.take_validators()
        return HopView(self._way, hop.source, hop.target, entries, renames, functions, validators)

    def _function(self, routine: Routine) -> FunctionView:
        body = [self._statement(each, self._hints[routine.id]) for each in routine.statements]
        return FunctionView(self._names[routine.id], body, self._printer.scope.take_constants())

    def _statement(self, statement: op.Statement, hint: str) -> StatementView:
        printer = self._printer
        match statement:
            case op.Ref() | op.Operation():
                return StatementView(call=self._action(statement, hint, 1))
            case op.Guard(test):
                return StatementView(guard=printer.condition("guard", self._call(test, hint)))
            case op.Switch(tag, labelled, otherwise):
                subject = printer.condition("switch", self._call(op.operation("tag", tag), hint))
                arms = [
                    Arm(self._syntax.string(label), self._action(action, hint, 3))
                    for label, action in labelled
                ]
                arms += [Arm("", self._action(otherwise, hint, 3))] if otherwise else []
                return StatementView(switch=subject, arms=arms)
            case op.Branches(tested, otherwise):
                arms = []
                for test, action in tested:
                    call = self._call(test, self._hint_of(action) or hint)
                    condition = printer.condition("else if" if arms else "if", call)
                    arms.append(Arm(condition, self._action(action, hint, 2)))
                arms += [Arm("", self._action(otherwise, hint, 2))] if otherwise else []
                return StatementView(arms=arms)
            case _:
                assert_never(statement)

    def _hint_of(self, argument: op.Argument) -> str:
        return self._hints[argument.id] if isinstance(argument, op.Ref) else ""

    def _action(self, action: op.Action, hint: str, depth: int) -> str:
        if action is None:
            return ""
        if isinstance(action, op.Ref):
            return self._printer.statement(self._printer.apply(self._names[action.id]), depth)
        return self._printer.statement(self._call(action, hint), depth)

    def _call(self, call: op.Operation, hint: str) -> Code:
        method, arguments = self._printer.method(call.name), call.arguments
        if call.name == "on_field":
            hint = f"{hint} {arguments[0]}"
        elif call.name == "part":
            hint = self._hint_of(arguments[1]) or hint
        elif call.name in ("expect", "expect_last") and (branch := _validator_of(arguments[1])):
            hint = f"as {branch}"
        if arguments and isinstance(block := arguments[-1], op.Operation):
            head = [c for each in arguments[:-1] for c in self._argument(each, hint)]
            docs = [self._syntax.doc(each) for each in head if not isinstance(each, Spread)]
            return self._printer.with_block(method, docs, self._syntax.doc(self._call(block, hint)))
        return Call(method, [code for each in arguments for code in self._argument(each, hint)])

    def _argument(self, argument: op.Argument, hint: str) -> Iterator[Code | Spread]:
        printer, syntax = self._printer, self._syntax
        match argument:
            case None:
                yield printer.nothing
            case str() | int():
                yield Literal(argument)
            case Check():
                yield self._checks.hoisted(argument, hint, upgrade=self._hop.upgrade)
            case plan.Refusal(reason, scopes):
                yield printer.reason(reason)
                yield Spread([*map(syntax.string, scopes)], syntax.string_type)
            case op.Ref(id):
                yield printer.reference(self._names[id])
            case op.Refs(refs):
                yield Items([printer.reference(self._names[r.id]) for r in refs], printer.step_type)
            case op.Keys(keys):
                yield Items([*map(syntax.string, keys)], syntax.string_type)
            case op.Values(values, spread, stored):
                literals = [Literal(value.data, stored) for value in values]
                if len(literals) == 1 and spread:
                    yield literals[0]
                else:
                    yield Spread(literals) if spread else Items(literals)
            case op.HookRef(name):
                has_file = name + syntax.extension in printer.place.bundle.hooks
                yield printer.hook(name, self._way) if has_file else printer.nothing
            case op.Operation():
                raise ValueError("only the last argument can be a block")
            case _:
                assert_never(argument)


def _validator_of(check: op.Argument) -> str:
    """The name of the validator that a check stands for, if any."""
    if isinstance(check, Check) and check.op == "matches":
        return str(check.args[0].name).replace("#", "root")
    return ""


def _shortened(hint: str) -> str:
    """A long name loses its middle, so that calls of it fit on a line."""
    words = [word[:_LONGEST_HINT] for word in naming.words(hint)]
    while len(words) > 1 and len("".join(words)) > _LONGEST_HINT:
        del words[len(words) // 2]
    return " ".join(words)
