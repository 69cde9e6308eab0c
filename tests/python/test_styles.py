"""The plain styles. test_package.py lints them, and types every sample as its TypedDict."""

import dataclasses
import tomllib
from datetime import UTC, datetime

import msgspec
import pytest
from schemaloom.base.findings import CommandError, InputError
from schemaloom.targets.python import styles

from tests.projects import write
from tests.python import hostile, tools
from tests.toolchains import ROOT


def generate(root, types, settings):
    write(root, {"schema/orders/1.json": {"$defs": types}})
    return tools.generate(root, f"tests = false\n[python.styles]\n{settings}")


@pytest.mark.parametrize("protocol", ["supervisor", "shapes", "class_.v1_0_é"])
def test_types_and_fields_have_the_names_of_the_models(load, protocol):
    models, classes = load(f"{protocol}.models"), load(f"{protocol}.dataclasses")
    for model in models.TYPES.values():
        assert hasattr(load(f"{protocol}.typeddicts"), model.__name__)
        twin = getattr(classes, model.__name__)
        if dataclasses.is_dataclass(twin) and protocol.isascii():
            assert {field.name for field in dataclasses.fields(twin)} == set(model.model_fields)


def test_structs_read_every_valid_sample(generated, load):
    structs, codec = load("supervisor.structs"), load("supervisor.codec")
    cases = tools.valid_cases(generated, "supervisor")
    assert len(cases) > 100
    for case in cases:
        tree = case.get("output", case["input"])
        model = load("supervisor.models").TYPES[case["type"]]
        value = msgspec.convert(tree, getattr(structs, model.__name__))
        codec.decode(model, msgspec.to_builtins(value))
    message = msgspec.json.decode(b'{"type": "GetVariable", "key": "k"}', type=structs.Message)
    assert message == structs.GetVariable(key="k")


def test_structs_keep_wire_keys_and_tell_absent_from_null(load):
    layout = load("shapes.structs").Layout(row_key="a", note=None)
    assert msgspec.to_builtins(layout) == {"rowKey": "a", "note": None, "panes": [], "size": 2}


def test_dataclasses_fill_in_tags_and_plain_defaults(load):
    done = load("supervisor.dataclasses").SucceedTask(end_date=datetime.now(UTC))
    layout = load("shapes.dataclasses").Layout()
    assert (done.type, layout.size, layout.panes, layout.since) == ("SucceedTask", 2, [], None)


def test_the_extra_pins_the_release_that_is_demanded():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["optional-dependencies"]["styles"] == [f"{styles.TOOL}=={styles.TOOL_VERSION}"]


@pytest.mark.parametrize("wanted", [("TOOL", "not-installed"), ("TOOL_VERSION", "0.1")])
def test_a_missing_or_other_release_says_what_to_install(monkeypatch, tmp_path, wanted):
    monkeypatch.setattr(styles, *wanted)
    with pytest.raises(CommandError, match=r"schemaloom\[styles\]"):
        generate(tmp_path, {"Order": hostile.record({})}, 'orders = ["typeddict"]')


def test_an_unknown_protocol_is_an_error(tmp_path):
    with pytest.raises(CommandError, match="Did you mean 'orders'"):
        generate(tmp_path, {"Order": hostile.record({})}, 'order = ["typeddict"]')


def test_a_key_that_a_style_cannot_hold_is_an_error(tmp_path):
    with pytest.raises(CommandError, match="msgspec"):
        generate(tmp_path, {"A": hostile.record({'a"b': {}})}, 'orders = ["msgspec"]')


def test_a_type_is_never_renamed_unasked(tmp_path):
    types, style = {"Struct": hostile.record({"a": {}})}, 'orders = ["msgspec"]\n'
    with pytest.raises(InputError, match=r"(?s)1.json:\d+.*python.names"):
        generate(tmp_path, types, style)
    folder = generate(tmp_path, types, style + '[python.names]\nStruct = "Fields"')
    assert "class Fields(Struct" in (folder / "protocols/orders/structs.py").read_text("utf-8")
