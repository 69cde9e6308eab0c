"""`schemaloom vendor`."""

import argparse
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.findings import CommandError, InputError
from ..generation.run import Generation
from ..load.text import read_text
from ..targets import LANGUAGES
from ..vendoring.manifest import read_manifest
from ..vendoring.refresh import refresh
from ..vendoring.standalone import check_copy, folder_given, pin_from, repeated_pins
from ..vendoring.vendors import Vendor, families, listed_vendors
from .report import add_format, progress, report, tally, verdict

_KEPT = ("package", "header", "pin_in", "converters", "tests")
"""The options that a refresh takes from the old copy."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("protocol", metavar="PROTOCOL", nargs="?", help="default: every vendor in the settings")
    add("--lang", choices=LANGUAGES, help="the SDK's language")
    add("--into", metavar="DIR", help="the copy's folder inside the SDK")
    add("--pin", metavar="V", help="the version to stay at (default: the newest)")
    add("--package", metavar="NAME", help="the package name (default: from the folder)")
    add("--header", metavar="FILE", help="a file with the SDK's licence header, as plain text")
    add(
        "--pin-in",
        metavar="FILE:KEY",
        action="append",
        type=_place,
        help="a place where the SDK repeats the version, to be checked; may be repeated",
    )
    for part in ("converters", "tests"):
        add(f"--{part}", action=argparse.BooleanOptionalAction, help=f"whether the copy has {part}")
    add("--force", action="store_true", default=None, help="overwrite hand edits to the copy")
    add("--check", metavar="DIR", help="verify a copy instead, with no access to the source")
    add_format(parser)
    parser.set_defaults(needs_project=lambda options: options.check is None)
    parser.epilog = """\
examples:
  schemaloom vendor orders --lang go --into ../go-sdk/orders --pin 2
  schemaloom vendor orders --lang typescript --into src/orders --no-converters --no-tests
  schemaloom vendor
  schemaloom vendor --check src/orders --pin-in gradle.properties:ordersVersion"""


def run(options: argparse.Namespace) -> int:
    if options.check is not None:
        _refuse(options, "--check", "protocol", "lang", "into", "package", "header", "force")
        _refuse(options, "--check", "converters", "tests")
        return _check(options)
    with progress("Vendoring"):
        generation = Generation(options.root)
        vendors = listed = listed_vendors(options.root, generation.settings)
        if options.protocol is not None:
            own = _asked_for(options, generation, listed)
            others = (other for other in listed if other.folder.path != own.folder.path)
            vendors = families([own, *others])[0]
        else:
            given = ("lang", "into", "pin", "package", "header", "pin_in", "converters", "tests")
            _refuse(options, "`vendor` without PROTOCOL", *given)
        if not vendors:
            raise CommandError("the settings list no [[vendors]]. Give PROTOCOL, --lang and --into")
        changes = refresh(generation, vendors, listed, force=bool(options.force))
    copies = [(vendor, vendor.version(generation.project)) for vendor in vendors]
    lines = [f"{vendor.folder.label}: {vendor.protocol} {version}" for vendor, version in copies]
    pins = [f for v, version in copies for f in repeated_pins(v.folder, v.pin_in, version)]
    warnings = [replace(finding, severity="warning") for finding in pins]
    return report(options, warnings, "\n".join([*lines, tally(changes)]))


def _check(options: argparse.Namespace) -> int:
    options.checking = True
    folder = folder_given(options.root, options.check)
    pin_in = [pin_from(folder, Path.cwd(), place) for place in options.pin_in or ()]
    return verdict(options, list(check_copy(folder, options.pin, pin_in)))


def _asked_for(options: argparse.Namespace, generation: Generation, listed: list[Vendor]) -> Vendor:
    """What is not given comes from the settings' entry for that folder, or else the old copy."""
    if not (options.lang and options.into):
        raise CommandError("vendoring a protocol needs --lang and --into")
    folder = folder_given(options.root, options.into)
    if source := generation.settings.input_around(options.root, folder.path):
        raise CommandError(f"{folder.label} is inside {source}, which is input")
    vendor = Vendor(folder, options.protocol, options.lang)
    earlier = [other for other in listed if other.folder.path == folder.path]
    with suppress(InputError):
        old = read_manifest(folder)[0]
        kept = {key: getattr(old, key) for key in _KEPT}
        earlier.append(Vendor(folder, old.protocol, old.lang, **kept))
    vendor = next(
        (e for e in earlier if (e.protocol, e.lang) == (vendor.protocol, vendor.lang)), vendor
    )
    given = {
        "pin": options.pin,
        "package": options.package,
        "converters": options.converters,
        "tests": options.tests,
        "header": options.header and read_text(Path(options.header), options.header),
        "pin_in": options.pin_in and tuple(pin_from(folder, Path.cwd(), p) for p in options.pin_in),
    }
    if vendor.runtime and options.header:
        raise CommandError("this copy shares a runtime, so give its header in the settings")
    return replace(vendor, **{key: value for key, value in given.items() if value is not None})


def _refuse(options: argparse.Namespace, mode: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) is not None:
            flag = "PROTOCOL" if name == "protocol" else f"--{name.replace('_', '-')}"
            raise CommandError(f"{mode} does not take {flag}")


def _place(text: str) -> str:
    if not re.fullmatch(r".+:[^:]+", text):
        raise argparse.ArgumentTypeError("give a file and a key, as in gradle.properties:version")
    return text
