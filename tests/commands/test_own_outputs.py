"""Templates that a project adds, on the view that docs/templates.md describes."""

import json
import re

import pytest

from tests.commands.workspace import V2
from tests.go import tools as go
from tests.toolchains import LANGUAGES, ROOT, require

FIELDS = """\
{% for field in binding.types.Item.fields %}
{{ field.key }} {{ field.name }} {{ field.type.kind }} {{ field.presence }} {{ field.default }}
{% endfor %}
"""
TEMPLATE = "mine/python/outputs/orders/fields.txt.j2"
OUTPUT = "generated/python/protocols/orders/fields.txt"


def settings(*targets):
    return {"schemaloom.toml": f'templates = "mine"\ntargets = {list(targets)}\n'}


def text_of(project, folder, name):
    [path] = (project / folder).rglob(name)
    return path.read_text("utf-8")


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_view_is_the_same_in_every_language(started, language):
    started.write(settings(language) | {f"mine/{language}/outputs/fields.txt.j2": FIELDS})
    started.ok("generate")
    started.ok("vendor", "orders", "--lang", language, "--into", "sdk")
    sku, quantity = ("Sku", "Quantity") if language == "go" else ("sku", "quantity")
    expected = f"sku {sku} string required None\nquantity {quantity} integer optional 1\n"
    assert text_of(started, "generated", "fields.txt") == expected
    assert text_of(started, "sdk", "fields.txt") == expected


@pytest.mark.parametrize(
    ("language", "file", "imports"),
    [
        ("python", "mine.py", ["import datetime as dt", "from .models import Item"]),
        ("go", "mine.go", ["package orders", 'import "time"']),
        ("typescript", "mine.ts", ['import type { Item } from "./models.js";']),
        ("kotlin", "Mine.kt", ["package protocols.orders", "import java.time.OffsetDateTime"]),
    ],
)
def test_a_source_file_imports_the_types_that_it_prints(started, language, file, imports):
    date = '"type": "string", "format": "date-time" }'
    started.replace(V2, 'courier.", "type": "string" }', f'courier.", {date}')
    template = "{% for f in binding.types.PlaceOrder.fields[2:] %}{{ f.type }}\n{% endfor %}"
    started.write(settings(language) | {f"mine/{language}/outputs/{file}.j2": template})
    started.ok("generate")
    lines = text_of(started, "generated", file).splitlines()
    assert "DO NOT EDIT" in lines[0] and set(imports) <= set(lines)


def test_a_typescript_package_exports_it(started):
    own = {"mine/typescript/outputs/forms.ts.j2": "export const forms = 1;"}
    started.write(settings("typescript") | own)
    started.ok("generate")
    exports = json.loads(started.read("generated/typescript/package.json"))["exports"]
    assert exports["./orders/forms"] == "./dist/orders/forms.js"


def test_check_treats_it_like_any_other_output(started):
    started.write(settings("python") | {TEMPLATE: FIELDS})
    started.ok("generate")
    assert started.faults("check") == []
    started.append(OUTPUT, "by hand\n")
    assert [fault[:2] for fault in started.faults("check")] == [("edited-output", OUTPUT)]
    started.ok("generate")
    started.append(TEMPLATE, "more\n")
    assert [fault[0] for fault in started.faults("check")] == ["stale-output"]
    started.write({TEMPLATE: "{# Nothing. #}\n"})
    started.ok("generate")
    assert not (started / OUTPUT).exists()


def test_a_folder_names_one_protocol_and_an_underscore_a_part(started):
    started.write(settings("python") | {"schema/other/1.json": {"type": "string"}})
    started.write({"mine/python/outputs/_part.j2": "{{ binding.protocol | screaming }}"})
    started.write({TEMPLATE: '{% include "outputs/_part.j2" %}'})
    started.ok("generate")
    assert text_of(started, "generated", "fields.txt") == "ORDERS"
    assert not list((started / "generated").rglob("_part*"))


@pytest.mark.parametrize(
    ("name", "text", "rule"),
    [
        ("python/outputs/ordres/a.py.j2", "", "unused-template"),
        ("python/outputs/a.py", "", "unused-template"),
        ("markdown/outputs/a.md.j2", "", "unused-template"),
        ("python/outputs/Models.py.j2", "x = 1", "invalid-template"),
        ("python/outputs/a.py.j2", "{{ binding.types.Gone.name }}", "invalid-template"),
        ("python/outputs/a.py.j2", "{{ binding.types.Item.nmae }}", "invalid-template"),
    ],
)
def test_a_mistake_is_located(started, name, text, rule):
    started.write(settings("python") | {f"mine/{name}": text})
    assert [fault[:2] for fault in started.faults("generate")] == [(rule, f"mine/{name}")]


@pytest.mark.parametrize("name", ["snapshot.json", "wire_errors.go"])
def test_it_replaces_nothing_in_a_copy(started, name):
    started.write(settings("go") | {f"mine/go/outputs/{name}.j2": "// Mine."})
    faults = started.faults("vendor", "orders", "--lang", "go", "--into", "sdk")
    assert faults == [("invalid-template", f"mine/go/outputs/{name}.j2", 1)]


def test_a_template_saved_on_windows_gives_the_same(started):
    started.write(settings("python") | {TEMPLATE: FIELDS})
    started.ok("generate")
    started.write({TEMPLATE: "\ufeff" + FIELDS.replace("\n", "\r\n")})
    assert started.faults("check") == []


def test_the_example_in_the_manual_compiles(started):
    require("go")
    page = (ROOT / "docs" / "templates.md").read_text("utf-8")
    [template] = re.findall(r"(?s)```jinja\n(.*?)```", page)
    started.write(settings("go") | {"mine/go/outputs/orders/required.go.j2": template})
    started.ok("generate")
    assert "func NewItem(" in text_of(started, "generated", "required.go")
    go.lint(started / "generated" / "go")
