"""The Kotlin compiler and the libraries, fetched once through Maven and then called directly."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...programs import toolchain
from ..templates import Templates
from .files import pom
from .names import DEFAULT_PACKAGE

JAVA = ("java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
"""A short run is over before the optimising compiler pays back the core that it takes."""
DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
COPY_LIBRARIES = f"{DEPENDENCY_PLUGIN}:copy-dependencies"
_COMPILER = """<dependencies><dependency>
<groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-compiler</artifactId>
<version>${kotlin.version}</version></dependency></dependencies>"""


def _jars(project: str) -> list[Path]:
    folder = toolchain.cached(
        "kotlin",
        {"pom.xml": project},
        lambda at: toolchain.run(["mvn", "-B", "-q", COPY_LIBRARIES], at),
    )
    return sorted(folder.glob("target/dependency/*.jar"))


def _project() -> str:
    return pom(Templates("kotlin"), DEFAULT_PACKAGE, [])


def libraries() -> list[Path]:
    """What a generated package depends on."""
    return _jars(_project())


def compiler_jars() -> list[Path]:
    head, _, _ = _project().partition("<dependencies>")
    return _jars(f"{head}{_COMPILER}</project>")


def class_path(entries: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, entries))


def compile_sources(
    folder: Path, sources: Sequence[str], output: str, uses: Iterable[Path] = (), *flags: str
) -> None:
    """Paths are relative to the folder. The output is a folder or a jar."""
    compiler = class_path(compiler_jars())
    command = [*JAVA, "-Xss64m", "-Xms1g", "-XX:MaxRAMPercentage=60", "-cp", compiler]
    command += ["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect"]
    command += ["-jvm-target", "11", "-cp", class_path([*uses, *libraries()])]
    toolchain.run([*command, *flags, "-d", output, *sources], folder)
