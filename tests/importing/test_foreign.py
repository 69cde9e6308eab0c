"""Importing pydantic types, sample messages, Avro schemas and MCP tool lists."""

import json
import runpy
import sys

import pytest
from pydantic import TypeAdapter, ValidationError
from schemaloom.ir.codec import Codec
from schemaloom.project.project import Project

from tests.importing.projects import accepts, imported, refused
from tests.projects import schemaloom, write
from tests.shorthand import INTEGER, STRING, record

MODELS = """
from typing import Annotated, Literal
from pydantic import BaseModel, Field

print("loading")

class Start(BaseModel):
    type: Literal["Start"] = "Start"
    task_id: str = Field(alias="taskId", min_length=1)
    then: "Start | None" = None

class Stop(BaseModel, extra="forbid"):
    type: Literal["Stop"] = "Stop"

ToWorker = Annotated[Start | Stop, Field(discriminator="type")]
NUMBER = 3
"""


def test_a_pydantic_union_accepts_what_pydantic_does(tmp_path):
    write(tmp_path, {"wire.py": MODELS})
    assert "loading" not in imported(tmp_path, "wire:ToWorker", run=schemaloom).stdout
    assert Project(tmp_path).protocol("to_worker").snapshot("1").messages.keys() == {
        "Start",
        "Stop",
    }
    models = runpy.run_path(str(tmp_path / "wire.py"))
    adapter, verdicts = TypeAdapter(models["ToWorker"]), []
    for value in (
        {"type": "Start", "taskId": "a", "then": {"taskId": "b"}},
        {"type": "Stop"},
        {"type": "Start", "task_id": "a"},
        {"type": "Start", "taskId": ""},
        {"type": "Stop", "x": 1},
    ):
        try:
            verdicts.append(bool(adapter.validate_python(value)))
        except ValidationError:
            verdicts.append(False)
        assert accepts(tmp_path, "to_worker", "1", "ToWorker", value) == verdicts[-1]
    assert verdicts == [True, True, False, False, False]


def test_several_models_share_a_snapshot(tmp_path):
    write(tmp_path, {"wire.py": MODELS})
    imported(tmp_path, "wire:Start", "wire:Stop", "--protocol", "p", run=schemaloom)
    assert Project(tmp_path).protocol("p").snapshot("1").declared.keys() == {"#", "Start", "Stop"}


@pytest.mark.parametrize("source", ["absent:A", "wire:NUMBER", "broken:A"])
def test_a_source_that_is_not_a_model(tmp_path, source):
    write(tmp_path, {"wire.py": MODELS, "broken.py": "raise SystemExit(0)"})
    assert source in refused(tmp_path, source, run=schemaloom)


def test_a_default_that_json_lacks_is_named(tmp_path):
    write(tmp_path, {"wire.py": f"{MODELS}class Wait(BaseModel):\n limit: float = float('inf')"})
    assert "Wait/properties/limit/default is inf" in refused(tmp_path, "wire:Wait", run=schemaloom)


def test_samples_are_merged(tmp_path):
    one, two = {"id": 1, "tags": ["a"], "note": None}, {"id": 2.5, "note": "2024-01-01"}
    write(tmp_path / "orders", {"1.json": one, "2.yaml": "id: 2.5\nnote: 2024-01-01"})
    imported(tmp_path, "orders", "--from", "samples")
    assert all(accepts(tmp_path, "orders", "1", "#", sample) for sample in (one, two))
    assert not accepts(tmp_path, "orders", "1", "#", {"note": None})
    assert not accepts(tmp_path, "orders", "1", "#", one | {"tags": [1]})


def test_a_log_of_samples_keeps_its_wide_integers(tmp_path):
    log = [{"id": 2**60, "parts": [{"hash": 2**63}, "none"], "size": 1}, {"id": None, "size": 2}]
    write(tmp_path, {"logs/a.jsonl": "\ufeff" + "\r\n\r\n".join(map(json.dumps, log))})
    imported(tmp_path, "logs", "--from", "samples")
    snapshot = Project(tmp_path).protocol("logs").snapshot("1")
    assert [Codec(snapshot.schema).read(snapshot.declared["#"].type, m) for m in log] == log
    write(tmp_path, {"b.jsonl": "{}\n\n{,}"})
    assert "b.jsonl:3:2: error[invalid-json]" in refused(tmp_path, "b.jsonl", "--from", "samples")


@pytest.mark.parametrize("kind", ["bytes", {"type": "int", "logicalType": "date"}])
def test_avro_types_that_json_lacks_are_refused(tmp_path, kind):
    fields = [{"name": "odd", "type": kind, "default": "a" if kind == "bytes" else 3}]
    write(tmp_path, {"a.avsc": {"type": "record", "name": "A", "fields": fields}})
    assert "/properties/odd is of the type" in refused(tmp_path, "a.avsc")


def test_avro(tmp_path):
    fields = [
        {"name": "id", "type": "long"},
        {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "PAID"]}},
        {"name": "prices", "type": {"type": "map", "values": "double"}, "default": {}},
        {"name": "next", "type": ["null", "Order"], "default": None},
    ]
    write(tmp_path, {"order.avsc": {"type": "record", "name": "Order", "fields": fields}})
    imported(tmp_path, "order.avsc")
    order = {"id": 2**62, "state": "NEW"}
    assert accepts(tmp_path, "order", "1", "#", order | {"prices": {"a": 1.5}, "next": order})
    for change in ({"id": "1"}, {"state": "OLD"}, {"prices": {"a": ""}}, {"next": {}}):
        assert not accepts(tmp_path, "order", "1", "#", order | change)
    write(tmp_path, {"bad.avsc": {"type": "record", "name": "A", "fields": [{"type": "Nope"}]}})
    assert "invalid-source" in refused(tmp_path, "bad.avsc")


def test_mcp_tools(tmp_path):
    tool = {"name": "get_user", "inputSchema": record("id", id=INTEGER)}
    write(tmp_path, {"tools.json": {"tools": [tool | {"outputSchema": record(name=STRING)}]}})
    imported(tmp_path, "tools.json", "--from", "mcp-tools")
    assert accepts(tmp_path, "tools", "1", "GetUserInput", {"id": 1})
    assert not accepts(tmp_path, "tools", "1", "GetUserInput", {})
    assert not accepts(tmp_path, "tools", "1", "GetUserOutput", {"name": 1})


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    write(tmp_path, {"a.json": {"id": 1}})
    monkeypatch.setitem(sys.modules, "genson", None)
    assert "schemaloom[import]" in refused(tmp_path, "a.json", "--from", "samples")
