"""docs/airflow.md's steps, followed in a fresh repository that is laid out as Airflow's is."""

import json
import os
import re
import subprocess
import sys
from difflib import unified_diff
from pathlib import Path

import pytest
from schemaloom.programs import toolchain

from tests.airflow.installation import environment_for, installed
from tests.airflow.sdks import EXAMPLE, NEWEST, copy_example
from tests.commands.workspace import Workspace
from tests.go import tools as go
from tests.kotlin import tools as kotlin
from tests.python import tools as python
from tests.toolchains import ROOT, require
from tests.typescript import tools as typescript

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The steps are shell commands")

SUPERVISOR = "task-sdk/src/airflow/sdk/execution_time/schema/schema.json"
DAG = "airflow-core/src/airflow/serialization/schema.json"
COPIES = ("go-sdk/internal", "ts-sdk/src/vendor", "java-sdk/vendor")


def blocks(start, end):
    text = (ROOT / "docs" / "airflow.md").read_text("utf-8").partition(start)[2].partition(end)[0]
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", text)


def build_file(language, name):
    return (EXAMPLE / "sdks" / language / name).read_text("utf-8")


@pytest.fixture(scope="module")
def adopted(tmp_path_factory):
    example = copy_example(tmp_path_factory.mktemp("example") / "airflow")
    python.succeed(example, "fetch.py")
    space = Workspace(*map(tmp_path_factory.mktemp, ("airflow", "cache")))
    space.write(
        {
            SUPERVISOR: (example / f"schema/supervisor/{NEWEST}.json").read_bytes(),
            DAG: (example / "schema/dag/3.4.1.json").read_bytes(),
            **{f"go-sdk/{name}": build_file("go", name) for name in ("go.mod", "go.sum")},
        }
    )
    space.commit()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = space.env | {"EXAMPLE": str(example), "PATH": path}
    for kind, text in blocks("## The move", "### From then on"):
        if kind == "toml":
            name = text.partition("\n")[0].removeprefix("# ")
            (space / name).touch()
            space.append(name, f"\n{text}")
        else:
            done = subprocess.run(
                ["sh", "-ec", text], cwd=space.root, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout + done.stderr
    space.commit()
    return space


@pytest.fixture
def clone(adopted, tmp_path):
    adopted.git("clone", ".", str(tmp_path / "airflow"))
    return Workspace(tmp_path / "airflow", tmp_path / "cache")


def lines_of_copies(space):
    """By file, snapshots aside."""
    return {
        f"{folder}/{name}": content.decode().splitlines()
        for folder in COPIES
        for name, content in space.tree(folder).items()
        if content is not None and not name.endswith("snapshot.json")
    }


def test_the_copies_are_small_and_a_new_field_changes_little_of_them(clone):
    before = lines_of_copies(clone)
    assert 10_000 < sum(map(len, before.values())) < 40_000

    schema = json.loads(clone.read(SUPERVISOR))
    schema["$defs"]["DagRun"]["properties"]["priority"] = {"type": "integer", "default": 0}
    clone.write({SUPERVISOR: schema})
    finding = clone.findings("check")[0]
    assert finding["rule"] == "stale-draft" and "DagRun.priority is new" in finding["fix"]
    clone.write({SUPERVISOR: schema | {"api_version": "2027-02-28"}})
    for command in ("import", "generate", "vendor"):
        clone.ok(command)
    [finding] = clone.findings("check")
    assert finding["rule"] == "undecided-change" and "DagRun.priority" in finding["message"]

    after = lines_of_copies(clone)
    diffs = (
        unified_diff(before.get(name, []), after.get(name, []), n=0) for name in before | after
    )
    changed = [line for diff in diffs for line in list(diff)[2:] if line[0] in "+-"]
    assert any("priority" in line for line in changed)
    assert len(changed) <= 100


def test_the_go_copies_compile(clone):
    require("go")
    go.lint(clone / "go-sdk")


def test_the_typescript_copies_compile(clone):
    require("typescript")
    options = json.loads(build_file("typescript", "tsconfig.json"))["compilerOptions"]
    clone.write({"ts-sdk/package.json": build_file("typescript", "package.json")})
    clone.write({"ts-sdk/tsconfig.json": {"compilerOptions": options}})
    typescript.install(clone / "ts-sdk")
    toolchain.run(["npm", "run", "build"], clone / "ts-sdk")
    assert (clone / "ts-sdk/dist/vendor/dag/settings.js").exists()


def test_the_kotlin_copies_compile(clone):
    require("kotlin")
    sources = "<sourceDirs><sourceDir>vendor</sourceDir></sourceDirs>"
    pom = re.sub("(?s)<sourceDirs>.*</sourceDirs>", sources, build_file("kotlin", "pom.xml"))
    clone.write({"java-sdk/pom.xml": pom})
    kotlin.maven(clone / "java-sdk", "kotlin:compile")
    assert (clone / "java-sdk/target/classes/org/apache/airflow/sdk/dag/Operator.class").exists()


def test_airflows_classes_give_its_own_snapshot(clone, tmp_path, monkeypatch):
    [(_, settings)] = blocks("### The pydantic classes", "\n## ")
    name = "schema/supervisor/protocol.toml"
    others = re.sub(r"(?ms)^\[(groups|source)\].*?(?=^\[|\Z)", "", clone.read(name))
    clone.write({name: others + settings.replace(".venv/bin/python", installed().as_posix())})
    for key, value in environment_for(tmp_path / "home").items():
        monkeypatch.setenv(key, value)
    written = re.findall("Wrote (.*)", clone.ok("import").out)
    assert written == ["schema/supervisor/unions.toml"]
    # The unions hold the very messages that the example's groups list, so the output stays.
    assert clone.faults("check") == []
