"""Each kind of argument binding: its wire form, and what becomes of it at each older version.

The answers come from the generated Python. tests/conformance holds the other languages to the same.
"""

import json

import pytest
from schemaloom.project.project import Project

from tests.conformance.bundled import startup
from tests.projects import replay
from tests.toolchains import ROOT

LITERAL = {"name": "region", "kind": "literal", "value": "eu"}
XCOM = {"name": "rows", "kind": "xcom", "task_id": "extract"}
SEQUENCE = {"name": "totals", "kind": "sequence", "task_id": "transform"}
PARTS = [{"kind": "xcom", "task_id": "a", "element_index": 3}, {"kind": "literal", "value": 0}]
BINDINGS = {
    "supervisor literal": LITERAL,
    "supervisor literal that is null": LITERAL | {"value": None, "from_default": True},
    "supervisor literal with its defaults written": LITERAL | {"apply_map": False, "kwarg": None},
    "supervisor xcom": XCOM,
    "supervisor xcom of one element": XCOM | {"element_index": 0},
    "supervisor sequence": SEQUENCE,
    "supervisor tuple": {"name": "pair", "kind": "tuple", "parts": PARTS},
    "supervisor param": {"name": "size", "kind": "param"},
    "dag literal": LITERAL,
    "dag xcom": XCOM,
    "dag sequence": SEQUENCE,
    "dag tuple": {"name": "pair", "kind": "tuple", "parts": PARTS},
    "dag param": {"name": "size", "kind": "param", "default": None, "expand_keys": ["b", "a"]},
}


def carrying(protocol, binding):
    """A type, a message of it that holds the binding, and the key of its bindings."""
    if protocol == "supervisor":
        return "TIRunContext", startup(arg_bindings=[binding])["ti_context"], "arg_bindings"
    return "Operator", {"task_id": "load", "_arg_bindings": [binding]}, "_arg_bindings"


def outcome(answer, key):
    if "error" in answer:
        reason = f": {answer['message']}" if answer["error"] == "refused" else ""
        return f"{answer['error']} at {answer['path']}{reason}"
    losses = "".join(f", {loss['kind']} {loss['path']}" for loss in answer.get("losses", ()))
    bindings = json.loads(answer["json"]).get(key)
    return (json.dumps(bindings[0], sort_keys=True) if bindings else "no bindings") + losses


@pytest.fixture(scope="module")
def outcomes():
    protocols, asked, requests = Project(ROOT).protocols, [], []
    for case, binding in BINDINGS.items():
        protocol = case.split()[0]
        name, message, key = carrying(protocol, binding)
        newest, *older = reversed(protocols[protocol].versions)
        request = {
            "protocol": protocol,
            "version": newest,
            "type": name,
            "json": json.dumps(message),
        }
        asked += [(case, version, key) for version in (newest, *older)]
        requests += [request, *(request | {"to": version} for version in older)]
    found = {case: [] for case in BINDINGS}
    for (case, version, key), answer in zip(asked, replay(ROOT, "python", requests), strict=True):
        found[case].append(f"{version}: {outcome(answer, key)}")
    return found


@pytest.mark.parametrize("case", BINDINGS)
def test_binding(outcomes, snapshot, case):
    assert "\n".join(outcomes[case]) == snapshot
