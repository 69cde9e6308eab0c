"""Importing schema files, folders and OpenAPI documents."""

import json
from pathlib import Path

import pytest
from schemaloom.importing.names import protocol_name, split_version
from schemaloom.project.project import Project

from tests.importing.projects import accepts, contents, imported, in_process, refused
from tests.projects import write
from tests.shorthand import INTEGER, STRING, defs, record, ref
from tests.toolchains import corpus

ORDER = record("id", id=INTEGER)
PRICED = record(price={"$ref": "../common/money.json#/$defs/Amount"})


@pytest.mark.parametrize(
    ("path", "protocol", "version"),
    [
        ("api/orders-1.10.schema.json", "orders", "1.10"),
        ("mcp/schema/2025-06-18.json", "mcp", "2025-06-18"),
        ("shop/v2/openapi.yaml", "shop", None),
        ("rest-api.openapi.json", "rest_api", None),
        ("oauth2.json", "oauth2", None),
        ("TaskEvent_v3.yml", "task_event", "v3"),
    ],
)
def test_default_names(path, protocol, version):
    assert (protocol_name(Path(path)), split_version(Path(path))[1]) == (protocol, version)


def test_a_file_is_copied_as_it_was_written(tmp_path):
    text = "# Orders\ntype: object\nrequired: [id]\n"
    write(tmp_path, {"in/orders.yaml": "\ufeff" + text.replace("\n", "\r\n")})
    imported(tmp_path, "in/orders.yaml")
    assert contents(tmp_path) == {"orders/1.yaml": text.encode()}
    assert imported(tmp_path, "in/orders.yaml").stdout == "Up to date.\n"


def test_a_draft_is_replaced_only_when_asked_and_a_release_never(tmp_path):
    write(tmp_path, {"schema/orders/1.yaml": "type: object", "orders.json": ORDER})
    assert "import-over-draft" in refused(tmp_path, "orders.json")
    imported(tmp_path, "orders.json", "--force")
    assert list(contents(tmp_path)) == ["orders/1.json"]
    assert in_process(tmp_path, "release", "orders", "1").returncode == 0
    write(tmp_path, {"orders.json": json.dumps(dict(reversed(ORDER.items())))})
    assert imported(tmp_path, "orders.json").stdout == "Up to date.\n"
    write(tmp_path, {"orders.json": record(id=STRING)})
    assert "import-over-release" in refused(tmp_path, "orders.json", "--force")
    imported(tmp_path, "orders.json", "--version", "2")
    assert accepts(tmp_path, "orders", "2", "#", {"id": "a"})


def test_version_replaces_the_stated_one(tmp_path):
    write(tmp_path, {"orders.json": ORDER | {"api_version": "7"}})
    imported(tmp_path, "orders.json")
    imported(tmp_path, "orders.json", "--version", "8")
    Project(tmp_path).verify()
    assert list(contents(tmp_path).keys() ^ {"orders/7.json", "orders/8.json"}) == []


def test_a_changed_neighbour_never_alters_an_earlier_version(tmp_path):
    write(tmp_path, {"in/api/orders.json": PRICED, "in/common/money.json": defs(Amount=INTEGER)})
    imported(tmp_path, "in/api/orders.json")
    assert contents(tmp_path).keys() == {"orders/1.json", "orders/refs/common/money.json"}
    assert in_process(tmp_path, "release", "orders", "1").returncode == 0
    write(tmp_path, {"in/common/money.json": defs(Amount=ref("Text"), Text=STRING)})
    assert "import-over-release" in refused(tmp_path, "in/api/orders.json", "--force")
    imported(tmp_path, "in/api/orders.json", "--version", "2")
    for version, price, other in (("1", 5, "5"), ("2", "5", 5)):
        assert accepts(tmp_path, "orders", version, "#", {"price": price})
        assert not accepts(tmp_path, "orders", version, "#", {"price": other})
    assert imported(tmp_path, "in/api/orders.json").stdout == "Up to date.\n"


def test_a_neighbour_is_found_by_its_id(tmp_path):
    uri = "https://example.com/types/money"
    example = {"examples": [{"$ref": "secret.json"}]}
    files = {"orders.json": record(price={"$ref": uri}) | example, "secret.json": {}}
    write(tmp_path / "in", files | {"lib/m.json": INTEGER | {"$id": uri}, "broken.json": "{"})
    imported(tmp_path, "in/orders.json")
    assert contents(tmp_path).keys() == {"orders/1.json", "orders/refs/lib/m.json"}
    assert not accepts(tmp_path, "orders", "1", "#", {"price": "5"})


