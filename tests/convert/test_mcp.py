"""Adopting a real public protocol: the Model Context Protocol's five versions, from the corpus."""

import json
import shutil
from pathlib import Path

import pytest
from jsonschema.validators import validator_for
from schemaloom.convert.run import RefusedError, convert
from schemaloom.project.project import Project

from tests.toolchains import corpus

DECISIONS = Path(__file__).with_name("mcp")
NEWEST = "2026-07-28"
METHODS = {
    "CancelledNotificationParams": "notifications/cancelled",
    "CompleteRequestParams": "completion/complete",
    "CreateMessageRequestParams": "sampling/createMessage",
    "ElicitRequestFormParams": "elicitation/create",
    "GetPromptRequestParams": "prompts/get",
    "PaginatedRequestParams": "tools/list",
    "ProgressNotificationParams": "notifications/progress",
    "ResourceUpdatedNotificationParams": "notifications/resources/updated",
}


def adopted(root, *, decided):
    folder = root / "schema/mcp"
    folder.mkdir(parents=True)
    for path in corpus("families/mcp").glob("*.json"):
        shutil.copyfile(path, folder / path.name)
    if decided:
        shutil.copytree(DECISIONS, folder, dirs_exist_ok=True)
    return Project(root)


def examples():
    """Each with its type. A request or notification is whole, in its JSON-RPC envelope."""
    for path in sorted(corpus(f"families/mcp/examples/{NEWEST}").glob("*.json")):
        key, message = path.stem.partition("__")[0], json.loads(path.read_bytes())
        if method := METHODS.get(key):
            envelope = {} if method.startswith("notifications/") else {"id": 1}
            message = {"jsonrpc": "2.0", **envelope, "method": method, "params": message}
        if key.endswith("ResultResponse"):
            yield path.stem, key.removesuffix("Response"), message["result"]
        else:
            yield path.stem, "JSONRPCMessage" if "jsonrpc" in message else key, message


def is_valid(version, key, message):
    schema = json.loads(corpus(f"families/mcp/{version}.json").read_bytes())
    home = "$defs" if "$defs" in schema else "definitions"
    return (
        validator_for(schema)(schema).evolve(schema={"$ref": f"#/{home}/{key}"}).is_valid(message)
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("mcp"), decided=True)


def test_its_history_asks_for_few_decisions(tmp_path):
    assert 50 < len(adopted(tmp_path, decided=False).undecided()) <= 110


def test_the_rules_decide_everything(project):
    project.verify()
    assert project.undecided() == []


def test_its_examples_convert_to_valid_messages_or_meet_a_rule(project):
    protocol = project.protocol("mcp")
    reasons = {rule.reason for report in protocol.reports() for rule in report.rules.rules.values()}
    reached = dict.fromkeys(protocol.versions[:-1], 0)
    for name, key, message in examples():
        for version in reached:
            try:
                own, result, _ = convert(protocol.converter(), key, message, NEWEST, version)
            except RefusedError as error:
                assert str(error) in reasons, name
            else:
                assert is_valid(version, own, result), name
                reached[version] += 1
    assert min(reached.values()) >= 27


def test_a_requests_rules_apply_inside_its_envelope(project):
    converter = project.protocol("mcp").converter()
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "weather"}}
    _, upgraded, losses = convert(converter, "JSONRPCMessage", call, "2024-11-05", NEWEST)
    assert [(loss.path, loss.kind) for loss in losses] == [("/params/_meta", "filled")]
    assert is_valid(NEWEST, "CallToolRequest", upgraded)
    upgraded["params"]["requestState"] = "opaque"
    with pytest.raises(RefusedError, match="need 2026-07-28") as caught:
        convert(converter, "JSONRPCMessage", upgraded, NEWEST, "2025-11-25")
    assert caught.value.path == "/params/requestState"
