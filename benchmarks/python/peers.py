"""The plain strict pydantic models that ours are timed beside."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from .. import harness
from .. import workloads as shared
from ..harness import run

_TUNED = (
    "--input-file-type=jsonschema",
    "--output-model-type=pydantic_v2.BaseModel",
    "--target-python-version=3.11",
    "--strict-nullable",
    "--collapse-root-models",
    "--use-type-alias",
    "--strict-types",
    *("str", "int", "float", "bool"),
    "--use-annotated",
    "--class-name=Root",
    "--formatters=builtin",
)


_DBT = harness.ROOT.parent / "shared" / "corpus" / "families" / "dbt-run-results"
"""dbt's public schema and a real run, which count only if the corpus is beside the checkout."""


def workloads() -> list[shared.Workload]:
    """dbt stands in for the notebook, which the peer's models refuse."""
    found = [each for each in shared.workloads() if each.protocol != "nbformat"]
    if _DBT.is_dir():
        message = json.loads((_DBT / "examples" / "v6" / "duckdb-1.json").read_bytes())
        text = json.dumps(message, separators=(",", ":")).encode()
        found.append(shared.Workload("dbt run results", "dbt", "#", text))
    return found


def generated() -> Path:
    """A folder with our package and, as `peer_<protocol>`, the peer's models."""
    project = shared.project("python")
    if _DBT.is_dir():
        (project / "schema" / "dbt").mkdir()
        shutil.copy(_DBT / "v6.json", project / "schema" / "dbt")
        run([harness.SCHEMALOOM, "generate"], project)
    folder = project / "generated" / "python"
    for protocol in {each.protocol for each in workloads()}:
        newest = max((project / "schema" / protocol).glob("*.json"))
        write_peer(newest, folder / f"peer_{protocol}.py")
    return folder


def write_peer(schema_file: Path, module: Path) -> None:
    """Models from datamodel-codegen, which keep undeclared fields as ours must."""
    schema = json.loads(schema_file.read_bytes())
    _tune(schema, schema)
    (source := module.with_suffix(".json")).write_text(json.dumps(schema), "utf-8")
    files = ["--input", source, "--output", module]
    run([sys.executable, "-m", "datamodel_code_generator", *_TUNED, *files])


def _tune(node: Any, root: Any) -> None:
    """Says outright what is open, and names each union's tag so that it is discriminated."""
    if isinstance(node, list):
        for item in node:
            _tune(item, root)
    elif isinstance(node, dict):
        if node.get("type") == "object" and "properties" in node:
            node.setdefault("additionalProperties", True)
        branches = node.get("oneOf")
        if isinstance(branches, list) and all("$ref" in branch for branch in branches):
            tags = set.intersection(*(_constants(branch["$ref"], root) for branch in branches))
            if tags:
                node.setdefault("discriminator", {"propertyName": min(tags)})
        _tune(list(node.values()), root)


def _constants(reference: str, root: Any) -> set[str]:
    for step in reference.split("/")[1:]:
        root = root[step]
    fields = root.get("properties", {}).items()
    return {key for key, field in fields if "const" in field or len(field.get("enum", ())) == 1}
