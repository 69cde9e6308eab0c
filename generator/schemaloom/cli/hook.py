"""`schemaloom hook`."""

import argparse
import re

from ..base.findings import CommandError
from ..output.folders import Change, Folder
from ..output.write import commit, exclusively
from ..project.hooks import hook_path
from ..project.project import Project
from ..targets import EXTENSIONS, LANGUAGES, naming
from .report import report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("protocol", metavar="PROTOCOL")
    parser.add_argument("name", metavar="NAME", help="what a rule's `hook` calls it")
    parser.add_argument(
        "--lang",
        action="append",
        choices=LANGUAGES,
        help="may be repeated (default: each language that the project generates or vendors)",
    )
    parser.epilog = """\
Writes schema/PROTOCOL/hooks/NAME.* with an `up` and a `down` for you to fill in. It never \
overwrites a file.

example:
  schemaloom hook orders split_name"""


def run(options: argparse.Namespace) -> int:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name := options.name):
        raise CommandError(f"{name!r} cannot name a hook. Use a name like split_name")
    project = Project(options.root)
    files = project.protocol(options.protocol).files
    folder = Folder.at(options.root, files.label, "")
    changes, lines = [], []
    with exclusively():
        for language in dict.fromkeys(options.lang or project.languages):
            path = hook_path(files, name, language)
            if path.exists() or path.is_symlink():
                lines.append(f"Kept {files.label_of(path)}")
                continue
            template = f"hook{EXTENSIONS[language]}.j2"
            text = project.templates(language).render(template, name=naming.pascal(name))
            changes.append(Change(folder, f"hooks/{path.name}", None, text.encode()))
            lines.append(f"Wrote {files.label_of(path)}")
        commit(changes)
    lines.append(f'Name it in a rule with hook = "{name}", then run `schemaloom generate`.')
    return report(options, [], "\n".join(lines))
