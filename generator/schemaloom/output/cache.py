"""What earlier runs found, kept in the user's cache folder under a digest of all their inputs.

It holds digests and findings, never output. So it can only spare work whose result is on disk.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from ..base import limits
from ..base.findings import InputError
from ..load.settings import SETTINGS_FILES, load_settings
from ..targets.templates import BUILT_IN


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Cache:
    """Make it before reading the project. A cache that cannot be read or written is empty."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = user_cache_path("schemaloom") / "projects" / digest(bytes(root))[:32]
        self._key = self._inputs() + _generator_at_start()

    def get(self, name: str, *, outdated: bool = False) -> Any:
        """The value that was put for these very inputs (or any, if `outdated`), or None."""
        with suppress(OSError):
            seal, _, body = (self._folder / name).read_bytes().partition(b"\n")
            if seal == digest(name.encode() + body).encode():
                key, value = json.loads(body)
                return value if outdated or key == self._key else None
        return None

    def put(self, **values: Any) -> None:
        """Does nothing if an input changed during the run, as the values may be of either."""
        with suppress(OSError, InputError):
            if self._inputs() + _generator() != self._key:
                return
            self._folder.mkdir(parents=True, exist_ok=True)
            for name, value in values.items():
                body = json.dumps([self._key, value]).encode()
                (self._folder / name).write_bytes(
                    f"{digest(name.encode() + body)}\n".encode() + body
                )

    def _inputs(self) -> str:
        return _fingerprint(input_paths(self._root))


def input_paths(root: Path) -> Iterator[str]:
    """Every file and folder of a project that generation can read."""
    yield from (str(root / name) for name in SETTINGS_FILES)
    for name in load_settings(root).inputs:
        yield from _walk(str(root / name))


def _generator() -> str:
    """Schemaloom's code and templates, and the version of Python and of each package."""
    package = Path(__file__).parents[1]
    tops = [package] if BUILT_IN.is_relative_to(package) else [package, BUILT_IN]
    code = _fingerprint(path for top in tops for path in _walk(str(top)))
    packages = [
        name
        for folder in sys.path
        if os.path.isdir(folder)
        for name in sorted(os.listdir(folder))
        if name.endswith((".dist-info", ".egg-info"))
    ]
    return digest(ascii([code, sys.version, packages]).encode())


# A long-lived process keeps running the code that it started with.
_generator_at_start = cache(_generator)


def _walk(path: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    """Paths are text here, since making a Path of each would take longer than hashing it."""
    yield path
    if os.path.isdir(path) and (real := os.path.realpath(path)) not in above:
        for name in sorted(os.listdir(path)):
            if name not in ("__pycache__", ".git"):
                yield from _walk(os.path.join(path, name), (*above, real))


def _fingerprint(paths: Iterator[str]) -> str:
    return digest(ascii([(path, _content(path)) for path in paths]).encode())


def _content(path: str) -> str:
    try:
        if not os.path.isfile(path):
            return "folder" if os.path.isdir(path) else "link" if os.path.islink(path) else "none"
        if os.path.getsize(path) > limits.FILE_BYTES:
            return "huge"
        with open(path, "rb", buffering=0) as file:
            return digest(file.read())
    except OSError:
        return "unreadable"
