"""A reference page for each protocol."""

from ...convert.describe import markdown
from ..package import Package
from .view import page_of


def render(package: Package) -> dict[str, str]:
    files = {}
    for bundle in package.bundles:
        for binding in bundle.bindings:
            is_main = binding is bundle.bindings[0]
            reports = bundle.history() if is_main and bundle.history else []
            path = f"{bundle.name}.md" if is_main else f"{bundle.name}/{binding.version}.md"
            files[path] = package.templates.render(
                "protocol.md.jinja",
                header=_in_comment(package.header),
                page=page_of(bundle, binding),
                changelog=[markdown(report).rstrip("\n") for report in reversed(reports)],
            )
    return files


def _in_comment(words: str) -> str:
    return words.replace("-->", "-- >").replace("--!>", "--! >")
