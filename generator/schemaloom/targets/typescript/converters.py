"""A protocol's converter: a module for each step between versions, and one that joins them."""

from collections.abc import Sequence
from typing import Any

from .. import naming
from ..backend.code import Call, Code, Entries, Items, Literal, Module
from ..backend.converters import HopView, Printer
from ..backend.hooks import hook_examples, hook_files
from ..backend.output import Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..layout import Doc, Either, Group, Indent, Line
from . import code
from .escapes import string
from .syntax import RESERVED

EDIT = Module("edit", in_runtime=True, types_only=True)
_CLAUSES = {"if": "if", "else if": "} else if", "switch": "switch"}


class TypeScriptPrinter(Printer):
    nothing = "null"

    def method(self, name: str) -> str:
        return f"edit.{naming.camel(name)}"

    def with_block(self, method: str, arguments: Sequence[Doc], body: Doc) -> Doc:
        start = f"{method}({''.join(f'{code.flat(each)}, ' for each in arguments)}() =>"
        block: Doc = [start, " {", Group([Indent([Line(), body, ";"]), Line(), "})"], broken=True)]
        return Either(f"{start} {code.flat(body)})", otherwise=block)

    def apply(self, function: str) -> Code:
        return Call(function, ["edit"])

    def hook(self, name: str, way: str) -> Code:
        return _hook("..", name, way)

    def statement(self, call: Code, depth: int) -> str:
        return code.statement(self.syntax.doc(call), depth=depth)

    def condition(self, keyword: str, test: Code) -> str:
        """The whole line that opens the block. A guard is a whole statement."""
        if keyword == "guard":
            return code.conditional(self.syntax.doc(test), ["return"])
        return code.clause(_CLAUSES[keyword], self.syntax.doc(test), 1)

    def declaration(self, hop: HopView) -> str:
        members: list[tuple[str, Code]] = [("from", string(hop.source)), ("to", string(hop.target))]
        members.append(("entries", Entries(hop.entries, broken=True)))
        if hop.renames:
            members.append(("renames", Literal(dict(hop.renames))))
        head = f"export const {hop.way}: {self.syntax.use(EDIT['Hop'])}"
        return code.declaration(head, self.syntax.doc(Entries(members, broken=True)))

    def signature(self, name: str) -> str:
        parameter = f"edit: {self.syntax.use(EDIT['Edit'])}"
        return code.signature(f"function {name}", [parameter], "void")


def _hook(home: str, name: str, way: str) -> Code:
    return Module(f"{home}/hooks/{name}_hook.js", naming.camel(f"{name} hook"))[way]


def hook_tests(out: Output[Any], place: Place) -> list[str]:
    """The statements that hold each hook to its examples."""
    calls = (
        Call(
            "runHookExample",
            [string(e.title), _hook(".", e.name, e.way), Literal([e.given.data, e.expected.data])],
        )
        for e in hook_examples(out, place)
    )
    return [code.statement(out.syntax.doc(call), depth=0) for call in calls]


def converter_files(out: Output[Any], place: Place) -> None:
    converter, folder = place.bundle.converter, out.folder(place)
    assert converter
    files = out.version_names(place.bundle.versions)
    for name, text in hook_files(out, place).items():
        out.add(f"{folder}hooks/{name}_hook.ts", text)
    steps = {}
    for up, down in zip(converter.ups, converter.downs, strict=True):
        printer = TypeScriptPrinter(place, Scope(out.syntax, RESERVED))
        out.write(
            f"{folder}steps/{files[up.target]}.ts",
            "step.ts.j2",
            doc=f"The step between {up.source} and {up.target}.",
            hops=printer.views(down, up),
            printer=printer,
        )
        steps[files[up.target].replace("-", "_")] = files[up.target]
    history: list[tuple[str, Code]] = [
        ("versions", Literal(list(converter.versions))),
        ("steps", Items([*steps])),
        ("types", Literal([[t.key, t.first, t.last, *(t.tag or ())] for t in converter.types])),
    ]
    built = Call(f"{code.PURE} new Converter", [Entries(history, broken=True)])
    declaration = code.declaration("export const converter", out.syntax.doc(built))
    out.write(f"{folder}history.ts", "history.ts.j2", steps=steps, declaration=declaration)
