"""One Maven build of the bundled protocols, the hazards and the hostile schemas.

The tests in `usage/` and the manual's snippets are compiled and run with the generated suites.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from schemaloom.project.project import Project
from schemaloom.targets.kotlin import compiler

from tests.kotlin import hostile, tools
from tests.projects import add_bundled, add_hazards, hazards, write
from tests.samples.suites import read_cases
from tests.toolchains import ROOT, require

USAGE = Path(__file__).with_name("usage")
STARTUP = ROOT / "schema/supervisor/examples/2027-02-28/StartupDetails__literal_and_xcom.json"
KEEP_GOING = "-Dmaven.test.failure.ignore"
MANUAL = {
    "kotlin": (
        "ManualTest.kt",
        "package usage\n{}\nclass ManualTest {{ @org.junit.jupiter.api.Test fun run() {{\n{}}} }}",
    ),
    "java": (
        "JavaManualTest.java",
        "package usage;\n{}\n"
        "class JavaManualTest {{ @org.junit.jupiter.api.Test void run() {{\n{}}} }}",
    ),
}
JACKSON_3 = """<dependency><groupId>tools.jackson.module</groupId>
<artifactId>jackson-module-kotlin</artifactId><version>3.0.3</version><scope>test</scope>
</dependency></dependencies>"""
BREAKS = {
    "supervisor/TaskInstance.kt": ('fields.optional("map_index"', 'fields.optional("other"'),
    "dag/steps/Vr2.kt": ('leaveOut("fail_fast"', 'leaveOut("other"'),
}


def manual_tests():
    text = (ROOT / "docs" / "kotlin.md").read_text("utf-8")
    for language, (name, frame) in MANUAL.items():
        lines = "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)).splitlines(True)
        imports = [line for line in lines if line.startswith("import ")]
        body = [line for line in lines if line not in imports]
        assert imports and body
        yield f"src/test/kotlin/usage/{name}", frame.format("".join(imports), "".join(body))


def all_cases(resources):
    for path in sorted(resources.rglob("vectors.jsonl")):
        package = ".".join(path.parent.relative_to(resources).parts)
        for case in read_cases(path.read_text("utf-8")):
            yield (
                json.dumps({"package": package, "type": case["type"], "input": case["input"]})
                + "\n"
            )


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A project with its output, and beside it an SDK with a pinned copy of one protocol."""
    require("kotlin")
    root = write(add_hazards(add_bundled(tmp_path_factory.mktemp("kotlin"))), hostile.FILES)
    tools.generate(root, hostile.SETTINGS)
    into, name = tools.make_sdk(root / "sdk")
    write(into, Project(root).vendored("dag", "kotlin", "r2", name, "Licence"))
    return root


@pytest.fixture(scope="module")
def module(root, tmp_path_factory):
    folder = shutil.copytree(root / "generated/kotlin", tmp_path_factory.mktemp("maven") / "module")
    shutil.copytree(USAGE, folder / "src/test/kotlin/usage")
    files = {"src/test/resources/usage/startup.json": STARTUP.read_bytes(), **dict(manual_tests())}
    files["src/test/resources/usage/cases.jsonl"] = "".join(
        all_cases(folder / "src/test/resources")
    )
    files["pom.xml"] = (folder / "pom.xml").read_text("utf-8").replace("</dependencies>", JACKSON_3)
    return write(folder, files)


@pytest.fixture(scope="module")
def warnings(module):
    return tools.maven(module, "test", KEEP_GOING)


@pytest.fixture(scope="module")
def results(module, warnings):
    return tools.results(module)


def assert_passed(outcomes):
    assert outcomes
    assert not any(outcomes), "\n".join(filter(None, outcomes))[:8000]


def test_output_compiles_with_no_warning(warnings):
    assert not re.findall(r".*WARNING.*src.*", warnings)


def test_output_and_vendored_copy_pass_ktlint(root):
    assert tools.lint(root) == ""


def test_generated_suites_pass(results):
    suites = [outcomes for name, outcomes in results.items() if name.endswith(".VectorsTest")]
    assert len(suites) > len(hazards())
    assert len(results["protocols.supervisor.VectorsTest"]) > 100
    assert_passed([outcome for outcomes in suites for outcome in outcomes])


@pytest.mark.parametrize(
    "name",
    "Models Writing Streaming Jackson Converters Limits JavaCaller Manual JavaManual".split(),
)
def test_usage(results, name):
    assert_passed(results[f"usage.{name}Test"])


def test_generated_suites_notice_a_broken_codec_and_a_broken_converter(module, results, tmp_path):
    folder = shutil.copytree(module, tmp_path / "module")
    for path, (right, wrong) in BREAKS.items():
        text = (folder / "src/main/kotlin/protocols" / path).read_text("utf-8")
        assert right in text
        write(folder / "broken", {path: text.replace(right, wrong)})
    compiler.compile_sources(folder, ["broken"], "target/classes", [module / "target/classes"])
    suites = [f"protocols.{path.partition('/')[0]}.VectorsTest" for path in BREAKS]
    tools.maven(folder, "surefire:test", KEEP_GOING, f"-Dtest={','.join(suites)}")
    broken = tools.results(folder)
    for suite in suites:
        assert_passed(results[suite])
        assert any(broken[suite])


def test_a_vendored_copy_builds_alone_and_without_msgpack(root, tmp_path):
    sdk = shutil.copytree(root / "sdk", tmp_path / "sdk")
    shutil.rmtree(sdk / tools.VENDORED / "src/msgpack")
    build = (sdk / "pom.xml").read_text("utf-8")
    build = re.sub(r"<dependency>\s*<groupId>org.msgpack.*?</dependency>", "", build, flags=re.S)
    write(sdk, {"pom.xml": re.sub(".*src/msgpack.*", "", build)})
    assert "msgpack" not in (sdk / "pom.xml").read_text("utf-8")
    assert tools.run_sdk(sdk) > 20
    banner = "// Code generated by Schemaloom. DO NOT EDIT.\n// Licence\n"
    assert all(path.read_text("utf-8").startswith(banner) for path in sdk.rglob("*.kt"))
