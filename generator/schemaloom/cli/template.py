"""`schemaloom template`."""

import argparse

from ..base.findings import CommandError, suggestion
from ..generation.unread_files import built_in_templates
from ..targets.templates import Templates


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="TARGET/FILE", nargs="?", help="default: list them all")
    parser.set_defaults(needs_project=lambda options: False)
    parser.epilog = """\
To override one, save it under the same name in the folder that the setting `templates` names.

examples:
  schemaloom template
  schemaloom template go/models.go.j2 > overrides/go/models.go.j2"""


def run(options: argparse.Namespace) -> int:
    known = built_in_templates()
    if options.name is None:
        print("\n".join(sorted(known)))
    elif options.name in known:
        target, _, name = options.name.partition("/")
        print(Templates(target).source(name), end="")
    else:
        fix = suggestion(options.name, known) or "`schemaloom template` lists them."
        raise CommandError(f"there is no template {options.name!r}. {fix}")
    return 0