def test_files_may_refer_to_each_other(tmp_path):
    order = record("id", id=INTEGER, buyer={"$ref": "buyer.json"})
    write(tmp_path, {"in/order.json": order, "in/buyer.json": record(last={"$ref": "order.json"})})
    imported(tmp_path, "in/order.json")
    assert accepts(tmp_path, "order", "1", "#", {"id": 1, "buyer": {"last": {"id": 2}}})
    assert not accepts(tmp_path, "order", "1", "#", {"id": 1, "buyer": {"last": {}}})


def test_a_folder_of_types_is_one_version(tmp_path):
    files = {
        "Order.schema.json": record(id=ref("Id"), by={"$ref": "people/User.yaml"})
        | defs(Id=INTEGER),
        "Refund.json": record(id={"$ref": "#id"}) | defs(Id=STRING | {"$anchor": "id"}),
        "people/User.yaml": "type: object\nrequired: [name]",
    }
    write(tmp_path / "shop", files)
    imported(tmp_path, "shop")
    assert list(contents(tmp_path)) == ["shop/1.json"]
    assert accepts(tmp_path, "shop", "1", "Order", {"id": 1, "by": {"name": ""}})
    assert not accepts(tmp_path, "shop", "1", "Order", {"by": {}})
    assert accepts(tmp_path, "shop", "1", "Refund", {"id": "a"})
    assert not accepts(tmp_path, "shop", "1", "Refund", {"id": 1})


@pytest.mark.parametrize("names", [("v1.json", "v2.json"), ("v1/schema.json", "v2/schema.json")])
def test_a_folder_of_versions_is_a_history(tmp_path, names):
    write(tmp_path / "shop", dict(zip(names, (record(), ORDER), strict=True)))
    imported(tmp_path, "shop")
    assert accepts(tmp_path, "shop", "v1", "#", {})
    assert not accepts(tmp_path, "shop", "v2", "#", {})


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({"a.json": {"name": "x"}}, ["in/a.json"], "--from samples"),
        ({"a.json": "{"}, ["in/a.json"], "in/a.json:1:2: error[invalid-json]"),
        ({"a.json": {"$ref": "https://example.com/b.json"}}, ["in/a.json"], "missing-ref-file"),
        ({"a.json": {"$ref": "../../b.json"}}, ["in/a.json"], "unsafe-path"),
        (
            {"1.json": ORDER, "2.json": {"type": "text"}},
            ["in"],
            "in/2.json:2:2: error[invalid-schema]",
        ),
        ({"1.json": ORDER, "2.json": ORDER, "b.json": ORDER}, ["in"], "these are not: in/b.json"),
        ({"1.json": ORDER, "2.json": ORDER}, ["in", "--version", "3"], "this has 2"),
        ({"a.json": {"openapi": "3.1.0"}}, ["in/a.json"], "no-schemas"),
        (
            {"a.yaml": "openapi: 3.1.0\npaths: {}\ncomponents:\n schemas:\n  A: {type: text}"},
            ["in/a.yaml"],
            "in/a.yaml:5:7: error[invalid-schema]",
        ),
        ({"a.json": ORDER}, ["in/a.json", "--protocol", "../a"], "invalid-name"),
        ({"a.json": ORDER}, ["in/a.json", "--version", "../1"], "cannot name a version"),
        ({"a.txt": ""}, ["in"], "holds no JSON or YAML schema"),
        ({}, ["absent.json"], "there is no file"),
        ({}, ["https://example.com/a.json"], "nothing is fetched"),
    ],
)
def test_a_faulty_source_writes_nothing(tmp_path, files, arguments, said):
    write(tmp_path / "in", files)
    assert said in refused(tmp_path, *arguments)


@pytest.mark.parametrize(
    "family", ["compose-spec", "cyclonedx", "dap", "dbt-run-results", "mcp", "nbformat"]
)
def test_a_public_history_arrives_unchanged(tmp_path, family):
    source = corpus(f"families/{family}")
    imported(tmp_path, source, "--protocol", "p")
    snapshots = [*source.glob("*.json"), *source.glob("refs/*.json")]
    assert {name: json.loads(body) for name, body in contents(tmp_path).items()} == {
        f"p/{path.relative_to(source).as_posix()}": json.loads(path.read_bytes())
        for path in snapshots
    }
