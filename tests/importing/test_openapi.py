"""Importing the schemas of OpenAPI documents."""

import json

import pytest
from schemaloom.project.project import Project

from tests.importing.projects import accepts, contents, imported, refused
from tests.projects import schemaloom, write
from tests.shorthand import INTEGER, STRING, record
from tests.toolchains import corpus


def api(release, **schemas):
    servers = [{"url": "https://internal.example.com"}]
    return {"openapi": release, "servers": servers, "components": {"schemas": schemas}}


def test_openapi_keeps_its_schemas_and_what_they_refer_to(tmp_path):
    pet = record(
        name=STRING | {"nullable": True}, age={"$ref": "#/components/parameters/Age/schema"}
    )
    parameters = {"Age": {"in": "query", "schema": INTEGER}, "Unused": {"schema": STRING}}
    document = {
        "openapi": "3.0.3",
        "info": {"title": "Pets", "version": "1.4.0"},
        "servers": [{"url": "https://internal.example.com"}],
        "paths": {"/pets": {"$ref": "paths.json"}},
        "components": {"schemas": {"Pet": pet}, "parameters": parameters},
    }
    write(tmp_path, {"pets/openapi.json": document, "pets/paths.json": {}})
    imported(tmp_path, "pets/openapi.json")
    ((name, text),) = contents(tmp_path).items()
    assert name == "pets/1.4.0.json"
    assert not any(word in text for word in (b"internal", b"Unused"))
    assert accepts(tmp_path, "pets", "1.4.0", "Pet", {"name": None, "age": 1})
    assert not accepts(tmp_path, "pets", "1.4.0", "Pet", {"age": "1"})


def test_each_release_of_openapi_keeps_its_own_meaning(tmp_path):
    count = {"$ref": "#/components/schemas/Count", "maximum": 5}
    old = {"Count": INTEGER | {"minimum": 0, "exclusiveMinimum": True, "nullable": True}}
    new = {"Count": {"type": ["integer", "null"], "exclusiveMinimum": 0}}
    for name, release, schemas in (("old", "3.0.3", old), ("new", "3.1.0", new)):
        write(tmp_path, {f"{name}.json": api(release, Few=count, **schemas)})
        imported(tmp_path, f"{name}.json")
        verdicts = [accepts(tmp_path, name, "1", "Few", value) for value in (None, 0, 1, 6)]
        # Before 3.1, the keywords beside a $ref are ignored.
        assert verdicts == [True, False, True, name == "old"]


def test_only_the_schemas_of_a_second_document_are_taken(tmp_path):
    pet = record(name={"$ref": "shared.json#/components/schemas/Name"})
    shared = api("3.0.3", Name=STRING | {"nullable": True})
    write(tmp_path, {"in/pets.json": api("3.0.3", Pet=pet), "in/shared.json": shared})
    imported(tmp_path, "in/pets.json")
    assert b"internal" not in b"".join(contents(tmp_path).values())
    assert accepts(tmp_path, "pets", "1", "Pet", {"name": None})
    assert not accepts(tmp_path, "pets", "1", "Pet", {"name": 1})
    assert imported(tmp_path, "in/pets.json").stdout == "Up to date.\n"


def test_a_version_without_quotes_keeps_its_last_zero(tmp_path):
    for version in ("1.1", "1.10"):
        head = f"openapi: 3.1.0\ninfo: {{title: a, version: {version}}}\n"
        write(tmp_path, {"a.yaml": head + "components: {schemas: {A: {type: string}}}"})
        imported(tmp_path, "a.yaml")
    assert contents(tmp_path).keys() == {"a/1.1.json", "a/1.10.json"}


def test_swagger_is_refused_by_name(tmp_path):
    write(tmp_path, {"a.json": {"swagger": "2.0", "definitions": {"A": STRING}}})
    assert "OpenAPI 3" in refused(tmp_path, "a.json")


def test_a_large_public_api_imports_and_generates(tmp_path):
    source = corpus("airflow/other/rest-api.openapi.json")
    imported(tmp_path, source)
    project = Project(tmp_path)
    protocol = project.protocol("rest_api")
    schemas = json.loads(source.read_bytes())["components"]["schemas"]
    assert protocol.snapshot(protocol.versions[0]).declared.keys() > {"#", *schemas}
    assert all(project.generate().values())


SPLIT = {
    "api/openapi.yaml": """
openapi: 3.0.3
paths:
  /pets: {$ref: paths/pets.yaml}
components:
  schemas:
    Pet: {$ref: schemas/pet.yaml}
""",
    "api/paths/pets.yaml": """
servers: [{url: "https://internal.example.com"}]
post:
  operationId: addPet
  requestBody:
    required: true
    content:
      application/json:
        schema: {properties: {pet: {$ref: ../schemas/pet.yaml}}, required: []}
  responses:
    "204": {headers: {Location: {schema: {type: string}}}}
""",
    "api/schemas/pet.yaml": """
required: [kind]
properties: {kind: {type: string}}
discriminator: {propertyName: kind, mapping: {dog: ./dog.yaml}}
""",
    "api/schemas/dog.yaml": "allOf: [{$ref: pet.yaml}, {properties: {bark: {type: string}}}]",
}


def test_a_document_in_several_files_becomes_one(tmp_path):
    write(tmp_path, SPLIT)
    done = imported(tmp_path, "api/openapi.yaml")
    assert "left-out" in done.stdout + done.stderr
    assert b"internal" not in b"".join(contents(tmp_path).values())
    declared = Project(tmp_path).protocol("api").snapshot("1").declared
    assert sorted(declared) == ["#", "AddPetRequest", "Pet", "dog"]
    pets = [{"kind": "dog", "bark": bark} for bark in ("woof", 1)]
    assert [accepts(tmp_path, "api", "1", "AddPetRequest", {"pet": p}) for p in pets] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [("required: []", "required: [pet]", "AddPetRequest.pet"), ("{dog:", "{hound:", "dog")],
)
def test_diff_sees_the_whole_document(tmp_path, old, new, subject):
    changed = {f"new/{name}": text.replace(old, new) for name, text in SPLIT.items()}
    write(tmp_path, SPLIT | changed)
    done = schemaloom(tmp_path, "diff", "api/openapi.yaml", "new/api/openapi.yaml")
    assert (done.returncode, subject in done.stdout, "left-out" in done.stderr) == (1, True, True)
