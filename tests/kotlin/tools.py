"""Builds, lints and runs generated and vendored Kotlin."""

import re
import subprocess
from collections import defaultdict
from xml.etree import ElementTree

from schemaloom.programs import toolchain
from schemaloom.project.project import Project
from schemaloom.targets.kotlin import compiler
from schemaloom.targets.kotlin.files import pom
from schemaloom.targets.templates import Templates

from tests.projects import write

KTLINT = "com.pinterest.ktlint:ktlint-cli:1.8.0:jar:all"
VENDORED = "vendor/protocol"
_QUICK_JVM = " ".join(compiler.JAVA[1:])


def generate(root, settings=""):
    """Generates a project's Kotlin, and returns the folder."""
    write(root, {"schemaloom.toml": f'targets = ["kotlin"]\n{settings}'})
    return write(root / "generated" / "kotlin", Project(root).generate()["kotlin"])


def maven(folder, *goals):
    """Returns Maven's warnings. Raises CommandError when the build or a test fails."""
    quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
    command = ["mvn", "-B", quiet, f"-DargLine={_QUICK_JVM}", *goals]
    return toolchain.run(command, folder, {"MAVEN_OPTS": _QUICK_JVM})


def results(folder):
    """For each test class that Maven ran, each test's failure, or None where it passed."""
    found = defaultdict(list)
    for path in folder.glob("target/surefire-reports/*.xml"):
        for case in ElementTree.parse(path).iter("testcase"):
            faults = (part.text for part in case if part.tag in ("failure", "error"))
            found[case.get("classname")].append(next(faults, None))
    return dict(found)


def run_suite(generated_folder):
    """Builds a generated package, runs its suite, and returns how many tests there were."""
    maven(generated_folder, "test")
    assert (count := sum(map(len, results(generated_folder).values())))
    return count


def make_sdk(folder):
    """Writes an SDK's pom.xml. Returns where to vendor, and under which package name."""
    text = pom(Templates("kotlin"), "com.example.sdk", []).replace(">src/", f">{VENDORED}/src/")
    resources = f"<testResource><directory>{VENDORED}/src/test/resources</directory></testResource>"
    text = re.sub("(?=<plugins>)", f"<testResources>{resources}</testResources>", text)
    write(folder, {"pom.xml": text})
    return folder / VENDORED, "com.example.sdk.protocol"


def run_sdk(folder):
    """Builds an SDK from `make_sdk`, and runs the suite of its vendored copy."""
    return run_suite(folder)


def lint(folder):
    """What ktlint says, with no configuration, about the Kotlin under a folder."""
    copy = (f"{compiler.DEPENDENCY_PLUGIN}:copy", f"-Dartifact={KTLINT}", "-DoutputDirectory=.")
    cache = toolchain.cached("kotlin", {"artifact": KTLINT}, lambda at: maven(at, *copy))
    command = [*compiler.JAVA, "-jar", next(cache.glob("*.jar")), "--relative", "--log-level=error"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    return done.stdout + done.stderr if done.returncode else ""
