"""Builds, lints and runs generated and vendored Kotlin."""

import re
import subprocess

from schemaloom import toolchain
from schemaloom.targets.kotlin import compiler, pom
from schemaloom.targets.templates import Templates

from tests.projects import write

KTLINT = "com.pinterest.ktlint:ktlint-cli:1.8.0:jar:all"
VENDORED = "vendor/protocol"
_QUICK_JVM = " ".join(compiler.JAVA[1:])


def maven(folder, *goals):
    """Raises CommandError, with Maven's output, when the build or a test fails."""
    return toolchain.run(["mvn", "-B", "-q", *goals], folder, {"MAVEN_OPTS": _QUICK_JVM})


def passed_tests(folder):
    reports = (path.read_bytes() for path in folder.glob("target/surefire-reports/*.xml"))
    return sum(report.count(b"<testcase ") for report in reports)


def run_suite(generated_folder):
    """Builds a generated package, runs its suite, and returns how many tests there were."""
    maven(generated_folder, "test")
    assert (count := passed_tests(generated_folder))
    return count


def make_sdk(folder, vendored=(VENDORED,)):
    """Writes an SDK's pom.xml. Returns where to vendor, and under which package name."""

    def each(pattern, *parts):
        return "".join(pattern.format(f"{into}/src/{part}") for into in vendored for part in parts)

    source = "<sourceDir>{}</sourceDir>"
    resources = each("<testResource><directory>{}</directory></testResource>", "test/resources")
    tests = f"<configuration><sourceDirs>{each(source, 'test/kotlin')}</sourceDirs></configuration>"
    text = pom(Templates("kotlin"), "com.example.sdk", [])
    text = text.replace(source.format("src/msgpack/kotlin"), each(source, "main/kotlin", "msgpack/kotlin"))
    text = text.replace("<plugins>", f"<testResources>{resources}</testResources><plugins>")
    write(folder, {"pom.xml": re.sub(r"(?<=<id>test-compile</id>)", tests, text)})
    return folder / vendored[0], "com.example.sdk.protocol"


def run_sdk(folder):
    """Builds an SDK from `make_sdk`, and runs the suite of its vendored copy."""
    return run_suite(folder)


def compile_strictly(folder, sources, output, uses=(), *flags):
    """A warning fails the build."""
    compiler.compile_sources(folder, sources, output, uses, "-Werror", *flags)


def compile_java(folder, source, output, uses):
    path = compiler.class_path([*uses, *compiler.libraries()])
    toolchain.run(["javac", "--release", "11", "-cp", path, "-d", output, source], folder)


def run_class(name, uses, *arguments):
    path = compiler.class_path([*uses, *compiler.libraries()])
    return toolchain.run([*compiler.JAVA, "-cp", path, name, *arguments], uses[0].parent)


def lint(folder):
    """What ktlint says, with no configuration, about the Kotlin under a folder."""
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
    cache = compiler.cached(
        {"artifact": KTLINT}, lambda at: maven(at, goal, f"-Dartifact={KTLINT}", "-DoutputDirectory=.")
    )
    command = [*compiler.JAVA, "-jar", next(cache.glob("*.jar")), "--relative", "--log-level=error"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    return done.stdout + done.stderr if done.returncode else ""
