"""Running a language's own tools, which only `replay` needs."""

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ..base.findings import CommandError


def program(name: str) -> str:
    if (found := shutil.which(name)) is None:
        raise CommandError(f"this needs `{name}`, which is not on PATH")
    return found


def run(command: Sequence[str], folder: Path, env: Mapping[str, str] | None = None) -> str:
    """The command's output. A failure raises CommandError, with what the tool said."""
    done = subprocess.run(
        [program(command[0]), *command[1:]],
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        said = (done.stdout + done.stderr).strip()
        raise CommandError(
            f"`{Path(command[0]).name}` failed with exit {done.returncode}:\n{said[:8000]}"
        )
    return done.stdout


def cache_folder(name: str) -> Path:
    """A folder of the user's own for downloads that builds can share."""
    from platformdirs import user_cache_path

    folder = user_cache_path("schemaloom") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def cached(name: str, inputs: Mapping[str, str], build: Callable[[Path], object]) -> Path:
    """A folder with these files, in which `build` has run. It appears whole or not at all."""
    import tempfile
    from hashlib import sha256

    folder = cache_folder(name) / sha256(repr(sorted(inputs.items())).encode()).hexdigest()[:20]
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / "draft"
            write_files(draft, inputs)
            build(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # Otherwise another run finished first.
                    raise
    return folder


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
