"""A protocol's converter: a file for each step between versions, and the object that joins them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...convert import plan
from .. import naming
from ..backend.code import Call, Code, Entries, Items, Joined, Module, Named, Symbol
from ..backend.converters import FunctionView, HopView, Printer
from ..backend.hooks import add_in_package, hook_examples, hook_files
from ..backend.output import Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..layout import Doc
from . import code
from .escapes import string
from .runtime import TEST

CONVERTER = Module("runtime/VersionConverter", in_runtime=True)
EDIT = Module("runtime/Edit", in_runtime=True)
_HOOK_SUITE = Module("harness/HookExamples", in_runtime=True)
_DECLARATIONS_IN_A_FILE = 1000
"""A class has room for only so many constants."""


class KotlinPrinter(Printer):
    nothing = "null"
    step_type = EDIT["Step"]

    def __init__(self, place: Place, scope: Scope, package: str) -> None:
        super().__init__(place, scope)
        self._package = package

    def method(self, name: str) -> str:
        return naming.camel(name)

    def with_block(self, method: str, arguments: Sequence[Doc], body: Doc) -> Doc:
        return code.block(code.flat(code.call(method, *arguments)) if arguments else method, body)

    def apply(self, function: str) -> Code:
        return f"{function}()"

    def reference(self, function: str) -> Code:
        return f"{self.syntax.use(EDIT['Edit'])}::{function}"

    def hook(self, name: str, way: str) -> Code:
        return _hook(self._package, name, way)

    def statement(self, call: Code, depth: int) -> str:
        """The arm of a `when` stays on one line."""
        return self.syntax.text(call, 1) if depth == 1 else code.flat(self.syntax.doc(call))

    def condition(self, keyword: str, test: Code) -> str:
        doc = self.syntax.doc(test)
        if keyword != "guard" or code.fits(f"if ({code.flat(doc)}) return", 1):
            return code.flat(doc)
        return code.lay(doc, 2)

    def declaration(self, name: str, hop: HopView) -> str:
        arguments = [Named("from", string(hop.source)), Named("to", string(hop.target))]
        if hop.entries:
            entries = [(key, self.reference(function)) for key, function in hop.entries]
            arguments.append(Named("entries", Entries(entries, EDIT["Step"], broken=True)))
        if hop.renames:
            renames = [(old, string(new)) for old, new in hop.renames]
            arguments.append(Named("renames", Entries(renames, "String")))
        built = self.syntax.doc(Call(CONVERTER["Hop"], arguments))
        return self.syntax.text(code.assign(f"internal val {name}", built))


def _hook(package: str, name: str, way: str) -> Code:
    return Joined([Module(f"{package}.hooks")[f"{naming.pascal(name)}Hook"], f"::{way}"])


def _hook_files(out: Output[Any], place: Place, package: str) -> None:
    for name, text in hook_files(out, place).items():
        add_in_package(out, f"{out.folder(place)}hooks/{naming.pascal(name)}Hook.kt", text)
    calls = [
        Call(
            _HOOK_SUITE["hookExample"],
            [
                string(e.title),
                _hook(package, e.name, e.way),
                string(e.given.text),
                string(e.expected.text),
            ],
        )
        for e in hook_examples(out, place)
    ]
    if calls:
        out.write(
            f"{TEST}/{package.replace('.', '/')}/HookExamplesTest.kt",
            "hook_examples.kt.j2",
            junit=out.library(Module("org.junit.jupiter.api")),
            examples=out.syntax.text(Items(calls, "DynamicTest", broken=True), 2),
        )


def converter_files(out: Output[Any], place: Place, package: str) -> None:
    converter, syntax = place.bundle.converter, out.syntax
    assert converter
    _hook_files(out, place, package)
    names = out.version_names(place.bundle.versions)
    steps = [
        (up.target, *_step_files(out, place, package, names[up.target], up, down))
        for up, down in zip(converter.ups, converter.downs, strict=True)
    ]
    versions = Items([*map(string, converter.versions)], "String")
    start = f"object Converter : {syntax.use(CONVERTER['VersionConverter'])}"
    lifetimes = Items([*map(_lifetime, converter.types)], CONVERTER["Lifetime"], broken=True)
    types = f"override fun types(): List<{syntax.use(CONVERTER['Lifetime'])}>"
    out.write(
        f"{out.folder(place)}Converter.kt",
        "converter.kt.j2",
        header=code.lay(syntax.doc(Call(start, [versions])), 0, " {"),
        hop=syntax.use(CONVERTER["Hop"]),
        steps=[(version, syntax.use(up), syntax.use(down)) for version, up, down in steps],
        types=syntax.text(code.assign(types, syntax.doc(lifetimes)), 1),
    )


def _step_files(
    out: Output[Any], place: Place, package: str, name: str, up: plan.Hop, down: plan.Hop
) -> tuple[Symbol, Symbol]:
    """Gives the two hops. A step that is too large for one file gets a package of its own."""
    title, syntax = name.capitalize(), out.syntax
    names = {"up": f"upgradeTo{title}", "down": f"downgradeFrom{title}"}
    for visibility in ("private", "internal"):
        syntax.visibility = visibility
        printer = KotlinPrinter(place, Scope(syntax, names.values()), package)
        hops = printer.views(down, up)
        if len(files := list(_batches(hops))) == 1:
            break
    syntax.visibility = "private"
    declarations = [printer.declaration(names[hop.way], hop) for hop in hops]
    inside = ["steps", name] if len(files) > 1 else ["steps"]
    # Each file imports what any of them needs.
    symbols = syntax.take_symbols()
    for number, (functions, validators) in enumerate(files, 1):
        syntax.used.update(symbols)
        file = title if number == 1 else f"{title}Part{number}"
        out.write(
            f"{out.folder(place)}{'/'.join(inside)}/{file}.kt",
            "step.kt.j2",
            hops=declarations if number == 1 else [],
            visibility=visibility,
            edit=out.library(EDIT),
            functions=functions,
            validators=validators,
        )
    module = Module(".".join([package, *inside]))
    return module[names["up"]], module[names["down"]]


def _batches(hops: Sequence[HopView]) -> Iterator[tuple[list[FunctionView], list[str]]]:
    """The functions and the validators of each file."""
    functions: list[FunctionView] = []
    validators: list[str] = []
    size = 0
    parts: list[FunctionView | str] = [function for hop in hops for function in hop.functions]
    for each in parts + [validator for hop in hops for validator in hop.validators]:
        if size >= _DECLARATIONS_IN_A_FILE:
            yield functions, validators
            functions, validators, size = [], [], 0
        if isinstance(each, FunctionView):
            functions.append(each)
            size += 1 + len(each.constants)
        else:
            validators.append(each)
            size += 1
    yield functions, validators


def _lifetime(lifetime: plan.Lifetime) -> Code:
    arguments: list[Code | Named] = [string(lifetime.key), string(lifetime.first)]
    if lifetime.last is not None:
        arguments.append(Named("last", string(lifetime.last)))
    if lifetime.tag:
        arguments.append(Named("tag", code.pair(*map(string, lifetime.tag))))
    return Call(CONVERTER["Lifetime"], arguments)
