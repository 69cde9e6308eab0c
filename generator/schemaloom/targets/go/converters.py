"""A protocol's converter: a file for each step between versions, and one that joins them."""

from collections.abc import Sequence
from typing import Any

from ...convert import plan
from ..backend.code import Call, Code, Items, Joined, Module
from ..backend.converters import Printer
from ..backend.output import Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..layout import Doc, Either, Group, Indent, Line, flat_text
from .escapes import ascii_words, string, word
from .syntax import WIRE

_LONGEST_ONE_LINER = 90
"""gofmt breaks up a function that is much longer."""


class GoPrinter(Printer):
    nothing = "nil"
    step_type = Joined(["func(*", WIRE["Edit"], ")"])

    def method(self, name: str) -> str:
        return f"e.{word(name)}"

    def with_block(self, method: str, arguments: Sequence[Doc], body: Doc) -> Doc:
        head = "".join(f"{flat_text(each)}, " for each in arguments)
        start = f"{method}({head}func(e *{self.syntax.use(WIRE['Edit'])}) {{"
        block: Doc = [start, Group([Indent([Line(), body]), Line(), "})"], broken=True)]
        line = f"{start} {flat_text(body)} }})"
        return Either(line, otherwise=block) if len(line) <= _LONGEST_ONE_LINER else block

    def apply(self, function: str) -> Code:
        return Call(function, ["e"])

    def hook(self, name: str, way: str) -> Code:
        function = word(f"{name} {way}")
        return Module("hooks", "hooks")[function]


def converter_files(out: Output[Any], place: Place, scope: Scope) -> None:
    """In a replay, the scope has a suffix for the names and files of the one package."""
    converter, folder = place.bundle.converter, "" if scope.suffix else place.folder
    assert converter
    steps, stems = [], set()
    for up, down in zip(converter.ups, converter.downs, strict=True):
        # Go reads what follows a last underscore, such as `_test` or `_linux`.
        stem = "convert_v" + "-".join(ascii_words(up.target))
        while stem in stems:
            stem += "-"
        stems.add(stem)
        label = "v" + "".join(ascii_words(up.target)).removeprefix("v")
        names = {"down": scope.name(f"down from {label}"), "up": scope.name(f"up to {label}")}
        printer = GoPrinter(place, scope, label)
        hops = [printer.view(down), printer.view(up)]
        path = f"{folder}{stem}{scope.suffix}.go"
        out.write(path, "step.go.j2", hops=hops, names=names, comment=out.syntax.comment)
        steps.append({hop.way: (names[hop.way], hop.renames) for hop in hops})
    out.write(
        f"{folder}convert{scope.suffix}.go",
        "converter.go.j2",
        name=f"Converter{scope.suffix}",
        versions=out.syntax.text(Items([*map(string, converter.versions)], "string"), 1),
        steps=steps,
        lifetimes=[_lifetime(out.syntax.use(WIRE["Since"]), each) for each in converter.types],
    )


def _lifetime(since: str, lifetime: plan.Lifetime) -> str:
    text = f"{since}({string(lifetime.first)}, {string(lifetime.key)})"
    if lifetime.last is not None:
        text += f".Until({string(lifetime.last)})"
    return f"{text}.Tagged({', '.join(map(string, lifetime.tag))})" if lifetime.tag else text
