"""Derived samples, judged by `jsonschema`."""

import shutil

import pytest
from schemaloom import samples
from schemaloom.base.findings import InputError
from schemaloom.project.project import Project

from tests.projects import add_bundled, hazards
from tests.random_schemas import Wild
from tests.samples.suites import cases_of, disagreements, protocol_of, uncovered
from tests.shorthand import INTEGER, NUMBER, STRING, defs, enum, list_of, map_of, record, ref
from tests.toolchains import corpus

FAMILIES = ("compose-spec", "cyclonedx", "dap", "dbt-run-results", "mcp", "nbformat", "vega-lite")

HARD = {
    "narrow fraction": NUMBER | {"exclusiveMinimum": 0.001, "exclusiveMaximum": 0.002},
    "one number": NUMBER | {"minimum": 0.3, "maximum": 0.3},
    "negative multiple": INTEGER | {"maximum": -1000, "multipleOf": 7},
    "two multiples": INTEGER | {"allOf": [{"multipleOf": 6}, {"multipleOf": 35}], "minimum": 1},
    "semantic version": STRING | {"pattern": r"^(0|[1-9]\d*)\.(0|[1-9]\d*)(-[a-z]+)?$"},
    "password": STRING | {"pattern": r"^(?=.*\d)(?=.*[A-Z])(?=.*[a-z]).{8,}$"},
    "backreference": STRING | {"pattern": r"^([a-f]{2})-\1$"},
    "long match": STRING | {"pattern": "^[0-9a-f]+$", "minLength": 64, "maxLength": 64},
    "two patterns": STRING | {"allOf": [{"pattern": "^urn:"}, {"pattern": r"\.json$"}]},
    "no ascii": STRING | {"pattern": "^[\u4e00-\u9fff]{2}$"},
    "not some": STRING | {"not": {"pattern": "^some"}},
    "format and pattern": STRING | {"format": "uuid", "pattern": "^0000"},
    "every boolean": list_of({"type": "boolean"}, minItems=2, uniqueItems=True),
    "every member": list_of(enum("a", "b", "c"), minItems=3, uniqueItems=True),
    "unique records": list_of(record("id", id=INTEGER), minItems=30, uniqueItems=True),
    "unique empty records": list_of(record(closed=True, a=STRING), minItems=3, uniqueItems=True),
    "contains": list_of(
        INTEGER, contains={"minimum": 500}, minContains=2, maxContains=2, minItems=3
    ),
    "named keys": map_of(INTEGER, minProperties=2, propertyNames={"pattern": "^[A-Z]{3}$"}),
    "pattern keys": map_of(False, minProperties=1, patternProperties={"^x-[0-9]$": INTEGER}),
    "one of two": record(a=STRING, b=STRING)
    | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
    "overlap": {"oneOf": [INTEGER, INTEGER | {"minimum": 0}]},
    "condition": record("kind", kind=enum("a", "b"), size=INTEGER)
    | {"if": {"properties": {"kind": {"const": "a"}}}, "then": {"required": ["size"]}},
    "dependency": record("a", a=STRING, b=STRING) | {"dependentRequired": {"a": ["b"]}},
    "closed rivals": {"oneOf": [record(closed=True, a=STRING), record(closed=True, b=STRING)]},
    "way out": record("next", next={"anyOf": [ref("T"), {"type": "null"}]}),
}


def assert_sound(protocol, version=None):
    assert list(disagreements(protocol, version)) == []
    assert samples.missing_examples(protocol, version or protocol.versions[-1]) == []


def test_every_version_of_the_bundled_protocols(tmp_path):
    for protocol in Project(add_bundled(tmp_path)).protocols.values():
        for version in protocol.versions:
            assert_sound(protocol, version)
            assert uncovered(protocol, version) == []


@pytest.mark.parametrize("name", hazards())
def test_hazards(tmp_path, name):
    protocol = protocol_of(tmp_path, hazards()[name]["schema"])
    assert_sound(protocol)
    # Every integer is a number too, so `oneOf` lets no value through that branch.
    assert uncovered(protocol) in ([], [("Reading.one", "integer")])


@pytest.mark.parametrize("folder", ["airflow/supervisor", *(f"families/{f}" for f in FAMILIES)])
def test_corpus(tmp_path, folder):
    shutil.copytree(corpus(folder), tmp_path / "schema" / "p")
    assert_sound(Project(tmp_path).protocol("p"))


@pytest.mark.parametrize("name", HARD)
def test_constraints_are_met(tmp_path, name):
    protocol = protocol_of(tmp_path, defs(T=HARD[name]))
    assert_sound(protocol)
    assert uncovered(protocol) == [] or name == "overlap"


def test_random_schemas(tmp_path):
    judged = 0
    for seed in range(150):
        protocol = protocol_of(tmp_path / str(seed), Wild(seed).schema)
        try:
            protocol.verify()
        except InputError:
            continue
        assert list(disagreements(protocol)) == [], seed
        judged += len(cases_of(protocol))
    assert judged > 500
