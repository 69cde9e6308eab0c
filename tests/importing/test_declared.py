"""A source that protocol.toml declares: `import` follows it, and `check` notices when it moves."""

import json
import sys

import pytest
from schemaloom.project.project import Project

from tests.commands.workspace import Workspace
from tests.shorthand import INTEGER, STRING, defs, one_of, record, ref, tag

SETTINGS = "schema/p/protocol.toml"
WIRE = """
from typing import Annotated, Literal
from pydantic import BaseModel, Field
import client, server

class Start(BaseModel):
    type: Literal["Start"] = "Start"
    task: server.Task
    note: server.Note

class Stop(BaseModel):
    type: Literal["Stop"] = "Stop"

class Done(BaseModel):
    type: Literal["Done"] = "Done"
    task: client.Task
    note: client.Note

ToWorker = Annotated[Start | Stop, Field(discriminator="type")]
"""
SERVER = """
from pydantic import BaseModel

class Note(BaseModel):
    "As the server has it."
    text: str

class Task(BaseModel):
    tries: int = 0
"""
CLIENT = SERVER.replace("server", "client").replace("int", "int | None")
MODELS = """
[groups]
down = ["wire:ToWorker"]
up = ["wire:Done"]

[source]
models = ["wire:ToWorker", "wire:Done"]
path = ["src"]
"""


@pytest.fixture
def space(tmp_path):
    space = Workspace(tmp_path / "project", tmp_path / "cache")
    space.write({"schemaloom.toml": "targets = []\n"})
    return space


@pytest.fixture
def modelled(space):
    files = {"src/wire.py": WIRE, "src/server.py": SERVER, "src/client.py": CLIENT}
    space.write({**files, SETTINGS: MODELS})
    return space


def groups(space, version):
    binding = Project(space.root).protocol("p").binding(version)
    unions = {name: binding.schema.definitions[own].body for name, own in binding.groups.items()}
    return {name: [branch.label for branch in union.branches] for name, union in unions.items()}


def test_a_file_is_followed_and_its_change_is_told(space):
    space.write({SETTINGS: '[source]\nfile = "api/wire.json"', "api/wire.json": record(a=STRING)})
    assert "schemaloom import" in space.run("check").out
    space.ok("import")
    assert space.faults("check") == []
    space.write({"api/wire.json": record(a=STRING, b=INTEGER)})
    [finding] = space.findings("check")
    assert (finding["rule"], finding["file"]) == ("stale-draft", "schema/p/1.json")
    assert "#.b is new" in finding["fix"]
    space.ok("import")
    assert space.faults("check") == []
    assert "Up to date" in space.ok("import").out


def test_a_change_to_a_file_that_the_source_refers_to(space):
    files = {"api/wire.json": record(a={"$ref": "id.json"}), "api/id.json": STRING}
    space.write({SETTINGS: '[source]\nfile = "api/wire.json"', **files})
    space.ok("import")
    space.write({"api/id.json": INTEGER})
    assert [rule for rule, _, _ in space.faults("check")] == ["stale-draft"]
    space.ok("import")
    assert space.faults("check") == []


def test_a_source_cannot_change_under_a_released_version(space):
    def publish(version, **fields):
        space.write({"wire.json": {"api_version": version, **record(**fields)}})

    space.write({SETTINGS: '[source]\nfile = "wire.json"'})
    publish("1", a=STRING)
    space.ok("import")
    space.ok("release", "p", "1", "--next", "2")
    assert space.faults("check") == []
    publish("1", a=STRING | {"description": "New"})
    assert "1 is released" in space.findings("check")[0]["fix"]
    assert [rule for rule, _, _ in space.faults("import")] == ["import-over-release"]
    publish("3", a=STRING)
    assert "at version 3" in space.findings("check")[0]["message"]
    space.ok("import")
    assert space.faults("check") == []


@pytest.mark.parametrize(
    "source", ['file = "gone.json"', 'models = ["gone:A"]', 'models = ["a:A"]\npython = ["./none"]']
)
def test_a_source_that_cannot_be_read_is_a_finding(space, source):
    space.write({SETTINGS: f"[source]\n{source}", "schema/p/1.json": STRING})
    assert space.faults("check") == space.faults("import") == [("invalid-source", SETTINGS, 1)]
    space.ok("generate")


def test_a_bare_import_needs_a_declared_source(space):
    space.write({"schema/p/1.json": STRING})
    assert "[source]" in space.run("import").err


def test_only_classes_that_differ_are_ambiguous(modelled):
    [finding] = modelled.findings("import")
    assert finding["message"] == "two classes are named Task, and they differ"
    assert "Task.tries" in finding["fix"]
    assert 'prefer = ["server"]' in finding["fix"]
    modelled.append(SETTINGS, f'prefer = ["server"]\npython = [{json.dumps(sys.executable)}]\n')
    modelled.ok("import")
    snapshot = json.loads(modelled.read("schema/p/1.json"))
    assert snapshot["api_version"] == "1"
    assert list(snapshot["$defs"]) == ["Done", "Note", "Start", "Stop", "Task"]
    assert snapshot["$defs"]["Task"]["properties"]["tries"]["type"] == "integer"
    assert modelled.faults("check") == []
    assert not list(modelled.root.rglob("__pycache__"))


def test_both_classes_can_be_kept(modelled):
    modelled.append(SETTINGS, 'names = { "client.Task" = "SentTask" }\n')
    modelled.ok("import")
    done = json.loads(modelled.read("schema/p/1.json"))["$defs"]["Done"]
    assert done["properties"]["task"] == ref("SentTask")


def test_groups_follow_the_unions_and_keep_a_retired_message(modelled):
    modelled.append(SETTINGS, 'prefer = ["server"]\n')
    modelled.ok("import")
    modelled.ok("release", "p", "1")
    modelled.write({"src/wire.py": WIRE.replace("Stop", "Pause")})
    assert "--version NEXT" in modelled.findings("check")[0]["fix"]
    modelled.ok("import", "--version", "2")
    assert groups(modelled, "1") == {"down": ["Start", "Stop"], "up": ["Done"]}
    assert groups(modelled, "2") == {"down": ["Pause", "Start"], "up": ["Done"]}


def test_a_group_follows_a_union_of_the_schema_and_no_message_is_forgotten(space):
    messages = {name: record("type", type=tag(name)) for name in ("A", "B", "C")}
    schema = defs(**messages, Request=one_of(ref("A"), ref("B")))
    space.write({"schema/p/1.json": schema, SETTINGS: '[groups]\nrequests = ["Request"]\n'})
    assert groups(space, "1") == {"requests": ["A", "B"]}
    assert "C is in no group" in space.ok("generate").err
    assert [(f["rule"], f["message"]) for f in space.findings("check")] == [
        ("ungrouped-message", "C is in no group")
    ]
    space.replace(SETTINGS, "[groups]", 'ungrouped = ["C"]\n[groups]')
    assert space.faults("check") == []


def test_another_spelling_is_no_change_but_another_description_is(modelled):
    modelled.append(SETTINGS, 'prefer = ["server"]\n')
    modelled.ok("import")
    modelled.replace("schema/p/1.json", '"type": "integer"', '"type": ["integer"]')
    assert modelled.faults("check") == []
    modelled.replace("src/server.py", "has it", "keeps it")
    [finding] = modelled.findings("check")
    assert "/$defs/Note/description was changed" in finding["fix"]
