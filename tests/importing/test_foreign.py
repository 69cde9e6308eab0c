"""Importing pydantic types, sample messages, Avro schemas and MCP tool lists."""

import runpy
import sys

import pytest
from pydantic import TypeAdapter, ValidationError
from schemaloom.cli import main
from schemaloom.project import Project

from tests.importing.projects import accepts, imported, refused
from tests.projects import write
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
    assert "loading" not in imported(tmp_path, "wire:ToWorker").stdout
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
    imported(tmp_path, "wire:Start", "wire:Stop", "--protocol", "p")
    assert Project(tmp_path).protocol("p").snapshot("1").declared.keys() == {"#", "Start", "Stop"}


@pytest.mark.parametrize("source", ["absent:A", "wire:Absent", "wire:NUMBER", "broken:A"])
def test_a_source_that_is_not_a_model(tmp_path, source):
    write(tmp_path, {"wire.py": MODELS, "broken.py": "raise SystemExit(0)"})
    assert source in refused(tmp_path, source)


def test_samples_are_merged(tmp_path):
    one, two = {"id": 1, "tags": ["a"], "note": None}, {"id": 2.5, "note": "2024-01-01"}
    write(tmp_path / "orders", {"1.json": one, "2.yaml": "id: 2.5\nnote: 2024-01-01"})
    imported(tmp_path, "orders", "--from", "samples")
    assert all(accepts(tmp_path, "orders", "1", "#", sample) for sample in (one, two))
    assert not accepts(tmp_path, "orders", "1", "#", {"note": None})
    assert not accepts(tmp_path, "orders", "1", "#", one | {"tags": [1]})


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


def test_a_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write(tmp_path, {"a.json": {"id": 1}}))
    monkeypatch.setitem(sys.modules, "genson", None)
    assert main(["import", "a.json", "--from", "samples"]) == 2
    assert "schemaloom[import]" in capsys.readouterr().err
