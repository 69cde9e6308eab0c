"""The replay program. All bindings share one package, since each package costs a compiler run."""

import os
from pathlib import Path

from ...programs import toolchain
from ..package import Package
from .converters import converter_files
from .escapes import string
from .models import Models
from .names import Helpers
from .sources import MODULE, Sources


def build_replay(package: Package, folder: Path) -> list[str]:
    sources, templates = Sources(package, MODULE), package.templates
    for number, bundle in enumerate(package.bundles):
        protocol = string(bundle.name)
        for at, binding in enumerate(bundle.bindings):
            suffix = f"_{number}_{at}_"
            view = Models(binding, Helpers(suffix=suffix), {}, suffix=suffix)
            message = f"wire.Through({view.message.codec})" if view.message else "nil"
            entry = f"bindings[[2]string{{{protocol}, {string(binding.version)}}}]"
            parts = [
                templates.render("models.go.j2", models=view.models),
                templates.render("codec.go.j2", models=view.models, validators=view.validators),
                templates.render("types.go.j2", function=f"types{suffix}", types=view.codecs()),
                f"func init() {{ {entry} = binding{{types{suffix}, {message}}} }}",
            ]
            sources.add(f"binding{suffix}.go", "main", "\n".join(parts))
        if bundle.converter and bundle.converts:
            suffix = f"_{number}_"
            name, helpers = f"converter{suffix}", Helpers(suffix=suffix)
            parts = [
                body for _, body in converter_files(bundle.converter, name, helpers, templates)
            ]
            parts.append(f"func init() {{ converters[{protocol}] = {name} }}")
            sources.add(f"{name}.go", "main", "\n".join(parts))
    sources.add_runtime("converter")
    sources.add_module()
    toolchain.write_files(folder, sources.files | {"main.go": templates.source("replay/main.go")})
    program = folder / ("replay.exe" if os.name == "nt" else "replay")
    # Without the folder's path in them, builds are found again in Go's cache.
    flags = ["-trimpath", "-buildvcs=false", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w"]
    toolchain.run(["go", "build", *flags, "-o", str(program), "."], folder, {"GOWORK": "off"})
    return [str(program)]
