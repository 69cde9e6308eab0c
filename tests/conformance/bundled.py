"""What the bundled protocols' converters must do."""

import json

from tests.conformance.cases import Ask
from tests.toolchains import ROOT

DRAFT, LATEST, BINDINGS, FIRST = "2027-02-28", "2026-12-01", "2026-10-30", "2026-06-16"
FILES = {
    path.relative_to(ROOT).as_posix(): path.read_bytes()
    for path in (ROOT / "schema").rglob("*")
    if path.is_file()
}
NOW, ID = "2027-03-01T08:00:00Z", "0190f1a2-7c3d-7e4f-8a5b-6c7d8e9f0a1b"
LITERAL = {"name": "region", "kind": "literal", "value": "eu"}
XCOM = {"name": "rows", "kind": "xcom", "task_id": "extract"}


def startup(**context):
    unset = dict.fromkeys(
        ["logical_date", "data_interval_start", "data_interval_end", "end_date", "partition_key"]
    )
    run = {"dag_id": "etl", "run_id": "r", "run_after": NOW, "start_date": NOW, **unset}
    run |= {"run_type": "manual", "state": "running", "consumed_asset_events": []}
    return {
        "type": "StartupDetails",
        "ti": {
            "id": ID,
            "task_id": "t",
            "dag_id": "etl",
            "run_id": "r",
            "try_number": 1,
            "dag_version_id": ID,
        },
        "dag_rel_path": "etl.py",
        "bundle_info": {"name": "dags"},
        "start_date": NOW,
        "sentry_integration": "",
        "ti_context": {"dag_run": run, "max_tries": 0, **context},
    }


def argument_bindings():
    ask = Ask("supervisor", DRAFT, to=BINDINGS)
    idle = {"apply_map": False, "kwarg": None, "fallback": None}
    spelled_out = [LITERAL | idle, XCOM | idle | {"map_index": None, "element_index": None}]
    yield ask.gives(startup(arg_bindings=spelled_out), startup(arg_bindings=[LITERAL, XCOM]))
    fallback = {"kind": "literal", "value": 1}
    for binding, at in [
        (XCOM | {"kind": "sequence"}, ""),
        ({"name": "pair", "kind": "tuple", "parts": [fallback]}, ""),
        (LITERAL | {"apply_map": True}, "/apply_map"),
        (XCOM | {"apply_map": True}, "/apply_map"),
        (XCOM | {"map_index": 0}, "/map_index"),
        (XCOM | {"element_index": 0}, "/element_index"),
        (XCOM | {"kwarg": "rows"}, "/kwarg"),
        (XCOM | {"fallback": fallback}, "/fallback"),
    ]:
        message = startup(arg_bindings=[LITERAL, binding])
        yield ask.refuses(message, f"/ti_context/arg_bindings/1{at}", "Upgrade the SDK")
    ask = Ask("supervisor", DRAFT, to=FIRST)
    yield ask.gives(
        startup(arg_bindings=[XCOM]), startup(), [("/ti_context/arg_bindings", "dropped")]
    )
    yield ask.gives(startup(arg_bindings=None), startup())
    yield Ask("supervisor", FIRST, to=DRAFT).gives(startup())


def requests():
    get = {"type": "GetXCom", "key": "k", "dag_id": "d", "run_id": "r", "task_id": "t"}
    ask = Ask("supervisor", LATEST, to=FIRST)
    yield ask.refuses(get | {"previous_iteration": True}, "/previous_iteration")
    yield ask.gives(get | {"previous_iteration": False}, get)
    parse = {"type": "TaskHandlerParseRequest", "file": "f", "bundle_path": "p", "bundle_name": "n"}
    yield Ask("supervisor", DRAFT, to=LATEST).refuses(parse, "", "Upgrade the SDK")
    defer = {"type": "DeferTask", "classpath": "c", "next_method": "m", "trigger_kwargs": "text"}
    yield Ask("supervisor", BINDINGS, to=LATEST).refuses(defer, "/trigger_kwargs", "as an object")


def dags():
    example = sorted((ROOT / "schema/dag/examples/r3").glob("*.json"))[0]
    document = json.loads(example.read_bytes())
    plain = {key: value for key, value in document["dag"].items() if key != "fail_fast"}

    def dag(**fields):
        return document | {"dag": plain | {"tasks": []} | fields}

    ask = Ask("dag", "r3", "#", to="r1")
    yield ask.refuses(dag(fail_fast=True), "/dag/fail_fast", "r2")
    yield ask.gives(dag(fail_fast=False), dag())


GROUPS = [argument_bindings, requests, dags]
