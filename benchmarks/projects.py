"""Projects to run the commands on."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .harness import CACHE, SCHEMALOOM, empty_folder, wall_time


def project_of(name: str, versions: Mapping[str, Any]) -> Path:
    """One protocol, with default settings."""
    (folder := empty_folder(name) / "schema" / "supervisor").mkdir(parents=True)
    for version, schema in versions.items():
        (folder / f"{version}.json").write_text(json.dumps(schema, indent=2), encoding="utf-8")
    return folder.parents[1]


def cold(project: Path, output: str, *arguments: str | Path, runs: int = 5) -> float:
    """The time of a command with no cache, and none of its output there yet."""

    def clear() -> None:
        for folder in (project / output, CACHE):
            shutil.rmtree(folder, ignore_errors=True)

    return wall_time([SCHEMALOOM, *arguments], project, clear, runs)


def cold_generate(project: Path, runs: int = 5) -> float:
    return cold(project, "generated", "generate", runs=runs)


def output_size(project: Path) -> int:
    return sum(path.stat().st_size for path in project.glob("generated/**/*") if path.is_file())
