"""Builds the replay program with tsc, from packages that are installed once for each user."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from ...programs.toolchain import cached, program, run, write_files
from ..package import Package
from .files import TOOLS, TypeScriptOutput


def installed(packages: Mapping[str, str]) -> Path:
    """A `node_modules` folder with exactly these versions."""
    manifest = json.dumps({"private": True, "dependencies": packages}, sort_keys=True)
    install = ["npm", "install", "--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts"]
    folder = cached("typescript", {"package.json": manifest}, lambda at: run(install, at))
    return folder / "node_modules"


def build(package: Package, folder: Path) -> list[str]:
    node, modules = program("node"), installed(TOOLS)
    out = TypeScriptOutput(package)
    placed = []
    for place in out.places:
        message, version = out.view(place).message, place.binding.version
        placed.append([place.bundle.name, version, "/".join(place.path), message and message.name])
    own = {"bindings.json": json.dumps(placed), "package.json": json.dumps({"type": "module"})}
    write_files(
        folder, out.render() | own | {"src/replay.ts": package.templates.source("replay.ts")}
    )
    # Without its optional native addon, which only makes it faster.
    unused = shutil.ignore_patterns("dist", "*.md")
    shutil.copytree(modules / "msgpackr", folder / "node_modules" / "msgpackr", ignore=unused)
    options = ["--typeRoots", str(modules / "@types"), "--declaration", "false"]
    run(["node", str(modules / "typescript" / "bin" / "tsc"), *options], folder)
    return [node, str(folder / "dist" / "replay.js")]
