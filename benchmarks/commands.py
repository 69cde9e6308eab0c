"""The other commands on the real protocol, and the public corpus if it is beside the checkout."""

import shutil
from collections.abc import Iterator

from .harness import NEWEST, OLDEST, ROOT, Row, empty_folder, real_protocol, real_schema
from .projects import cold, cold_generate, output_size

FAMILIES = ROOT.parent / "shared" / "corpus" / "families"


def rows() -> Iterator[Row]:
    project = empty_folder("commands")
    shutil.copytree(real_protocol(), project / "schema" / "supervisor")
    yield Row("Cold `generate`, three releases", cold_generate(project))
    yield Row("`check` of them with no cache", cold(project, "unused", "check"))
    yield Row("`diff` across them", cold(project, "unused", "diff", OLDEST, NEWEST))
    vendor = ("vendor", "supervisor", "--lang", "typescript", "--into", "sdk")
    yield Row("`vendor`", cold(project, "sdk", *vendor))
    (project / "schemaloom.toml").touch()
    yield Row("`import`", cold(project, "schema", "import", real_schema()))

    for family in sorted(FAMILIES.glob("*/")):
        project = empty_folder("commands")
        others = shutil.ignore_patterns("examples", "*.txt")
        shutil.copytree(family, project / "schema" / family.name, ignore=others)
        sizes = [path.stat().st_size for path in family.glob("*.json")]
        work = f"Cold `generate`, {family.name} ({sum(sizes) // 1000:,} kB of snapshots)"
        yield Row(work, cold_generate(project, runs=2))
        yield Row("Its output", output_size(project), unit="B")
