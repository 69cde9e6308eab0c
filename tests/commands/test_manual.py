"""The reference pages name every option, key and template variable, and their examples run."""

import json
import re

import pytest
from schemaloom.cli import COMMANDS, main
from schemaloom.project.project import Project
from schemaloom.targets import TARGETS
from schemaloom.targets.backend.view import BindingView
from schemaloom.targets.go.files import GoOutput
from schemaloom.targets.package import Bundle, Package
from schemaloom.targets.templates import Templates

from tests.toolchains import ROOT

FOR_BUILT_IN_TEMPLATES = set("ir spelling field_view place".split())


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def unmentioned(words, text):
    code = " ".join(re.findall(r"`([^`\n]+)`", text))
    return set(words) - set(re.findall(r"[\w-]+", code))


def keys_of(schema):
    for key, inner in schema.get("properties", {}).items():
        yield key
        yield from keys_of(inner)
    for inner in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from keys_of(inner)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = re.findall(r"(?m)^  (?:-\w[^,]*, )?(--[\w-]+)", capsys.readouterr().out)
    assert "--project" in options
    assert not unmentioned([command, *options], page("commands") + page("import"))


@pytest.mark.parametrize("kind", ["settings", "protocol"])
def test_every_key(empty, kind):
    assert not unmentioned(keys_of(json.loads(empty.ok("schema", kind).out)), page("settings"))


@pytest.mark.parametrize("target", TARGETS)
def test_every_variable_of_every_template(started, monkeypatch, target):
    variables, render = set(), Templates.render

    def recording(templates, name, /, **view):
        variables.update(view)
        return render(templates, name, **view)

    monkeypatch.setattr(Templates, "render", recording)
    started.write({"schemaloom.toml": f'targets = ["{target}"]'})
    started.write({"schema/orders/protocol.toml": "[field_tables.Item]"})
    started.ok("generate")
    own = "" if target == "markdown" else page(target).partition("## Templates")[2]
    assert variables and not unmentioned(variables, page("templates") + own)


def test_every_attribute_of_the_view(started):
    protocol = Project(started.root).protocol("orders")
    bundle = Bundle("orders", protocol.versions, (protocol.binding("2"),), None)
    out = GoOutput(Package((bundle,), Templates("go")))
    spelling = out.view(out.places[0]).spelling
    binding = BindingView(out.places[0], spelling)
    field = next(f for model in binding.definitions for f in model.fields if f.fixed)
    parts = binding, field.owner, field, field.type, field.fixed
    names = {name for part in parts for name in dir(part) if not name.startswith("_")}
    assert not unmentioned(names - FOR_BUILT_IN_TEMPLATES, page("templates"))


def test_the_examples_of_settings_work(started):
    project, protocol, *_ = re.findall(r"(?s)```toml\n(.*?)```", page("settings"))
    started.write({"schemaloom.toml": project, "schema/orders/protocol.toml": protocol})
    started.ok("generate")
    started.ok("vendor")
    assert "CourierNote" in started.read("go/protocols/orders/models.go")
    assert started.faults("check") == []
