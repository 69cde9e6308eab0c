"""Builds the replay program with tsc, from packages that are installed once for each user."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

from ...toolchain import cache_folder, program, run, write_files
from ..package import Package
from .files import TOOLS, Sources


def installed(packages: Mapping[str, str]) -> Path:
    """A `node_modules` folder with exactly these versions."""
    manifest = json.dumps({"private": True, "dependencies": packages}, sort_keys=True)
    folder = cache_folder("typescript") / f"{crc32(manifest.encode()):08x}"
    if not folder.is_dir():
        # It gets its name only once it is whole, so a run that is killed or raced does no harm.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch, "fresh")
            write_files(fresh, {"package.json": manifest})
            quiet = ["--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts"]
            run(["npm", "install", *quiet], fresh)
            try:
                fresh.rename(folder)
            except OSError:
                if not folder.is_dir():
                    raise
    return folder / "node_modules"


def build_replay(package: Package, folder: Path) -> list[str]:
    node, modules = program("node"), installed(TOOLS)
    sources = Sources(package)
    placed = [[b.protocol, b.version, b.folder, b.message] for b in sources.bindings]
    files = sources.files | {"replay.ts": package.templates.source("replay.ts")}
    write_files(folder / "src", files)
    write_files(
        folder,
        {
            "bindings.json": json.dumps(placed),
            "package.json": json.dumps({"type": "module"}),
            "tsconfig.json": package.templates.source("tsconfig.json"),
        },
    )
    library = Path("@msgpack", "msgpack")
    unused = shutil.ignore_patterns("*.map", "src", "dist.umd")
    shutil.copytree(modules / library, folder / "node_modules" / library, ignore=unused)
    options = ["--typeRoots", str(modules / "@types"), "--declaration", "false"]
    run(["node", str(modules / "typescript" / "bin" / "tsc"), *options], folder)
    return [node, str(folder / "dist" / "replay.js")]
