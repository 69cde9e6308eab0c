"""Runs messages through bindings that the real toolchains have built."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..base.findings import CommandError
from ..project.project import Project
from ..targets import build_replay
from ..targets.package import Bundle, Package
from .requests import Answer, Batch, Request


def replay(
    project: Project, languages: Sequence[str], lines: Sequence[str]
) -> dict[str, list[Answer]]:
    """Each language's answer to each line."""
    batch = Batch(project, lines)
    return {
        name: batch.answers(_run(project, name, batch.bundles, batch.requests))
        for name in languages
    }


def _run(
    project: Project, name: str, bundles: tuple[Bundle, ...], requests: Sequence[Request]
) -> list[Answer]:
    if not requests:
        return []
    with tempfile.TemporaryDirectory(prefix="schemaloom-") as folder:
        command = build_replay(name, Package(bundles, project.templates(name)), Path(folder))
        lines = "".join(json.dumps(request) + "\n" for request in requests).encode()
        done = subprocess.run(command, input=lines, capture_output=True, cwd=folder, check=False)
    answers = done.stdout.split(b"\n")[:-1]
    if done.returncode or len(answers) != len(requests):
        said = done.stderr.decode(errors="replace")[-4000:]
        raise CommandError(
            f"the {name} binding stopped after {len(answers)} of {len(requests)} messages:\n{said}"
        )
    return [json.loads(line) for line in answers]
