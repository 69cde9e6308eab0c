"""A project, and generation as a pure function from it to `{path: bytes}`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..base.findings import CommandError, Finding, InputError
from ..base.parallel import done_ahead
from ..load.protocols import find_protocols
from ..load.settings import load_settings
from ..protocol.protocol import Protocol, gather
from ..releases.content import Content
from ..samples import missing_examples, vectors
from ..targets import LANGUAGES, TARGETS, target
from ..targets.package import Binding, Bundle, Package, SharedRuntime
from ..targets.templates import Templates
from . import stale_settings
from .hooks import hook_sources


class Project:
    """Reads its files lazily, and keeps what it read. Any method may raise InputError."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.settings = load_settings(root)
        self._bindings: dict[tuple[str, str, bool], Binding] = {}

    @cached_property
    def protocols(self) -> dict[str, Protocol]:
        found = find_protocols(self.root, self.settings.schema)
        return {name: Protocol(files) for name, files in found.items()}

    def protocol(self, name: str) -> Protocol:
        if name not in self.protocols:
            raise CommandError(
                f"there is no protocol {name!r}. The protocols are: {', '.join(self.protocols)}"
            )
        return self.protocols[name]

    @property
    def targets(self) -> tuple[str, ...]:
        return TARGETS if self.settings.targets is None else self.settings.targets

    @property
    def languages(self) -> list[str]:
        """Those that the project generates or vendors."""
        vendored = [vendor["lang"] for vendor in self.settings.vendors]
        return [name for name in LANGUAGES if name in self.targets or name in vendored]

    def verify(self) -> None:
        """Raises InputError with every fault in the snapshots, rules and settings."""
        gather(lambda p: p.verify(stale_settings.in_protocol), self.protocols.values())
        if findings := list(stale_settings.in_project(self.root, self.settings, self.protocols)):
            raise InputError(*findings)

    def warnings(self) -> list[Finding]:
        """Those of each newest snapshot; older ones are frozen and cannot be mended."""
        found: list[Finding] = []
        for protocol in self.protocols.values():
            own = list(protocol.snapshot(protocol.versions[-1]).warnings)
            own += (warning for report in protocol.reports() for warning in report.warnings)
            if self.settings.tests:
                own += missing_examples(protocol, protocol.versions[-1])
            found += (w for w in own if w.rule not in protocol.files.settings.accepted_warnings)
        return found

    def undecided(self) -> list[Finding]:
        """One finding for each change that can be refused and has no rule."""
        return [
            f for p in self.protocols.values() for report in p.reports() for f in report.undecided()
        ]

    def generate(self, *, parallel: bool = False) -> dict[str, dict[str, bytes]]:
        """The files of each target, by their paths under `settings.folder_of(target)`."""
        self.verify()
        packages = dict(zip(self.targets, gather(self._whole, self.targets), strict=True))

        def render(name: str) -> dict[str, bytes]:
            return _render(name, packages[name])

        work = done_ahead(render, self.targets) if parallel else render
        return dict(zip(self.targets, gather(work, self.targets), strict=True))

    def vendored(
        self,
        protocol: str,
        language: str,
        version: str,
        name: str,
        header: str | None = None,
        *,
        converters: bool = True,
        tests: bool = True,
        runtime: SharedRuntime | None = None,
    ) -> dict[str, bytes]:
        """One binding for an SDK's own tree, with converters for the versions up to its own."""
        source = self.protocol(protocol)
        source.verify(stale_settings.in_protocol)
        known = source.versions[: source.index(version) + 1]
        bundle = self._bundle(source, language, known, [version], tests=tests)
        package = self._package(language, [bundle], name, header)
        copy = replace(package, vendored=True, converters=converters, tests=tests, runtime=runtime)
        return _render(language, copy)

    def templates(self, name: str) -> Templates:
        folder = self.settings.templates
        return Templates(name, self.root / folder, folder) if folder else Templates(name)

    def _whole(self, name: str) -> Package:
        bundles = [
            self._bundle(p, name, p.versions, self._modelled(p)) for p in self.protocols.values()
        ]
        return self._package(name, bundles, self._options(name).get("package"))

    def _options(self, name: str) -> Mapping[str, Any]:
        return self.settings.by_target.get(name, {})

    def _package(
        self,
        language: str,
        bundles: Sequence[Bundle],
        name: str | None,
        header: str | None = None,
    ) -> Package:
        header = self.settings.header if header is None else header
        initialisms = tuple(word.upper() for word in self.settings.initialisms)
        return Package(
            tuple(bundles),
            self.templates(language),
            name,
            header.strip("\n"),
            initialisms,
            own_outputs=True,
            options=self._options(language),
            version=self._options(language).get("package_version", self.settings.package_version),
        )

    def _modelled(self, protocol: Protocol) -> list[str]:
        """The versions that get models, newest first."""
        wanted = self.settings.models.get(protocol.name) or protocol.versions[-1:]
        wanted = [wanted] if isinstance(wanted, str) else wanted
        return [v for v in reversed(protocol.versions) if v in wanted or "all" in wanted]

    def _binding(self, protocol: Protocol, version: str, tests: bool) -> Binding:
        key = protocol.name, version, tests
        if key not in self._bindings:
            cases = vectors(protocol, version) if tests else None
            digest = Content.of(protocol.files, version).digest
            self._bindings[key] = replace(protocol.binding(version), vectors=cases, digest=digest)
        return self._bindings[key]

    def _bundle(
        self,
        protocol: Protocol,
        language: str,
        known: tuple[str, ...],
        modelled: Sequence[str],
        *,
        tests: bool = True,
    ) -> Bundle:
        bindings = tuple(
            self._binding(protocol, v, tests and self.settings.tests) for v in modelled
        )
        given = self._options(language).get("names", {})
        names = {subject.removeprefix(f"{protocol.name}:"): n for subject, n in given.items()}
        converter = protocol.converter(known)
        return Bundle(
            protocol.name,
            known,
            bindings,
            converter,
            names,
            partial(protocol.reports, known),
            hook_sources(protocol.files, converter),
        )


def _render(name: str, package: Package) -> dict[str, bytes]:
    return {path: text.encode() for path, text in sorted(target(name).render(package).items())}
