"""The replay program: the generated package, and a script that drives it."""

import json
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...base.findings import CommandError
from ...programs.toolchain import write_files
from ..package import Package
from .files import PythonOutput


def build(package: Package, folder: Path) -> list[str]:
    if missing := [name for name in ("pydantic", "msgpack") if find_spec(name) is None]:
        raise CommandError(
            f"replaying Python needs {' and '.join(missing)}."
            " Install them with: pip install 'schemaloom[replay]'"
        )
    out = PythonOutput(replace(package, options={}))
    index: dict[str, dict[str, Any]] = {}
    for place in out.places:
        module = ".".join([out.name, *place.path])
        entry = index.setdefault(place.bundle.name, {"package": module, "versions": {}})
        entry["versions"][place.binding.version] = module
    program = {"replay.py": package.templates.source("replay.py"), "index.json": json.dumps(index)}
    write_files(folder, {**out.render(), **program})
    return [sys.executable, "-B", str(folder / "replay.py")]
