"""A plan as Kotlin: one file for each step between versions, and the object that joins them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...convert import plan
from ...ir.checks import ALWAYS
from .. import naming
from ..backend.code import Module
from ..backend.output import Output
from ..backend.place import Place
from .checks import Checks
from .code import (
    Code,
    assign,
    block,
    call,
    flat,
    joined,
    lay,
    listing,
    literal,
    pair,
    statements,
    strings,
    varargs,
    whens,
)
from .escapes import function_name, shortened, string
from .runtime import FOR_CONVERTERS
from .syntax import RUNTIME

STEPS = "steps"
_LONGEST_NAME = 48


@dataclass(frozen=True)
class FunctionView:
    name: str
    statements: Sequence[str]


@dataclass(frozen=True)
class HopView:
    header: str
    dispatch: Sequence[str]
    functions: Sequence[FunctionView]


@dataclass(frozen=True)
class StepView:
    version: str
    up: str
    down: str


@dataclass(frozen=True)
class ConverterView:
    header: str
    steps: Sequence[StepView]
    types: str


def _add(out: Output[Any], path: str, body: str) -> None:
    mention = r'"[^"\\]*(?:\\.[^"\\]*)*"|/\*\*.*?\*/|((?<![\w.])(?:[A-Z]\w*|[a-z]\w*(?=[(<]| \{)))'
    for name in FOR_CONVERTERS.keys() & re.findall(mention, body):
        out.syntax.use(RUNTIME[name])
    out.add(path, body)


def converter_files(out: Output[Any], place: Place, package: str) -> None:
    converter, folder = place.bundle.converter, out.folder(place)
    assert converter
    names = out.version_names(place.bundle.versions)
    steps = []
    for up, down in zip(converter.ups, converter.downs, strict=True):
        name = names[up.target].capitalize()
        step = StepView(string(up.target), f"UpgradeTo{name}", f"DowngradeFrom{name}")
        checks = Checks("private")
        hops = [_Printer(up, checks).view(step.up), _Printer(down, checks).view(step.down)]
        body = out.fill("", "step.kt.j2", hops=hops, validators=checks.functions())
        _add(out, f"{folder}{STEPS}/{name}.kt", body)
        steps.append(step)
    lifetimes = listing("listOf", [*map(_lifetime, converter.types)], "Lifetime")
    view = ConverterView(
        lay(
            call("object Converter : VersionConverter", strings("listOf", converter.versions)),
            0,
            " {",
        ),
        steps,
        lay(assign("override fun types(): List<Lifetime>", lifetimes), 1),
    )
    out.syntax.used.update(
        Module(f"{package}.{STEPS}")[hop] for step in steps for hop in (step.up, step.down)
    )
    body = out.fill("", "converter.kt.j2", converter=view)
    _add(out, f"{folder}Converter.kt", body)


def _lifetime(lifetime: plan.Lifetime) -> Code:
    args: list[Code] = [string(lifetime.key), string(lifetime.first)]
    if lifetime.last is not None:
        args.append(assign("last", string(lifetime.last)))
    if lifetime.tag:
        args.append(assign("tag", pair(*map(string, lifetime.tag))))
    return call("Lifetime", *args)


def _refusal(refusal: plan.Refusal) -> Code:
    return strings("Refusal", [refusal.reason, *refusal.scopes])


def _scope(scope: str | None) -> list[Code]:
    return [] if scope is None else [assign("scope", string(scope))]


def _lossy(lossy: bool) -> list[Code]:
    return ["lossy = true"] if lossy else []


def _route(route: plan.Route) -> Code:
    keep = [f"keep = {route.keep}"] if route.keep else []
    return call("Route", strings("listOf", route.source), strings("listOf", route.target), *keep)


def _spell(text: str) -> str:
    return shortened(function_name(text), _LONGEST_NAME)


class _Printer:
    def __init__(self, hop: plan.Hop, checks: Checks) -> None:
        self._hop, self._checks = hop, checks
        verb = "upgrade" if hop.upgrade else "downgrade"
        checks.use(hop.validators, "valid up" if hop.upgrade else "valid down")
        self._names = naming.assign(
            naming.Claim(function.id, f"{verb} {function.name}", _spell)
            for function in hop.functions
        )

    def view(self, name: str) -> HopView:
        hop = self._hop
        args: list[Code] = [assign("from", string(hop.source)), assign("to", string(hop.target))]
        if renames := [pair(string(old), string(new)) for old, new in sorted(hop.renames.items())]:
            args.append(assign("renames", call("mapOf", *varargs(renames, "Pair<String, String>"))))
        return HopView(
            lay(call(f"internal object {name} : Hop", *args), 0, " {"),
            [lay(part, 2) for part in whens("type", self._arms(sorted(hop.entries.items())))],
            [self._function(function) for function in hop.functions],
        )

    def _function(self, function: plan.Function) -> FunctionView:
        body = self._body(function.steps, function.name)
        return FunctionView(self._names[function.id], [lay(part, 1) for part in body])

    def _body(self, steps: Sequence[plan.Step], place: str) -> Sequence[Code]:
        body: list[Code] = []
        for at, step in enumerate(steps, 1):
            code = self._step(step, place)
            if isinstance(step, plan.Replace) and steps[at:]:
                rest = block("if (!replaced)", *self._body(steps[at:], place), broken=True)
                return [*statements(body), assign("val replaced", code), rest]
            body.append(code)
        return statements(body)

    def _apply(self, function: str | None) -> str:
        return f"{self._names[function]}(node)" if function else "Unit"

    def _refer(self, function: str) -> str:
        return f"::{self._names[function]}"

    def _arms(self, functions: Sequence[tuple[str, str]]) -> list[Code]:
        return [f"{string(key)} -> {self._apply(function)}" for key, function in functions]

    def _by_check(self, cases: Sequence[plan.Case], place: str) -> Code:
        arms: list[Code] = []
        for case in cases:
            if case.check == ALWAYS:
                if not arms:
                    return self._apply(case.function)
                arms.append(f"else -> {self._apply(case.function)}")
                break
            check = flat(self._checks.often(case.check, place))
            arms.append(f"node.passes({check}) -> {self._apply(case.function)}")
        return block("when", *arms, broken=True)

    def _choose(self, step: plan.Choose, place: str) -> Code:
        if step.tag is None:
            return self._by_check(step.cases, place)
        has_tag = f"node.has({string(step.tag)})"
        by_tag = whens(f"node.text({string(step.tag)})", self._arms(step.by_tag))
        if not step.cases and len(by_tag) == 1:
            return by_tag[0]
        if not by_tag:
            return block(f"if (!{has_tag})", self._by_check(step.cases, place), broken=True)
        tagged = block(f"if ({has_tag})", *by_tag, broken=True)
        if not step.cases:
            return tagged
        return block(joined(tagged, " else"), self._by_check(step.cases, place), broken=True)

    def _step(self, step: plan.Step, place: str) -> Code:
        match step:
            case plan.Refuse(refusal):
                return call("node.refuse", _refusal(refusal))
            case plan.Require(check, refusal):
                return call("node.require", self._checks.often(check, place), _refusal(refusal))
            case plan.Replace(pairs, lossy):
                swaps = varargs([pair(*map(literal, both)) for both in pairs], "Pair<Any?, Any?>")
                return call("node.replace", *swaps, *_lossy(lossy))
            case plan.Choose():
                return self._choose(step, place)
            case plan.FirstOf(functions, refusal):
                return call("node.firstOf", _refusal(refusal), *map(self._refer, functions))
            case plan.SkipNull(key):
                return call("node.skipNull", string(key))
            case plan.LeaveOut(key, quiet, refusal):
                refuses = [assign("refusal", _refusal(refusal))] if refusal else []
                return call("node.leaveOut", string(key), *map(literal, quiet), *refuses)
            case plan.Fill(key, value, lossy):
                return call("node.fill", string(key), literal(value), *_lossy(lossy))
            case plan.Need(key, refusal):
                return call("node.need", string(key), _refusal(refusal))
            case plan.OnField(key, function, scope):
                return call("node.onField", string(key), self._refer(function), *_scope(scope))
            case plan.OnOthers(known, function, scope):
                keys = strings("setOf", known)
                return call("node.onOthers", keys, self._refer(function), *_scope(scope))
            case plan.OnItem(index, function):
                return call("node.onItem", str(index), self._refer(function))
            case plan.OnItems(start, function, scope):
                first = [f"start = {start}"] if start else []
                return call("node.onItems", self._refer(function), *first, *_scope(scope))
            case plan.Move(routes, refusal):
                return call(
                    "node.move", _refusal(refusal), *varargs([*map(_route, routes)], "Route")
                )
        raise AssertionError(step)
