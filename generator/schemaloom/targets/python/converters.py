"""The views of a protocol's converter, and of each of its steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...convert import plan
from ...convert.steps import callees as called_by
from ...ir.checks import Check
from .. import naming
from ..backend.output import Output
from ..backend.place import Place
from ..layout import Doc, bracketed
from . import code, inlining, names
from .checks import Checks
from .escapes import docstring, string
from .steps import Body, signature

_SHALLOW = 64


@dataclass(frozen=True)
class Function:
    signature: str
    lines: list[str]


class Step:
    """Both directions between two adjacent versions."""

    def __init__(self, up: plan.Hop, down: plan.Hop) -> None:
        self._hops = {"up": up, "down": down}
        self.checks = {way: Checks(h.validators, f"valid {way}") for way, h in self._hops.items()}
        self._imports = {"Hop"}
        self._constants: dict[str, str] = {}
        self._named: dict[tuple[str, Check], str] = {}

    def view(self, runtime: str) -> dict[str, Any]:
        functions: list[Function] = []
        hops = []
        for way, hop in self._hops.items():
            bodies = inlining.inlined(hop)
            texts = {f.id: f"{way} {f.name}" for f in hop.functions if f.id in bodies}
            called = names.distinct(texts, names.private)
            idle = {f.id for f in hop.functions if inlining.ignores_empty(f.steps)}
            for function, steps in bodies.items():
                name = called[function]
                body = Body(name, called, idle, partial(self._name_check, way), self._imports)
                functions.append(Function(signature(name), body.write(steps)))
            hops.append(code.bound(f"{way.upper()} = ", _hop(hop, called)))
        validators = [line for checks in self.checks.values() for line in checks.validators()]
        wanted = self._imports | ({"At", "Lost"} if functions else set())
        ordered = sorted(wanted, key=lambda name: (not name.isupper(), name))
        start = f"from {runtime}.converting import "
        imports = start + ", ".join(ordered)
        up = self._hops["up"]
        return {
            "doc": docstring(f"Converts between {up.source} and {up.target}.", 0),
            "imports": imports
            if code.fits(imports, 0)
            else code.printed(bracketed(f"{start}(", ordered, ")", broken=True)),
            "uses_checks": any(checks.used for checks in self.checks.values()),
            "checks": [*validators, *self._constants.values()],
            "functions": functions,
            "hops": hops,
        }

    def _name_check(self, way: str, check: Check, hint: str) -> str:
        if check.op == "matches":
            return self.checks[way].name_of(check.args[0].name)
        if (way, check) not in self._named:
            claim = naming.Claim(hint, hint, lambda text: names.private(text).upper())
            name = next(name for name in claim.options() if name not in self._constants)
            self._constants[name] = self.checks[way].declare(name, check)
            self._named[way, check] = name
        return self._named[way, check]


def converter_files(out: Output[Any], place: Place) -> None:
    converter, folder = place.bundle.converter, f"{out.folder(place)}convert/"
    assert converter
    modules = out.version_names(place.bundle.versions)
    out.parts.add("converting")
    runtime = out.runtime_import("", f"{folder}__init__.py").removesuffix(".")
    view = converter_view(converter, modules)
    out.write(f"{folder}__init__.py", "convert.py.j2", runtime=runtime, **view)
    for up, down in zip(converter.ups, converter.downs, strict=True):
        step = Step(up, down)
        body = out.fill("", "step.py.j2", runtime=runtime, **step.view(runtime))
        out.add(f"{folder}{modules[up.target]}.py", body)
        out.parts.update("checks" for checks in step.checks.values() if checks.used)
        out.syntax.needs_regex |= any(checks.extended for checks in step.checks.values())


def _hop(hop: plan.Hop, called: Mapping[str, str]) -> Doc:
    arguments: list[Doc] = [string(hop.source), string(hop.target)]
    if hop.entries:
        entries = [(key, called[function]) for key, function in sorted(hop.entries.items())]
        arguments.append(["entries=", code.mapping(entries)])
    if hop.renames:
        arguments.append(["renames=", code.literal(dict(sorted(hop.renames.items())))])
    if recursive := _deep_entries(hop):
        arguments.append(["recursive=", code.literal(recursive)])
    return code.call("Hop", *arguments)


def _deep_entries(hop: plan.Hop) -> list[str]:
    """The types whose messages, and not the plan, decide how deep the calls go."""
    deep = {f.id: {name for step in f.steps for name in called_by(step)} for f in hop.functions}
    for _ in range(_SHALLOW):
        deep = {name: calls for name, calls in deep.items() if any(c in deep for c in calls)}
    return sorted(key for key, function in hop.entries.items() if function in deep)


def converter_view(converter: plan.Converter, modules: Mapping[str, str]) -> dict[str, Any]:
    def lifetime(each: plan.Lifetime) -> Doc:
        last = [f"last={string(each.last)}"] if each.last else []
        tag = [code.call("tag=", *map(string, each.tag))] if each.tag else []
        return code.call("Lifetime", string(each.key), string(each.first), *last, *tag)

    return {
        "modules": [modules[hop.target] for hop in converter.ups],
        "versions": code.printed([code.literal(converter.versions), ","], 1),
        "types": [code.printed([lifetime(each), ","], 2) for each in converter.types],
    }
