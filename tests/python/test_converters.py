"""The converters' Python interface. tests/conformance holds what they compute."""

import copy
import json

import pytest

from tests.toolchains import ROOT

NEWEST, OLDEST = "2027-02-28", "2026-06-16"
EXAMPLE = ROOT / f"schema/supervisor/examples/{NEWEST}/StartupDetails__literal_and_xcom.json"


@pytest.fixture
def message():
    return json.loads(EXAMPLE.read_bytes())


@pytest.fixture
def converter(load):
    return load("supervisor.convert")


def test_input_is_untouched_and_unaltered_parts_are_shared(converter, message):
    before = copy.deepcopy(message)
    result = converter.convert(message, NEWEST, OLDEST)
    assert message == before
    assert "arg_bindings" not in result.message["ti_context"]
    assert result.losses == [("/ti_context/arg_bindings", "2026-10-30", OLDEST, "dropped")]
    assert result.message["ti_context"]["dag_run"] is message["ti_context"]["dag_run"]
    assert converter.convert(message, NEWEST, "2026-12-01").message is message


def test_refusal_and_oldest_version(converter, load, message):
    assert converter.oldest_version(message, NEWEST) == OLDEST
    message["ti_context"]["arg_bindings"][1]["map_index"] = 0
    assert converter.oldest_version(message, NEWEST) == NEWEST
    with pytest.raises(load("supervisor").RefusedError) as error:
        converter.convert(message, NEWEST, OLDEST)
    assert error.value.path.startswith("/ti_context/arg_bindings/1")
    assert (error.value.source, error.value.target) == (NEWEST, "2026-12-01")


def test_unknown_names_list_the_known_ones(converter, load, message):
    package = load("supervisor")
    with pytest.raises(package.UnknownVersionError) as error:
        converter.convert(message, NEWEST, "1999")
    assert error.value.known == package.VERSIONS
    for tree, key in (({"type": "Nope"}, None), ({"type": []}, None), (message, "Nope")):
        with pytest.raises(package.UnknownTypeError, match="GetXCom"):
            converter.convert(tree, NEWEST, OLDEST, key)


@pytest.mark.parametrize("junk", [None, 3, "x", [[]], {"arg_bindings": 3, "dag_run": [1]}])
def test_an_invalid_message_does_not_crash(converter, junk):
    result = converter.convert({"ti": junk, "ti_context": junk}, NEWEST, OLDEST, "StartupDetails")
    assert result.message["ti"] == junk


def test_typed_entry_points(load, message):
    codec, models = load("supervisor.codec"), load("supervisor.models")
    old = codec.encode_for(codec.decode_message(message), OLDEST).message
    assert "arg_bindings" not in old["ti_context"]
    for hint in (models.StartupDetails, models.Message, models.ToRuntimeMessage):
        assert codec.decode_from(hint, old, OLDEST).message.ti.task_id == "load"
