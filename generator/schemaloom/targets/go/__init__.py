"""Go: a package for each protocol, on one runtime package named `wire`."""

import re
from pathlib import Path

from ...base.findings import CommandError
from ...load.documents import read_text
from ..naming import Claim, assign
from ..package import Binding, Bundle, Package
from .converters import converter_files
from .escapes import chosen_package_name, doc_comment, package_name, string
from .models import Models
from .names import Helpers
from .replay import build_replay
from .sources import MODULE, Sources

__all__ = ["build_replay", "render", "vendored_name"]

_IMPORT_PATH = re.compile(r"\w[\w.~+-]*(?:/[\w.~+-]+)*", re.ASCII)


def render(package: Package) -> dict[str, str]:
    module = package.name or MODULE
    if not _IMPORT_PATH.fullmatch(module):
        raise CommandError(f"{module!r} is not a Go import path")
    msgpack = package.options.get("msgpack", True)
    if package.vendored:
        name = chosen_package_name(module.rpartition("/")[2])
        sources = Sources(package, module, None if "/" in module else name, msgpack=msgpack)
        _add_bundle(package, sources, package.bundles[0], "", name, module)
        sources.add_runtime()
        return sources.files
    sources = Sources(package, module, msgpack=msgpack)
    names = assign(Claim(bundle.name, bundle.name, package_name) for bundle in package.bundles)
    for bundle in package.bundles:
        name = names[bundle.name]
        _add_bundle(package, sources, bundle, f"{name}/", name, f"{module}/{name}")
    sources.add_runtime()
    sources.add_module()
    return sources.files | {".gitignore": "*.test\n*.out\n"}


def vendored_name(folder: Path, protocol: str) -> str:
    """The folder's import path, by the nearest go.mod. With none, a bare name."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (path := root / "go.mod").is_file():
            found = re.search(r'^\s*module[\s(]+["`]?([^\s"`]+)', read_text(path, "go.mod"), re.M)
            if found:
                return "/".join([found[1], *folder.relative_to(root).parts])
    return package_name(protocol)


def _add_bundle(
    package: Package, sources: Sources, bundle: Bundle, folder: str, name: str, path: str
) -> None:
    first, *others = bundle.bindings
    helpers = Helpers(sources.reserved)
    _add_binding(package, sources, bundle, first, folder, name, helpers)
    if bundle.converter and bundle.converts:
        for file, body in converter_files(
            bundle.converter, "Converter", helpers, package.templates
        ):
            sources.add(folder + file, name, body)
    claims = (Claim(other.version, other.version, package_name) for other in others)
    names = assign(claims, first_version=bundle.versions.index)
    for other in others:
        inner = names[other.version]
        _add_binding(package, sources, bundle, other, f"{folder}{inner}/", inner, Helpers(), path)


def _add_binding(
    package: Package,
    sources: Sources,
    bundle: Bundle,
    binding: Binding,
    folder: str,
    name: str,
    helpers: Helpers,
    parent: str = "",
) -> None:
    converts = bundle.converts
    fill = package.templates.render
    view = Models(
        binding, helpers, bundle.names, package.initialisms, sources.reserved, converts=converts
    )
    protocol = fill(
        "protocol.go.j2",
        version=string(binding.version),
        versions=[string(version) for version in bundle.versions],
        converts=converts,
        nested=bool(parent),
        message=view.message,
        tables=view.tables,
    )
    doc = doc_comment(f"Package {name} is version {binding.version} of the {bundle.name} protocol.")
    sources.add(f"{folder}protocol.go", name, protocol, doc, parent)
    sources.add(f"{folder}models.go", name, fill("models.go.j2", models=view.models))
    codec = fill("codec.go.j2", models=view.models, validators=view.validators)
    sources.add(f"{folder}codec.go", name, codec)
    if binding.vectors is not None:
        suite = fill(
            "vectors_test.go.j2", function="roundTripOf", types=view.codecs(), converts=converts
        )
        sources.add(f"{folder}vectors_test.go", name, suite)
        sources.files[f"{folder}testdata/vectors.jsonl"] = binding.vectors
