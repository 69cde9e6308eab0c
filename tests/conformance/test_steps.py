"""Every step of a plan does in each language what `convert/run.py` says that it does."""

import json
import os
from functools import cache
from importlib import import_module

import pytest
from schemaloom.convert import plan
from schemaloom.convert.run import RefusedError, convert
from schemaloom.project.project import Project
from schemaloom.protocol.protocol import Protocol
from schemaloom.replay import replay

from tests.conformance import plans as made
from tests.conformance.cases import Ask
from tests.projects import write
from tests.toolchains import LANGUAGES, require

SEEDS = range(int(os.environ.get("STEP_SEEDS", "60")))
BRANCHES = int(os.environ.get("STEP_BRANCHES", "200"))


@cache
def steps():
    plans = made.Plans()
    made.add_casts(plans)
    made.add_rounding(plans)
    made.add_nested_unions(plans)
    made.add_wide(plans, BRANCHES)
    for seed in SEEDS:
        made.Random(plans, seed).add(f"Random{seed}")
    return plans


@cache
def converter():
    """Only the step from 2 to 3 does anything."""
    ups = (made.Plans().hop("1", "2"), steps().hop("2", "3"))
    downs = (made.Plans().hop("2", "1"), made.Plans().hop("3", "2"))
    types = tuple(plan.Lifetime(key, "1", None, None) for key in steps().entries)
    return plan.Converter(("1", "2", "3"), ups, downs, types)


@cache
def cases():
    found = []
    for key, messages in steps().messages.items():
        for at, message in enumerate(messages):
            source = "12"[at % 2]
            ask = Ask("steps", source, key, "3")
            try:
                _, result, losses = convert(converter(), key, message, source, "3")
                found.append(ask.gives(message, result, [(x.path, x.kind) for x in losses]))
            except RefusedError as error:
                found.append(ask.refuses(message, error.path, error.refusal.reason))
    return found


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Its types take any value, and its plan is the one above."""
    monkeypatch.setattr(Protocol, "converter", lambda *_: converter())
    schema = {"$defs": {key: {} for key in steps().entries}}
    return write(tmp_path, {f"schema/steps/{version}.json": schema for version in "123"})


@pytest.mark.parametrize("language", LANGUAGES)
def test_steps(project, language):
    require(language)
    lines = [json.dumps(case.request) for case in cases()]
    answers = replay(Project(project), [language], lines)[language]
    faults = [case.fault(answer) for case, answer in zip(cases(), answers, strict=True)]
    assert not any(faults), "\n".join([*filter(None, faults)][:10])


@pytest.mark.parametrize("language", LANGUAGES)
def test_steps_are_in_the_formatters_form(project, language):
    require(language)
    tools = import_module(f"tests.{language}.tools")
    assert not tools.lint(tools.generate(project))
