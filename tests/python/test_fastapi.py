"""The models under the real FastAPI, and the example service."""

import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from types import SimpleNamespace

import httpx2
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from jsonschema import Draft202012Validator
from schemaloom.project.project import Project

from tests.projects import write
from tests.python.accounts import user
from tests.toolchains import ROOT

DEFAULTS = {"level": 1, "labels": []}


@dataclass
class Row:
    """As an ORM gives it: Python names, and None for a column that is empty."""

    id: int = 1
    name: str = "ada"
    password: str = "hunter2"
    nick_name: str | None = None
    boss: "Row | None" = None
    login: object = None
    salt: str = "pepper"


@pytest.fixture(scope="module")
def client(accounts):
    app, secret = FastAPI(), {"password": True}

    @app.post("/echo")
    def echo(body: accounts.User) -> accounts.User:
        return body

    @app.post("/public", response_model_exclude=secret | {"boss": secret, "login": secret})
    def public(body: accounts.User) -> accounts.User:
        return body

    @app.post("/name", response_model_include={"name", "note"}, response_model_exclude_none=True)
    def name(body: accounts.User) -> accounts.User:
        return body

    @app.post("/login", response_model_exclude={"password"})
    def login(body: accounts.Login) -> accounts.Login:
        return body

    @app.post("/undeclared")
    def undeclared(body: accounts.User):
        return body

    @app.get("/row", response_model=accounts.User)
    def row():
        return Row(boss=Row(nick_name="al", login=SimpleNamespace(kind="basic", password="")))

    @app.get("/heir", response_model=accounts.Point)
    def heir():
        class Stored(accounts.Point):
            password: str

        return Stored(x=1, y=2, password="hunter2")

    return TestClient(app)


def test_response_model_exclude_keeps_a_password_in(client):
    login = {"kind": "token", "password": "hunter2"}
    response = client.post("/public", json=user(boss=user(), login=login))
    public = {"id": 1, "name": "ada", **DEFAULTS}
    assert response.json() == public | {"boss": public, "login": {"kind": "token"}}
    assert client.post("/login", json=login).json() == {"kind": "token"}
    assert client.post("/name", json=user(note=None)).json() == {"name": "ada"}
    assert client.get("/heir").json() == {"x": 1, "y": 2}


@pytest.mark.parametrize("path", ["/echo", "/undeclared"])
def test_a_response_has_no_null_for_an_absent_field(client, path):
    tree = user(joined="2027-01-02T03:04:05.123456789+01:00", role="guest", other=None)
    response = client.post(path, json=tree | {"boss": user(note=None, level=2.0)})
    assert response.json() == tree | DEFAULTS | {"boss": user(note=None, labels=[], level=2)}


def test_a_request_is_held_to_the_snapshot(client):
    response = client.post("/echo", json=user(id="1", nickName=None, scores=[1, 1.0]))
    assert response.status_code == 422
    places = [fault["loc"] for fault in response.json()["detail"]]
    assert places == [["body", "id"], ["body", "nickName"], ["body", "scores"]]


def test_a_handler_may_return_an_orm_object(client):
    boss = user(nickName="al", login={"kind": "basic", "password": ""}, **DEFAULTS)
    assert client.get("/row").json() == user(boss=boss, **DEFAULTS)


def test_the_openapi_document_describes_requests_and_responses(client):
    document = client.get("/openapi.json").json()
    operation = document["paths"]["/echo"]["post"]
    for part in (operation["requestBody"], operation["responses"]["200"]):
        judge = Draft202012Validator(document | part["content"]["application/json"]["schema"])
        assert judge.is_valid(client.post("/echo", json=user(boss=user())).json())
        for wrong in (user(id=0), user(boss={}), user(login={"kind": "basic"}), user(level=10)):
            assert not judge.is_valid(wrong)
    assert "What others see." in str(document)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """The example, under uvicorn on loopback."""
    root = tmp_path_factory.mktemp("fastapi") / "example"
    shutil.copytree(ROOT / "examples" / "fastapi", root)
    project = Project(root)
    assert not project.undecided()
    write(root, project.generate()["python"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", "service:app", "--port", str(port)]
    with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Uvicorn running" in line for line in server.stderr)
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def at(version):
    return {"API-Version": version}


def test_the_example_serves_each_version(service):
    old = {"id": 1, "name": "Ada", "role": "admin"}
    new = {"id": 1, "display_name": "Ada", "role": "admin", "time_zone": "UTC"}
    created = service.post("/users", json=old, headers=at("2026-01-01"))
    assert (created.status_code, created.json()) == (201, old)
    for headers in ({}, at("2026-07-01"), at("2027-01-01")):
        assert service.get("/users/1", headers=headers).json() == new
    assert service.get("/users/9", headers=at("2026-01-01")).status_code == 404
    assert service.get("/openapi.json").status_code == 200


def test_the_example_gives_the_reason_for_a_refusal(service):
    service.post("/users", json={"id": 2, "display_name": "Bo", "role": "guest"})
    refused = service.get("/users/2", headers=at("2026-07-01"))
    reason = "This user is a guest. Use API version 2027-01-01 or later."
    assert refused.status_code == 406
    assert refused.json()["detail"] == {"path": "/role", "reason": reason}
    unknown = service.get("/users/2", headers=at("2025"))
    assert (unknown.status_code, "2026-01-01" in unknown.text) == (400, True)


@pytest.mark.parametrize(
    "body",
    [
        '{"id": 3, "name": "Cy", "role": "admin", "display_name": "C"}',
        '{"id": "3", "name": "Cy", "role": "admin"}',
        "[1]",
        "{",
    ],
)
def test_the_example_refuses_a_wrong_old_request(service, body):
    headers = at("2026-01-01") | {"Content-Type": "application/json"}
    response = service.post("/users", content=body, headers=headers)
    assert response.status_code == 422
    assert response.json()["detail"]["reason"]
