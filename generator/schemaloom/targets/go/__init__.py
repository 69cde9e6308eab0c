"""Go: a package for each protocol, on one runtime package named `wire`."""

import re
from pathlib import Path

from ...load.text import read_text
from ..package import Package
from .escapes import package_name
from .files import GoOutput


def render(package: Package) -> dict[str, str]:
    return GoOutput(package).render()


def vendored_name(folder: Path, protocol: str) -> str:
    """The folder's import path, by the nearest go.mod. With none, a bare name."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (path := root / "go.mod").is_file():
            found = re.search(r'^\s*module[\s(]+["`]?([^\s"`]+)', read_text(path, "go.mod"), re.M)
            if found:
                return "/".join([found[1], *folder.relative_to(root).parts])
    return package_name(protocol)
