"""Spells the routines of a step in one language, as the views that its template is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import assert_never

from ...convert import plan
from ...ir.checks import Check
from .. import naming
from . import operations as op
from .routines import Routine, Routines
from .scope import Checks, Constant, Scope
from .syntax import call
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
    constants: Sequence[Constant]
    """The checks that it is first to use. Beside it, they merge when branches change others."""


class Step:
    """Both directions between two versions. A check that both use is declared with the first."""

    def __init__(
        self, scope: Scope, hops: Sequence[plan.Hop], hook: Callable[[str, str], str], label: str
    ) -> None:
        """`label` ends every name, where the steps of all versions share a scope."""
        self.scope, self.hook, self.label = scope, hook, label
        self._validators = SharedValidators(hops)
        self.checks = Checks(scope, self._validators.table, f"is {label}")
        self._hoisted: dict[Check, str] = {}
        self.hops = [HopView(self, hop) for hop in hops]

    def hoisted(self, check: Check, place: str, *, upgrade: bool) -> str:
        check = self._validators.shared(check, upgrade=upgrade)
        if check not in self._hoisted:
            hint = f"{_shortened(_validator_of(check) or place)} fits {self.label}"
            self._hoisted[check] = self.checks.hoisted(hint, check)
        return self._hoisted[check]


class HopView:
    def __init__(self, step: Step, hop: plan.Hop) -> None:
        self._step, self._syntax = step, step.scope.syntax
        self.way, self.source, self.target = "up" if hop.upgrade else "down", hop.source, hop.target
        routines = Routines(hop)
        self._hints = {routine.id: _shortened(routine.hint) for routine in routines.all}
        self._names = {
            id: step.scope.name(f"{self.way} {hint} {step.label}")
            for id, hint in self._hints.items()
        }
        self.entries = {key: self._names[id] for key, id in routines.entries.items()}
        """The name of each type's function, by its key."""
        self.renames = dict(sorted(hop.renames.items()))
        self.functions = [*map(self._function, routines.all)]
        self.validators = step.checks.take_validators()

    def _function(self, routine: Routine) -> FunctionView:
        body = [self._statement(each, self._hints[routine.id]) for each in routine.statements]
        return FunctionView(self._names[routine.id], body, self._step.scope.take_constants())

    def _statement(self, statement: op.Statement, hint: str) -> StatementView:
        if isinstance(statement, op.Guard):
            return StatementView(guard=self._call(statement.test, hint))
        if not isinstance(statement, op.Choice):
            return StatementView(call=self._call(statement, hint))
        arms = []
        for test, action in statement.arms:
            (label,) = self._argument(test, self._hint_of(action) or hint)
            arms.append(Arm(label, self._call(action, hint)))
        if statement.otherwise:
            arms.append(Arm("", self._call(statement.otherwise, hint)))
        tag = None if statement.tag is None else op.operation("tag", statement.tag)
        return StatementView(switch=self._call(tag, hint), arms=arms)

    def _hint_of(self, argument: op.Argument) -> str:
        return self._hints[argument.id] if isinstance(argument, op.Ref) else ""

    def _call(self, action: op.Action, hint: str) -> str:
        if not isinstance(action, op.Operation):
            return call(self._names[action.id], self._syntax.edit) if action else ""
        name, arguments = action.name, action.arguments
        if name == "on_field":
            hint = f"{hint} {arguments[0]}"
        elif name == "part":
            hint = self._hint_of(arguments[1]) or hint
        elif name in ("expect", "expect_last") and (branch := _validator_of(arguments[1])):
            hint = f"as {branch}"
        spelled = [code for each in arguments for code in self._argument(each, hint)]
        has_block = arguments and isinstance(arguments[-1], op.Operation)
        block = spelled.pop() if has_block else ""
        return self._syntax.operation(name, spelled, block)

    def _argument(self, argument: op.Argument, hint: str) -> Sequence[str]:
        syntax = self._syntax
        match argument:
            case None | str() | int():
                return [syntax.literal(argument)]
            case Check():
                return [self._step.hoisted(argument, hint, upgrade=self.way == "up")]
            case plan.Refusal(reason, scopes):
                dropped = syntax.spread([*map(syntax.string, scopes)], "string")
                return [syntax.reason(reason), *dropped]
            case op.Ref(id):
                return [syntax.reference(self._names[id])]
            case tuple():
                are_functions = any(isinstance(each, op.Ref) for each in argument)
                items = [code for each in argument for code in self._argument(each, hint)]
                return [syntax.listed(items, "step" if are_functions else "string")]
            case op.Values(values, spread, stored):
                items = [syntax.literal(value.data, stored=stored) for value in values]
                return syntax.spread(items, "value") if spread else [syntax.listed(items, "value")]
            case op.HookRef(name):
                return [self._step.hook(name, self.way)]
            case op.Operation():
                return [self._call(argument, hint)]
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
