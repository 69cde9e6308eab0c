"""Builds, lints and runs generated or vendored TypeScript."""

import re
import subprocess

from schemaloom.programs import toolchain
from schemaloom.project.project import Project
from schemaloom.targets.typescript.files import TOOLS
from schemaloom.targets.typescript.replay import installed

from tests.projects import write

PRETTIER = {"prettier": "3.10.3"}
ESBUILD = {"esbuild": "0.28.2"}
VITEST = {"vitest": "3.2.4"}
OLDEST_TYPESCRIPT = {"typescript": "5.4.2"}


def generate(root, settings=""):
    """Generates a project's TypeScript, and returns the folder."""
    write(root, {"schemaloom.toml": f'targets = ["typescript"]\n{settings}'})
    return write(root / "generated" / "typescript", Project(root).generate()["typescript"])


def install(folder, *others):
    options = ["--prefer-offline", "--no-audit", "--no-fund", "--no-save"]
    toolchain.run(["npm", "install", *options, *others], folder)


def run_tool(packages, script, folder, *arguments):
    """Runs a script of a package that is installed once for each user."""
    return toolchain.run(["node", str(installed(packages) / script), *arguments], folder)


def bundle(folder, entry):
    """The minified bundle of a module with this text."""
    write(folder, {"entry.mjs": entry})
    script = """
        const options = { entryPoints: ["entry.mjs"], bundle: true, minify: true, format: "esm" };
        require(process.argv[1]).buildSync({ ...options, outfile: "bundle.mjs" });
    """
    toolchain.run(["node", "-e", script, str(installed(ESBUILD) / "esbuild")], folder)
    return (folder / "bundle.mjs").read_bytes()


def lint(folder):
    """Raises CommandError, naming the files that default Prettier would change."""
    run_tool(PRETTIER, "prettier/bin/prettier.cjs", folder, "--no-config", "--check", ".")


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
