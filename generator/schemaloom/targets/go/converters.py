"""The view of a plan, for `converter.go.j2` and `step.go.j2`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...convert import plan
from ...convert.plan import Converter, Hop, Lifetime, Refusal
from ...ir.checks import ALWAYS
from ...ir.values import Value
from ..backend.output import Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..layout import Doc
from ..templates import Templates
from .checks import Checks, Variable, kind_name
from .escapes import ascii_words, call, doc_comment, literal, slice_of, string, text_of
from .names import Helpers
from .runtime import unqualified
from .syntax import JSON, WIRE


@dataclass(frozen=True)
class Statement:
    """One call, some replacements, or a switch whose cases are (label, function)."""

    call: str = ""
    replacements: list[str] = field(default_factory=list)
    switch: str = ""
    cases: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Function:
    name: str
    steps: list[Statement]
    variables: list[Variable]
    """The checks that it is first to use. Beside it, they merge when branches change others."""


def _strings(texts: Iterable[str]) -> Doc:
    return slice_of("string", [string(text) for text in texts])


def _values(values: Iterable[Value]) -> list[str]:
    return [literal(value.data) for value in values]


def _because(refusal: Refusal) -> list[str]:
    return [string(text) for text in (refusal.reason, *refusal.scopes)]


def _route(route: plan.Route) -> str:
    source, target = (", ".join(map(string, keys)) for keys in (route.source, route.target))
    keep = f", Keep: {route.keep}" if route.keep else ""
    return f"{{From: []string{{{source}}}, To: []string{{{target}}}{keep}}}"


class HopView:
    def __init__(self, hop: Hop, helpers: Helpers) -> None:
        verb, self._label = "up" if hop.upgrade else "down", f"to {hop.target}"
        self.name = helpers.take(verb, self._label)
        self._names = {f.id: helpers.take(verb, f"{f.name} {self._label}") for f in hop.functions}
        self._places = {f.id: f.name for f in hop.functions}
        self._checks = Checks(hop.validators, helpers, f"{verb} {self._label}")
        summary = f"{self.name} {verb}grades a message from {hop.source} to {hop.target}."
        self.doc = "\n".join(doc_comment(summary))
        self.types = [(string(key), self._names[own]) for key, own in sorted(hop.entries.items())]
        self.functions = [
            Function(
                self._names[f.id],
                [self._statement(step, f.name) for step in f.steps],
                self._checks.drain(),
            )
            for f in hop.functions
        ]
        self.validators = self._checks.validators()
        pairs = ", ".join(f"{{{string(a)}, {string(b)}}}" for a, b in sorted(hop.renames.items()))
        renames = f", Renames: [][2]string{{{pairs}}}" if pairs else ""
        self.entry = f"{{Convert: {self.name}{renames}}}"

    def _statement(self, step: plan.Step, place: str) -> Statement:
        place = f"{place} {self._label}"
        if isinstance(step, plan.Replace):
            method = "e.Replace" if step.lossy else "e.Respell"
            return Statement(
                replacements=[f"{method}({', '.join(_values(p))})" for p in step.pairs]
            )
        if isinstance(step, plan.Choose):
            return self._switch(step, place)
        method, arguments = self._call(step, place)
        return Statement(text_of(call(f"e.{method}", arguments), 1))

    def _switch(self, step: plan.Choose, place: str) -> Statement:
        cases = []
        for case in step.cases:
            label = self._case_label(case, place)
            cases.append((label, self._names[case.function] if case.function else ""))
            if label == "default":
                break
        if step.tag is None:
            if cases and cases[0][0] == "default":
                return Statement(cases[0][1] and f"{cases[0][1]}(e)")
            return Statement(switch="switch", cases=cases)
        read = f"e.Tag({string(step.tag)})"
        by_tag = [(string(tag), self._names[function]) for tag, function in step.by_tag]
        if not cases:
            labelled = [(f"case {tag}", function) for tag, function in by_tag]
            return Statement(switch=f"switch tag, _ := {read}; tag", cases=labelled)
        labelled = [(f"case tag == {tag}", function) for tag, function in by_tag]
        head = f"switch {'tag' if by_tag else '_'}, tagged := {read};"
        return Statement(switch=head, cases=[*labelled, ("case tagged", ""), *cases])

    def _case_label(self, case: plan.Case, place: str) -> str:
        if case.check == ALWAYS:
            return "default"
        if case.check.op == "has_kind":
            return f"case e.Is({', '.join(map(kind_name, case.check.args))})"
        if case.function:
            place = f"{self._places[case.function]} {self._label}"
        return f"case e.Passes({self._checks.hold([case.check], place)})"

    def _call(self, step: plan.Step, place: str) -> tuple[str, Sequence[Doc]]:
        match step:
            case plan.Refuse(refusal):
                return "Refuse", _because(refusal)
            case plan.Require(check, refusal):
                return "Require", [self._checks.hold([check], place), *_because(refusal)]
            case plan.FirstOf(functions, refusal):
                tries = slice_of("func(*wire.Edit)", [self._names[own] for own in functions])
                return "FirstOf", [tries, *_because(refusal)]
            case plan.SkipNull(key):
                return "SkipNull", [string(key)]
            case plan.LeaveOut(key, quiet, None):
                return "Drop", [string(key), *_values(quiet)]
            case plan.LeaveOut(key, quiet, Refusal() as refusal):
                silent = slice_of("any", _values(quiet))
                return "LeaveOut", [string(key), silent, *_because(refusal)]
            case plan.Fill(key, value, lossy):
                filler = literal(value.data, typed=True)
                return "Fill" if lossy else "SpellOut", [string(key), filler]
            case plan.Need(key, refusal):
                return "Need", [string(key), *_because(refusal)]
            case plan.Move(routes, refusal):
                moves = slice_of("wire.Route", [_route(route) for route in routes])
                return "Move", [moves, *_because(refusal)]
            case plan.OnItem(index, function):
                return "OnItem", [str(index), self._names[function]]
            case plan.OnItems(start, function, scope):
                return "OnItems", [str(start), *self._within(function, scope)]
            case plan.OnField(key, function, scope):
                return "OnField", [string(key), *self._within(function, scope)]
            case plan.OnOthers(known, function, scope):
                return "OnOthers", [_strings(known), *self._within(function, scope)]
        raise AssertionError(step)

    def _within(self, function: str, scope: str | None) -> list[str]:
        return [self._names[function], *([] if scope is None else [string(scope)])]


def _lifetime(lifetime: Lifetime) -> str:
    text = f"wire.Since({string(lifetime.first)}, {string(lifetime.key)})"
    if lifetime.last is not None:
        text += f".Until({string(lifetime.last)})"
    return f"{text}.Tagged({', '.join(map(string, lifetime.tag))})" if lifetime.tag else text


def converter_files(out: Output[Any], place: Place, scope: Scope) -> None:
    """In a replay, the scope has a suffix for the names and files of the one package."""
    assert place.bundle.converter
    helpers, name = Helpers(scope.taken, scope.suffix), f"Converter{scope.suffix}"
    for stem, body in _bodies(place.bundle.converter, name, helpers, out.package.templates):
        for found in re.findall(r'"(?:[^"\\\n]|\\.)*"|`[^`]*`|//.*|\b(wire|json)\.(\w+)', body):
            if found[0]:
                out.syntax.use((WIRE if found[0] == "wire" else JSON)[found[1]])
        path = f"{stem}{scope.suffix}.go" if scope.suffix else f"{place.folder}{stem}.go"
        out.add(path, unqualified(body) if out.syntax.flat else body)


def _bodies(
    converter: Converter, name: str, helpers: Helpers, templates: Templates
) -> Iterator[tuple[str, str]]:
    ups, downs = [], []
    stems: set[str] = set()
    for up, down in zip(converter.ups, converter.downs, strict=True):
        ups.append(HopView(up, helpers))
        downs.append(HopView(down, helpers))
        # Go reads what follows a last underscore, such as `_test` or `_linux`.
        stem = "convert_v" + "-".join(ascii_words(up.target))
        while stem in stems:
            stem += "-"
        stems.add(stem)
        validators = downs[-1].validators + ups[-1].validators
        body = templates.render("step.go.j2", hops=[downs[-1], ups[-1]], validators=validators)
        yield stem, body
    yield (
        "convert",
        templates.render(
            "converter.go.j2",
            name=name,
            versions=text_of(_strings(converter.versions), 1),
            ups=ups,
            downs=downs,
            lifetimes=[_lifetime(lifetime) for lifetime in converter.types],
        ),
    )
