"""A protocol's converter: a file for each step between versions, and one that joins them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...convert import plan
from ..backend.code import Call, Code, Items, Joined, Literal, Module
from ..backend.converters import Printer
from ..backend.hooks import add_in_package, hook_examples, hook_files
from ..backend.place import Place
from ..backend.scope import Scope
from ..layout import Doc, Either, Group, Indent, Line, flat_text
from ..naming import pascal
from .escapes import ascii_words, string, word
from .syntax import WIRE

if TYPE_CHECKING:
    from .files import GoOutput

_LONGEST_ONE_LINER = 90
"""gofmt breaks up a function that is much longer."""


class GoPrinter(Printer):
    nothing = "nil"
    step_type = Joined(["func(*", WIRE["Edit"], ")"])

    def __init__(self, place: Place, scope: Scope, label: str, hooks: Module | None) -> None:
        super().__init__(place, scope, label)
        self._hooks = hooks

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
        return _hook(self._hooks, name, way)


def _hook(package: Module | None, name: str, way: str) -> Code:
    function = pascal(name) + way.capitalize()
    return package[function] if package else function


def converter_files(out: "GoOutput", place: Place, scope: Scope) -> None:
    """In a replay, the scope has a suffix for the names and files of the one package."""
    converter, folder = place.bundle.converter, "" if scope.suffix else place.folder
    assert converter
    # A copy with no import path is one package, which the hooks join.
    hooks = None if out.syntax.flat else Module(f"{out.module}/{place.folder}hooks", "hooks")
    _hook_files(out, place, hooks)
    steps, stems = [], set()
    for up, down in zip(converter.ups, converter.downs, strict=True):
        # Go reads what follows a last underscore, such as `_test` or `_linux`.
        stem = "convert_v" + "-".join(ascii_words(up.target))
        while stem in stems:
            stem += "-"
        stems.add(stem)
        label = "v" + "".join(ascii_words(up.target)).removeprefix("v")
        names = {"down": scope.name(f"down from {label}"), "up": scope.name(f"up to {label}")}
        printer = GoPrinter(place, scope, label, hooks)
        hops = printer.views(down, up)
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


def _hook_files(out: "GoOutput", place: Place, package: Module | None) -> None:
    folder = f"{place.folder}hooks/" if package else place.folder
    for name, text in hook_files(out, place).items():
        add_in_package(out, f"{folder}{name}_hook.go", text)
    examples = [
        (
            e.title,
            _hook(package, e.name, e.way),
            *(Literal(v.data, True) for v in (e.given, e.expected)),
        )
        for e in hook_examples(out, place)
    ]
    if examples:
        path = f"{place.folder}hooks_test.go"
        out.write(path, "hooks_test.go.j2", examples=examples, code=out.syntax.line)


def _lifetime(since: str, lifetime: plan.Lifetime) -> str:
    text = f"{since}({string(lifetime.first)}, {string(lifetime.key)})"
    if lifetime.last is not None:
        text += f".Until({string(lifetime.last)})"
    return f"{text}.Tagged({', '.join(map(string, lifetime.tag))})" if lifetime.tag else text
