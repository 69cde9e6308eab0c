"""A project's own outputs: templates under `<language>/outputs/`, on the shared view."""

import posixpath
from dataclasses import dataclass

from ..templates import OUTPUTS, Templates


@dataclass(frozen=True)
class OwnOutput:
    template: str
    """Its name among the language's templates, such as `outputs/orders/forms.go.j2`."""
    protocol: str | None
    """None for one that every protocol gets."""
    file: str
    """The name of what it writes into a binding's folder."""


def own_outputs(templates: Templates) -> list[OwnOutput]:
    """A name that starts with an underscore is only there to be included."""
    found = []
    for name in templates.own_names():
        folder, file = posixpath.split(name)
        if not file.startswith("_"):
            found.append(OwnOutput(f"{OUTPUTS}/{name}", folder or None, file.removesuffix(".j2")))
    return found
