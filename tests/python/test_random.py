"""Random schemas, through each way that pydantic reads, builds, writes and describes a value."""

import json
import os
import sys
from importlib import import_module

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel, TypeAdapter, ValidationError
from schemaloom.ir.codec import Codec, FaultError
from schemaloom.project.project import Project

from tests.projects import write
from tests.python import tools
from tests.random_protocols import Protocol
from tests.random_schemas import Wild

COUNT = int(os.environ.get("SCHEMALOOM_SEEDS", "15"))


def _sources():
    for seed in range(COUNT):
        wild, protocol = Wild(seed), Protocol(seed)
        yield f"wild_{seed}", (wild.schema, [wild.value() for _ in range(30)])
        messages = list(protocol.messages(protocol.new, 10))
        mutants = [protocol.mutant(protocol.mutant(message)) for message in messages * 3]
        yield f"random_{seed}", (protocol.new, messages + mutants)


SOURCES = dict(_sources())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {f"schema/{name}/1.json": schema for name, (schema, _) in SOURCES.items()}
    root = write(tmp_path_factory.mktemp("random"), files)
    folder = str(tools.generate(root, 'tests = false\n[python]\npackage = "random_models"'))
    sys.path.insert(0, folder)
    yield Project(root)
    sys.path.remove(folder)


def rebuilt(value):
    """The same value, made by constructors."""
    if isinstance(value, BaseModel):
        fields = {name: rebuilt(getattr(value, name)) for name in value.model_fields_set}
        return type(value)(**fields, **(value.model_extra or {}))
    if isinstance(value, dict):
        return {key: rebuilt(item) for key, item in value.items()}
    return type(value)(map(rebuilt, value)) if isinstance(value, list | tuple) else value


@pytest.mark.parametrize("name", SOURCES)
def test_pydantic_agrees_with_the_reference(project, name):
    schema, values = SOURCES[name]
    snapshot = project.protocol(name).snapshot("1")
    reference, oracle = Codec(snapshot.schema), Draft202012Validator(schema)
    package = import_module(f"random_models.{name}")
    codec = import_module(f"random_models.{name}.codec")
    free_form = import_module("random_models._runtime.marks").JsonValue
    hint = import_module(f"random_models.{name}.models").TYPES.get("#", free_form)
    adapter = TypeAdapter(hint)
    described = [
        Draft202012Validator(adapter.json_schema(mode=mode))
        for mode in ("validation", "serialization")
    ]
    for value in values:
        text = json.dumps(value)
        try:
            expected = reference.read(snapshot.declared["#"].type, value)
        except FaultError as fault:
            with pytest.raises(package.DecodeError) as error:
                codec.decode_json(hint, text)
            assert (error.value.kind, error.value.path) == (fault.kind, fault.pointer), text
            with pytest.raises(ValidationError):
                adapter.validate_python(value, from_attributes=True)
            continue
        for model in (adapter.validate_json(text), adapter.validate_python(value)):
            assert codec.encode(model) == codec.encode(rebuilt(model)) == expected
            assert json.loads(adapter.dump_json(model, exclude_unset=True)) == expected
            assert oracle.is_valid(json.loads(adapter.dump_json(model))), text
        assert all(judge.is_valid(value) for judge in described), text
