import pytest

from tests.commands.workspace import QUICK
from tests.toolchains import LANGUAGES

OVERRIDES = 'templates = "mine"\n'
MARK = "A line of my own"


@pytest.mark.parametrize(
    ("template", "runtime"),
    [
        ("python/models.py.j2", "python/runtime/errors.py"),
        ("go/models.go.j2", "go/wire/errors.go"),
        ("typescript/models.ts.j2", "typescript/runtime/errors.ts"),
        ("kotlin/record.kt.j2", "kotlin/runtime/CodecException.kt"),
    ],
)
def test_overrides_reach_generated_and_vendored_code(started, template, runtime):
    language = template.partition("/")[0]
    comment = "#" if language == "python" else "//"
    started.write({"schemaloom.toml": f'targets = ["{language}"]\n{OVERRIDES}'})
    for name, text in [(template, f"{MARK}: {{{{ 1 + 1 }}}}"), (runtime, f"{MARK}: {{{{ as is")]:
        started.write({f"mine/{name}": f"{started.ok('template', name).out}{comment} {text}\n"})
    started.ok("generate")
    started.ok("vendor", "orders", "--lang", language, "--into", "sdk")
    for folder in ("generated", "sdk"):
        text = b"".join(filter(None, started.tree(folder).values())).decode()
        assert f"{MARK}: 2\n" in text and f"{MARK}: {{{{ as is\n" in text


def test_copies_of_all_the_built_in_templates_change_nothing(started):
    started.write({"schemaloom.toml": ""})
    started.ok("generate")
    names = started.ok("template").out.splitlines()
    assert {name.partition("/")[0] for name in names} == {*LANGUAGES, "markdown"}
    as_saved = {name: started.ok("template", name).out.replace("\n", "\r\n") for name in names}
    started.write({f"mine/{name}": f"\ufeff{text}" for name, text in as_saved.items()})
    started.write({"schemaloom.toml": OVERRIDES})
    assert started.faults("check") == []


def test_a_changed_override_is_drift(shop):
    shop.write({"schemaloom.toml": QUICK + OVERRIDES})
    shop.write({"mine/python/gitignore": "one\n", "mine/.DS_Store": ""})
    shop.ok("generate")
    assert shop.read("generated/python/.gitignore") == "one\n"
    shop.write({"mine/python/gitignore": "two\n"})
    assert shop.faults("check") == [("stale-output", "generated/python/.gitignore", 1)]


def test_an_override_of_nothing_is_an_error(started):
    started.write({"schemaloom.toml": QUICK + OVERRIDES, "mine/python/modles.py.j2": ""})
    [finding] = started.findings("generate")
    assert (finding["rule"], finding["file"]) == ("unused-template", "mine/python/modles.py.j2")
    assert "python/models.py.j2" in finding["fix"]


@pytest.mark.parametrize("broken", ["{{ nonsense }}", "{% if %}", "{{ 1 / 0 }}", "{{ 1 | gone }}"])
def test_a_broken_override_is_located(started, broken):
    name = "mine/python/models.py.j2"
    started.write({"schemaloom.toml": QUICK + OVERRIDES, name: f"\n{broken}"})
    assert started.faults("generate") == [("invalid-template", name, 2)]
