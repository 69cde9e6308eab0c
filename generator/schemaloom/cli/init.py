"""`schemaloom init`."""

import argparse
from pathlib import Path

from ..base.findings import CommandError
from ..load.settings import load_settings
from ..output.folders import Change, Folder, plain
from ..output.write import commit, exclusively
from ..targets.templates import BUILT_IN
from .report import report

_STARTER = BUILT_IN / "init"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", nargs="?", default=".", help="where to start (default: here)"
    )
    parser.set_defaults(needs_project=lambda options: False)
    parser.epilog = """\
Writes schema/orders/, with two versions and a rule. It never overwrites a file.

example:
  schemaloom init && schemaloom generate"""


def run(options: argparse.Namespace) -> int:
    root = Path(options.folder)
    if root.is_file():
        raise CommandError(f"{options.folder} is a file, where a folder is needed")
    folder = Folder.at(root, load_settings(root).schema, "")
    changes = [
        Change(folder, path.relative_to(_STARTER).as_posix(), None, plain(path.read_bytes()))
        for path in sorted(_STARTER.rglob("*"))
        if path.is_file()
    ]
    with exclusively():
        for name in (protocol.name for protocol in _STARTER.iterdir()):
            if (folder.path / name).exists() or (folder.path / name).is_symlink():
                raise CommandError(f"{folder.label_of(name)} exists already. Nothing was written")
        commit(changes)
    lines = [f"Wrote {(root / change.label).as_posix()}" for change in changes]
    where = "" if root == Path() else f" in {root.as_posix()}"
    return report(options, [], "\n".join([*lines, f"Next, run `schemaloom generate`{where}."]))
