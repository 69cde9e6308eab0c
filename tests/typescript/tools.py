"""Builds, lints and runs generated or vendored TypeScript."""

import re
import subprocess

from schemaloom.programs import toolchain
from schemaloom.project.project import Project
from schemaloom.targets.typescript.files import TOOLS
from schemaloom.targets.typescript.replay import installed

from tests.projects import write

PRETTIER = {"prettier": "3.10.3"}


def generate(root, settings=""):
    """Generates a project's TypeScript, and returns the folder."""
    write(root, {"schemaloom.toml": f'targets = ["typescript"]\n{settings}'})
    return write(root / "generated" / "typescript", Project(root).generate()["typescript"])


def install(folder):
    toolchain.run(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"], folder)


def lint(folder):
    """Raises CommandError, naming the files that default Prettier would change."""
    prettier = installed(PRETTIER) / "prettier" / "bin" / "prettier.cjs"
    toolchain.run(["node", str(prettier), "--no-config", "--check", "."], folder)


def run_node(folder, script):
    return subprocess.run(
        ["node", script], cwd=folder, capture_output=True, encoding="utf-8", check=False
    )


def passed_tests(output):
    return int(re.search(r"^. pass (\d+)$", output, re.MULTILINE)[1])


def run_suite(generated_folder):
    """Builds a package with npm, runs its suite, and returns how many tests passed."""
    install(generated_folder)
    assert (count := passed_tests(toolchain.run(["npm", "test"], generated_folder)))
    return count


def make_sdk(folder):
    """Writes a small SDK. Returns the folder to vendor into, and that copy's package name."""
    script = "tsc && node --test dist/wire/vectors.test.js"
    options = {"strict": True, "module": "nodenext", "target": "es2022", "types": ["node"]}
    files = {
        "package.json": {"type": "module", "scripts": {"test": script}, "devDependencies": TOOLS},
        "tsconfig.json": {"compilerOptions": options | {"rootDir": "src", "outDir": "dist"}},
    }
    return write(folder, files) / "src" / "wire", "wire"


def run_sdk(folder):
    """Builds an SDK from `make_sdk`, and runs the suite of its vendored copy."""
    return run_suite(folder)
