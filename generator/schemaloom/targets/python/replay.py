"""The replay program: the generated package, and a script that drives it."""

import json
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from ...base.findings import CommandError
from ...programs.toolchain import write_files
from ..package import Package
from . import names


def build(package: Package, files: Mapping[str, str], root: str, folder: Path) -> list[str]:
    if missing := [name for name in ("pydantic", "msgpack") if find_spec(name) is None]:
        raise CommandError(
            f"replaying Python needs {' and '.join(missing)}."
            " Install them with: pip install 'schemaloom[replay]'"
        )
    modules = names.protocol_modules(package.bundles)
    index = {}
    for bundle in package.bundles:
        own, inner = f"{root}.{modules[bundle.name]}", names.version_modules(bundle.versions)
        versions = {b.version: f"{own}.{inner[b.version]}" for b in bundle.bindings}
        index[bundle.name] = {
            "package": own,
            "versions": versions | {bundle.bindings[0].version: own},
        }
    program = {"replay.py": package.templates.source("replay.py"), "index.json": json.dumps(index)}
    write_files(folder, {**files, **program})
    return [sys.executable, "-B", str(folder / "replay.py")]
