"""The views of a converter: a module for each step, and the table that joins them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...convert import plan
from ...ir.checks import ALWAYS, Check
from ..backend.output import Output
from ..backend.place import Place
from ..layout import Doc
from . import escapes
from .code import array, call, conditional, declaration, literal, members, signature, statement
from .functions import Arm, Function, switch
from .scope import Checks, Scope


def converter_files(out: Output[Any], place: Place) -> None:
    converter, folder = place.bundle.converter, out.folder(place)
    assert converter
    names = out.version_names(place.bundle.versions)
    steps = [names[hop.target] for hop in converter.ups]
    for name, up, down in zip(steps, converter.ups, converter.downs, strict=True):
        out.write(f"{folder}steps/{name}.ts", "step.ts.j2", **step_view(up, down))
    imports = [{"name": name.replace("-", "_"), "file": name} for name in steps]
    declared = history(converter, [each["name"] for each in imports])
    out.write(f"{folder}history.ts", "history.ts.j2", steps=imports, declaration=declared)


def step_view(up: plan.Hop, down: plan.Hop) -> dict[str, Any]:
    scope = Scope()
    hops = [_Hop(down, scope, "down").view(), _Hop(up, scope, "up").view()]
    return {
        "summary": escapes.doc_comment(f"The step between {up.source} and {up.target}."),
        "hops": hops,
        "uses_checks": scope.has_checks,
        "uses_walk": any(hop["functions"] for hop in hops),
    }


def history(converter: plan.Converter, modules: Sequence[str]) -> str:
    types = [literal([t.key, t.first, t.last, *(t.tag or ())]) for t in converter.types]
    parts = {
        "versions": literal(list(converter.versions)),
        "steps": array(modules),
        "types": array(types),
    }
    return declaration(
        "export const converter", call("new Converter", members(parts.items(), broken=True))
    )


def _because(refusal: plan.Refusal) -> list[Doc]:
    return [escapes.string(part) for part in (refusal.reason, *refusal.scopes)]


def _route(route: plan.Route) -> dict[str, Any]:
    keep = {"keep": route.keep} if route.keep else {}
    return {"from": list(route.source), "to": list(route.target), **keep}


class _Hop:
    def __init__(self, hop: plan.Hop, scope: Scope, direction: str) -> None:
        self._hop, self._scope, self._direction = hop, scope, direction
        self._checks = Checks(scope, hop.validators, f"{direction} accepts")
        self._plans = {function.id: function for function in hop.functions}
        self._names: dict[str, str] = {}
        self._pending: list[tuple[str, plan.Function]] = []

    def view(self) -> dict[str, Any]:
        hop = self._hop
        entries = [(key, self._name(function)) for key, function in sorted(hop.entries.items())]
        functions = [self._function(name, function) for name, function in self._pending]
        parts = [("from", escapes.string(hop.source)), ("to", escapes.string(hop.target))]
        tables = [("entries", members(entries, broken=True))]
        tables += [("renames", literal(dict(sorted(hop.renames.items()))))] if hop.renames else []
        whole = members([*parts, *tables], broken=True)
        return {
            "declaration": declaration(f"export const {self._direction}: Hop", whole),
            "validators": self._checks.validators(),
            "functions": [function for _, function in sorted(functions, key=lambda f: f[0])],
        }

    def _name(self, function: str) -> str:
        """Naming a function queues it, so only those in use are printed."""
        if function not in self._names:
            self._names[function] = self._queue(self._plans[function])
        return self._names[function]

    def _queue(self, function: plan.Function) -> str:
        name = self._scope.name(f"{self._direction}grade {function.name}")
        self._pending.append((name, function))
        return name

    def _function(self, name: str, function: plan.Function) -> tuple[str, Function]:
        steps = list(function.steps)
        is_guard = bool(steps) and isinstance(steps[-1], plan.Require | plan.Replace | plan.Need)
        ending = steps.pop() if steps and not is_guard else None
        lines = [line for step in steps for line in self._statements(step, function)]
        body = Function("", lines, "return value;")
        if isinstance(ending, plan.Refuse):
            body = Function("", lines, statement(*self._throw(ending.refusal)))
        elif isinstance(ending, plan.Choose):
            body = self._choice(ending, function.name, lines)
        elif ending is not None:
            body = Function("", lines, statement("return ", self._edit(ending, function)))
        uses_value = bool(lines) or not isinstance(ending, plan.Refuse)
        uses_walk = bool(body.statements or body.arms) or body.last != "return value;"
        parameters = [f"{'_' * (not uses_value)}value: unknown", f"{'_' * (not uses_walk)}at: Walk"]
        constants, self._scope.constants = self._scope.constants, []
        head = signature(f"function {name}", parameters, "unknown")
        return name, replace(body, signature=head, constants=constants)

    def _throw(self, refusal: plan.Refusal) -> list[Doc]:
        return ["throw ", call("at.refusal", *_because(refusal))]

    def _passes(self, hint: str, check: Check) -> Doc:
        name = self._scope.constant(f"{self._direction} {hint}", self._checks.print(check))
        return call("at.passes", name, "value")

    def _statements(self, step: plan.Step, function: plan.Function) -> list[str]:
        match step:
            case plan.Require(check, refusal):
                test = self._passes(f"{function.name} fits", check)
                return [conditional(["!", test], self._throw(refusal))]
            case plan.Replace(pairs, lossy):
                return [_replacement(old.data, new.data, lossy) for old, new in pairs]
            case plan.Need(key, refusal):
                return [
                    statement(call("at.need", "value", escapes.string(key), *_because(refusal)))
                ]
        return [declaration("value", self._edit(step, function), depth=1)]

    def _edit(self, step: plan.Step, function: plan.Function) -> Doc:
        if isinstance(step, plan.Choose):
            member = self._queue(plan.Function("", f"{function.name} member", (step,)))
            return call(member, "value", "at")
        method, *arguments = self._method(step)
        return call(f"at.{method}", "value", *arguments)

    def _method(self, step: plan.Step) -> list[Doc]:
        match step:
            case plan.FirstOf(functions, refusal):
                return ["firstOf", array([*map(self._name, functions)]), *_because(refusal)]
            case plan.SkipNull(key):
                return ["skipNull", escapes.string(key)]
            case plan.LeaveOut(key, quiet, None):
                return ["drop", escapes.string(key), *(literal(value.data) for value in quiet)]
            case plan.LeaveOut(key, quiet, plan.Refusal() as refusal):
                values = literal([value.data for value in quiet])
                return ["leaveOut", escapes.string(key), values, *_because(refusal)]
            case plan.Fill(key, value, lossy):
                return ["fill" if lossy else "spellOut", escapes.string(key), literal(value.data)]
            case plan.OnField(key, callee, scope):
                return ["field", escapes.string(key), *self._within(callee, scope)]
            case plan.OnOthers(known, callee, scope):
                return ["others", literal(list(known)), *self._within(callee, scope)]
            case plan.OnItem(index, callee):
                return ["item", str(index), self._name(callee)]
            case plan.OnItems(start, callee, scope):
                return ["items", str(start), *self._within(callee, scope)]
            case plan.Move(routes, refusal):
                return ["move", literal([*map(_route, routes)]), *_because(refusal)]
        raise AssertionError(step)

    def _within(self, callee: str, scope: str | None) -> list[Doc]:
        return [self._name(callee), *([] if scope is None else [escapes.string(scope)])]

    def _returning(self, callee: str | None) -> list[Doc]:
        return ["return ", "value" if callee is None else call(self._name(callee), "value", "at")]

    def _choice(self, step: plan.Choose, name: str, lines: list[str]) -> Function:
        depth = 1 if step.tag is None else 3
        tests = []
        for case in step.cases:
            hint = f"{name} is {self._plans[case.function].name if case.function else 'unchanged'}"
            if case.check == ALWAYS:
                tests.append(statement(*self._returning(case.function), depth=depth))
                break
            test = self._passes(hint, case.check)
            tests.append(conditional(test, self._returning(case.function), depth))
        is_total = any(case.check == ALWAYS for case in step.cases)
        if step.tag is None:
            last = tests.pop() if is_total else "return value;"
            return Function("", [*lines, *tests], last)
        labels: dict[str, list[str]] = {}
        for tag, callee in step.by_tag:
            labels.setdefault(callee, []).append(f"case {escapes.string(tag)}")
        arms = [Arm(own, [statement(*self._returning(f), depth=3)]) for f, own in labels.items()]
        arms += [Arm(["case undefined"], tests)] if tests else []
        subject = switch(call("at.tagOf", "value", escapes.string(step.tag))) if arms else ""
        return Function("", lines, "return value;", subject, arms)


def _replacement(old: Any, new: Any, lossy: bool) -> str:
    result = call("at.replaced", literal(new)) if lossy else literal(new)
    return conditional(call("at.equals", "value", literal(old)), ["return ", result])
