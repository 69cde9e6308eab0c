"""The messages that every language reads and writes, and the project that holds their schemas."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import harness

_INPUTS = Path(__file__).with_name("inputs")
_NOTEBOOKS = harness.ROOT.parent / "shared" / "corpus" / "families" / "nbformat"
"""Jupyter's public schema and example, which count only if the corpus is beside the checkout."""


@dataclass(frozen=True)
class Workload:
    name: str
    protocol: str
    type: str
    """A definition's key, or `#` for the root."""
    json: bytes


def workloads() -> list[Workload]:
    found = [
        Workload(f"Airflow, {size}", "supervisor", "StartupDetails", _compact(message))
        for size, message in harness.messages().items()
    ]
    files = [
        ("small order", "orders", "Order", _INPUTS / "messages" / "order-s.json"),
        ("large order", "orders", "Order", _INPUTS / "messages" / "order-l.json"),
        ("syntax tree", "ast", "Program", _INPUTS / "messages" / "ast.json"),
    ]
    if _NOTEBOOKS.is_dir():
        files.append(("notebook", "nbformat", "#", _NOTEBOOKS / "examples/4.5/test4.5.json"))
    for name, protocol, key, path in files:
        found.append(Workload(name, protocol, key, _compact(json.loads(path.read_bytes()))))
    return found


def project(language: str, settings: str = "") -> Path:
    """A project with the protocol of every workload, generated for one language."""
    root = harness.empty_folder(f"workloads-{language}")
    shutil.copytree(_INPUTS / "schema", root / "schema")
    shutil.copytree(harness.real_protocol(), root / "schema" / "supervisor")
    if _NOTEBOOKS.is_dir():
        (root / "schema" / "nbformat").mkdir()
        shutil.copy(_NOTEBOOKS / "4.5.json", root / "schema" / "nbformat")
    text = f'targets = ["{language}"]\ntests = false\n{settings}'
    (root / "schemaloom.toml").write_text(text, encoding="utf-8")
    harness.run([harness.SCHEMALOOM, "generate"], root)
    return root


def _compact(message: object) -> bytes:
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode()
