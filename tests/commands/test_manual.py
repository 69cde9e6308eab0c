"""The reference pages name every option, key and template variable, and their examples run."""

import json
import re

import pytest
from schemaloom.cli import COMMANDS, main
from schemaloom.targets.templates import Templates

from tests.toolchains import LANGUAGES, ROOT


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


def test_every_variable_of_every_view(started, monkeypatch):
    views, render = {}, Templates.render

    def recording(templates, name, /, **view):
        views.setdefault(templates._target, set()).update(view)
        return render(templates, name, **view)

    monkeypatch.setattr(Templates, "render", recording)
    started.write({"schemaloom.toml": "", "schema/orders/protocol.toml": "[field_tables.Item]"})
    started.ok("generate")
    assert not unmentioned(views["markdown"], page("templates"))
    for language in LANGUAGES:
        assert not unmentioned(views[language], page(language).partition("## Templates")[2])


def test_the_examples_of_settings_work(started):
    project, protocol = re.findall(r"(?s)```toml\n(.*?)```", page("settings"))
    started.write({"schemaloom.toml": project, "schema/orders/protocol.toml": protocol})
    started.ok("generate")
    started.ok("vendor")
    assert "CourierNote" in started.read("go/protocols/orders/models.go")
    assert started.faults("check") == []
