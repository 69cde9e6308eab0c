"""The Kotlin binding, which checks, beside Jackson with Blackbird and dsl-json, which do not."""

import base64
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import msgpack  # type: ignore[import-untyped]
from schemaloom.project.project import Project
from schemaloom.targets.kotlin import compiler

from .. import harness, workloads
from ..harness import Row
from ..workloads import Workload
from .peers import Peers, class_name

_HERE = Path(__file__).parent
_JAVA = ("java", "-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xbatch")
"""With `-Xbatch`, warming up waits for the JIT compiler, however busy the machine is."""
_PEERS = {"Jackson": ("Jackson with Blackbird", 1 / 1.1), "dsl-json": ("dsl-json", 1.0)}
_TAGS = ("kind", "cell_type", "output_type")


def rows() -> Iterator[Row]:
    root = workloads.project("kotlin")
    ours = root / "generated" / "kotlin"
    compiler.compiler_jars()
    start = perf_counter()
    compiler.compile_sources(ours, ["src/main/kotlin", "src/msgpack/kotlin"], "ours.jar")
    yield Row("compile the generated code", perf_counter() - start)
    folder = harness.empty_folder("kotlin")
    yield from measure(folder, build(folder, Project(root), [ours / "ours.jar"]))


def build(folder: Path, project: Project, ours: list[Path]) -> str:
    """Compiles the peers' classes and the driver, and returns the class path."""
    for each in workloads.workloads():
        protocol = project.protocol(each.protocol)
        schema = protocol.snapshot(protocol.versions[-1]).schema
        peers = Peers(schema, each.type, keeps_others=each.protocol == "nbformat")
        source = f"package peers;\n{peers.source(each.protocol.title())}"
        (folder / f"{each.protocol.title()}.java").write_text(source, encoding="utf-8")
    shutil.copy(_HERE / "pom.xml", folder)
    harness.run(["mvn", "-B", "-q", compiler.COPY_LIBRARIES], folder)
    jars = [*ours, *compiler.libraries(), *folder.glob("target/dependency/*")]
    path = compiler.class_path([folder / "classes", *jars])
    sources = [_HERE / "Bench.java", *folder.glob("*.java")]
    options = ["-encoding", "UTF-8", "-Adsljson.unknown=ALLOW"]
    harness.run(["javac", *options, "-cp", path, "-d", "classes", *sources], folder)
    return path


def measure(folder: Path, path: str) -> Iterator[Row]:
    given = workloads.workloads()
    (folder / "work.json").write_text(json.dumps([*map(_described, given)]), encoding="utf-8")
    report = json.loads(harness.run([*_JAVA, "-cp", path, "Bench", "work.json"], folder))
    seconds, messages = report["seconds"], {each.name: json.loads(each.json) for each in given}
    for key, result in report["results"].items():
        name, _, rest = key.partition(": ")
        work, _, peer = rest.partition(", ")
        if not _is_right(messages[name], _read(work, result), work, peer):
            raise RuntimeError(f"a wrong answer to {key}")
        if peer:
            ours, (title, target) = seconds[f"{name}: {work}"], _PEERS[peer]
            yield Row(f"{work}, {name}", ours, title, seconds[key], target)
        elif f"{key}, Jackson" not in seconds:
            yield Row(f"{work}, {name}", seconds[key])


def _described(workload: Workload) -> dict[str, str]:
    protocol, message = workload.protocol, json.loads(workload.json)
    reordered = json.loads(workload.json, object_hook=_tag_first)
    forms = {
        "json": workload.json,
        "tagsFirst": json.dumps(reordered, ensure_ascii=False, separators=(",", ":")).encode(),
        "packed": msgpack.packb(message),
    }
    return {
        "name": workload.name,
        "ours": f"protocols.{protocol}.{workload.type.replace('#', protocol.title())}",
        "theirs": f"peers.{protocol.title()}${class_name(workload.type)}",
        **{name: base64.b64encode(data).decode() for name, data in forms.items()},
    }


def _tag_first(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: entries[key] for key in _TAGS if key in entries} | entries


def _read(work: str, result: Any) -> Any:
    if "decode" in work:
        return result
    data = base64.b64decode(result)
    return json.loads(data) if work.startswith("JSON") else msgpack.unpackb(data)


def _is_right(message: Any, result: Any, work: str, peer: str) -> bool:
    """Peers leave out nulls, and dsl-json also empty values and undeclared fields."""
    if work.endswith("downgrade"):
        return "arg_bindings" not in result["ti_context"] and _holds(message, result)
    if not peer:
        return bool(result == message)
    if peer == "Jackson":
        return _holds(message, result) and _holds(result, message)
    return _holds(message, result) and len(str(result)) > 0.8 * len(str(message))


def _holds(whole: Any, part: Any) -> bool:
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(_holds(whole.get(key), value) for key, value in part.items())
    if isinstance(whole, list) and isinstance(part, list):
        return len(whole) == len(part) and all(map(_holds, whole, part))
    return bool(whole == part)
