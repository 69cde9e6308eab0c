"""The packages that only some sources need."""

from importlib import import_module
from types import ModuleType

from ..base.findings import CommandError


def optional(module: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0].replace("_", "-")
        raise CommandError(
            f"this source needs {package}. Run: pip install 'schemaloom[import]'"
        ) from None
