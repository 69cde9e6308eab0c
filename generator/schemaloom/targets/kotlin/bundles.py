"""Each protocol's packages: models, validators, versions, converter and tests."""

from dataclasses import dataclass

from ...ir import types as ir
from .. import naming
from ..package import Binding, Bundle, Package
from .code import assign, call, lay, listing, strings
from .converters import add_converter, version_names
from .escapes import JAVA_KEYWORDS, KEYWORDS, package_name, string
from .models import alias_view, enum_view, union_view
from .properties import Records
from .records import record_view
from .sources import MAIN, TEST, Sources, folder_of
from .spelling import DEVICES, Spelling

_VALIDATORS_IN_A_FILE = 1000
_DURATION = ir.String("duration")


@dataclass(frozen=True)
class CatalogView:
    header: str
    codecs: str
    nullable: str


def protocol_names(names: list[str]) -> dict[str, str]:
    claims = (naming.Claim(name, name, package_name, 0, (f"{name} protocol",)) for name in names)
    return naming.assign(claims, {"runtime", *KEYWORDS, *JAVA_KEYWORDS, *DEVICES})


def packages_of(package: Package, base: str) -> list[tuple[Bundle, list[str]]]:
    """Each protocol, with the package of each of its bindings."""
    names = protocol_names([bundle.name for bundle in package.bundles])
    found = []
    for bundle in package.bundles:
        own = base if package.vendored else f"{base}.{names[bundle.name]}"
        versions = version_names(bundle.versions)
        found.append(
            (bundle, [own, *(f"{own}.{versions[b.version]}" for b in bundle.bindings[1:])])
        )
    return found


def add_bundle(sources: Sources, bundle: Bundle, packages: list[str], *, replay: bool) -> None:
    if bundle.converter and bundle.converts:
        add_converter(sources, packages[0], bundle.converter, bundle.versions)
    for binding, package in zip(bundle.bindings, packages, strict=True):
        spelling = Spelling(binding, package, bundle.names)
        _add_models(sources, package, spelling, lean=replay)
        known = lay(assign("val KNOWN: List<String>", strings("listOf", bundle.versions)), 1)
        view = {"current": string(binding.version), "known": known}
        sources.add(package, "Versions", sources.templates.render("versions.kt.j2", **view))
        if replay or binding.vectors is not None:
            body = sources.templates.render("catalog.kt.j2", catalog=_catalog(bundle, spelling))
            root = MAIN if replay else TEST
            sources.add(package, "TypeCatalog", body, root=root, deprecated=spelling.deprecated)
        _add_suite(sources, bundle, binding, package, packages[0])


def _add_models(sources: Sources, package: str, spelling: Spelling, *, lean: bool) -> None:
    render, records = sources.templates.render, Records(spelling)
    for definition in spelling.definitions.values():
        if _DURATION in ir.walk(definition.body):
            sources.include("runtime/Durations")
        match definition.body:
            case ir.Record() | ir.Tuple():
                record = record_view(spelling, records, definition, lean=lean)
                body = render(f"{'wide' if record.is_wide else 'record'}.kt.j2", record=record)
            case ir.Enum():
                body = render("enum.kt.j2", enum=enum_view(spelling, definition))
            case ir.Union():
                body = render("union.kt.j2", union=union_view(spelling, records, definition))
            case _:
                body = render("alias.kt.j2", alias=alias_view(spelling, definition))
        sources.add(package, spelling.names[definition.id], body, deprecated=spelling.deprecated)
    validators = spelling.checks.functions()
    for start in range(0, len(validators), _VALIDATORS_IN_A_FILE):
        batch = validators[start : start + _VALIDATORS_IN_A_FILE]
        name = spelling.free_file_name(f"Validators {start or ''}")
        sources.add(package, name, render("validators.kt.j2", validators=batch))


def _catalog(bundle: Bundle, spelling: Spelling) -> CatalogView:
    binding = spelling.binding
    named = [d for d in binding.definitions if d.key is not None or d.id == binding.message]
    codecs = listing(
        "listOf", [spelling.codec(ir.Ref(d.id), "") for d in named], "DefinitionCodec<*>"
    )
    keys = [d.key for d in named if d.nullable and d.key is not None]
    nullable = assign("override fun nullable(): Set<String>", strings("setOf", keys))
    header = call("object TypeCatalog : CodecCatalog", string(bundle.name), "Versions.CURRENT")
    return CatalogView(
        lay(header, 0, " {"),
        lay(assign("override fun codecs(): List<DefinitionCodec<*>>", codecs), 1),
        lay(nullable, 1) if keys else "",
    )


def _add_suite(sources: Sources, bundle: Bundle, binding: Binding, package: str, own: str) -> None:
    if binding.vectors is None:
        return
    body = sources.templates.render("suite.kt.j2", converts=bundle.converts)
    imports = [f"{own}.Converter"] if bundle.converts and package != own else []
    sources.add(package, "VectorsTest", body, root=TEST, imports=imports)
    sources.files[f"{folder_of('src/test/resources', package)}/vectors.jsonl"] = binding.vectors
