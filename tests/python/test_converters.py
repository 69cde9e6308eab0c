"""The converters' Python interface. tests/conformance holds what they compute."""

import copy
import json
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import msgpack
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


@pytest.fixture
def converting(load):
    """Makes a converter of two versions from the upgrade of its type `T`."""
    runtime = load("_runtime.converter")

    def converting(step, up=None, down=None):
        hops = [runtime.Hop("1", "2", {"T": step}, up or {}), runtime.Hop("2", "1", {}, down or {})]
        tagged = [runtime.Lifetime(key, "2", tag=("kind", key)) for key in "AB"]
        return runtime.Converter(["1", "2"], hops, [runtime.Lifetime("T", "1"), *tagged])

    return converting


def test_no_tag_and_no_type_is_an_error(converting, load):
    for version in "12":
        with pytest.raises(load("supervisor").UnknownTypeError, match="no tag, and no type"):
            converting(None).convert({}, version, "2")


def test_casts_take_native_values(converting):
    moment = datetime(1970, 1, 1, 1, 0, 1, 500_000, timezone(timedelta(hours=1)))
    for step, given, expected in [
        (lambda edit: edit.to_epoch(1000, "no"), moment, 1500),
        (lambda edit: edit.to_epoch(1000, "no"), msgpack.Timestamp(1, 500_000_000), 1500),
        (lambda edit: edit.respell_date_time(), moment, "1970-01-01T00:00:01.5Z"),
        (lambda edit: edit.scale(100, 1, "no"), Decimal("99999999999999.99"), 9999999999999999),
    ]:
        assert converting(step).convert(given, "1", "2", "T").message == expected


def test_a_decimal_in_a_tree_is_checked_with_all_its_digits(converting, load):
    at_most = load("_runtime.checks").maximum(0.1)
    converter = converting(lambda edit: edit.require(at_most, "no"))
    below = Decimal("0.09999999999999999999")
    assert converter.convert(below, "1", "2", "T").message == below
    with pytest.raises(load("supervisor").RefusedError):
        converter.convert(Decimal("0.10000000000000000001"), "1", "2", "T")


def test_a_hook_cannot_alter_the_input(converting):
    def clear(fields, lose, refuse):
        fields["a"].clear()
        return fields

    converter = converting(lambda e: e.hook("clear", clear, ["a"], ["a"], lambda _: None, "no"))
    message = {"a": [1]}
    assert converter.convert(message, "1", "2", "T").message == {"a": []}
    assert message == {"a": [1]}


def test_a_typed_conversion_follows_a_type_that_became_two(converting, load):
    converter = converting(lambda edit: edit.become("B"), {"T": "A"}, {"A": "T", "B": "T"})
    assert converter.convert_into("B", {}, "1", "2").type == "B"
    assert converter.convert_into("T", {"kind": "B"}, "2", "1").type == "T"
    for key, source, target in [("A", "1", "2"), ("T", "2", "1")]:
        with pytest.raises(load("supervisor").UnknownTypeError):
            converter.convert_into(key, {}, source, target)
