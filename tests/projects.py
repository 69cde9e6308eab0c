"""Small projects for tests, and the command run on them."""

import json
import shutil
import subprocess
import sys

from tests.toolchains import ROOT

HAZARDS = ROOT / "tests" / "hazards"


def write(root, files):
    """Writes text, bytes or JSON data at each path, and returns the root."""
    for name, content in files.items():
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def add_bundled(root):
    shutil.copytree(ROOT / "schema", root / "schema", dirs_exist_ok=True)
    return root


def hazards():
    """Each case has a `schema`, a `root` type, and `valid` and `invalid` values."""
    paths = sorted(HAZARDS.glob("*.json"))
    return {path.stem.replace("-", "_"): json.loads(path.read_bytes()) for path in paths}


def add_hazards(root):
    return write(root, {f"schema/{name}/1.json": c["schema"] for name, c in hazards().items()})


def schemaloom(root, *arguments, stdin="", env=None):
    command = [sys.executable, "-m", "schemaloom", *map(str, arguments)]
    return subprocess.run(
        command, cwd=root, input=stdin, env=env, capture_output=True, encoding="utf-8", check=False
    )


def replay(root, language, requests):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    done = schemaloom(root, "replay", "--lang", language, stdin=lines)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
