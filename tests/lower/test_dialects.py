"""OpenAPI's own readings, vendors' extensions, slips, and what is never dropped unsaid."""

import json

import pytest
from schemaloom.ir.types import Enum, Number
from schemaloom.load.documents import Document

from tests.lower.reading import api, heir, lowered, part
from tests.lower.test_load import accepts, load
from tests.shorthand import INTEGER, NUMBER, STRING, any_of, defs, enum, one_of, record, ref, tag

ONE_WAY = record("a", "b", a=STRING | {"readOnly": True}, b=STRING | {"writeOnly": True})


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        (ONE_WAY, [{}], [{"a": 1}]),
        ({"properties": {"a": STRING}}, [{}], ["x", None]),
        ({"items": STRING, "nullable": True}, [[], None], [{}]),
        (STRING | {"enum": ["a"], "nullable": True}, ["a", None], ["b"]),
        (STRING | {"x-nullable": True}, [None], [1]),
        ({"x-extensible-enum": ["a"]}, ["a", "b"], [1]),
        (enum(1, 2) | {"x-ms-enum": {"modelAsString": True}}, [3], ["a", 1.5]),
        (enum("a") | {"x-ms-enum": {"modelAsString": False}}, ["a"], ["b"]),
    ],
)
def test_what_an_author_means(tmp_path, schema, valid, invalid):
    snapshot = lowered(tmp_path, api(T=schema))
    assert [value for value in valid + invalid if accepts(snapshot, value, "T")] == valid
    assert snapshot.warnings == ()


def test_a_field_that_stops_being_required_or_fixed_comes_after_those_that_are(tmp_path):
    fields = record("b", "c", a=tag("a"), b=STRING | {"readOnly": True}, c=STRING)
    body = lowered(tmp_path, api("3.1.0", T=fields | {"maxProperties": 2})).declared["T"].body
    assert [member.key for member in body.fields] == ["c", "a", "b"]


def test_json_schema_means_what_its_draft_says(tmp_path):
    snapshot = lowered(tmp_path, defs(A=ONE_WAY, B={"properties": {"a": STRING}}))
    assert (accepts(snapshot, {}, "A"), accepts(snapshot, "x", "B")) == (False, True)


@pytest.mark.parametrize(
    ("schema", "valid", "invalid"),
    [
        (STRING | {"description": None}, "a", 1),
        (record() | {"required": []}, {}, 1),
        (NUMBER | {"exclusiveMinimum": 0}, 0.5, 0),
        (STRING | {"pattern": r"\Aa\z"}, "a", "a\n"),
        (STRING | {"pattern": r"^[^\p{Alnum}]$"}, "é", "a"),
        (STRING | {"pattern": r"^(?P<x>a)$"}, "a", "b"),
        (STRING | {"pattern": r"(?i)^[a-c]é[^x]$"}, "BÉy", "bÉX"),
    ],
)
def test_a_slip_is_read_with_a_warning(tmp_path, schema, valid, invalid):
    snapshot = lowered(tmp_path, api(T=record(x=schema)))
    assert [accepts(snapshot, {"x": value}, "T") for value in (valid, invalid)] == [True, False]
    assert {warning.rule for warning in snapshot.warnings} == {"schema-slip"}


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        (heir("Closed", record("b", b=STRING)), ["T.b"]),
        (heir("Closed", record(b=STRING)), ["T.b"]),
        (STRING | enum("auto", True, 1.2), ["1.2", "true"]),
        ({"allOf": [STRING, INTEGER]}, ["fits T"]),
        (record(n=INTEGER | {"minimum": 2, "maximum": 1}), ["T.n"]),
        (record("next", next=part("T")), ["never ends"]),
        (record(gone={"not": {}}), []),
    ],
)
def test_what_no_value_fits_is_a_warning(tmp_path, schema, words):
    warnings = lowered(tmp_path, api(T=schema, Closed=record(closed=True, a=STRING))).warnings
    assert len(warnings) == len(words)
    assert all(word in warning.message for word, warning in zip(words, warnings, strict=True))


def test_yaml_reads_as_json_does(tmp_path):
    text = 'a: [2024_01, 0b1, 1_0.5, 0x1F, 1e3, "\\ud83d\\ude00"]'
    assert Document("1.yaml", text).data == {"a": ["2024_01", "0b1", "1_0.5", 31, 1000, "😀"]}
    assert not accepts(load(tmp_path, {"1.yaml": "dependencies: {a: [b]}"}), {"a": 1})


def test_json_schema_dialect_counts(tmp_path):
    draft7 = {"jsonSchemaDialect": "http://json-schema.org/draft-07/schema#"}
    snapshot = lowered(tmp_path, api("3.1.0", T={"dependencies": {"a": ["b"]}}) | draft7)
    assert not accepts(snapshot, {"a": 1}, "T")


def test_the_schemas_of_operations_are_definitions(tmp_path):
    def body(schema):
        return {"content": {"application/json": {"schema": schema}}}

    post = {
        "operationId": "pets/add",
        "parameters": [
            {"name": "dry", "in": "query", "required": True, "schema": {"readOnly": True}}
        ],
        "requestBody": body(record("name")),
        "responses": {"200": body(part("Pet")), "404": {"$ref": "#/components/responses/Gone"}},
    }
    document = api("3.1.0", Pet=record("id")) | {
        "paths": {"/pets": {"post": post, "get": {"responses": {"default": body(STRING)}}}},
        "webhooks": {"petDied": {"post": {"requestBody": body(record("at"))}}},
    }
    document["components"]["responses"] = {"Gone": body(record("why"))}
    snapshot = lowered(tmp_path, json.dumps(document))
    assert sorted(snapshot.declared) == [
        *("#", "GetPetsDefaultResponse", "Gone", "Pet"),
        *("PetsAddParameters", "PetsAddRequest", "PetsAddResponse", "PostPetDiedRequest"),
    ]
    assert not any(accepts(snapshot, {}, key) for key in snapshot.declared if key != "#")


@pytest.mark.parametrize(
    ("schema", "labels", "docs", "is_open"),
    [
        (enum(1, 2) | {"x-enum-varnames": ["Low", "High"]}, ("Low", "High"), (), False),
        (
            one_of({"const": 1, "title": "Low"}, {"const": 2, "description": "Loud."}),
            ("Low", ""),
            ("", "Loud."),
            False,
        ),
        (
            any_of(STRING, enum("a", "b") | {"x-enum-descriptions": ["A", "B"]}),
            (),
            ("A", "B"),
            True,
        ),
    ],
)
def test_members_have_names_and_descriptions(tmp_path, schema, labels, docs, is_open):
    body = lowered(tmp_path, defs(T=schema)).declared["T"].body
    assert isinstance(body, Enum)
    assert (body.labels, body.docs, body.open) == (labels, docs, is_open)


def test_a_decimal_is_its_own_type(tmp_path):
    snapshot = lowered(tmp_path, defs(T=NUMBER | {"format": "decimal"}, U=ref("T")))
    assert snapshot.declared["T"].body == Number(decimal=True)
