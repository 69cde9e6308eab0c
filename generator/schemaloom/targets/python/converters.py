"""A protocol's converter: a module for each step between versions, and one that joins them."""

from collections.abc import Iterable, Sequence
from typing import Any

from ...convert import plan
from ..backend.code import Call, Code, Entries, Joined, Literal, Module, Named
from ..backend.converters import HopView, Printer
from ..backend.hooks import hook_examples, hook_files
from ..backend.output import Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..layout import Doc, bracketed
from . import code
from .escapes import string

CONVERTER = Module("converter", in_runtime=True)
EDIT = Module("edit", in_runtime=True)
_PYTEST = Module("pytest", "pytest")
_KEYWORDS = {"if": "if ", "guard": "if ", "else if": "elif ", "switch": "match "}


class PythonPrinter(Printer):
    nothing = "None"

    def method(self, name: str) -> str:
        return f"edit.{name}"

    def with_block(self, method: str, arguments: Sequence[Doc], body: Doc) -> Doc:
        return code.call(method, *arguments, ["lambda edit: ", body])

    def apply(self, function: str) -> Code:
        return Call(function, ["edit"])

    def hook(self, name: str, way: str) -> Code:
        return _hook(name, way)

    def reason(self, text: str) -> Code:
        return code.prose(text)

    def condition(self, keyword: str, test: Code) -> str:
        start = _KEYWORDS[keyword]
        return code.printed([start, self.syntax.doc(test), ":"], 1)[len(start) : -1]

    def declaration(self, hop: HopView) -> str:
        arguments: list[Code | Named] = [string(hop.source), string(hop.target)]
        if hop.entries:
            arguments.append(Named("entries", Entries(hop.entries)))
        if hop.renames:
            arguments.append(Named("renames", code.literal(dict(hop.renames))))
        return code.bound(
            f"{hop.way.upper()} = ", self.syntax.doc(Call(CONVERTER["Hop"], arguments))
        )

    def signature(self, name: str) -> str:
        parameter = f"edit: {self.syntax.use(EDIT['Edit'])}"
        return code.printed(bracketed(f"def {name}(", [parameter], ") -> None:"))


def converter_files(out: Output[Any], place: Place) -> None:
    converter, folder = place.bundle.converter, f"{out.folder(place)}convert/"
    assert converter
    modules = out.version_names(place.bundle.versions)
    for up, down in zip(converter.ups, converter.downs, strict=True):
        printer = PythonPrinter(place, Scope(out.syntax))
        out.write(
            f"{folder}{modules[up.target]}.py",
            "step.py.j2",
            doc=f"Converts between {up.source} and {up.target}.",
            hops=printer.views(down, up),
            printer=printer,
        )
    out.write(
        f"{folder}__init__.py",
        "convert.py.j2",
        doc="Converts plain trees between versions, without the models.",
        modules=[modules[hop.target] for hop in converter.ups],
        versions=code.printed([code.literal(converter.versions), ","], 1),
        types=[code.printed([_lifetime(each), ","], 2) for each in converter.types],
    )
    _hook_files(out, place)


def _hook(name: str, way: str) -> Code:
    """The suffix keeps a hook from being named like a keyword."""
    return Module(f"..hooks.{name}_hook", f"{name}_hook")[way]


def _hook_files(out: Output[Any], place: Place) -> None:
    folder = out.folder(place)
    for name, text in hook_files(out, place).items():
        out.add(f"{folder}hooks/__init__.py", "", "Copies of the protocol's hooks.")
        out.add(f"{folder}hooks/{name}_hook.py", text)
    if examples := hook_examples(out, place):
        rows: Iterable[list[Code | Named]] = (
            [
                _hook(e.name, e.way),
                Literal(e.given.data),
                Literal(e.expected.data),
                Named("id", string(e.title)),
            ]
            for e in examples
        )
        out.write(
            f"{folder}tests/test_hooks.py",
            "test_hooks.py.j2",
            doc="Holds each hook to the examples in its rule.",
            examples=[
                out.syntax.text(Joined([Call(_PYTEST["param"], row), ","]), 1) for row in rows
            ],
        )


def _lifetime(each: plan.Lifetime) -> Doc:
    last = [f"last={string(each.last)}"] if each.last else []
    tag = [code.call("tag=", *map(string, each.tag))] if each.tag else []
    return code.call("Lifetime", string(each.key), string(each.first), *last, *tag)
